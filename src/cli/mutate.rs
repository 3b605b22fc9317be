use super::options::{self, Global};
use super::{setup, terminal};
use crate::code::Language;
use crate::error::{Error, Exit};
use crate::mutation;
use crate::report::mutate::{CaseReport, Report};
use crate::suite::FixturePolicy;
use crate::verdict::Verdict;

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
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite(FixturePolicy::Required)?;
    let cases = suite.select(&args.cases)?;
    let engine = setup::engine(&suite, global.options())?;
    let verified = setup::verify(&engine, &cases);
    let (mut report, mut problems) = (Report::new(), Vec::new());
    let progress = terminal::progress("mutating", cases.len());
    // Each case has stretches of work for one thread alone, so several go on at once.
    let measured = engine.map(&verified, |verification| {
        // Against a reference that fails, every mutant would count as killed.
        let failing = verification.known_good().any(|(_, ran)| ran.verdict() != Verdict::Pass);
        let measured = match failing {
            true => Err(Error::Input(verification.faults().join("\n"))),
            false => mutation::measure(&engine, verification, args.language),
        };
        progress.inc(1);
        Ok(measured.map(|measured| CaseReport::of(verification.case, measured)))
    })?;
    for measured in measured {
        match measured {
            Ok(done) => report.cases.push(done),
            Err(problem) => problems.push(problem),
        }
    }
    drop(progress);
    match args.json {
        true => terminal::print_json(&report)?,
        false => terminal::print(&report.cases.iter().map(CaseReport::render).collect::<String>())?,
    }
    let mut exit = terminal::report_problems(&problems);
    for low in
        report.cases.iter().filter(|case| args.min_score.is_some_and(|least| case.score < least))
    {
        terminal::error(&format!(
            "{} scores {:.3}, which is under --min-score",
            low.case, low.score
        ));
        exit = exit.max(Exit::Failed);
    }
    Ok(exit)
}

fn share(text: &str) -> Result<f64, String> {
    match text.trim_end_matches('%').parse::<f64>() {
        Ok(share @ 0.0..=1.0) if !text.ends_with('%') => Ok(share),
        Ok(percent @ 0.0..=100.0) => Ok(percent / 100.0),
        _ => Err("give a share from 0 to 1, or a percentage".to_owned()),
    }
}
