//! Making an answer of the file that was chosen: its code, its helpers, and what limits left out.

use std::collections::HashMap;

use super::bundle::Bundle;
use super::chosen::{ChosenAnswer, blocked_answer};
use super::decision::FileDecision;
use super::entry::{Entry, Obstacle};
use super::helpers::{RefusedHelper, assemble};
use super::naming;
use super::note::Handling;
use super::source::Source;
use crate::language::{self, HelperSearch};
use crate::submission::{Answer, LeftOut};
use crate::suite::Case;

/// Takes `chosen`, one of the bundle's `sources`, as the answer to `case`.
///
/// A decision is added for each file that goes into the answer, and for each helper that is refused.
pub fn take_answer<'a>(
    chosen: &'a Source<'a>,
    case: &'a Case,
    bundle: &Bundle,
    sources: &'a [Source<'a>],
    decisions: &mut Vec<FileDecision>,
) -> ChosenAnswer {
    let language = match chosen.language {
        Some(language) if language.is_source() && chosen.text.is_ok() => language,
        _ => return take_unread(chosen, case, bundle, decisions),
    };
    let assembly = assemble(chosen, language, case, sources);
    let main = assembly.used[0];
    decisions.push(decide_on_main_file(main, case));
    for helper in &assembly.used[1..] {
        let why = format!("a helper for {}", case.id);
        decisions.push(FileDecision::on(helper, Handling::Graded, why));
    }
    decide_on_refused(&assembly.refused, case, decisions);

    let mut answer = ChosenAnswer::new(bundle, case, Answer::Code(assembly.code));
    answer.submission.file = Some(main.entry.name.clone());
    answer.submission.late = assembly.used.iter().any(|source| source.entry.late);
    answer.submission.left_out = all_left_out(&assembly.refused, bundle, sources).into();
    if let Some(notebook) = &main.notebook {
        answer.submission.cells = notebook.cells.as_slice().into();
        answer.submission.notes.clone_from(&notebook.notes);
    }
    answer
}

/// Decides on the helpers that limits kept out. A person is told of each limit once.
fn decide_on_refused(refused: &[RefusedHelper], case: &Case, decisions: &mut Vec<FileDecision>) {
    let mut untold: HashMap<&str, usize> = HashMap::new();
    for helper in refused {
        *untold.entry(&helper.limit.why).or_default() += 1;
    }
    for RefusedHelper { source, limit } in refused {
        let why = format!("it was left out of {}: {}", case.id, limit.why);
        decisions.push(match untold.remove(limit.why.as_str()) {
            None => FileDecision::on(source, Handling::Ignored, why),
            Some(1) => FileDecision::on(source, Handling::NeedsAPerson, why),
            Some(all) => {
                let why = format!("{why}. That left out {all} files in all");
                FileDecision::on(source, Handling::NeedsAPerson, why)
            }
        });
    }
}

/// Takes a file that has no text: a library, which is read later, or a file that cannot be read.
fn take_unread(
    chosen: &Source,
    case: &Case,
    bundle: &Bundle,
    decisions: &mut Vec<FileDecision>,
) -> ChosenAnswer {
    decisions.push(decide_on_main_file(chosen, case));
    let answer = match &chosen.text {
        Ok(_) => Answer::Missing(String::new()),
        Err(obstacle) => blocked_answer(chosen.entry, obstacle),
    };
    let mut answer = ChosenAnswer::new(bundle, case, answer);
    answer.submission.file = Some(chosen.entry.name.clone());
    answer.submission.late = chosen.entry.late;
    if chosen.is_library() {
        answer.library = Some(chosen.entry.clone());
    }
    answer
}

fn decide_on_main_file(main: &Source, case: &Case) -> FileDecision {
    match &main.text {
        Ok(_) => FileDecision::on(main, Handling::Graded, format!("for {}", case.id)),
        Err(obstacle) => FileDecision::on(main, Handling::NeedsAPerson, obstacle.why.clone()),
    }
}

/// All that a limit keeps from an answer: the helpers that were refused, and what was not read.
fn all_left_out(refused: &[RefusedHelper], bundle: &Bundle, sources: &[Source]) -> Vec<LeftOut> {
    let mut all = Vec::new();
    for helper in refused {
        all.push(left_out(helper.source.entry, &helper.limit));
    }
    for source in sources {
        if let Some(limit) = source.limit() {
            all.push(left_out(source.entry, limit));
        }
    }
    for entry in &bundle.files {
        if let Some(obstacle) = entry.unopened()
            && obstacle.is_limit()
        {
            all.push(left_out(entry, obstacle));
        }
    }
    // An empty name would be found in every message of the compiler's.
    all.retain(|file| !file.name.is_empty());
    all
}

fn left_out(entry: &Entry, limit: &Obstacle) -> LeftOut {
    LeftOut {
        path: entry.name.clone(),
        name: naming::module_name(&entry.name).to_owned(),
        may_be_linked: entry.unopened().is_some() || is_linked_by_symbol(entry),
        why: limit.why.clone(),
    }
}

/// Whether the file is in a language whose code can call it without naming it.
fn is_linked_by_symbol(entry: &Entry) -> bool {
    let Some(language) = naming::language_of(&entry.name) else { return false };
    language::of(language).helper_rules().search == HelperSearch::ByIncludeOrSymbol
}
