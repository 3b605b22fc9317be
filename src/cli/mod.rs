//! The command line: a file for each command, and no grading logic.

mod cache;
mod check;
mod compare;
mod doctor;
mod grade;
mod gradebook;
mod gradescope;
mod handout;
mod harden;
mod header;
mod import;
mod init;
mod logging;
mod merge;
mod mutate;
mod new;
mod prompts;
mod sample;
mod stream;
mod terminal;
mod verify;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use crate::engine::{self, Engine};
use crate::error::{Error, Exit};
use crate::judge::{Selection, Verification};
use crate::submission::Language;
use crate::suite::{Case, Fixtures, Suite};

/// Grades code repairs in a sandbox, and proves that known-bad code fails.
#[derive(Parser)]
#[command(name = "mutagrade", version, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
struct Global {
    /// The suite's folder [default: the nearest grader.toml at or above the working directory]
    #[arg(long, global = true, value_name = "DIR")]
    suite: Option<PathBuf>,
    /// Run even where the kernel lacks a protection. Only for code that you trust
    #[arg(long, global = true)]
    allow_weak_sandbox: bool,
    /// Log each decision to standard error: files chosen, toolchains, routes and the cache
    #[arg(long, short, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Grade(grade::Args),
    Check(check::Args),
    Verify(verify::Args),
    Init(init::Args),
    Header(header::Args),
    Import(import::Args),
    /// Say which toolchains and which protections this machine has
    Doctor,
    New(new::Args),
    Mutate(mutate::Args),
    Harden(harden::Args),
    Stream(stream::Args),
    Merge(merge::Args),
    Compare(compare::Args),
    Handout(handout::Args),
    Gradescope(gradescope::Args),
    #[command(name = crate::package::results::COMMAND, hide = true)]
    GradescopeResults(gradescope::ResultsArgs),
    Prompts(prompts::Args),
    Sample(sample::Args),
    Cache(cache::Args),
    /// Print a completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// The options that `grade` and `check` share.
#[derive(clap::Args)]
struct Grading {
    /// Only these cases. With just one, a file whose path names no case is for it
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    case: Vec<String>,
    /// Leave out the hidden fixtures
    #[arg(long)]
    visible_only: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

impl Grading {
    fn selection(&self) -> Selection {
        if self.visible_only { Selection::Visible } else { Selection::All }
    }
}

pub fn main() -> Exit {
    let Cli { global, command } = Cli::parse();
    if global.verbose {
        logging::start();
    }
    let outcome = match command {
        Command::Grade(args) => grade::run(&global, args),
        Command::Check(args) => check::run(&global, args),
        Command::Verify(args) => verify::run(&global, args),
        Command::Init(args) => init::run(args),
        Command::Header(args) => header::run(&global, args),
        Command::Import(args) => import::run(&global, args),
        Command::Doctor => doctor::run(&global),
        Command::New(args) => new::run(&global, args),
        Command::Mutate(args) => mutate::run(&global, args),
        Command::Harden(args) => harden::run(&global, args),
        Command::Stream(args) => stream::run(&global, args),
        Command::Merge(args) => merge::run(&global, args),
        Command::Compare(args) => compare::run(args),
        Command::Handout(args) => handout::run(&global, args),
        Command::Gradescope(args) => gradescope::run(&global, args),
        Command::GradescopeResults(args) => gradescope::results(&global, args),
        Command::Prompts(args) => prompts::run(&global, args),
        Command::Sample(args) => sample::run(&global, args),
        Command::Cache(args) => cache::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "mutagrade", &mut script);
            terminal::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Done)
        }
    };
    outcome.unwrap_or_else(|error| {
        terminal::error(&error.to_string());
        error.exit()
    })
}

impl Global {
    fn suite(&self, fixtures: Fixtures) -> Result<Suite, Error> {
        Suite::load(&Suite::locate(self.suite.as_deref())?, fixtures)
    }

    /// Options for an engine that uses every core and the cache.
    fn options(&self) -> engine::Options {
        engine::Options {
            // This respects CPU affinity and a container's quota.
            jobs: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            use_cache: true,
            allow_weak_sandbox: self.allow_weak_sandbox,
            secrets: Vec::new(),
        }
    }
}

fn engine(suite: &Suite, mut options: engine::Options) -> Result<Engine, Error> {
    // The two folders are named apart from the root, since either may be a link to elsewhere.
    options.secrets.extend(["", "contracts", "reference"].map(|part| suite.root.join(part)));
    Ok(Engine::new(&suite.config, options)?)
}

fn verify<'a>(engine: &Engine, cases: &[&'a Case]) -> Vec<Verification<'a>> {
    let references = cases.iter().map(|case| case.references.len()).sum();
    let progress = terminal::progress("verifying", references);
    engine.verify(cases, || progress.inc(1))
}

/// Reads the value of `--language`.
fn language(name: &str) -> Result<Language, String> {
    Language::named(name)
        .filter(|language| Language::SOURCE.contains(language))
        .ok_or_else(|| format!("use one of {}", Language::SOURCE.map(Language::key).join(", ")))
}

/// Warns of what could not be verified. An absent toolchain is named once, not for every file.
fn warn_of_gaps(verified: &[Verification]) {
    let mut skipped: BTreeMap<&str, usize> = BTreeMap::new();
    for verification in verified {
        verification.lacks_known_good().inspect(|warning| terminal::warn(warning));
        verification.skipped().for_each(|(_, why)| *skipped.entry(&why.0).or_default() += 1);
    }
    for (why, count) in skipped {
        terminal::warn(&format!("skipped {}: {why}", crate::text::count(count, "reference")));
    }
}

/// Reports problems that did not stop the rest of the work, and gives the exit code for them.
fn complain(problems: &[Error]) -> Exit {
    problems.iter().for_each(|problem| terminal::error(&problem.to_string()));
    problems.iter().map(Error::exit).max().unwrap_or(Exit::Done)
}

/// Verifies the cases that are needed, and refuses to go on if one of them is unsound.
fn verify_first<'a>(
    engine: &Engine,
    cases: &[&'a Case],
    needed: impl Fn(&Case) -> bool,
) -> Result<Vec<Verification<'a>>, Error> {
    let (needed, idle): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| needed(case));
    let mut verified = verify(engine, &needed);
    warn_of_gaps(&verified);
    let faults: Vec<String> = verified.iter().flat_map(Verification::faults).collect();
    if !faults.is_empty() {
        return Err(Error::Input(format!(
            "a case is unsound, so nothing was done. Mend it, or pick another with --case:\n{}",
            faults.join("\n")
        )));
    }
    verified.extend(idle.into_iter().map(|case| Verification { case, trials: Vec::new() }));
    Ok(verified)
}
