//! Changing a run's settings when the server says that it does not take one of them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::model::ModelSettings;

const TEMPERATURE: &str = "temperature";
const MAX_TOKENS: &str = "max_tokens";
const MAX_COMPLETION_TOKENS: &str = "max_completion_tokens";

/// The settings that a run sends. All of the run's threads share it, so each change is made once.
pub struct AdaptiveSettings {
    state: Mutex<SettingsHistory>,
}

struct SettingsHistory {
    current: ModelSettings,
    /// The settings that were given up. The run never returns to one, so it cannot go in a circle.
    refused: Vec<ModelSettings>,
}

/// What came of a server's refusal of a field.
#[derive(Debug, PartialEq)]
pub enum Adaptation {
    /// The settings were changed, as this sentence tells the user.
    Made(String),
    /// The settings have changed since the refused request was sent.
    AlreadyMade,
    /// There is nothing else to send.
    Impossible,
}

impl AdaptiveSettings {
    pub fn new(current: ModelSettings) -> AdaptiveSettings {
        AdaptiveSettings { state: Mutex::new(SettingsHistory { current, refused: Vec::new() }) }
    }

    pub fn current(&self) -> ModelSettings {
        self.state().current.clone()
    }

    /// Does without `field`, which the server refused in a request with the settings `sent`.
    pub fn adapt(&self, sent: &ModelSettings, field: &str) -> Adaptation {
        let mut state = self.state();
        if state.current != *sent {
            return Adaptation::AlreadyMade;
        }
        let Some(adapted) = without(field, sent) else { return Adaptation::Impossible };
        if state.refused.contains(&adapted) {
            return Adaptation::Impossible;
        }
        let sentence = describe_change(sent, &adapted);
        state.refused.push(sent.clone());
        state.current = adapted;
        Adaptation::Made(sentence)
    }

    fn state(&self) -> MutexGuard<'_, SettingsHistory> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The nearest settings that lack `field`, if it is one that `sample` may change.
fn without(field: &str, settings: &ModelSettings) -> Option<ModelSettings> {
    let mut adapted = settings.clone();
    let value = adapted.remove(field)?;
    // Only `--extra` sets `max_completion_tokens`, so of two limits that one is the user's choice.
    match field {
        TEMPERATURE => {}
        MAX_TOKENS => {
            adapted.entry(MAX_COMPLETION_TOKENS).or_insert(value);
        }
        MAX_COMPLETION_TOKENS => {
            adapted.insert(MAX_TOKENS.to_owned(), value);
        }
        _ => return None,
    }
    Some(adapted)
}

/// Says which settings the server refused, and what is sent in their place.
pub fn describe_change(before: &ModelSettings, after: &ModelSettings) -> String {
    let refused = only_in(before, after);
    let substitutes = only_in(after, before);
    let mut sentence = format!("the server refused {refused}, so requests now ");
    if substitutes.is_empty() {
        sentence += "leave that out";
    } else {
        sentence += &format!("have {substitutes} instead");
    }
    if before.contains_key(TEMPERATURE) && !after.contains_key(TEMPERATURE) {
        sentence += ". The server's own temperature applies";
    }
    sentence
}

/// The settings that `other` lacks or gives another value, as in "`temperature` 0.8".
fn only_in(settings: &ModelSettings, other: &ModelSettings) -> String {
    let mut named = Vec::new();
    for (field, value) in settings {
        if other.get(field) != Some(value) {
            named.push(format!("`{field}` {value}"));
        }
    }
    named.join(" and ")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;

    fn settings(json: Json) -> ModelSettings {
        serde_json::from_value(json).unwrap()
    }

    #[test]
    fn the_limit_from_extra_is_the_one_that_is_kept() {
        let both = settings(json!({"max_tokens": 2048, "max_completion_tokens": 9, "top_p": 1}));
        let kept = json!({"max_completion_tokens": 9, "top_p": 1});
        assert_eq!(without(MAX_TOKENS, &both), Some(settings(kept)));
        let renamed = json!({"max_tokens": 9, "top_p": 1});
        assert_eq!(without(MAX_COMPLETION_TOKENS, &both), Some(settings(renamed)));
        assert_eq!(without("top_p", &both), None);
    }

    #[test]
    fn a_change_is_made_once_and_never_undone() {
        let first = settings(json!({"max_tokens": 9}));
        let run = AdaptiveSettings::new(first.clone());
        let told = "the server refused `max_tokens` 9, so requests now have `max_completion_tokens` 9 instead";
        assert_eq!(run.adapt(&first, MAX_TOKENS), Adaptation::Made(told.to_owned()));
        assert_eq!(run.adapt(&first, MAX_TOKENS), Adaptation::AlreadyMade);
        assert_eq!(run.adapt(&run.current(), MAX_COMPLETION_TOKENS), Adaptation::Impossible);
        assert_eq!(run.current(), settings(json!({"max_completion_tokens": 9})));
    }
}
