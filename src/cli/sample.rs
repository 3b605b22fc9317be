//! `mutagrade sample`: collects a model's replies, and tells the user how that went.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::value_parser;
use indicatif::ProgressBar;

use super::model_options::ModelOptions;
use super::options::{self, Global};
use super::terminal;
use crate::code::Language;
use crate::error::{Error, Exit, MachineError};
use crate::model::prompt::{self, Prompt};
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
    let model = args.model_options.model(args.model.clone());
    let (prompts, ledger) = open_with_prompts(global, &args, &model)?;
    let requests = SampleRequest::in_rounds(&prompts, args.model_options.n)
        .filter(|request| !ledger.had(*request));
    let wanted = requests.clone().count();

    let sampler = Sampler {
        endpoint: &endpoint,
        model: &model,
        jobs: args.jobs.into(),
        retries: args.retries,
    };
    let progress = SamplingProgress::new(wanted);
    let totals = sampler.collect(requests, &ledger, |event| progress.show(event))?;
    drop(progress);

    print_totals(&totals, &args.out, ledger.earlier_samples())?;
    if totals.added < wanted {
        return Err(shortfall(&totals, &args.out, wanted));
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

/// Says how many samples were added to the `earlier` ones in `out`, and what is amiss with them.
fn print_totals(totals: &SamplingTotals, out: &Path, earlier: usize) -> Result<(), Error> {
    let SamplingTotals { added, cut_off, unmasked, .. } = *totals;
    let out = out.display();
    let new = text::count(added, "sample");
    terminal::print_line(&format!("Added {new} to {out}, which has {}", earlier + added))?;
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

/// The error for a run that added fewer samples than were `wanted`.
fn shortfall(totals: &SamplingTotals, out: &Path, wanted: usize) -> Error {
    let lacking = wanted - totals.added;
    let last_failure = totals.last_failure.as_ref().map_or("", |failure| &failure.why);
    let remedy = match &totals.remedy {
        Some(remedy) => format!("These requests fail as they are. {remedy}"),
        None => "Run the same command again to ask for only those".to_owned(),
    };
    Error::Machine(MachineError(format!(
        "{} lacks {}: {} failed, and {} went unasked. The last failure was {last_failure}\n\
         {remedy}",
        out.display(),
        text::count(lacking, "sample"),
        totals.failed,
        lacking - totals.failed,
    )))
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
            SamplingEvent::Saved => self.bar.inc(1),
            SamplingEvent::Retrying { why } => {
                let Ok(mut reasons) = self.retry_reasons.lock() else { return };
                if reasons.len() < MOST_WARNINGS && reasons.insert(why.to_owned()) {
                    self.warn(&format!("trying again after {why}"));
                }
            }
            SamplingEvent::Failed { id, why } => {
                self.bar.inc(1);
                let earlier_failures = self.failures.fetch_add(1, Ordering::Relaxed);
                if earlier_failures < MOST_WARNINGS {
                    self.warn(&format!("no sample for {id}: {why}"));
                }
            }
        }
    }

    fn warn(&self, warning: &str) {
        self.bar.suspend(|| terminal::warn(warning));
    }
}
