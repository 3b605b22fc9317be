//! A sampling run: many requests at once, with each reply saved as it comes.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{iter, mem};

use super::adapt::{self, Adaptation, AdaptiveSettings};
use super::conversation::Conversation;
use super::endpoint::Endpoint;
use super::ledger::{Ledger, LedgerLine};
use super::model::{Exchange, Model, SampleRequest};
use super::refusals::Refusals;
use super::response::{RequestFailure, RequestFailureKind};
use super::retry::{RequestOutcome, Retrier};
use super::review::{Review, Reviewer};
use crate::error::Error;
use crate::model::samples::completion;
use crate::pool;

/// Collects the replies of one model from one endpoint.
pub struct Sampler<'a> {
    pub endpoint: &'a Endpoint,
    pub model: &'a Model,
    /// How many requests are open at once.
    pub jobs: usize,
    /// How often one request may be sent again.
    pub retries: u32,
    /// Grades each reply that has a turn left after it. There is none if a sample is a lone reply.
    pub reviewer: Option<&'a Reviewer<'a>>,
}

/// Something that a user who watches a run wants to know.
pub enum SamplingEvent<'a> {
    /// The run sends other settings than the user gave, as this sentence says.
    Adapted { change: &'a str },
    /// A request failed, and will be sent again.
    Retrying { why: &'a str },
    /// A sample is complete: its last reply passes, or it has had all of its turns.
    Finished,
    /// A sample was given up, since the reply of this turn could not be had.
    Failed { id: &'a str, turn: u32, why: &'a str },
}

/// What a run came to.
#[derive(Default)]
pub struct SamplingTotals {
    /// How many replies were saved.
    pub added: usize,
    /// How many of those ran out of tokens.
    pub cut_off: usize,
    /// How many of those hold a key or a value of the query that was taken for ordinary words.
    pub unmasked: usize,
    /// How many of those are a sample's first.
    pub begun: usize,
    /// How many samples were completed.
    pub finished: usize,
    /// How many samples were given up.
    pub failed: usize,
    /// How many of those are conversations that outgrew the model's context.
    pub outgrown: usize,
    /// The failure that stopped the run, or else the last one.
    pub last_failure: Option<RequestFailure>,
    /// What to change, if the server refuses every request alike.
    pub remedy: Option<String>,
}

/// A run in progress. Its threads share it.
struct SamplingRun<'a> {
    sampler: &'a Sampler<'a>,
    ledger: &'a Ledger,
    report: &'a (dyn Fn(SamplingEvent) + Sync),
    retrier: Retrier,
    settings: AdaptiveSettings,
    refusals: Mutex<Refusals>,
    totals: Mutex<SamplingTotals>,
    /// Why the ledger could not be written. Only the holder of this lock writes to the ledger.
    write_error: Mutex<Option<Error>>,
}

impl Sampler<'_> {
    /// Sends the requests, and adds each reply to the ledger.
    ///
    /// The run stops early once the server is unlikely to answer, or the ledger cannot be written.
    pub fn collect<'p>(
        &self,
        requests: impl Iterator<Item = SampleRequest<'p>> + Clone + Send,
        ledger: &Ledger,
        report: impl Fn(SamplingEvent) + Sync,
    ) -> Result<SamplingTotals, Error> {
        // The samples of one file are made alike, so a run starts as the one before it ended.
        let settings = ledger.adapted_settings().unwrap_or(&self.model.settings);
        if *settings != self.model.settings {
            let change = adapt::describe_change(&self.model.settings, settings);
            report(SamplingEvent::Adapted { change: &format!("in an earlier run {change}") });
        }
        let run = SamplingRun {
            sampler: self,
            ledger,
            report: &report,
            retrier: Retrier::new(self.retries),
            settings: AdaptiveSettings::new(settings.clone()),
            refusals: Mutex::default(),
            totals: Mutex::default(),
            write_error: Mutex::default(),
        };
        run.send_until_hopeless(requests)
    }
}

impl SamplingRun<'_> {
    /// Sends the requests in order, but pauses at a streak of like refusals.
    ///
    /// A refusal comes sooner than a reply, so the open requests are awaited. If the streak outlasts
    /// them and the probes too, the run ends.
    fn send_until_hopeless<'p>(
        &self,
        mut requests: impl Iterator<Item = SampleRequest<'p>> + Clone + Send,
    ) -> Result<SamplingTotals, Error> {
        let mut probed = HashSet::new();
        loop {
            let until_streak = iter::from_fn(|| {
                if self.refusals().are_suspicious() {
                    return None;
                }
                requests.find(|request| !probed.contains(&request.id()))
            });
            self.send_all(until_streak)?;
            let waiting = requests.clone().filter(|request| !probed.contains(&request.id()));
            if self.retrier.has_stopped() || waiting.clone().next().is_none() {
                break;
            }
            if self.refusals().are_suspicious() {
                let probes = self.refusals().probes(waiting);
                probed.extend(probes.iter().map(|probe| probe.id()));
                self.send_all(probes.into_iter())?;
            }
            if self.refusals().are_suspicious() {
                tracing::debug!("sending no more requests, since each is refused alike");
                break;
            }
        }
        let mut totals = mem::take(&mut *self.totals());
        let refusals = self.refusals();
        let all_were_refused = totals.added == 0 && refusals.streak == totals.failed;
        if refusals.streak > 0 && (all_were_refused || refusals.are_suspicious()) {
            totals.remedy = Some(refusals.remedy(&self.settings.current()));
        }
        Ok(totals)
    }

    /// Collects the samples, several at once, and returns when all of them have ended.
    fn send_all<'p>(
        &self,
        requests: impl Iterator<Item = SampleRequest<'p>> + Send,
    ) -> Result<(), Error> {
        pool::each(
            self.sampler.jobs,
            requests.take_while(|_| !self.retrier.has_stopped()),
            |request, _| self.converse(request),
            |()| {},
        );
        self.write_error().take().map_or(Ok(()), Err)
    }

    /// Asks for one sample's replies, from where the ledger left off, until no more are due.
    fn converse(&self, request: SampleRequest) {
        let _span = tracing::debug_span!("request", id = request.id()).entered();
        let max_turns = self.sampler.model.max_turns.unwrap_or(1);
        let saved = self.ledger.open_conversation(request).cloned();
        let Some(mut conversation) = saved.or_else(|| self.ask(request, Vec::new())) else {
            return;
        };
        while let Some(reviewer) = self.sampler.reviewer
            && conversation.turn() < max_turns
        {
            let feedback = match reviewer.review(request.prompt, &conversation.last_reply) {
                Review::Passed => break,
                Review::Failed(feedback) => feedback,
                Review::GraderFailed(cause) => {
                    let why = format!("the grader failed on the last reply: {cause}");
                    let failure = RequestFailure::new(RequestFailureKind::Transient, why);
                    return self.count_failed(request, conversation.turn() + 1, failure);
                }
            };
            let Some(longer) = self.ask(request, conversation.answered_with(feedback)) else {
                return;
            };
            conversation = longer;
        }
        self.totals().finished += 1;
        (self.report)(SamplingEvent::Finished);
    }

    /// Asks for the reply that follows `history`, with any retries, and saves it.
    ///
    /// Returns the conversation with that reply, if there was one and it could be saved.
    fn ask(&self, request: SampleRequest, history: Vec<Exchange>) -> Option<Conversation> {
        let outcome = self.retrier.send_with_retries(
            || self.send_adapting(request, &history),
            |failure| (self.report)(SamplingEvent::Retrying { why: &failure.why }),
        );
        match outcome {
            RequestOutcome::Replied(line) => {
                self.refusals().note_reply();
                if !self.save(&line) {
                    return None;
                }
                Some(Conversation { earlier: history, last_reply: line.reply() })
            }
            RequestOutcome::Failed(failure) => {
                // That one conversation has grown too long says nothing of the other requests.
                if failure.is_too_long && !history.is_empty() {
                    self.totals().outgrown += 1;
                } else if failure.kind == RequestFailureKind::Refused {
                    self.refusals().note_refusal(request, &failure.why);
                }
                self.count_failed(request, history.len() as u32 + 1, failure);
                None
            }
            RequestOutcome::Abandoned => None,
        }
    }

    /// Sends one request, and sends it again at once whenever a refused setting can be changed.
    fn send_adapting(
        &self,
        request: SampleRequest,
        history: &[Exchange],
    ) -> Result<LedgerLine, RequestFailure> {
        let Sampler { endpoint, model, .. } = self.sampler;
        loop {
            let sent = self.settings.current();
            let failure = match endpoint.complete(&model.request_body(request, history, &sent)) {
                Ok(reply) => return Ok(LedgerLine::new(model, request, history, sent, reply)),
                Err(failure) => failure,
            };
            let Some(field) = &failure.unsupported_field else { return Err(failure) };
            tracing::debug!(field, why = failure.why, "the server does not take a field");
            match self.settings.adapt(&sent, field) {
                Adaptation::Made(mut change) => {
                    if self.ledger.earlier_samples() > 0 {
                        change += ". The file's earlier samples had other settings";
                    }
                    (self.report)(SamplingEvent::Adapted { change: &change });
                }
                Adaptation::AlreadyMade => {}
                Adaptation::Impossible => return Err(failure),
            }
        }
    }

    /// Adds a line to the ledger, and returns whether that worked. If not, the run stops.
    fn save(&self, line: &LedgerLine) -> bool {
        let mut write_error = self.write_error();
        // Nothing is added after a failed write, which may have left half a line.
        if write_error.is_none() {
            *write_error = self.ledger.add(line).err();
        }
        if write_error.is_some() {
            self.retrier.stop();
            return false;
        }
        let mut totals = self.totals();
        totals.added += 1;
        if line.feedback.is_none() {
            totals.begun += 1;
        }
        if completion::is_cut_off(line.finish_reason.as_deref()) {
            totals.cut_off += 1;
        }
        if self.sampler.endpoint.is_stand_in_within(&line.completion) {
            totals.unmasked += 1;
        }
        true
    }

    fn count_failed(&self, request: SampleRequest, turn: u32, failure: RequestFailure) {
        (self.report)(SamplingEvent::Failed { id: &request.id(), turn, why: &failure.why });
        let mut totals = self.totals();
        totals.failed += 1;
        if totals.last_failure.as_ref().is_none_or(|last| last.kind != RequestFailureKind::Fatal) {
            totals.last_failure = Some(failure);
        }
    }

    fn totals(&self) -> MutexGuard<'_, SamplingTotals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_error(&self) -> MutexGuard<'_, Option<Error>> {
        self.write_error.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn refusals(&self) -> MutexGuard<'_, Refusals> {
        self.refusals.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
