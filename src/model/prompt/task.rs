//! A case in one language, and the parts of it that a model may see.

use super::{Prompt, Slot, Template};
use crate::code::{Code, Language};
use crate::engine::{Engine, FixtureSet};
use crate::error::{Error, MachineError};
use crate::judge::{Outcome, Selection};
use crate::report::check;
use crate::suite::{Case, Fixture, Reference, Role};
use crate::{build, text};

pub struct Task<'a> {
    case: &'a Case,
    language: Language,
    broken: &'a Reference,
    attempt: Option<&'a Reference>,
}

impl<'a> Task<'a> {
    /// Fails with the name of a file that the template needs and the case lacks.
    pub fn of(case: &'a Case, language: Language, template: &Template) -> Result<Task<'a>, String> {
        let find = |role: Role| {
            let file = format!("{}.{}", role.name().unwrap_or_default(), language.extension());
            case.reference_for(role, language).ok_or(file)
        };
        let broken = find(Role::Broken)?;
        let attempt = template.has(Slot::Attempt).then(|| find(Role::Attempt)).transpose()?;
        Ok(Task { case, language, broken, attempt })
    }

    /// The languages in which a case has broken code of its own.
    pub fn languages(case: &Case) -> Vec<Language> {
        let has = |language: &Language| case.starters().any(|code| code.language == *language);
        Language::SOURCE.into_iter().filter(has).collect()
    }

    /// The first `most` visible fixtures that the broken code fails, in words.
    pub fn failures(&self, engine: &Engine, most: usize) -> Result<String, Error> {
        let Task { case, broken, .. } = *self;
        let path = self.path(broken);
        let evaluation = engine.evaluate(&FixtureSet::new(case, Selection::Visible), &broken.code);
        let evaluation =
            evaluation.map_err(|cause| MachineError(format!("{path}: cannot run it: {cause}")))?;
        if let Some(why) = evaluation.rejection {
            return Err(Error::Input(format!(
                "{path}: cannot be run ({}), so it has no failures to show. See `mutagrade verify {}`",
                why.verdict.name(),
                case.id
            )));
        }
        let describe = |(fixture, outcome): (&Fixture, &Outcome)| {
            let args = check::named(&case.contract.signature.args, &fixture.args);
            format!("{args}\n{}", text::indent(&check::details(case, fixture, outcome), 4))
        };
        let outcomes = case.visible.iter().zip(&evaluation.visible);
        let failed = outcomes.filter(|(_, o)| !matches!(o, Outcome::Passed | Outcome::Unrun));
        let shown: String = failed.take(most).map(describe).collect();
        if shown.is_empty() {
            return Ok("(none that can be shown)".to_owned());
        }
        let name = format!("solve.{}", self.language.extension());
        Ok(fenced("text", &shown.replace(&broken.code.language.working_name(), &name)))
    }

    pub fn prompt(&self, template: &Template, failures: &str) -> Result<Prompt, Error> {
        let Task { case, language, broken, attempt } = *self;
        attempt.into_iter().chain([broken]).try_for_each(|shown| self.refuse_a_repair(shown))?;
        let block = |source: &str| fenced(language.key(), source);
        let prompt = template.fill(|slot| match slot {
            Slot::Language => language.to_string(),
            Slot::Statement => case.contract.statement.trim().to_owned(),
            Slot::Signature => block(&build::declaration(language, &case.contract.signature)),
            Slot::Broken => block(broken.code.source()),
            Slot::Attempt => attempt.map(|tried| block(tried.code.source())).unwrap_or_default(),
            Slot::Failures => failures.to_owned(),
        });
        let group = case.group().to_owned();
        Ok(Prompt { task_id: case.id.clone(), language, group, prompt, split: None })
    }

    /// Nothing is verified here, and an author may start a known-bad file as a copy of the repair.
    fn refuse_a_repair(&self, shown: &Reference) -> Result<(), Error> {
        let same = |code: &Code| code.source().trim() == shown.code.source().trim();
        let mut good = self.case.references.iter().filter(|r| r.role.is_known_good());
        match good.find(|good| same(&good.code)) {
            None => Ok(()),
            Some(good) => Err(Error::Input(format!(
                "{}: is the same as {}, so its prompt would hold the repair. Put the bug in it",
                self.path(shown),
                good.file
            ))),
        }
    }

    fn path(&self, reference: &Reference) -> String {
        format!("reference/{}/{}", self.case.id, reference.file)
    }
}

/// A Markdown code block, with a fence that nothing inside it can close.
fn fenced(label: &str, source: &str) -> String {
    let longest = source.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{label}\n{}\n{fence}", source.trim_end())
}
