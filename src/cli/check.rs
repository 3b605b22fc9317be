use std::path::PathBuf;

use super::options::{Global, Grading};
use super::{setup, terminal};
use crate::code::Language;
use crate::error::{Error, Exit};
use crate::judge::Selection;
use crate::report::check;
use crate::results::Grader;
use crate::suite::FixturePolicy;
use crate::verdict::Verdict;
use crate::{engine, intake, text};

/// Grade one file, and show each visible fixture
#[derive(clap::Args)]
pub struct Args {
    /// A source file or a shared library
    file: PathBuf,
    #[command(flatten)]
    grading: Grading,
    /// Run this variant of the visible fixtures alone
    #[arg(long, value_name = "N")]
    variant: Option<u32>,
    /// Print the record, with its observations, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite(FixturePolicy::Required)?;
    let (path, shown) = (&args.file, args.file.display());
    path.symlink_metadata().map_err(|cause| Error::unreadable(path, cause))?;
    if intake::language_of(&text::of_name(path)).is_none() || path.is_dir() {
        let kinds = Language::EXTENSIONS;
        return Err(Error::Input(format!(
            "{shown}: check takes one {kinds} file; for a folder, use grade"
        )));
    }
    let whole = std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))?;
    let named = || intake::case_named_by(&text::of_name(&whole), &suite);
    let cases = suite.select(&args.grading.case)?;
    let only = intake::SelectedCases { suite: &suite, cases: &cases }.default_case();
    let case = only.or_else(named).ok_or_else(|| {
        Error::Input(format!(
            "{shown}: its path names no case. Name it after one, or pass --case ID"
        ))
    })?;
    let selection = args.variant.map_or(args.grading.selection(), Selection::Variant);
    if let (Some(variant), None) = (args.variant, selection.visible(case).next()) {
        let variants: std::collections::BTreeSet<u32> =
            case.visible.iter().map(|f| f.variant).collect();
        return Err(Error::Input(format!(
            "{} has no variant {variant}; it has {variants:?}",
            case.id
        )));
    }

    let (use_cache, secrets) = (!args.grading.no_cache, vec![whole.clone()]);
    let engine = setup::engine(&suite, engine::Options { use_cache, secrets, ..global.options() })?;
    let verified = setup::verify(&engine, &[case]);
    // An author finds out why a case is unsound with this very command, so it goes on.
    for fault in verified.iter().flat_map(|verification| verification.faults()) {
        terminal::warn(&format!("the case is unsound, and grade would refuse it: {fault}"));
    }
    let submission = intake::single(&whole, case);
    let mut outcome = Ok(Exit::GraderFailed);
    Grader { engine: &engine, cases: &verified, selection }.grade(
        [submission].into_iter(),
        |graded| graded,
        |graded| {
            let printed = match args.json {
                true => terminal::print_json(&check::json(&graded, case, selection)),
                false => terminal::print(&check::render(&graded, case, selection)),
            };
            outcome = printed.map(|()| match graded.record.verdict {
                Verdict::Pass => Exit::Done,
                Verdict::Error => Exit::GraderFailed,
                _ => Exit::Failed,
            });
        },
    );
    outcome
}
