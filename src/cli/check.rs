//! `mutagrade check`: grades one file, and shows its verdict and its first failures.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::options::{Global, Grading};
use super::{setup, terminal};
use crate::code::Language;
use crate::error::{Error, Exit};
use crate::intake::{self, SelectedCases};
use crate::judge::Selection;
use crate::mutation::explain::Explainer;
use crate::report::check::Checked;
use crate::results::Grader;
use crate::suite::Case;
use crate::verdict::Verdict;
use crate::{engine, text};

/// Grade one file, and show its first failures
#[derive(clap::Args)]
pub struct Args {
    /// A source file, a notebook or a shared library
    file: PathBuf,
    #[command(flatten)]
    grading: Grading,
    /// Run this variant of the visible fixtures alone
    #[arg(long, value_name = "N")]
    variant: Option<u32>,
    /// List every visible fixture
    #[arg(long)]
    all: bool,
    /// Also show the hidden fixtures that failed
    #[arg(long, conflicts_with_all = ["visible_only", "variant"])]
    show_hidden: bool,
    /// Look for a smallest failing input, and for one edit that repairs the code
    #[arg(long)]
    explain: bool,
    /// Print the record, with its observations, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let mut suite = global.suite_without_fixtures()?;
    let path = locate_file(&args.file)?;
    let cases = suite.select(&args.grading.case)?;
    let selected = SelectedCases { suite: &suite, cases: &cases };
    let id = choose_case(&selected, &args, &path)?.id.clone();
    suite.read_fixtures(&id)?;
    let case = suite.case(&id)?;
    let selection = choose_fixtures(case, &args)?;

    let mut options = engine::Options {
        use_cache: !args.grading.no_cache,
        secrets: vec![path.clone()],
        traces_every_fixture: args.all || args.json,
        ..global.options()
    };
    if args.show_hidden {
        options.hidden_failures_kept = case.hidden.len();
    }
    let engine = setup::engine(&suite, options)?;
    let verified = setup::verify(&engine, &[case]);
    // An author finds out why a case is unsound with this very command, so it goes on.
    for fault in verified.iter().flat_map(|verification| verification.faults()) {
        terminal::warn(&format!("the case is unsound, and grade would refuse it: {fault}"));
    }

    let grader = Grader {
        engine: &engine,
        cases: &verified,
        selection,
        stop: engine::Stop::AtTheEnd,
        explainer: if args.explain { Some(Explainer::new(&engine)) } else { None },
    };
    let submissions = [intake::single(&path, case)].into_iter();
    let mut result = None;
    grader.grade(submissions, |graded| graded, |graded| result = Some(graded));
    setup::warn_of_unexplained_cases(&grader);
    let Some(graded) = result else {
        return Ok(Exit::GraderFailed);
    };
    let checked = Checked {
        graded: &graded,
        case,
        selection,
        lists_all: args.all,
        shows_hidden: args.show_hidden,
    };
    if args.json {
        terminal::print_json(&checked.json())?;
    } else {
        terminal::print(&checked.page())?;
    }
    Ok(match graded.record.verdict {
        Verdict::Pass => Exit::Done,
        Verdict::Error => Exit::GraderFailed,
        _ => Exit::Failed,
    })
}

/// The absolute path of the file, once it is known to be there and of a kind that can be graded.
fn locate_file(path: &Path) -> Result<PathBuf, Error> {
    path.symlink_metadata().map_err(|cause| Error::unreadable(path, cause))?;
    if intake::language_of(&text::of_name(path)).is_none() || path.is_dir() {
        return Err(Error::Input(format!(
            "{}: check takes one {} file; for a folder, use grade",
            path.display(),
            Language::EXTENSIONS
        )));
    }
    std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))
}

/// The one case that is selected, or else the case that the file's absolute path names, or else
/// the one case whose function the file defines.
fn choose_case<'a>(
    selected: &SelectedCases<'a>,
    args: &Args,
    path: &Path,
) -> Result<&'a Case, Error> {
    if let Some(case) = selected.default_case() {
        tracing::debug!(case = case.id, "checking against the only case that is selected");
        return Ok(case);
    }
    if let Some(case) = selected.named_by(&text::of_name(path)) {
        tracing::debug!(case = case.id, ?path, "checking against the case that the path names");
        return Ok(case);
    }
    let file = args.file.display();
    match &intake::cases_defined_in(path, *selected)[..] {
        [] => Err(Error::Input(format!(
            "{file}: its path names no case. Name it after one, or pass --case ID"
        ))),
        [case] => {
            tracing::debug!(case = case.id, "checking against the case of the file's function");
            Ok(case)
        }
        several => {
            let ids: Vec<&str> = several.iter().map(|case| case.id.as_str()).collect();
            Err(Error::Input(format!(
                "{file}: it answers several cases ({}). Pass --case ID, or use grade for them all",
                ids.join(", ")
            )))
        }
    }
}

/// The fixtures that the options ask for. It is an error to ask for a variant that the case lacks.
fn choose_fixtures(case: &Case, args: &Args) -> Result<Selection, Error> {
    let Some(variant) = args.variant else {
        return Ok(args.grading.selection());
    };
    let variants: BTreeSet<u32> = case.visible.iter().map(|fixture| fixture.variant).collect();
    if !variants.contains(&variant) {
        let id = &case.id;
        return Err(Error::Input(format!("{id} has no variant {variant}; it has {variants:?}")));
    }
    Ok(Selection::Variant(variant))
}
