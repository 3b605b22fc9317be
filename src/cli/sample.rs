//! `mutagrade sample`: collects a model's replies, and tells the user how that went.

mod turns;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::value_parser;
use indicatif::ProgressBar;
use turns::VisibleCases;

use super::model_options::ModelOptions;
use super::options::{self, Global};
use super::terminal;
use crate::code::Language;
use crate::error::{Error, Exit, MachineError};
use crate::model::prompt::{self, Prompt};
use crate::model::samples::MOST_TURNS;
use crate::model::sampling::{
    self, Endpoint, Ledger, Model, SampleRequest, Sampler, SamplingEvent, SamplingTotals,
};
use crate::suite::FixturePolicy;
use crate::text;

/// The most warnings of retries, and the most of failed requests.
const MOST_WARNINGS: usize = 10;

/// Collect a model's replies from an OpenAI-compatible chat endpoint. Run it again to resume
#[derive(clap::Args)]
pub struct Args {
    /// A file from `prompts` [default: the suite's standard prompts]
    #[arg(conflicts_with_all = ["case", "language"])]
    prompts: Option<PathBuf>,
    /// The endpoint, such as http://127.0.0.1:8080/v1
    #[arg(long)]
    url: String,
    /// The model, as the server names it
    #[arg(long, value_name = "NAME")]
    model: String,
    /// The file to add the samples to
    #[arg(long, value_name = "FILE", default_value = "samples.jsonl")]
    out: PathBuf,
    /// Only these cases
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    case: Vec<String>,
    /// Such as rust,python [default: each that has broken code]
    #[arg(long, value_delimiter = ',', value_parser = options::language)]
    language: Vec<Language>,
    /// Tell the model which visible fixtures it fails and ask again, up to N replies in all
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_TURNS)))]
    turns: Option<u32>,
    /// The environment variable that holds the key [default: OPENAI_API_KEY, if it is set]
    #[arg(long, value_name = "NAME")]
    key_env: Option<String>,
    /// How many requests to have open at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=512))]
    jobs: u16,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// How often to try a request again
    #[arg(long, value_name = "N", default_value_t = 5)]
    retries: u32,
    #[command(flatten)]
    model_options: ModelOptions,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let key = sampling::key_from_environment(args.key_env.as_deref())?;
    let endpoint = Endpoint::new(&args.url, key, Duration::from_secs(args.timeout.into()))?;
    if endpoint.exposes_the_key() {
        terminal::warn("the key is sent unencrypted; use https, or unset it if it is not needed");
    }
    let model = Model { max_turns: args.turns, ..args.model_options.model(args.model.clone()) };
    let (prompts, ledger) = open_with_prompts(global, &args, &model)?;
    let requests = SampleRequest::in_rounds(&prompts, args.model_options.n)
        .filter(|request| !ledger.had_every_turn(*request));
    let sampler = Sampler {
        endpoint: &endpoint,
        model: &model,
        jobs: args.jobs.into(),
        retries: args.retries,
        reviewer: None,
    };
    if !args.has_later_turns() {
        return collect(&sampler, requests, &ledger, &args);
    }

    let secrets = args.prompts.iter().chain([&args.out]).cloned().collect();
    let cases = VisibleCases::load(global, &prompts, secrets)?;
    let verified = cases.verify()?;
    let reviewer = cases.reviewer(&verified);
    let passed = cases.already_passed(&reviewer, &ledger, requests.clone());
    let requests = requests.filter(|request| !passed.contains(&request.id()));
    collect(&Sampler { reviewer: Some(&reviewer), ..sampler }, requests, &ledger, &args)
}

impl Args {
    /// Whether a sample may have more than one reply. If not, nothing is graded.
    fn has_later_turns(&self) -> bool {
        self.turns.is_some_and(|turns| turns > 1)
    }
}

/// Collects the samples under a progress bar, and says what came of that.
fn collect<'p>(
    sampler: &Sampler,
    requests: impl Iterator<Item = SampleRequest<'p>> + Clone + Send,
    ledger: &Ledger,
    args: &Args,
) -> Result<Exit, Error> {
    let wanted = requests.clone().count();
    let progress = SamplingProgress::new(wanted);
    let totals = sampler.collect(requests, ledger, |event| progress.show(event))?;
    drop(progress);

    print_totals(&totals, args, ledger.earlier_samples())?;
    if totals.finished < wanted {
        return Err(shortfall(&totals, args, wanted));
    }
    terminal::note(&format!("grade them with `mutagrade grade {}`", args.out.display()));
    Ok(Exit::Done)
}

/// Opens the sample file, for the prompts that the user named, or else the suite's standard ones.
fn open_with_prompts(
    global: &Global,
    args: &Args,
    model: &Model,
) -> Result<(Vec<Prompt>, Ledger), Error> {
    if let Some(path) = &args.prompts {
        let prompts = prompt::read(path)?;
        let ledger = Ledger::open(&args.out, model, &prompts)?;
        return Ok((prompts, ledger));
    }
    let suite = global.suite_for(FixturePolicy::Optional, &args.case)?;
    let cases = suite.select(&args.case)?;
    let mut prompts = prompt::standard_prompts(&cases, &args.language, terminal::warn)?;
    let refusal = match Ledger::open(&args.out, model, &prompts) {
        Ok(ledger) => return Ok((prompts, ledger)),
        Err(refusal) => refusal,
    };
    sampling::reword_as_first_release(&mut prompts, &suite);
    let ledger = Ledger::open(&args.out, model, &prompts).map_err(|_| refusal)?;
    terminal::note(&format!(
        "{} was begun with prompts that ask C and C++ for the C ABI, so this run keeps to those",
        args.out.display()
    ));
    Ok((prompts, ledger))
}

/// Says what was added to the `earlier` samples in the file, and what is amiss with it.
fn print_totals(totals: &SamplingTotals, args: &Args, earlier: usize) -> Result<(), Error> {
    let SamplingTotals { added, begun, cut_off, unmasked, .. } = *totals;
    let out = args.out.display();
    if args.has_later_turns() {
        let new = text::count(added, "turn");
        let all = text::count(earlier + begun, "conversation");
        terminal::print_line(&format!("Added {new} to {out}, which has {all}"))?;
    } else {
        let new = text::count(added, "sample");
        terminal::print_line(&format!("Added {new} to {out}, which has {}", earlier + added))?;
    }
    if cut_off > 0 {
        terminal::warn(&format!("{cut_off} of them ran out of tokens; see --max-tokens"));
    }
    if unmasked > 0 {
        terminal::warn(&format!(
            "the key or a value of --url's query is in {unmasked} of them, unmasked, since it reads \
             as ordinary words. If it is a secret, change it before you share {out}"
        ));
    }
    Ok(())
}

/// The error for a run that finished fewer samples than were `wanted`.
fn shortfall(totals: &SamplingTotals, args: &Args, wanted: usize) -> Error {
    let lacking = wanted - totals.finished;
    let what = if args.has_later_turns() {
        format!("turns of {}", text::count(lacking, "conversation"))
    } else {
        text::count(lacking, "sample")
    };
    let last_failure = totals.last_failure.as_ref().map_or("", |failure| &failure.why);
    let mut lines = vec![format!(
        "{} lacks {what}: {} failed, and {} went unasked. The last failure was {last_failure}",
        args.out.display(),
        totals.failed,
        lacking - totals.failed,
    )];
    if totals.outgrown > 0 {
        lines.push(format!(
            "{} outgrew the model's context, and will be scored by the last reply that fitted. \
             To go on, give the server a longer context, and run this again",
            text::count(totals.outgrown, "conversation")
        ));
    }
    if let Some(remedy) = &totals.remedy {
        lines.push(format!("These requests fail as they are. {remedy}"));
    } else if lacking > totals.outgrown {
        lines.push("Run the same command again to ask for only those".to_owned());
    }
    Error::Machine(MachineError(lines.join("\n")))
}

/// A run's progress bar, with warnings of the first few retries and failures above it.
struct SamplingProgress {
    bar: ProgressBar,
    /// The reasons for a retry that the user has been told. Each is told once.
    retry_reasons: Mutex<HashSet<String>>,
    failures: AtomicUsize,
}

impl SamplingProgress {
    fn new(requests: usize) -> SamplingProgress {
        SamplingProgress {
            bar: terminal::progress("sampling", requests),
            retry_reasons: Mutex::default(),
            failures: AtomicUsize::new(0),
        }
    }

    fn show(&self, event: SamplingEvent) {
        match event {
            SamplingEvent::Adapted { change } => self.warn(change),
            SamplingEvent::Finished => self.bar.inc(1),
            SamplingEvent::Retrying { why } => {
                let Ok(mut reasons) = self.retry_reasons.lock() else { return };
                if reasons.len() < MOST_WARNINGS && reasons.insert(why.to_owned()) {
                    self.warn(&format!("trying again after {why}"));
                }
            }
            SamplingEvent::Failed { id, turn, why } => {
                self.bar.inc(1);
                let earlier_failures = self.failures.fetch_add(1, Ordering::Relaxed);
                if earlier_failures < MOST_WARNINGS {
                    let what = if turn == 1 { "sample".to_owned() } else { format!("turn {turn}") };
                    self.warn(&format!("no {what} for {id}: {why}"));
                }
            }
        }
    }

    fn warn(&self, warning: &str) {
        self.bar.suspend(|| terminal::warn(warning));
    }
}
