//! What `harden` prints.

use super::mutant_diff::{MutantDiff, not_told_apart};
use super::style::{BOLD, paint};
use crate::mutation::Hardened;
use crate::suite::Case;
use crate::text;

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

    let mut shown = 0;
    for survivor in survivors.iter().filter(|survivor| survivor.differs_on_unfair_inputs) {
        let diff = MutantDiff::of(reference, &survivor.mutant);
        page += &diff.render_survivor(&not_told_apart(*inputs_tried, true));
        shown += 1;
    }
    if shown < survivors.len() {
        let noun = if shown > 0 { "more survivor" } else { "survivor" };
        page += &format!(
            "  {}: {}. `mutagrade mutate {}` shows each.\n",
            text::count(survivors.len() - shown, noun),
            not_told_apart(*inputs_tried, false),
            case.id
        );
    }
    paint(BOLD, &case.id) + &text::inert(&page)
}
