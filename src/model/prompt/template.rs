//! A prompt's wording, with `{{placeholders}}`.

use std::path::Path;

use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

/// All that a prompt can tell of a case. Its id and title are not here: they often name the fault.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Language,
    Statement,
    Signature,
    Broken,
    Failures,
    Attempt,
}

const SLOTS: [(&str, Slot); 6] = [
    ("language", Slot::Language),
    ("statement", Slot::Statement),
    ("signature", Slot::Signature),
    ("broken", Slot::Broken),
    ("failures", Slot::Failures),
    ("attempt", Slot::Attempt),
];

/// It is cut up before it is filled, so text that is put in is never searched for placeholders.
pub struct Template {
    /// Each placeholder, after the text that leads up to it.
    parts: Vec<(String, Slot)>,
    end: String,
}

impl Template {
    pub fn standard(failures: bool, attempt: bool) -> Template {
        let sections = [
            Some(include_str!("templates/task.md")),
            failures.then_some(include_str!("templates/failures.md")),
            attempt.then_some(include_str!("templates/attempt.md")),
            Some(include_str!("templates/request.md")),
        ];
        let whole = sections.into_iter().flatten().collect::<Vec<_>>().join("\n");
        Template::parse(&whole).expect("the built-in placeholders are all known")
    }

    pub fn read(path: &Path) -> Result<Template, Error> {
        let bytes = files::read(path, Links::Follow, MIB);
        let source = text::decode(&bytes.map_err(|cause| Error::unreadable(path, cause))?);
        let path = path.display();
        let known = SLOTS.map(|(name, _)| ["{{", name, "}}"].concat()).join(", ");
        match Template::parse(&source) {
            Err((line, name)) => Err(Error::Input(format!(
                "{path}:{line}: there is no placeholder `{name}`; use any of {known}"
            ))),
            Ok(template) if template.parts.is_empty() => Err(Error::Input(format!(
                "{path}: has no placeholder, so all prompts would be the same; use any of {known}"
            ))),
            Ok(template) => Ok(template),
        }
    }

    /// Fails with the line and the name of an unknown placeholder.
    fn parse(source: &str) -> Result<Template, (usize, &str)> {
        let (mut parts, mut taken) = (Vec::new(), 0);
        for (open, _) in source.match_indices('{') {
            let Some((name, length)) = placeholder(&source[open..]) else { continue };
            let slot = SLOTS.iter().find(|(known, _)| *known == name);
            let (_, slot) = slot.ok_or_else(|| (source[..open].split('\n').count(), name))?;
            parts.push((source[taken..open].to_owned(), *slot));
            taken = open + length;
        }
        Ok(Template { parts, end: source[taken..].to_owned() })
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.parts.iter().any(|(_, there)| *there == slot)
    }

    pub fn fill(&self, value: impl Fn(Slot) -> String) -> String {
        let parts = self.parts.iter().map(|(lead, slot)| format!("{lead}{}", value(*slot)));
        parts.collect::<String>() + &self.end
    }
}

/// The name and the length of a placeholder that starts `text`. Code such as `{{1, 2}}` is none.
fn placeholder(text: &str) -> Option<(&str, usize)> {
    let inside = text.strip_prefix("{{")?;
    let inside = &inside[..inside.find(|c: char| !c.is_alphanumeric() && !"_-. ".contains(c))?];
    let (name, end) = (inside.trim(), inside.len() + 2);
    (name.starts_with(char::is_alphabetic) && text[end..].starts_with("}}"))
        .then_some((name, end + 2))
}
