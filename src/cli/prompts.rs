use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::Serialize;

use super::options::{self, Global};
use super::sample::Asking;
use super::{setup, terminal};
use crate::code::Language;
use crate::error::{Doing, Error, Exit};
use crate::model::prompt::{Prompt, Slot, Split, Task, Template};
use crate::suite::{Case, FixturePolicy, Suite};
use crate::{files, text};

/// Write a repair prompt for each case and language, as JSON Lines
#[derive(clap::Args)]
#[command(mut_group("Asking", |group| group.requires("batch")))]
pub struct Args {
    /// The cases [default: all]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Such as rust,python [default: each that has broken code]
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
    /// Your own wording, with {{language}}, {{statement}}, {{signature}}, {{broken}}, {{failures}}
    /// or {{attempt}}
    #[arg(long, value_name = "FILE", conflicts_with_all = ["failures", "attempt"])]
    template: Option<PathBuf>,
    /// Mark about this share of the groups as test, such as 0.25, and the rest as train
    #[arg(long, value_name = "SHARE", value_parser = share)]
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
    asking: Asking,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let template = match &args.template {
        Some(path) => Template::read(path)?,
        None => Template::standard(args.failures, args.attempt),
    };
    let runs_code = template.has(Slot::Failures);
    let suite =
        global.suite(if runs_code { FixturePolicy::Required } else { FixturePolicy::Optional })?;
    let tasks = tasks(&suite.select(&args.cases)?, &args.language, &template)?;
    let failures = match runs_code {
        true => failures(global, &suite, &tasks, args.max_failures.get())?,
        false => vec![String::new(); tasks.len()],
    };
    let prompts = tasks.iter().zip(failures).map(|(task, failed)| task.prompt(&template, &failed));
    let prompts = split(prompts.collect::<Result<_, _>>()?, &args)?;
    match args.model.map(|name| args.asking.model(name)) {
        None => write(prompts.iter(), args.out),
        Some(model) => {
            let requests = args.asking.requests(&prompts);
            write(requests.map(|(prompt, n)| model.batch_request(prompt, n)), args.out)
        }
    }
}

/// The prompts that this command writes when no option changes their wording.
pub fn standard(cases: &[&Case], languages: &[Language]) -> Result<Vec<Prompt>, Error> {
    let template = Template::standard(false, false);
    tasks(cases, languages, &template)?.iter().map(|task| task.prompt(&template, "")).collect()
}

/// Warns of those that cannot be had, since a score would not cover them.
fn tasks<'a>(
    cases: &[&'a Case],
    asked: &[Language],
    template: &Template,
) -> Result<Vec<Task<'a>>, Error> {
    let asked: Vec<Language> = Language::SOURCE.into_iter().filter(|l| asked.contains(l)).collect();
    let mut tasks = Vec::new();
    let mut lacking: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for case in cases {
        let mut lacks = |file| lacking.entry(file).or_default().push(&case.id);
        let languages = if asked.is_empty() { Task::languages(case) } else { asked.clone() };
        if languages.is_empty() {
            lacks("broken.*".to_owned());
        }
        for language in languages {
            Task::of(case, language, template).map_or_else(&mut lacks, |task| tasks.push(task));
        }
    }
    for (file, ids) in lacking {
        let (count, ids) = (text::count(ids.len(), "case"), ids.join(", "));
        terminal::warn(&format!("left out {count} with no {file}: {}", text::shorten(&ids, 200)));
    }
    if tasks.is_empty() {
        let why = "there are no prompts. Add those files to reference/<case>/, or ask for less";
        return Err(Error::Input(why.to_owned()));
    }
    Ok(tasks)
}

fn failures(
    global: &Global,
    suite: &Suite,
    tasks: &[Task],
    most: usize,
) -> Result<Vec<String>, Error> {
    let engine = setup::engine(suite, global.options())?;
    let progress = terminal::progress("running the broken code", tasks.len());
    let failures = |task: &Task| {
        progress.inc(1);
        Ok(task.failures(&engine, most))
    };
    engine.map(tasks, failures)?.into_iter().collect()
}

fn split(mut prompts: Vec<Prompt>, args: &Args) -> Result<Vec<Prompt>, Error> {
    let Some(share) = args.split else { return Ok(prompts) };
    for prompt in &mut prompts {
        prompt.split = Some(Split::of(&prompt.group, share, args.seed));
    }
    if args.batch && args.only.is_none() {
        let why = "a batch request cannot be marked with its set; add --only train or --only test";
        return Err(Error::Input(why.to_owned()));
    }
    let one_sided = "every group fell in the same set; try another --seed or --split";
    if prompts.iter().all(|prompt| prompt.split == prompts[0].split) {
        if args.only.is_some() && args.only != prompts[0].split {
            return Err(Error::Input(format!("there are no prompts, since {one_sided}")));
        }
        terminal::warn(one_sided);
    }
    prompts.retain(|prompt| args.only.is_none() || prompt.split == args.only);
    Ok(prompts)
}

fn write(mut lines: impl Iterator<Item: Serialize>, out: Option<PathBuf>) -> Result<Exit, Error> {
    match out {
        None => lines.try_for_each(|line| terminal::print_json(&line))?,
        // Replacing a pipe or a device would destroy it, and write nothing to it.
        Some(path) if path.metadata().is_ok_and(|found| !found.is_file()) => {
            return Err(Error::Input(format!(
                "{}: it is not an ordinary file. Name one, or leave out --out to print the lines",
                path.display()
            )));
        }
        Some(path) => {
            let lines = lines.map(|line| serde_json::to_string(&line).map(|json| json + "\n"));
            let all = lines.collect::<Result<String, _>>().doing("write JSON")?;
            files::replace(&path, all.as_bytes())?;
            let count = text::count(all.lines().count(), "line");
            terminal::print_line(&format!("Wrote {count} to {}", path.display()))?;
        }
    }
    Ok(Exit::Done)
}

fn share(given: &str) -> Result<f64, &'static str> {
    let share = given.parse().ok().filter(|&share: &f64| share > 0.0 && share < 1.0);
    share.ok_or("use a number between 0 and 1, such as 0.25")
}
