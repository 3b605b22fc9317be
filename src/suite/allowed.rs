//! Whether a value lies in a domain.

use super::domain::Domain;
use super::pattern::Pattern;
use crate::value::{Equality, Type, Value};

/// One of the keys that make a domain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DomainKey {
    Range,
    Choices,
    Length,
    Sorted,
    Unique,
    Pattern,
}

impl DomainKey {
    pub fn name(self) -> &'static str {
        match self {
            DomainKey::Range => "range",
            DomainKey::Choices => "choices",
            DomainKey::Length => "length",
            DomainKey::Sorted => "sorted",
            DomainKey::Unique => "unique",
            DomainKey::Pattern => "pattern",
        }
    }

    /// Whether the key says what is valid. The others only say where to draw from, so a fixture that
    /// a person wrote may lie outside them.
    pub fn is_a_precondition(self) -> bool {
        matches!(self, DomainKey::Sorted | DomainKey::Unique | DomainKey::Pattern)
    }
}

impl Domain {
    /// The domain of a tuple's part, of the items of a list or a set, or of a map's keys or values.
    ///
    /// The range, the choices and the pattern of the whole apply to a part that has none of the three.
    pub fn of_part(&self, index: usize) -> Domain {
        let mut part = self.items.get(index).cloned().unwrap_or_default();
        if part.range.is_none() && part.choices.is_empty() && part.pattern.is_none() {
            part.range = self.range.clone();
            part.choices = self.choices.clone();
            part.pattern = self.pattern.clone();
        }
        part
    }

    /// The choices that are values of this very type.
    pub fn choices_of(&self, ty: &Type) -> impl Iterator<Item = &Value> + Clone {
        self.choices.iter().filter(move |(fitted, _)| fitted == ty).map(|(_, value)| value)
    }

    /// Whether a value of this type must be one of the choices.
    pub fn has_only_choices(&self, ty: &Type) -> bool {
        let has_range = self.range.is_some() && matches!(ty, Type::F64 | Type::I64);
        let has_pattern = self.pattern.is_some() && *ty == Type::String;
        self.choices_of(ty).next().is_some() && !has_range && !has_pattern && self.length.is_none()
    }

    /// The domain as it applies to a string. With a `length`, the choices are what the string is made of.
    pub fn for_a_string(&self) -> Domain {
        let pieces = self.choices_of(&Type::String).filter_map(Value::as_str);
        if self.length.is_none() || self.pattern.is_some() || pieces.clone().next().is_none() {
            return self.clone();
        }
        Domain { length: self.length, pattern: Pattern::of_pieces(pieces), ..Domain::default() }
    }

    /// Adds to `broken` each key that a value of this type breaks.
    pub fn check(&self, ty: &Type, value: &Value, broken: &mut Vec<DomainKey>) {
        if let Type::Option(inner) = ty {
            if *value != Value::Null {
                self.check(inner, value, broken);
            }
            return;
        }
        let is_a_choice = self.choices_of(ty).any(|choice| choice == value);
        if is_a_choice && (*ty != Type::String || self.length.is_none()) {
            return;
        }
        if self.has_only_choices(ty) {
            broken.push(DomainKey::Choices);
            return;
        }
        match ty {
            Type::Bool | Type::Option(_) => {}
            Type::F64 | Type::I64 => self.check_numbers(value, broken),
            Type::String => self.check_text(value, broken),
            Type::Json | Type::Python => {
                self.check_numbers(value, broken);
                match value.unwrapped() {
                    text @ Value::Str(_) => self.check_text(text, broken),
                    inner if inner.depth() > 0 => self.check_items(&inner.lowered_items(), broken),
                    _ => {}
                }
            }
            Type::Tuple(_) => self.check_parts(ty, value.items(), broken),
            Type::List(_) | Type::Set(_) => {
                self.check_items(value.items(), broken);
                self.check_parts(ty, value.items(), broken);
            }
            Type::Map(_) => {
                let pairs = value.lowered_items();
                self.check_items(&pairs, broken);
                self.check_parts(ty, pairs.iter().flat_map(Value::items), broken);
            }
        }
    }

    /// Checks the values inside a container, whose types are the container's parts over and over.
    fn check_parts<'a>(
        &self,
        ty: &Type,
        values: impl IntoIterator<Item = &'a Value>,
        broken: &mut Vec<DomainKey>,
    ) {
        let parts: Vec<_> =
            ty.parts().iter().enumerate().map(|(i, part)| (part, self.of_part(i))).collect();
        for ((part, domain), value) in parts.iter().cycle().zip(values) {
            domain.check(part, value, broken);
        }
    }

    fn check_numbers(&self, value: &Value, broken: &mut Vec<DomainKey>) {
        let Some((low, high)) = &self.range else { return };
        if value.as_f64().is_some()
            && (Equality::Plain.order(value, low).is_lt()
                || Equality::Plain.order(value, high).is_gt())
        {
            broken.push(DomainKey::Range);
        }
        for child in value.children() {
            self.check_numbers(child, broken);
        }
    }

    fn check_text(&self, value: &Value, broken: &mut Vec<DomainKey>) {
        let text = value.as_str().unwrap_or_default();
        self.check_length(text.chars().count(), broken);
        if let Some(pattern) = &self.pattern {
            if !pattern.matches(text) {
                broken.push(DomainKey::Pattern);
            }
        } else if !self.is_made_of_choices(text) {
            broken.push(DomainKey::Choices);
        }
    }

    /// Whether a text is some of the choices, one after another. Any text is, if there are none.
    fn is_made_of_choices(&self, text: &str) -> bool {
        let pieces: Vec<&str> = self.choices_of(&Type::String).filter_map(Value::as_str).collect();
        let mut can_end_at = vec![false; text.len() + 1];
        can_end_at[0] = true;
        for (at, _) in text.char_indices() {
            for piece in &pieces {
                if can_end_at[at] && text[at..].starts_with(piece) {
                    can_end_at[at + piece.len()] = true;
                }
            }
        }
        pieces.is_empty() || can_end_at[text.len()]
    }

    fn check_items(&self, items: &[Value], broken: &mut Vec<DomainKey>) {
        self.check_length(items.len(), broken);
        if self.sorted && !items.is_sorted_by(|a, b| Equality::Plain.order(a, b).is_le()) {
            broken.push(DomainKey::Sorted);
        }
        if self.unique && Equality::Plain.has_repeats(items) {
            broken.push(DomainKey::Unique);
        }
    }

    fn check_length(&self, length: usize, broken: &mut Vec<DomainKey>) {
        if self.length.is_some_and(|(fewest, most)| length < fewest || length > most) {
            broken.push(DomainKey::Length);
        }
    }
}
