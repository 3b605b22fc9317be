//! The verdict on code that uses what its case forbids.

use super::evaluation::Evaluation;
use super::verification::Verification;
use crate::code::Code;
use crate::language::SolverSource;
use crate::language::forbid::{self, ForbiddenUse};
use crate::suite::{Case, Role};
use crate::verdict::{Failure, Verdict};

/// How many uses a message lists.
const USES_SHOWN: usize = 5;

impl Evaluation {
    /// Makes this the evaluation of forbidden code, if `code` uses what the case forbids.
    ///
    /// Code that does not build keeps its verdict, since its names cannot be read with certainty.
    pub fn apply_forbid(&mut self, case: &Case, code: &Code) {
        if case.contract.forbid.is_empty() || !self.verdict().was_run() {
            return;
        }
        let uses = forbidden_uses(case, code);
        if !uses.is_empty() {
            tracing::debug!(uses = uses.len(), "uses what the case forbids");
            let lines: Vec<String> =
                uses.iter().take(USES_SHOWN).map(ForbiddenUse::to_string).collect();
            *self = Evaluation::rejected(Failure::new(Verdict::Forbidden, lines.join("\n")));
        } else if !code.language.is_source() && self.outcomes().any(|it| it.passed()) {
            self.remarks.for_a_person.push(format!(
                "a prebuilt library does not show whether it uses {}; ask for its source",
                case.contract.forbid.join(" or ")
            ));
        }
    }
}

impl Verification<'_> {
    /// A warning for each starter that uses what the case forbids.
    pub(super) fn starters_that_break_forbid(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for reference in &self.case.references {
            if reference.role == Role::Broken
                && let Some(first) = forbidden_uses(self.case, &reference.code).first()
            {
                let warning = format!(
                    "line {} uses {}, so a repair that keeps it is forbidden. If it is meant to \
                     stay, move it to a prelude",
                    first.line.unwrap_or_default(),
                    first.name
                );
                warnings.push(self.message_about(reference, &warning));
            }
        }
        warnings
    }
}

/// Each place where `code` uses what the case forbids.
pub fn forbidden_uses(case: &Case, code: &Code) -> Vec<ForbiddenUse> {
    let contract = &case.contract;
    let solver =
        SolverSource { code, signature: &contract.signature, all_preludes: &contract.preludes };
    forbid::find(&contract.forbid, solver)
}
