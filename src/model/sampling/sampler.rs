//! A sampling run: many requests at once, with each reply saved as it comes.

use std::collections::HashSet;
use std::iter;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::adapt::{self, Adaptation, AdaptiveSettings};
use super::endpoint::Endpoint;
use super::ledger::{Ledger, LedgerLine};
use super::model::{Model, SampleRequest};
use super::refusals::Refusals;
use super::response::{RequestFailure, RequestFailureKind};
use super::retry::{RequestOutcome, Retrier};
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
}

/// Something that a user who watches a run wants to know.
pub enum SamplingEvent<'a> {
    /// The run sends other settings than the user gave, as this sentence says.
    Adapted { change: &'a str },
    /// A request failed, and will be sent again.
    Retrying { why: &'a str },
    /// A reply was saved.
    Saved,
    /// A request was given up.
    Failed { id: &'a str, why: &'a str },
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
    /// How many requests were given up.
    pub failed: usize,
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
        let mut totals = SamplingTotals::default();
        let mut probed = HashSet::new();
        loop {
            let until_streak = iter::from_fn(|| {
                if self.refusals().are_suspicious() {
                    return None;
                }
                requests.find(|request| !probed.contains(&request.id()))
            });
            self.send_all(until_streak, &mut totals)?;
            let waiting = requests.clone().filter(|request| !probed.contains(&request.id()));
            if self.retrier.has_stopped() || waiting.clone().next().is_none() {
                break;
            }
            if self.refusals().are_suspicious() {
                let probes = self.refusals().probes(waiting);
                probed.extend(probes.iter().map(|probe| probe.id()));
                self.send_all(probes.into_iter(), &mut totals)?;
            }
            if self.refusals().are_suspicious() {
                tracing::debug!("sending no more requests, since each is refused alike");
                break;
            }
        }
        let refusals = self.refusals();
        let all_were_refused = totals.added == 0 && refusals.streak == totals.failed;
        if refusals.streak > 0 && (all_were_refused || refusals.are_suspicious()) {
            totals.remedy = Some(refusals.remedy(&self.settings.current()));
        }
        Ok(totals)
    }

    /// Sends the requests, several at once, and returns when all of them have ended.
    fn send_all<'p>(
        &self,
        requests: impl Iterator<Item = SampleRequest<'p>> + Send,
        totals: &mut SamplingTotals,
    ) -> Result<(), Error> {
        let mut written = Ok(());
        pool::each(
            self.sampler.jobs,
            requests.take_while(|_| !self.retrier.has_stopped()),
            |request, hand_over| hand_over((request, self.send(request))),
            |(request, outcome)| match outcome {
                // Nothing is added after a failed write, which may have left half a line.
                RequestOutcome::Replied(_) if written.is_err() => {}
                RequestOutcome::Replied(line) => written = self.save(&line, totals),
                RequestOutcome::Failed(failure) => self.count_failed(request, failure, totals),
                RequestOutcome::Abandoned => {}
            },
        );
        written
    }

    /// Sends one request, with any retries.
    fn send(&self, request: SampleRequest) -> RequestOutcome<LedgerLine> {
        let _span = tracing::debug_span!("request", id = request.id()).entered();
        let outcome = self.retrier.send_with_retries(
            || self.send_adapting(request),
            |failure| (self.report)(SamplingEvent::Retrying { why: &failure.why }),
        );
        match &outcome {
            RequestOutcome::Replied(_) => self.refusals().note_reply(),
            RequestOutcome::Failed(failure) if failure.kind == RequestFailureKind::Refused => {
                self.refusals().note_refusal(request, &failure.why);
            }
            _ => {}
        }
        outcome
    }

    /// Sends one request, and sends it again at once whenever a refused setting can be changed.
    fn send_adapting(&self, request: SampleRequest) -> Result<LedgerLine, RequestFailure> {
        let Sampler { endpoint, model, .. } = self.sampler;
        loop {
            let sent = self.settings.current();
            let failure = match endpoint.complete(&model.request_body(request, &sent)) {
                Ok(reply) => return Ok(LedgerLine::new(model, request, sent, reply)),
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

    fn save(&self, line: &LedgerLine, totals: &mut SamplingTotals) -> Result<(), Error> {
        if let Err(error) = self.ledger.add(line) {
            self.retrier.stop();
            return Err(error);
        }
        totals.added += 1;
        if completion::is_cut_off(line.finish_reason.as_deref()) {
            totals.cut_off += 1;
        }
        if self.sampler.endpoint.is_stand_in_within(&line.completion) {
            totals.unmasked += 1;
        }
        (self.report)(SamplingEvent::Saved);
        Ok(())
    }

    fn count_failed(
        &self,
        request: SampleRequest,
        failure: RequestFailure,
        totals: &mut SamplingTotals,
    ) {
        (self.report)(SamplingEvent::Failed { id: &request.id(), why: &failure.why });
        totals.failed += 1;
        if totals.last_failure.as_ref().is_none_or(|last| last.kind != RequestFailureKind::Fatal) {
            totals.last_failure = Some(failure);
        }
    }

    fn refusals(&self) -> MutexGuard<'_, Refusals> {
        self.refusals.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
