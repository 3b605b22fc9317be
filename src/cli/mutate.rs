//! `mutagrade mutate`: measures each case's fixtures by the mutants that they kill.

use super::options::{self, Global};
use super::{setup, terminal};
use crate::code::Language;
use crate::error::{Error, Exit};
use crate::mutation;
use crate::report::mutate::{Listing, MeasuredCase, MutationReport};
use crate::suite::FixturePolicy;

/// Measure the fixtures with mutants of the known-good reference
#[derive(clap::Args)]
pub struct Args {
    /// The cases to measure [default: all]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Mutate the reference in this language [default: Rust, else Python, else C]
    #[arg(long, value_parser = options::language)]
    language: Option<Language>,
    /// Exit 1 if a case's score, with its hidden fixtures, is lower. As 0.9, 90 or 90%
    #[arg(long, value_name = "SCORE", value_parser = share)]
    min_score: Option<f64>,
    /// Also list each surviving mutant that no input tells from the reference
    #[arg(long)]
    all: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite_for(FixturePolicy::Required, &args.cases)?;
    let cases = suite.select(&args.cases)?;
    let engine = setup::engine(&suite, global.options())?;
    let verified = setup::verify(&engine, &cases);

    let progress = terminal::progress("mutating", cases.len());
    // Each case has stretches of work for one thread alone, so several go on at once. A problem with
    // one case is kept as that case's result, so that it does not stop the others.
    let results = engine.map(&verified, |verification| {
        let measured = mutation::measure(&engine, verification, args.language);
        progress.inc(1);
        Ok(measured.map(|measurement| MeasuredCase::of(verification.case, measurement)))
    })?;
    drop(progress);
    let mut measured = Vec::new();
    let mut problems = Vec::new();
    for result in results {
        match result {
            Ok(case) => measured.push(case),
            Err(problem) => problems.push(problem),
        }
    }

    let report = MutationReport::new(measured);
    if args.json {
        terminal::print_json(&report)?;
    } else {
        terminal::print(&report.render(if args.all {
            Listing::All
        } else {
            Listing::ProvenWrong
        }))?;
    }
    let mut exit = terminal::report_problems(&problems);
    if let Some(min_score) = args.min_score {
        exit = exit.max(report_low_scores(&report, min_score));
    }
    Ok(exit)
}

/// Names each case that scores under `min_score`, and gives the exit code for that.
fn report_low_scores(report: &MutationReport, min_score: f64) -> Exit {
    let mut exit = Exit::Done;
    for MeasuredCase { id, score, .. } in &report.cases {
        if *score < min_score {
            terminal::error(&format!("{id} scores {score:.3}, which is under --min-score"));
            exit = Exit::Failed;
        }
    }
    exit
}

/// Reads a share from 0 to 1. A number above 1, or one with a `%` after it, is a percentage.
fn share(text: &str) -> Result<f64, String> {
    match text.trim_end_matches('%').parse::<f64>() {
        Ok(share @ 0.0..=1.0) if !text.ends_with('%') => Ok(share),
        Ok(percent @ 0.0..=100.0) => Ok(percent / 100.0),
        _ => Err("give a share from 0 to 1, or a percentage".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_a_share_or_a_percentage() {
        let shares = ["0.9", "90", "90%", "1", "1%"].map(|text| share(text).unwrap());
        assert_eq!(shares, [0.9, 0.9, 0.9, 1.0, 0.01]);
        assert!(share("101").is_err() && share("-1").is_err() && share("high").is_err());
    }
}
