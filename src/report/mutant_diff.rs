//! How `mutate` and `harden` show a mutant: as a diff against its reference.

use serde::Serialize;

use crate::mutation::Mutant;
use crate::suite::Reference;

/// How a mutant differs from the reference. These are fields of `mutate --json`.
#[derive(Serialize)]
pub struct MutantDiff {
    operator: &'static str,
    line: usize,
    /// A unified diff, without lines of context.
    diff: String,
}

impl MutantDiff {
    pub fn of(reference: &Reference, mutant: &Mutant) -> MutantDiff {
        let lines = similar::TextDiff::from_lines(reference.code.source(), mutant.code.source());
        let diff =
            lines.unified_diff().context_radius(0).header(&reference.file, "mutant").to_string();
        MutantDiff { operator: mutant.operator, line: mutant.line, diff }
    }

    /// A paragraph on a mutant that survives: what is known of it, and the lines that were changed.
    pub fn render_survivor(&self, finding: &str) -> String {
        let mut paragraph =
            format!("\n  Survivor at line {} ({}), {finding}\n", self.line, self.operator);
        // The first two lines of a diff name the files, and `@@` starts a line of line numbers.
        for line in self.diff.lines().skip(2) {
            if !line.starts_with("@@") {
                paragraph += &format!("    {line}\n");
            }
        }
        paragraph
    }
}

/// The finding for a survivor that no fair input tells from the reference.
pub fn not_told_apart(inputs_tried: usize, differs_on_unfair_inputs: bool) -> String {
    let mut finding = format!("not told apart after {inputs_tried} inputs");
    if differs_on_unfair_inputs {
        finding += ", except on some that correct code could fail too";
    }
    finding
}
