use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use clap::value_parser;
use serde_json::{Value, json};

use super::options::{self, Global};
use super::{prompts, terminal};
use crate::code::Language;
use crate::error::{Error, Exit, MachineError};
use crate::model::prompt::{self, Prompt};
use crate::model::samples::completion;
use crate::model::sampling::{Endpoint, Ledger, Model, Sampler, Settings};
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
    asking: Asking,
}

/// The options that `sample` and `prompts --batch` share.
#[derive(clap::Args)]
#[command(next_help_heading = "The model's settings")]
pub struct Asking {
    /// How many replies for each prompt
    #[arg(short, long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=100_000))]
    n: u32,
    /// The sampling temperature
    #[arg(long, value_name = "T", default_value_t = 0.8, value_parser = amount)]
    temperature: f64,
    /// Nucleus sampling [default: the server's]
    #[arg(long, value_name = "P", value_parser = amount)]
    top_p: Option<f64>,
    /// Where a reply is cut off
    #[arg(long, value_name = "N", default_value_t = 2048, value_parser = value_parser!(u32).range(1..))]
    max_tokens: u32,
    /// The seed of each prompt's first reply. The next one gets N + 1, and so on
    #[arg(long, value_name = "N")]
    model_seed: Option<u32>,
    /// More fields for each request, such as '{"top_k": 40}'. A null takes a field out
    #[arg(long, value_name = "JSON", value_parser = fields)]
    extra: Option<Settings>,
}

impl Asking {
    pub fn model(&self, name: String) -> Model {
        let usual = [
            ("temperature", json!(self.temperature)),
            ("top_p", json!(self.top_p)),
            ("max_tokens", json!(self.max_tokens)),
            ("seed", json!(self.model_seed)),
        ];
        let mut settings = Settings::from_iter(usual.map(|(key, value)| (key.to_owned(), value)));
        settings.extend(self.extra.clone().unwrap_or_default());
        settings.retain(|_, value| !value.is_null());
        Model { name, settings }
    }

    /// Round by round, so that a run that is cut short has covered the prompts evenly.
    pub fn requests<'a>(
        &self,
        prompts: &'a [Prompt],
    ) -> impl Iterator<Item = (&'a Prompt, u32)> + Clone + use<'a> {
        (0..self.n).flat_map(move |n| prompts.iter().map(move |prompt| (prompt, n)))
    }
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let timeout = Duration::from_secs(args.timeout.into());
    let endpoint = Endpoint::new(&args.url, key(args.key_env.as_deref())?, timeout)?;
    if endpoint.exposes_the_key() {
        terminal::warn("the key is sent unencrypted; use https, or unset it if it is not needed");
    }
    let prompts = match &args.prompts {
        Some(path) => prompt::read(path)?,
        None => {
            let suite = global.suite(FixturePolicy::Optional)?;
            prompts::standard(&suite.select(&args.case)?, &args.language)?
        }
    };
    let model = args.asking.model(args.model);
    let (ledger, had) = Ledger::open(&args.out, &model, &prompts)?;
    let requests = args.asking.requests(&prompts).filter(|(p, n)| !had.contains(&p.id(*n)));
    let wanted = requests.clone().count();

    let progress = terminal::progress("sampling", wanted);
    let warn = |what: String| progress.suspend(|| terminal::warn(&what));
    let told = Mutex::new(HashSet::new());
    let retrying = |why: &str| {
        let Ok(mut told) = told.lock() else { return };
        if told.len() < MOST_WARNINGS && told.insert(why.to_owned()) {
            warn(format!("trying again after {why}"));
        }
    };
    let (mut added, mut cut_off, mut failed, mut last) = (0, 0, 0, String::new());
    let mut unmasked = 0;
    let sampler = Sampler {
        endpoint: &endpoint,
        model: &model,
        jobs: args.jobs.into(),
        retries: args.retries,
    };
    sampler.collect(requests, &ledger, retrying, |id, outcome| {
        progress.inc(1);
        match outcome {
            Ok(sample) => {
                added += 1;
                cut_off += usize::from(completion::is_cut_off(sample.finish_reason.as_deref()));
                unmasked += usize::from(endpoint.is_stand_in_within(&sample.completion));
            }
            Err(why) => {
                (failed, last) = (failed + 1, why.to_owned());
                if failed <= MOST_WARNINGS {
                    warn(format!("no sample for {id}: {why}"));
                }
            }
        }
    })?;
    drop(progress);

    let (out, new) = (args.out.display(), text::count(added, "sample"));
    terminal::print_line(&format!("Added {new} to {out}, which has {}", had.len() + added))?;
    if cut_off > 0 {
        terminal::warn(&format!("{cut_off} of them ran out of tokens; see --max-tokens"));
    }
    if unmasked > 0 {
        terminal::warn(&format!(
            "the key or a value of --url's query is in {unmasked} of them, unmasked, since it reads \
             as ordinary words. If it is a secret, change it before you share {out}"
        ));
    }
    if added < wanted {
        return Err(Error::Machine(MachineError(format!(
            "{out} lacks {}: {failed} failed, and {} went unasked. The last failure was {last}\n\
             Run the same command again to ask for only those",
            text::count(wanted - added, "sample"),
            wanted - added - failed
        ))));
    }
    terminal::note(&format!("grade them with `mutagrade grade {out}`"));
    Ok(Exit::Done)
}

/// Its errors do not quote the variable's name, in case that is the key itself.
fn key(variable: Option<&str>) -> Result<Option<String>, Error> {
    let value = std::env::var_os(variable.unwrap_or("OPENAI_API_KEY")).unwrap_or_default();
    let refuse = |why: &str| Err(Error::Input(why.to_owned()));
    match value.to_string_lossy().trim() {
        "" if variable.is_some() => {
            refuse("the variable that --key-env names is not set. Export the key under that name")
        }
        "" => Ok(None),
        key if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Some(key.to_owned())),
        _ => refuse(
            "the key holds a space, or a character that is not printable ASCII. Copy it again",
        ),
    }
}

fn amount(given: &str) -> Result<f64, &'static str> {
    given.parse().ok().filter(|x: &f64| x.is_finite() && *x >= 0.0).ok_or("use a number from 0 up")
}

fn fields(given: &str) -> Result<Settings, String> {
    let Ok(Value::Object(fields)) = serde_json::from_str(given) else {
        return Err(r#"use a JSON object, such as '{"top_k": 40}'"#.to_owned());
    };
    match ["model", "messages", "n", "stream"].into_iter().find(|own| fields.contains_key(*own)) {
        Some(own) => Err(format!("mutagrade decides `{own}` itself; take it out")),
        None => Ok(fields),
    }
}
