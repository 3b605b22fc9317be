//! What `harden` prints.

use super::mutant_diff::{MutantDiff, not_told_apart};
use super::style::{BOLD, paint};
use crate::judge::named_values;
use crate::mutation::{Assumptions, CrowdFindings, Hardened};
use crate::suite::{Case, Expected, layout};
use crate::text;
use crate::value::Value;

/// Says what was drawn for a case, and which mutants survive it.
///
/// A survivor that differs on unfair inputs is shown in full. The rest are only counted.
pub fn render(case: &Case, hardened: &Hardened) -> String {
    let Hardened { reference, mutants, survivors, inputs_tried, .. } = hardened;
    let mut drawn = text::count(hardened.hidden.len(), "hidden fixture");
    if let Some(visible) = &hardened.visible {
        drawn = format!("{} visible and {drawn}", visible.len());
    }
    let killed = mutants - survivors.len();
    let mut page = format!(
        ": drew {drawn}. The case kills {killed} of {mutants} mutants of {}.\n",
        reference.file
    );

    if let Some(note) = &hardened.sampling_note {
        page += &format!("  {note}\n");
    }
    let mut shown = 0;
    for survivor in survivors.iter().filter(|survivor| survivor.differs_on_unfair_inputs) {
        let diff = MutantDiff::of(reference, &survivor.mutant);
        page += &diff.render_survivor(&not_told_apart(*inputs_tried, true));
        shown += 1;
    }
    if shown < survivors.len() {
        let noun = if shown > 0 { "more survivor" } else { "survivor" };
        page += &format!(
            "  {}: {}. `mutagrade mutate {} --all` shows each.\n",
            text::count(survivors.len() - shown, noun),
            not_told_apart(*inputs_tried, false),
            case.id
        );
    }
    page += &assumption_lines(case, &hardened.assumptions);
    if let Some(findings) = &hardened.crowd {
        page += &crowd_lines(case, findings);
    }
    paint(BOLD, &case.id) + &text::inert(&page)
}

/// What was assumed, as lines to paste into the contract, and what that left out.
fn assumption_lines(case: &Case, assumptions: &Assumptions) -> String {
    let mut lines = String::new();
    if !assumptions.arguments.is_empty() || assumptions.requires.is_some() {
        lines += &format!(
            "  The contract does not say which inputs are valid, so these were assumed. Paste them into\n  \
             {}, and widen or drop whatever the statement does not promise:\n",
            layout::contract(&case.id)
        );
    }
    if let Some(requires) = &assumptions.requires {
        lines += &format!("    {requires}\n");
    }
    for argument in &assumptions.arguments {
        lines += &format!("    {argument},\n");
    }
    for never in &assumptions.never_drawn {
        lines += &format!("  Never drawn for {never}.\n");
    }
    lines
}

fn crowd_lines(case: &Case, findings: &CrowdFindings) -> String {
    let CrowdFindings { given, members, caught, disputed, example } = findings;
    let mut lines = format!(
        "  Of {}, {members} pass the written fixtures, and {caught} of those fail a drawn one.\n",
        text::count(*given, "submission")
    );
    let Some((dispute, their_result)) = example else { return lines };
    let theirs = match their_result {
        Some(result) => format!("most giving {}", briefly(result)),
        None => "giving no result".to_owned(),
    };
    let expected = match &dispute.input.expected {
        Expected::Value(result) => format!("gives {}", briefly(result)),
        Expected::Error(class) => format!("raises {class}"),
    };
    lines += &format!(
        "  Left out {} on which many of them disagree with the reference. For example:\n    {}\n    \
         The reference {expected}, and {} of the {members} disagree, {theirs}.\n  \
         If the statement rules that out, say so with `requires`. If not, write it as a fixture.\n",
        text::count(*disputed, "input"),
        named_values(&case.contract.signature.args, &dispute.input.args),
        dispute.disagreeing
    );
    lines
}

fn briefly(value: &Value) -> String {
    text::shorten(&value.to_string(), 200).into_owned()
}
