//! A case in one language, and the parts of it that a model may see.

use super::code_block;
use super::file::Prompt;
use super::template::{Placeholder, Template};
use crate::code::Language;
use crate::engine::{Engine, FixtureSet};
use crate::error::{Error, MachineError};
use crate::judge::{self, Feedback, Selection};
use crate::language;
use crate::suite::{Case, Reference, Role, layout};

/// A case in one language, with the known-bad code that its prompt shows.
pub struct Task<'a> {
    case: &'a Case,
    language: Language,
    broken: &'a Reference,
    /// The unsuccessful fix, if the template shows it.
    attempt: Option<&'a Reference>,
}

/// A file that a template shows and a case lacks.
pub struct MissingReference {
    /// Such as `attempt.py`.
    pub file: String,
}

impl<'a> Task<'a> {
    pub(super) fn new(
        case: &'a Case,
        language: Language,
        template: &Template,
    ) -> Result<Task<'a>, MissingReference> {
        let broken = required_reference(case, Role::Broken, language)?;
        let mut attempt = None;
        if template.has(Placeholder::Attempt) {
            attempt = Some(required_reference(case, Role::Attempt, language)?);
        }
        Ok(Task { case, language, broken, attempt })
    }

    /// Runs the broken code, and describes the first `most` visible fixtures that it fails.
    pub fn failures(&self, engine: &Engine, most: usize) -> Result<String, Error> {
        let Task { case, broken, .. } = *self;
        let path = layout::reference(&case.id, &broken.file);
        let evaluation = engine
            .evaluate(&FixtureSet::new(case, Selection::Visible), &broken.code)
            .map_err(|cause| MachineError(format!("{path}: cannot run it: {cause}")))?;
        if let Some(rejection) = evaluation.rejection {
            return Err(Error::Input(format!(
                "{path}: cannot be run ({}), so it has no failures to show. See `mutagrade verify {}`",
                rejection.verdict.name(),
                case.id
            )));
        }
        let shown = Feedback::for_prompt(case, &evaluation, most);
        if shown.is_empty() {
            return Ok("(none that can be shown)".to_owned());
        }
        let file_name = format!("solve.{}", self.language.extension());
        let shown = shown.replace(&broken.code.language.working_name(), &file_name);
        Ok(code_block("text", shown.trim_end()))
    }

    /// Fills in the template. `failures` comes from [`Task::failures`], if the template shows them.
    pub fn prompt(&self, template: &Template, failures: &str) -> Result<Prompt, Error> {
        if let Some(attempt) = self.attempt {
            self.check_is_not_known_good(attempt)?;
        }
        self.check_is_not_known_good(self.broken)?;
        Ok(Prompt {
            task_id: self.case.id.clone(),
            language: self.language,
            group: self.case.group().to_owned(),
            prompt: template.fill(|placeholder| self.value_of(placeholder, failures)),
            split: None,
        })
    }

    fn value_of(&self, placeholder: Placeholder, failures: &str) -> String {
        let contract = &self.case.contract;
        match placeholder {
            Placeholder::Language => self.language.to_string(),
            Placeholder::Entry => contract.signature.entry.clone(),
            Placeholder::Statement => {
                let mut paragraphs = vec![contract.statement.trim().to_owned()];
                paragraphs.extend(judge::conditions(self.case, &[self.language]));
                paragraphs.join("\n\n")
            }
            Placeholder::Signature => self.signature(),
            Placeholder::Broken => self.source_block(self.broken.code.source()),
            Placeholder::Attempt => match self.attempt {
                Some(attempt) => self.source_block(attempt.code.source()),
                None => String::new(),
            },
            Placeholder::Failures => failures.to_owned(),
        }
    }

    /// The function's declaration, and then the code that it may use.
    fn signature(&self) -> String {
        let contract = &self.case.contract;
        let mut text =
            self.source_block(&language::of(self.language).declaration(&contract.signature));
        for prelude in self.language.preludes(&contract.preludes) {
            text += "\n\nThis is already defined, and may be used:\n\n";
            text += &self.source_block(&prelude.text);
        }
        text
    }

    fn source_block(&self, source: &str) -> String {
        code_block(self.language.key(), source.trim_end())
    }

    /// Fails if a file that the prompt shows has the same text as a known-good one.
    ///
    /// The case is not verified here, and an author may start a known-bad file as a copy of the repair.
    fn check_is_not_known_good(&self, shown: &Reference) -> Result<(), Error> {
        let source = shown.code.source().trim();
        for other in &self.case.references {
            if other.role.is_known_good() && other.code.source().trim() == source {
                return Err(Error::Input(format!(
                    "{}: is the same as {}, so its prompt would hold the repair. Put the bug in it",
                    layout::reference(&self.case.id, &shown.file),
                    other.file
                )));
            }
        }
        Ok(())
    }
}

fn required_reference(
    case: &Case,
    role: Role,
    language: Language,
) -> Result<&Reference, MissingReference> {
    case.reference_for(role, language).ok_or_else(|| MissingReference {
        file: format!("{}.{}", role.name().unwrap_or_default(), language.extension()),
    })
}
