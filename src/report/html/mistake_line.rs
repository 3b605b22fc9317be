//! The line that heads a group of mistakes, such as "12 × returns None when `seq` is empty".

use super::wording::{line, prose, verdict_words};
use crate::results::mistakes::{MistakeGroup, MistakeKind};

/// A line of a case's card.
pub struct MistakeLine {
    pub count: usize,
    /// What the code is known as, such as "unchanged". Most groups have only a behaviour.
    pub label: Option<String>,
    /// What the code does wrong.
    pub behaviour: Option<String>,
    /// The name by which `--adjust` knows the mistake.
    pub name: Option<String>,
    pub hint: Option<String>,
    /// The place of its example among the page's examples.
    pub example: usize,
}

impl MistakeLine {
    pub fn of<E>(group: &MistakeGroup<E>, example: usize) -> MistakeLine {
        let name = group.name.as_deref().map(line);
        let mut behaviour = group.behaviour.as_deref().map(prose);
        if let Some(behaviour) = &mut behaviour
            && group.behaviour_varies
        {
            behaviour.push_str(" (in the example)");
        }
        let label = match group.kind {
            MistakeKind::Unchanged => Some("unchanged".to_owned()),
            MistakeKind::UnsuccessfulFix => Some("the unsuccessful fix".to_owned()),
            MistakeKind::Known => name.as_ref().map(|name| format!("the known error “{name}”")),
            MistakeKind::Rare => Some("various rarer errors".to_owned()),
            _ if behaviour.is_some() => None,
            MistakeKind::Shared(verdict) | MistakeKind::Verdict(verdict) => {
                Some(verdict_words(verdict).to_owned())
            }
        };
        let hint = group.hint.as_deref().map(prose);
        MistakeLine { count: group.count, label, behaviour, name, hint, example }
    }
}
