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
    /// The code to repair, if the template shows it or its failures.
    broken: Option<&'a Reference>,
    /// The benchmark's own prompt, if that is sent in place of the template.
    own_prompt: Option<&'a str>,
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
        let mut task = Task { case, language, broken: None, own_prompt: None, attempt: None };
        let prompt = benchmarks_prompt(case, language);
        let has_broken_code = case.reference_for(Role::Broken, language).is_some();
        if template.is_default && !has_broken_code && prompt.is_some() {
            return Ok(Task { own_prompt: prompt, ..task });
        }
        if template.needs_broken_code() {
            task.broken = Some(required_reference(case, Role::Broken, language)?);
        }
        if template.has(Placeholder::Attempt) {
            task.attempt = Some(required_reference(case, Role::Attempt, language)?);
        }
        if template.has(Placeholder::Prompt) && prompt.is_none() {
            return Err(MissingReference { file: format!("`prompt` in {language}") });
        }
        if !language::of(language).supports(&case.contract.signature) {
            return Err(MissingReference { file: format!("signature in {language}") });
        }
        Ok(task)
    }

    /// Runs the broken code, and describes the first `most` visible fixtures that it fails.
    pub fn failures(&self, engine: &Engine, most: usize) -> Result<String, Error> {
        let Task { case, broken: Some(broken), .. } = *self else { return Ok(String::new()) };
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
        for shown in self.attempt.into_iter().chain(self.broken) {
            self.check_is_not_known_good(shown)?;
        }
        let prompt = match self.own_prompt {
            Some(own) => self.forbid_as_a_comment() + own,
            None => template.fill(|placeholder| self.value_of(placeholder, failures)),
        };
        Ok(Prompt {
            task_id: self.case.id.clone(),
            language: self.language,
            group: self.case.group().to_owned(),
            prompt,
            split: None,
        })
    }

    /// A first line for a benchmark's own prompt, which is code and has no place for a statement.
    fn forbid_as_a_comment(&self) -> String {
        let Some(sentence) = judge::forbid_sentence(self.case) else { return String::new() };
        let marker = if self.language == Language::Python { "#" } else { "//" };
        format!("{marker} {sentence}\n")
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
            Placeholder::Broken => self.reference_block(self.broken),
            Placeholder::Attempt => self.reference_block(self.attempt),
            Placeholder::Prompt => {
                self.source_block(benchmarks_prompt(self.case, self.language).unwrap_or_default())
            }
            Placeholder::Failures => failures.to_owned(),
        }
    }

    /// The function's declaration, and then the code that it may use.
    fn signature(&self) -> String {
        let contract = &self.case.contract;
        let declaration = self
            .benchmarks_declaration()
            .unwrap_or_else(|| language::of(self.language).declaration(&contract.signature));
        let mut text = self.source_block(&declaration);
        for prelude in self.language.preludes(&contract.preludes) {
            text += "\n\nThis is already defined, and may be used:\n\n";
            text += &self.source_block(&prelude.text);
        }
        text
    }

    /// The function's head as the case's `prompt` has it. The benchmark's own code is written for
    /// those types, which may not be the ones that the contract would give.
    fn benchmarks_declaration(&self) -> Option<String> {
        let support = language::of(self.language);
        let entry = &self.case.contract.signature.entry;
        let function = support.pieces(benchmarks_prompt(self.case, self.language)?).pop()?;
        if !support.defines(function.text, entry) {
            return None;
        }
        let mut text = function.text.trim_start();
        if text.starts_with("/*") {
            text = text.split_once("*/")?.1.trim_start();
        }
        let mut head = String::new();
        for line in text.lines() {
            head += line;
            if head.contains(entry) && line.trim_end().ends_with([':', '{']) {
                return Some(head.trim_end_matches([' ', '{']).to_owned());
            }
            head.push('\n');
        }
        None
    }

    fn reference_block(&self, reference: Option<&Reference>) -> String {
        reference.map(|shown| self.source_block(shown.code.source())).unwrap_or_default()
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

/// The text of the case's `prompt`, if it is in this language.
pub(super) fn benchmarks_prompt(case: &Case, language: Language) -> Option<&str> {
    let prompt = case.contract.prompt.as_ref()?;
    if prompt.language() == Some(language) { Some(&prompt.text) } else { None }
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
