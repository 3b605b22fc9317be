//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::code::Language;
use crate::engine::{self, Stop};
use crate::error::Error;
use crate::judge::{FAILURES_SHOWN, Selection};
use crate::suite::{FixturePolicy, Suite, layout};

/// The options that every command takes.
#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// The suite's folder [default: the nearest grader.toml at or above the working directory]
    #[arg(long, global = true, value_name = "DIR")]
    pub suite: Option<PathBuf>,
    /// Run even where the kernel lacks a protection. Only for code that you trust
    #[arg(long, global = true)]
    pub allow_weak_sandbox: bool,
    /// Log each decision to standard error: files chosen, toolchains, routes and the cache
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

impl Global {
    /// Loads the suite of `--suite`, or else the nearest one.
    pub fn suite(&self, fixtures: FixturePolicy) -> Result<Suite, Error> {
        self.suite_for(fixtures, &[])
    }

    /// As [`Global::suite`]. If `cases` names any, only their fixtures are read.
    pub fn suite_for(&self, fixtures: FixturePolicy, cases: &[String]) -> Result<Suite, Error> {
        Suite::load_for(&Suite::locate(self.suite.as_deref())?, fixtures, cases)
    }

    /// As [`Global::suite`], but reads no fixtures.
    pub fn suite_without_fixtures(&self) -> Result<Suite, Error> {
        Suite::load_without_fixtures(&Suite::locate(self.suite.as_deref())?)
    }

    /// Options for an engine that uses every core and the cache.
    pub fn options(&self) -> engine::Options {
        engine::Options {
            // This respects CPU affinity and a container's quota.
            jobs: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            hidden_failures_kept: FAILURES_SHOWN,
            traces_every_fixture: false,
            use_cache: true,
            allow_weak_sandbox: self.allow_weak_sandbox,
            secrets: Vec::new(),
        }
    }
}

/// The options that `grade`, `check` and `stream` share.
#[derive(clap::Args)]
pub struct Grading {
    /// Only these cases. With just one, a file whose path names no case is for it
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub case: Vec<String>,
    /// Leave out the hidden fixtures
    #[arg(long)]
    pub visible_only: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
}

impl Grading {
    /// The fixtures to run.
    pub fn selection(&self) -> Selection {
        if self.visible_only { Selection::Visible } else { Selection::All }
    }
}

/// The options that `grade` and `stream` share, for work on many submissions.
#[derive(clap::Args)]
pub struct Bulk {
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Stop each submission at its first failed fixture. Verdicts and pass@k are unchanged
    #[arg(long)]
    first_failure: bool,
}

impl Bulk {
    /// Where each submission is to stop.
    pub fn stop(&self, suite: &Suite) -> Result<Stop, Error> {
        if !self.first_failure {
            return Ok(Stop::AtTheEnd);
        }
        if suite.config.partial_credit {
            return Err(Error::Input(format!(
                "{}: partial credit counts every fixture, so --first-failure cannot be used. Drop \
                 the option, or set `partial_credit = false`",
                suite.root.join(layout::CONFIG).display()
            )));
        }
        Ok(Stop::AtFirstFailure)
    }
}

/// Reads the value of `--language`.
pub fn language(name: &str) -> Result<Language, String> {
    Language::named(name)
        .filter(|language| Language::SOURCE.contains(language))
        .ok_or_else(|| format!("use one of {}", Language::SOURCE.map(Language::key).join(", ")))
}
