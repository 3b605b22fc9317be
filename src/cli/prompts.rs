//! `mutagrade prompts`: writes prompts, or batch requests that hold them.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::model_options::ModelOptions;
use super::options::{self, Global};
use super::{setup, terminal};
use crate::code::Language;
use crate::error::{Doing, Error, Exit};
use crate::model::prompt::{
    self, OptionalSections, Placeholder, Prompt, Split, SplitPlan, Task, Template,
};
use crate::model::sampling::SampleRequest;
use crate::suite::{FixturePolicy, Suite};
use crate::{files, text};

/// Write a prompt for each case and language, as JSON Lines
#[derive(clap::Args)]
#[command(mut_group("ModelOptions", |group| group.requires("batch")))]
pub struct Args {
    /// The cases [default: all]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Such as rust,python [default: each that has broken code or a prompt]
    #[arg(long, value_delimiter = ',', value_parser = options::language)]
    language: Vec<Language>,
    /// Add visible fixtures that the broken code fails
    #[arg(long)]
    failures: bool,
    /// The most failures to show
    #[arg(long, value_name = "N", default_value = "5")]
    max_failures: NonZeroUsize,
    /// Add the unsuccessful fix
    #[arg(long)]
    attempt: bool,
    /// Your own wording, with {{language}}, {{statement}}, {{signature}}, {{broken}}, {{prompt}},
    /// {{failures}} or {{attempt}}
    #[arg(long, value_name = "FILE", conflicts_with_all = ["failures", "attempt"])]
    template: Option<PathBuf>,
    /// Mark about this share of the groups as test, such as 0.25, and the rest as train
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    split: Option<f64>,
    /// Draw another split
    #[arg(long, value_name = "N", default_value_t = 0, requires = "split")]
    seed: u64,
    /// Write one side of the split
    #[arg(long, value_name = "SET", requires = "split")]
    only: Option<Split>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write OpenAI-style batch requests
    #[arg(long, requires = "model")]
    batch: bool,
    /// The model that the batch requests name
    #[arg(long, value_name = "NAME", requires = "batch")]
    model: Option<String>,
    #[command(flatten)]
    model_options: ModelOptions,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let mut prompts = make_prompts(global, &args)?;
    if let Some(test_share) = args.split {
        if args.batch && args.only.is_none() {
            let why =
                "a batch request cannot be marked with its set; add --only train or --only test";
            return Err(Error::Input(why.to_owned()));
        }
        let plan = SplitPlan { test_share, seed: args.seed, only: args.only };
        plan.apply(&mut prompts, terminal::warn)?;
    }
    let out = args.out.as_deref();
    if let Some(name) = args.model {
        let model = args.model_options.model(name);
        let requests = SampleRequest::in_rounds(&prompts, args.model_options.n);
        write_batch(requests.map(|request| model.batch_line(request)), out)?;
    } else {
        write_lines(prompts.iter(), out)?;
    }
    Ok(Exit::Done)
}

/// A prompt for each case and language. Code is run only if the template shows its failures.
fn make_prompts(global: &Global, args: &Args) -> Result<Vec<Prompt>, Error> {
    let template = match &args.template {
        Some(path) => Template::read(path)?,
        None => {
            Template::standard(OptionalSections { failures: args.failures, attempt: args.attempt })
        }
    };
    let runs_code = template.has(Placeholder::Failures);
    let suite = global.suite_for(
        if runs_code { FixturePolicy::Required } else { FixturePolicy::Optional },
        &args.cases,
    )?;
    let cases = suite.select(&args.cases)?;
    let tasks = prompt::select_tasks(&cases, &args.language, &template, terminal::warn)?;
    let failures = if runs_code {
        run_broken_code(global, &suite, &tasks, args.max_failures.get())?
    } else {
        vec![String::new(); tasks.len()]
    };
    tasks.iter().zip(failures).map(|(task, failures)| task.prompt(&template, &failures)).collect()
}

/// For each task, a description of at most `most` fixtures that its broken code fails.
fn run_broken_code(
    global: &Global,
    suite: &Suite,
    tasks: &[Task],
    most: usize,
) -> Result<Vec<String>, Error> {
    let engine = setup::engine(suite, global.options())?;
    let progress = terminal::progress("running the broken code", tasks.len());
    let failures = engine.map(tasks, |task| {
        progress.inc(1);
        Ok(task.failures(&engine, most))
    })?;
    failures.into_iter().collect()
}

/// Writes JSON Lines to the file `out`, or else to standard output.
fn write_lines(lines: impl Iterator<Item: Serialize>, out: Option<&Path>) -> Result<(), Error> {
    if let Some(path) = out {
        return write_file(path, &json_lines(lines)?);
    }
    for line in lines {
        terminal::print_json(&line)?;
    }
    Ok(())
}

/// As [`write_lines`], but in as many files as OpenAI's limits call for.
fn write_batch(lines: impl Iterator<Item: Serialize>, out: Option<&Path>) -> Result<(), Error> {
    let Some(first) = out else {
        let mut count = 0;
        write_lines(lines.inspect(|_| count += 1), None)?;
        if count > prompt::MOST_REQUESTS {
            terminal::warn(&format!(
                "OpenAI takes at most {} of these {count} requests in a batch; --out splits them",
                prompt::MOST_REQUESTS
            ));
        }
        return Ok(());
    };
    let content = json_lines(lines)?;
    let parts = prompt::batch_files(&content);
    for (number, part) in (1..).zip(&parts) {
        write_file(&prompt::path_of_part(first, number), part)?;
    }
    if parts.len() > 1 {
        terminal::note("the requests are too many for one batch, so submit each file as its own");
    }
    let next = prompt::path_of_part(first, parts.len() + 1);
    if next.exists() {
        terminal::warn(&format!(
            "{} was there already, and is no part of this batch",
            next.display()
        ));
    }
    Ok(())
}

fn json_lines(lines: impl Iterator<Item: Serialize>) -> Result<String, Error> {
    let mut content = String::new();
    for line in lines {
        content += &serde_json::to_string(&line).doing("write JSON")?;
        content.push('\n');
    }
    Ok(content)
}

fn write_file(path: &Path, content: &str) -> Result<(), Error> {
    // Replacing a pipe or a device would destroy it, and write nothing to it.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Error::Input(format!(
            "{}: it is not an ordinary file. Name one, or leave out --out to print the lines",
            path.display()
        )));
    }
    files::replace(path, content.as_bytes())?;
    let count = text::count(content.lines().count(), "line");
    terminal::print_line(&format!("Wrote {count} to {}", path.display()))
}

/// Reads the value of `--split`.
fn parse_share(given: &str) -> Result<f64, &'static str> {
    match given.parse() {
        Ok(share) if share > 0.0 && share < 1.0 => Ok(share),
        _ => Err("use a number between 0 and 1, such as 0.25"),
    }
}
