//! Working out an argument's space from its type, its domain in the contract, and examples of it.
//!
//! Where the contract gives no domain, the examples stand in for it: a wider guess could break a
//! precondition that only the statement mentions.

use super::draw_pattern;
use super::value_space::{
    ClosedRange, Collection, ListShape, TextShape, ValueShape, ValueSpace, has_tidy_spaces,
};
use crate::suite::Domain;
use crate::value::{Type, Value};

// What is drawn from where there is neither a domain nor an example.
const DEFAULT_FLOATS: ClosedRange<f64> = ClosedRange { low: -10.0, high: 10.0 };
const DEFAULT_INTEGERS: ClosedRange<f64> = ClosedRange { low: 0.0, high: 20.0 };
const DEFAULT_LENGTH: ClosedRange<usize> = ClosedRange { low: 0, high: 8 };
const DEFAULT_ALPHABET: &str = "aaabbcdeABXYZ    019,.!?-\t\n";

/// Strings that the examples use this many times each, on average, are the names of modes.
const USES_OF_A_MODE: usize = 3;
/// A space that goes beyond the examples has numbers up to this many times as large as theirs.
const WIDENING: f64 = 4.0;
/// The largest constant that such a space reaches. Larger ones are seldom thresholds, and overflow.
const LARGEST_CONSTANT: f64 = 10_000.0;

/// The ends of a small space.
const SMALL_NUMBERS: ClosedRange<f64> = ClosedRange { low: -3.0, high: 5.0 };
const SMALL_LENGTH: ClosedRange<usize> = ClosedRange { low: 0, high: 4 };
/// A far space has numbers up to this many times as large as the examples', and at least this large.
const FAR_WIDENING: f64 = 10.0;
const FAR_NUMBER: f64 = 200.0;
/// An integer that is no item may be the size of the work, as a length is. So that a slow solution
/// still passes, it grows by only this factor once it is past `FAR_NUMBER`.
const SIZE_WIDENING: f64 = 2.0;
/// Its outermost lists have up to at least this many items, and its texts this many characters.
const FAR_LENGTH: usize = 40;
const FAR_TEXT_LENGTH: usize = 150;

/// How far a space goes from the examples. Only where something else says which inputs are valid may
/// it leave them.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Examples,
    /// Short lists of numbers near zero, where most slips already show.
    Small,
    /// Empty, negative and somewhat larger values.
    Beyond,
    /// Long lists, and numbers with more digits.
    Far,
}

/// How a space is worked out.
#[derive(Clone, Copy)]
pub struct Inference<'a> {
    pub reach: Reach,
    /// Whether the value is an item of another, and so is never very long.
    pub is_an_item: bool,
    /// Whether the preconditions name both `int` and `float`, so that either may do for the other.
    pub mixes_numbers: bool,
    /// The numbers and the strings that the reference and the preconditions mention.
    pub numbers: &'a [f64],
    pub strings: &'a [String],
}

impl Inference<'_> {
    pub(super) fn goes_beyond(self) -> bool {
        self.reach != Reach::Examples
    }

    pub(super) fn of_items(self) -> Self {
        Inference { is_an_item: true, ..self }
    }

    /// The space of a value of this type. `examples` are values that can be taken as valid.
    ///
    /// It is an error if the domain allows no value.
    pub fn space(
        self,
        ty: &Type,
        domain: &Domain,
        examples: &[&Value],
    ) -> Result<ValueSpace, String> {
        let choices: Vec<Value> = domain.choices_of(ty).cloned().collect();
        if domain.has_only_choices(ty) {
            return Ok(ValueSpace::of_choices(choices));
        }
        let shape = match ty {
            Type::F64 => ValueShape::Float(self.float_range(domain, examples)),
            Type::I64 => match self.integer_range(domain, examples) {
                Ok(range) => ValueShape::Int(range),
                Err(why) if choices.is_empty() => return Err(why),
                Err(_) => ValueShape::OnlyChoices,
            },
            Type::Bool => return Ok(booleans()),
            Type::String => return Ok(self.text_space(&domain.for_a_string(), examples)),
            Type::Json => {
                let mut space = self.space_like(domain, examples);
                space.choices.extend(choices);
                return Ok(space);
            }
            Type::Python => {
                let held: Vec<&Value> =
                    examples.iter().map(|example| example.unwrapped()).collect();
                ValueShape::Python(Box::new(self.python_space(domain, &held)))
            }
            Type::Option(inner) => {
                let mut present = examples.to_vec();
                present.retain(|value| **value != Value::Null);
                ValueShape::Option(Box::new(self.space(inner, domain, &present)?))
            }
            Type::Tuple(parts) => {
                ValueShape::Tuple(Collection::List, self.parts(parts, domain, examples)?)
            }
            Type::List(item) | Type::Set(item) => {
                let items: Vec<&Value> = examples.iter().flat_map(|list| list.items()).collect();
                let item = self.of_items().space(item, &domain.of_part(0), &items)?;
                let collection =
                    if matches!(ty, Type::Set(_)) { Collection::Set } else { Collection::List };
                self.list_shape(collection, item, domain, examples)
            }
            Type::Map(parts) => {
                let pairs: Vec<Value> =
                    examples.iter().flat_map(|map| map.lowered_items().into_owned()).collect();
                let of_pair = self.of_items().parts(&parts[..], domain, &Vec::from_iter(&pairs))?;
                let pair = ValueSpace::of_shape(ValueShape::Tuple(Collection::List, of_pair));
                let collection = if parts[0] == Type::String {
                    Collection::MapOfStrings
                } else {
                    Collection::Map
                };
                self.list_shape(collection, pair, domain, examples)
            }
        };
        Ok(ValueSpace { choices, shape })
    }

    /// The space of each part of some tuples.
    fn parts(
        self,
        types: &[Type],
        domain: &Domain,
        tuples: &[&Value],
    ) -> Result<Vec<ValueSpace>, String> {
        let mut spaces = Vec::new();
        for (index, ty) in types.iter().enumerate() {
            let of_part: Vec<&Value> = tuples.iter().map(|tuple| &tuple.items()[index]).collect();
            spaces.push(self.space(ty, &domain.of_part(index), &of_part)?);
        }
        Ok(spaces)
    }

    pub(super) fn list_shape(
        self,
        collection: Collection,
        item: ValueSpace,
        domain: &Domain,
        examples: &[&Value],
    ) -> ValueShape {
        let lengths: Vec<usize> = examples.iter().map(|list| list.lowered_items().len()).collect();
        ValueShape::List(ListShape {
            collection,
            item: Box::new(item),
            length: self.length_range(domain, &lengths),
            sorted: domain.sorted,
            unique: domain.unique,
        })
    }

    /// The domain's range, or else from the least to the greatest number in the examples.
    fn number_range(
        self,
        domain: &Domain,
        examples: &[&Value],
        default: ClosedRange<f64>,
        may_be_a_size: bool,
    ) -> ClosedRange<f64> {
        if let Some((low, high)) = &domain.range
            && let Some((low, high)) = low.as_f64().zip(high.as_f64())
        {
            return ClosedRange { low, high };
        }
        let numbers: Vec<f64> = examples.iter().flat_map(|value| numbers_in(value)).collect();
        let low = numbers.iter().copied().reduce(f64::min).unwrap_or(default.low);
        let high = numbers.iter().copied().reduce(f64::max).unwrap_or(default.high);
        let largest = low.abs().max(high.abs());
        let mut furthest = match self.reach {
            Reach::Examples => return ClosedRange { low, high },
            Reach::Small => return SMALL_NUMBERS,
            Reach::Beyond => (WIDENING * largest).clamp(DEFAULT_INTEGERS.high, f64::MAX),
            Reach::Far => (FAR_WIDENING * largest).clamp(FAR_NUMBER, f64::MAX),
        };
        if may_be_a_size {
            furthest = furthest.min(FAR_NUMBER.max(SIZE_WIDENING * largest));
        }
        for constant in self.numbers.iter().filter(|it| it.abs() <= LARGEST_CONSTANT) {
            furthest = furthest.max(constant.abs().ceil() + 1.0);
        }
        ClosedRange { low: -furthest, high: furthest }
    }

    pub(super) fn float_range(self, domain: &Domain, examples: &[&Value]) -> ClosedRange<f64> {
        self.number_range(domain, examples, DEFAULT_FLOATS, false)
    }

    pub(super) fn integer_range(
        self,
        domain: &Domain,
        examples: &[&Value],
    ) -> Result<ClosedRange<i128>, String> {
        if let Some((Value::Int(low), Value::Int(high))) = domain.range {
            return Ok(ClosedRange { low, high });
        }
        let ClosedRange { low, high } =
            self.number_range(domain, examples, DEFAULT_INTEGERS, !self.is_an_item);
        if low.ceil() > high {
            return Err(format!(
                "`range` is for every number in it, and no integer lies from {low} to {high}. Give each \
                 part a range of its own, with `items`"
            ));
        }
        Ok(ClosedRange {
            low: i128::from(low.ceil() as i64),
            high: i128::from(high.floor() as i64),
        })
    }

    /// The domain's length, or else from the least to the greatest of the examples' lengths.
    fn length_range(self, domain: &Domain, lengths: &[usize]) -> ClosedRange<usize> {
        if let Some((low, high)) = domain.length {
            return ClosedRange { low, high };
        }
        let low = lengths.iter().copied().min().unwrap_or(DEFAULT_LENGTH.low);
        let high = lengths.iter().copied().max().unwrap_or(DEFAULT_LENGTH.high);
        let beyond = DEFAULT_LENGTH.high.max(high + high.min(DEFAULT_LENGTH.high));
        match self.reach {
            Reach::Examples => ClosedRange { low, high },
            Reach::Small => SMALL_LENGTH,
            Reach::Far if !self.is_an_item => ClosedRange { low: 0, high: beyond.max(FAR_LENGTH) },
            Reach::Beyond | Reach::Far => ClosedRange { low: 0, high: beyond },
        }
    }

    /// The examples' own strings, and other text of their characters unless they are the names of modes.
    pub(super) fn text_space(self, domain: &Domain, examples: &[&Value]) -> ValueSpace {
        let mut texts: Vec<&str> = examples.iter().filter_map(|value| value.as_str()).collect();
        texts.sort_unstable();
        texts.dedup();
        let are_modes = !texts.is_empty() && texts.len() * USES_OF_A_MODE <= examples.len();
        if are_modes && !self.goes_beyond() && domain.length.is_none() && domain.pattern.is_none() {
            return ValueSpace::of_choices(
                texts.into_iter().map(|it| Value::Str(it.to_owned())).collect(),
            );
        }
        let shape = self.text_shape(domain, &texts);
        // No random draw would ever spell one of the reference's own strings.
        let mut known: Vec<String> = texts.iter().map(|&text| text.to_owned()).collect();
        for string in self.strings {
            known.extend([string.clone(), format!("{string}a"), format!("a{string}")]);
        }
        known.retain(|text| shape.has(text));
        let stated = domain.choices_of(&Type::String).cloned();
        ValueSpace {
            choices: stated.chain(known.into_iter().map(Value::Str)).collect(),
            shape: ValueShape::Text(shape),
        }
    }

    fn text_shape(self, domain: &Domain, texts: &[&str]) -> TextShape {
        let lengths: Vec<usize> = texts.iter().map(|text| text.chars().count()).collect();
        let mut length = self.length_range(domain, &lengths);
        let mut alphabet: Vec<char> = texts.concat().chars().collect();
        let mut styles = Vec::new();
        let is_open = self.goes_beyond() || alphabet.is_empty();
        if let Some(pattern) = &domain.pattern {
            alphabet = draw_pattern::characters(&pattern.tree);
            if domain.length.is_none() {
                // The pattern says how long a text may be.
                length = ClosedRange { low: 0, high: Domain::MAX_LENGTH };
            }
        } else if is_open {
            alphabet.extend(self.strings.concat().chars());
            if self.goes_beyond() {
                styles = styles_of(&alphabet);
            }
            alphabet.extend(DEFAULT_ALPHABET.chars());
            alphabet.extend(styles.concat());
            if domain.length.is_none() && self.reach == Reach::Far && !self.is_an_item {
                length.high = length.high.max(FAR_TEXT_LENGTH);
            }
            if domain.length.is_none() && self.reach != Reach::Small {
                let longest = self.strings.iter().map(|string| string.chars().count()).max();
                length.high =
                    length.high.max(3 * DEFAULT_LENGTH.high).max(longest.unwrap_or(0) + 1);
            }
        }
        let known = texts.iter().copied().chain(self.strings.iter().map(String::as_str));
        let mut words: Vec<String> =
            known.flat_map(str::split_whitespace).map(str::to_owned).collect();
        words.retain(|word| word.chars().all(|character| alphabet.contains(&character)));
        let is_assumed = !is_open && domain.pattern.is_none();
        TextShape {
            has_tidy_spaces: is_assumed && texts.iter().all(|text| has_tidy_spaces(text)),
            pattern: domain.pattern.clone(),
            alphabet,
            styles,
            length,
            words,
        }
    }
}

/// Alphabets that a precondition may allow: the known characters, those with the rest of their
/// classes, an everyday mixture, and all that ASCII prints.
fn styles_of(known: &[char]) -> Vec<Vec<char>> {
    let mut completed = known.to_vec();
    for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
        if known.iter().any(|character| class.contains(character)) {
            completed.extend(class);
        }
    }
    let mixture = known.iter().copied().chain(DEFAULT_ALPHABET.chars()).collect();
    let mut styles =
        vec![known.to_vec(), completed.clone(), completed, mixture, (' '..='~').collect()];
    styles.retain(|style| !style.is_empty());
    styles
}

pub fn booleans() -> ValueSpace {
    ValueSpace::of_choices(vec![Value::Bool(false), Value::Bool(true)])
}

/// Every finite number in a value.
pub fn numbers_in(value: &Value) -> Vec<f64> {
    match value {
        Value::Int(n) => vec![*n as f64],
        Value::Float(x) if x.is_finite() => vec![*x],
        _ => value.children().flat_map(numbers_in).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_that_may_be_a_size_grows_less_than_an_item() {
        let far = Inference {
            reach: Reach::Far,
            is_an_item: false,
            mixes_numbers: false,
            numbers: &[],
            strings: &[],
        };
        for (inference, example, high) in
            [(far, 9, 200), (far, 500, 1000), (far.of_items(), 500, 5000)]
        {
            let range = inference.integer_range(&Domain::default(), &[&Value::Int(example)]);
            assert_eq!(range.unwrap().high, high);
        }
    }
}
