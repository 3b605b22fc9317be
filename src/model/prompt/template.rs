//! A prompt's wording, with `{{placeholders}}`. A user may write one, so it is filled at run time.

use std::path::Path;

use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

/// A part of a case that a prompt can show.
///
/// The case's id and title are not among them, because they often name the fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placeholder {
    Language,
    /// The name of the function.
    Entry,
    /// The statement, and how the case is judged if that is not in the usual way.
    Statement,
    /// The declaration, and any prelude.
    Signature,
    /// The code to repair.
    Broken,
    /// The start of a file, which a benchmark gives a model to complete.
    Prompt,
    /// Visible fixtures that the broken code fails.
    Failures,
    /// The unsuccessful fix.
    Attempt,
}

impl Placeholder {
    const ALL: [Placeholder; 8] = [
        Placeholder::Language,
        Placeholder::Entry,
        Placeholder::Statement,
        Placeholder::Signature,
        Placeholder::Broken,
        Placeholder::Failures,
        Placeholder::Attempt,
        Placeholder::Prompt,
    ];

    /// The word between the braces.
    fn name(self) -> &'static str {
        match self {
            Placeholder::Language => "language",
            Placeholder::Entry => "entry",
            Placeholder::Statement => "statement",
            Placeholder::Signature => "signature",
            Placeholder::Broken => "broken",
            Placeholder::Prompt => "prompt",
            Placeholder::Failures => "failures",
            Placeholder::Attempt => "attempt",
        }
    }

    fn named(name: &str) -> Option<Placeholder> {
        Placeholder::ALL.into_iter().find(|placeholder| placeholder.name() == name)
    }
}

/// The sections that the standard template has only on request.
#[derive(Clone, Copy, Default)]
pub struct OptionalSections {
    pub failures: bool,
    pub attempt: bool,
}

/// A prompt's wording, cut into text and placeholders.
///
/// It is cut up before it is filled, so text that is put in is never searched for placeholders.
pub struct Template {
    pieces: Vec<TemplatePiece>,
    /// The user chose neither the wording nor any section, so a benchmark's own prompt may stand in.
    pub(super) is_default: bool,
}

enum TemplatePiece {
    Text(String),
    Placeholder(Placeholder),
}

/// A name in double braces that is no [`Placeholder`].
#[derive(Debug, PartialEq)]
struct UnknownPlaceholder<'a> {
    /// From 1.
    line: usize,
    name: &'a str,
}

impl Template {
    /// The built-in wording.
    pub fn standard(optional: OptionalSections) -> Template {
        let mut sections = vec![include_str!("templates/task.md")];
        if optional.failures {
            sections.push(include_str!("templates/failures.md"));
        }
        if optional.attempt {
            sections.push(include_str!("templates/attempt.md"));
        }
        sections.push(include_str!("templates/request.md"));
        let template =
            Template::parse(&sections.join("\n")).expect("the built-in placeholders are all known");
        Template { is_default: !optional.failures && !optional.attempt, ..template }
    }

    /// Reads a user's own wording.
    pub fn read(path: &Path) -> Result<Template, Error> {
        let bytes = files::read(path, Links::Follow, MIB)
            .map_err(|cause| Error::unreadable(path, cause))?;
        let source = text::decode(&bytes);
        let path = path.display();
        let known = Placeholder::ALL.map(|known| ["{{", known.name(), "}}"].concat()).join(", ");
        let template = Template::parse(&source).map_err(|UnknownPlaceholder { line, name }| {
            Error::Input(format!(
                "{path}:{line}: there is no placeholder `{name}`; use any of {known}"
            ))
        })?;
        if !Placeholder::ALL.into_iter().any(|placeholder| template.has(placeholder)) {
            return Err(Error::Input(format!(
                "{path}: has no placeholder, so all prompts would be the same; use any of {known}"
            )));
        }
        Ok(template)
    }

    fn parse(source: &str) -> Result<Template, UnknownPlaceholder<'_>> {
        let mut pieces = Vec::new();
        let mut text_start = 0;
        for (brace, _) in source.match_indices('{') {
            let Some(inside) = inside_braces(&source[brace..]) else { continue };
            let name = inside.trim();
            let Some(placeholder) = Placeholder::named(name) else {
                let line = source[..brace].matches('\n').count() + 1;
                return Err(UnknownPlaceholder { line, name });
            };
            pieces.push(TemplatePiece::Text(source[text_start..brace].to_owned()));
            pieces.push(TemplatePiece::Placeholder(placeholder));
            text_start = brace + "{{".len() + inside.len() + "}}".len();
        }
        pieces.push(TemplatePiece::Text(source[text_start..].to_owned()));
        Ok(Template { pieces, is_default: false })
    }

    pub fn has(&self, wanted: Placeholder) -> bool {
        self.pieces
            .iter()
            .any(|piece| matches!(piece, TemplatePiece::Placeholder(found) if *found == wanted))
    }

    pub(super) fn needs_broken_code(&self) -> bool {
        self.has(Placeholder::Broken) || self.has(Placeholder::Failures)
    }

    /// The wording, with what `value_of` gives in the place of each placeholder.
    pub fn fill(&self, value_of: impl Fn(Placeholder) -> String) -> String {
        let mut filled = String::new();
        for piece in &self.pieces {
            match piece {
                TemplatePiece::Text(text) => filled += text,
                TemplatePiece::Placeholder(placeholder) => filled += &value_of(*placeholder),
            }
        }
        filled
    }
}

/// What is between the double braces that start `text`, if it looks like a placeholder's name.
/// Code such as `{{1, 2}}` does not.
fn inside_braces(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("{{")?;
    let end = rest.find(|c: char| !c.is_alphanumeric() && !"_-. ".contains(c))?;
    let (inside, after) = rest.split_at(end);
    if inside.trim().starts_with(char::is_alphabetic) && after.starts_with("}}") {
        Some(inside)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(source: &str) -> String {
        Template::parse(source).unwrap().fill(|placeholder| placeholder.name().to_uppercase())
    }

    #[test]
    fn placeholders_are_filled_with_or_without_spaces() {
        assert_eq!(filled("In {{language}}: {{ broken }}."), "In LANGUAGE: BROKEN.");
        assert_eq!(filled("{{{attempt}}}{{attempt}}"), "{ATTEMPT}ATTEMPT");
    }

    #[test]
    fn code_in_braces_is_left_alone() {
        for source in ["int a[1][2] = {{1, 2}};", "{{}}", "{broken}", "{{broken}", "{{broken"] {
            assert_eq!(filled(source), source);
        }
    }

    #[test]
    fn text_that_is_put_in_is_not_filled_again() {
        let template = Template::parse("{{statement}} {{broken}}").unwrap();
        assert_eq!(template.fill(|_| "{{broken}}".to_owned()), "{{broken}} {{broken}}");
    }

    #[test]
    fn an_unknown_placeholder_is_named_with_its_line() {
        let unknown = Template::parse("{{broken}}\n\nSee {{ fixed }}").err();
        assert_eq!(unknown, Some(UnknownPlaceholder { line: 3, name: "fixed" }));
    }

    #[test]
    fn the_standard_template_has_only_the_sections_that_are_asked_for() {
        for (failures, attempt) in [(false, false), (true, false), (false, true), (true, true)] {
            let template = Template::standard(OptionalSections { failures, attempt });
            assert!(template.has(Placeholder::Broken));
            assert_eq!(template.has(Placeholder::Failures), failures);
            assert_eq!(template.has(Placeholder::Attempt), attempt);
        }
    }
}
