//! The line that heads a group of mistakes, such as "12 × returns None when `seq` is empty".

use super::answer::ShownAnswer;
use super::wording::{line, prose, verdict_words};
use crate::results::mistakes::{MistakeGroup, MistakeKind};
use crate::verdict::Verdict;

/// A line of a case's card.
pub struct MistakeLine {
    /// Names the group in a URL, among those of its case. It stays the same after a regrade.
    pub key: String,
    pub count: usize,
    /// What the records have in common. Every second part is the name of an argument or a result.
    pub heading: Vec<String>,
    /// The name by which `--adjust` knows the mistake.
    pub name: Option<String>,
    pub hint: Option<String>,
    pub is_unusable_file: bool,
    /// The place of its example among the page's examples.
    pub example: usize,
}

impl MistakeLine {
    pub fn of(
        group: &MistakeGroup<ShownAnswer>,
        is_of_models: bool,
        example: usize,
    ) -> MistakeLine {
        let name = group.name.as_deref().map(line);
        let key = match group.kind {
            MistakeKind::Verdict(verdict) => verdict.to_string(),
            MistakeKind::UnusableFile => "unusable".to_owned(),
            _ => name.clone().unwrap_or_else(|| "rare".to_owned()),
        };
        let mut words = heading(group, is_of_models);
        if !group.example.repair.is_empty() && group.kind != MistakeKind::Rare {
            words += &format!(". In the example, {}", group.example.repair);
        }
        MistakeLine {
            key,
            count: group.count,
            heading: prose(&words).split('`').map(str::to_owned).collect(),
            name,
            hint: group.hint.as_deref().map(prose),
            is_unusable_file: group.kind == MistakeKind::UnusableFile,
            example,
        }
    }
}

/// What the group is known as, if anything, and then what its code does wrong.
fn heading<E>(group: &MistakeGroup<E>, is_of_models: bool) -> String {
    let label = match group.kind {
        MistakeKind::Unchanged => "unchanged",
        MistakeKind::UnsuccessfulFix => "the unsuccessful fix",
        MistakeKind::Known => {
            &format!("the known error “{}”", line(group.name.as_deref().unwrap_or_default()))
        }
        MistakeKind::UnusableFile => "submitted a file that could not be graded",
        MistakeKind::Rare => "various rarer errors",
        MistakeKind::Verdict(Verdict::Invalid) if is_of_models => "no code",
        MistakeKind::Shared(_) if group.behaviour.is_some() => "",
        MistakeKind::Shared(verdict) | MistakeKind::Verdict(verdict) => verdict_words(verdict),
    };
    let Some(behaviour) = &group.behaviour else { return label.to_owned() };
    let colon = if label.is_empty() { "" } else { ": " };
    let scope = if group.behaviour_varies { " (in the example)" } else { "" };
    format!("{label}{colon}{behaviour}{scope}")
}
