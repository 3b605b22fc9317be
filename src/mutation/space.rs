//! The inputs that a case allows, and drawing from them.
//!
//! Where the contract gives no domain, the visible fixtures stand in for it: a wider guess could
//! break a precondition that only the statement mentions.

use super::Input;
use crate::random::Random;
use crate::suite::{Case, Domain};
use crate::value::{Type, Value};

pub struct Inputs {
    pub args: Vec<Space>,
    /// Pairs of lists that have one length in every visible fixture, and so must keep to that.
    tied: Vec<(usize, usize)>,
}

/// The values of one argument, or of one part of it.
pub struct Space {
    choices: Vec<Value>,
    pub shape: Shape,
}

pub enum Shape {
    OnlyChoices,
    Float(f64, f64),
    Int(i128, i128),
    Text {
        alphabet: Vec<char>,
        length: (usize, usize),
    },
    List {
        item: Box<Space>,
        length: (usize, usize),
        sorted: bool,
        rectangular: bool,
    },
    Tuple(Vec<Space>),
    Option(Box<Space>),
    /// Values like these, with other numbers in them.
    Json(Vec<Value>, (f64, f64)),
}

/// How a value is to be drawn.
#[derive(Clone, Copy)]
pub struct Taste<'a> {
    /// One value in this many is special: an end, a zero or a small magnitude.
    pub special: usize,
    /// Numbers from the reference, at and beside which its branches may lie.
    pub landmarks: &'a [f64],
}

impl Taste<'_> {
    /// With a third, special values meet in combination. With a tenth, faults slipped through.
    pub const USUAL: Taste<'static> = Taste { special: 3, landmarks: &[] };
    pub const PLAIN: Taste<'static> = Taste { special: usize::MAX, landmarks: &[] };
}

/// `x` to so many significant digits.
pub fn to_digits(x: f64, digits: usize) -> f64 {
    format!("{x:.0$e}", digits - 1).parse().unwrap_or(x)
}

impl Inputs {
    /// `examples` are the arguments of the fixtures that can be taken as valid.
    pub fn of(case: &Case, examples: &[&Input]) -> Inputs {
        let column = |i: usize| examples.iter().map(move |args| &args[i]);
        let fields = case.contract.signature.args.iter().zip(&case.contract.domains).enumerate();
        let args: Vec<Space> = fields
            .map(|(i, (field, domain))| {
                Space::of(&field.ty, domain, &column(i).collect::<Vec<_>>())
            })
            .collect();
        let lengths = |i| column(i).map(|value| value.items().len());
        let is_list = |&i: &usize| {
            matches!(args[i].shape, Shape::List { .. }) && lengths(i).min() < lengths(i).max()
        };
        let lists: Vec<usize> = (0..args.len()).filter(is_list).collect();
        let first_alike =
            |&b: &usize| Some((*lists.iter().find(|&&a| a < b && lengths(a).eq(lengths(b)))?, b));
        Inputs { tied: lists.iter().filter_map(first_alike).collect(), args }
    }

    pub fn draw(&self, random: &mut Random, taste: Taste) -> Input {
        let input = self.args.iter().map(|space| space.draw(random, taste)).collect();
        self.tie(input, random)
    }

    /// `input` with another value for one argument.
    pub fn with(&self, input: &Input, arg: usize, value: Value, random: &mut Random) -> Input {
        let mut input = input.clone();
        input[arg] = value;
        self.tie(input, random)
    }

    fn tie(&self, mut input: Input, random: &mut Random) -> Input {
        for &(leader, follower) in &self.tied {
            let length = input[leader].items().len();
            if input[follower].items().len() != length {
                input[follower] = self.args[follower].list_of(length, random, Taste::USUAL);
            }
        }
        input
    }
}

impl Space {
    fn of(ty: &Type, domain: &Domain, examples: &[&Value]) -> Space {
        let own = |of: &Type| of == ty || matches!(ty, Type::Option(inner) if **inner == *of);
        let choices: Vec<Value> =
            domain.choices.iter().filter(|(of, _)| own(of)).map(|(_, v)| v.clone()).collect();
        let bounded = domain.range.is_some() && matches!(ty, Type::F64 | Type::I64);
        if !choices.is_empty()
            && !bounded
            && domain.length.is_none()
            && !matches!(ty, Type::Option(_))
        {
            return Space { choices, shape: Shape::OnlyChoices };
        }
        // What is said of the whole applies to its parts, unless they have a domain of their own.
        let inherited = Domain { length: None, items: Vec::new(), ..domain.clone() };
        let part = |i: usize, ty: &Type, examples: Vec<&Value>| {
            let own = domain.items.get(i).filter(|own| **own != Domain::default());
            Space::of(ty, own.unwrap_or(&inherited), &examples)
        };
        let numbers = || examples.iter().flat_map(|value| numbers_in(value));
        let span = |default| match &domain.range {
            Some((low, high)) => low.as_f64().zip(high.as_f64()).unwrap_or(default),
            None => numbers().reduce(f64::min).zip(numbers().reduce(f64::max)).unwrap_or(default),
        };
        let length = |of: &dyn Fn(&Value) -> usize| {
            let seen = || examples.iter().map(|value| of(value));
            domain.length.or(seen().min().zip(seen().max())).unwrap_or((0, 8))
        };
        let shape = match ty {
            Type::F64 => Shape::Float(span((-10.0, 10.0)).0, span((-10.0, 10.0)).1),
            Type::I64 => match &domain.range {
                Some((Value::Int(low), Value::Int(high))) => Shape::Int(*low, *high),
                _ => Shape::Int(
                    (span((0.0, 20.0)).0.ceil() as i64).into(),
                    (span((0.0, 20.0)).1 as i64).into(),
                ),
            },
            Type::Bool => {
                return Space {
                    choices: vec![Value::Bool(false), Value::Bool(true)],
                    shape: Shape::OnlyChoices,
                };
            }
            Type::String => {
                return Space::text(
                    examples,
                    length(&|value| text_of(value).chars().count()),
                    domain,
                );
            }
            Type::Json => {
                Shape::Json(examples.iter().copied().cloned().collect(), span((-10.0, 10.0)))
            }
            Type::Option(inner) => {
                let present: Vec<_> =
                    examples.iter().copied().filter(|value| **value != Value::Null).collect();
                return Space {
                    choices: Vec::new(),
                    shape: Shape::Option(Box::new(Space::of(inner, domain, &present))),
                };
            }
            Type::Tuple(parts) => Shape::Tuple(
                parts
                    .iter()
                    .enumerate()
                    .map(|(i, ty)| part(i, ty, examples.iter().map(|e| &e.items()[i]).collect()))
                    .collect(),
            ),
            Type::List(item) => {
                let lists = || examples.iter().map(|value| value.items());
                // A pattern counts only if enough neighbours bear it out for it not to be chance.
                let always = |holds: fn(&Value, &Value) -> bool| {
                    let pairs: Vec<&[Value]> = lists().flat_map(|items| items.windows(2)).collect();
                    pairs.len() >= 8 && pairs.iter().all(|pair| holds(&pair[0], &pair[1]))
                };
                Shape::List {
                    item: Box::new(part(0, item, lists().flatten().collect())),
                    length: length(&|value| value.items().len()),
                    sorted: always(|a, b| a.as_f64().is_some() && a.as_f64() <= b.as_f64()),
                    rectangular: matches!(**item, Type::List(_))
                        && always(|a, b| a.items().len() == b.items().len()),
                }
            }
        };
        Space { choices, shape }
    }

    fn text(examples: &[&Value], length: (usize, usize), domain: &Domain) -> Space {
        let mut words: Vec<&str> = examples.iter().map(|value| text_of(value)).collect();
        words.sort_unstable();
        words.dedup();
        let mut alphabet: Vec<char> = words.concat().chars().collect();
        if alphabet.is_empty() {
            alphabet = "aabcdeXYZ  019,.-é".chars().collect();
        }
        // A few words, each used again and again, are the names of modes.
        let modes =
            domain.length.is_none() && !words.is_empty() && words.len() * 3 <= examples.len();
        let fits = |word: &&str| (length.0..=length.1).contains(&word.chars().count());
        let choices =
            words.into_iter().filter(fits).map(|word| Value::Str(word.to_owned())).collect();
        Space {
            choices,
            shape: if modes { Shape::OnlyChoices } else { Shape::Text { alphabet, length } },
        }
    }

    /// Adds the reference's own strings to free text, since no random draw would ever spell one.
    pub fn suggest(&mut self, literals: &[String]) {
        match &mut self.shape {
            Shape::Text { length, .. } => {
                let near = literals
                    .iter()
                    .flat_map(|text| [text.clone(), format!("{text}a"), format!("a{text}")]);
                self.choices.extend(
                    near.filter(|text| (length.0..=length.1).contains(&text.chars().count()))
                        .map(Value::Str),
                );
            }
            Shape::List { item: inner, .. } | Shape::Option(inner) => inner.suggest(literals),
            Shape::Tuple(parts) => parts.iter_mut().for_each(|part| part.suggest(literals)),
            _ => {}
        }
    }

    pub fn draw(&self, random: &mut Random, taste: Taste) -> Value {
        if !self.choices.is_empty()
            && (matches!(self.shape, Shape::OnlyChoices) || random.one_in(3))
        {
            return random.pick(&self.choices).clone();
        }
        let special = random.one_in(taste.special);
        let length = |random: &mut Random, (fewest, most): (usize, usize)| match special {
            true => *random.pick(&[fewest, most, most.min(fewest + 1)]),
            false => fewest + random.below(most - fewest + 1),
        };
        match &self.shape {
            Shape::OnlyChoices => Value::Null,
            Shape::Float(low, high) => {
                Value::Float(float(*low, *high, special, random, taste.landmarks))
            }
            Shape::Int(low, high) if special => {
                let landmarks = taste
                    .landmarks
                    .iter()
                    .flat_map(|&x| [-1, 0, 1].map(|by| x as i64 as i128 + by));
                let near: Vec<i128> = [*low, *low, *high, *high, low + 1, 0, 0, 1, -1, 2]
                    .into_iter()
                    .chain(landmarks)
                    .collect();
                Value::Int(*random.pick(&near).clamp(low, high))
            }
            Shape::Int(low, high) => Value::Int(random.between(*low, *high)),
            Shape::Text { alphabet, length: bounds } => {
                Value::Str((0..length(random, *bounds)).map(|_| *random.pick(alphabet)).collect())
            }
            Shape::List { length: bounds, .. } => {
                let length = length(random, *bounds);
                self.list_of(length, random, taste)
            }
            Shape::Tuple(parts) => {
                Value::List(parts.iter().map(|part| part.draw(random, taste)).collect())
            }
            Shape::Option(_) if random.one_in(4) => Value::Null,
            Shape::Option(inner) => inner.draw(random, taste),
            Shape::Json(examples, span) if examples.is_empty() => {
                let items = (0..random.below(4))
                    .map(|_| Value::Float(float(span.0, span.1, special, random, &[])));
                let items = Value::List(items.collect());
                let flag = Value::Bool(random.one_in(2));
                let map = Value::Map(vec![("a".into(), items.clone()), ("b".into(), flag.clone())]);
                random.pick(&[Value::Null, flag, Value::Str("a".into()), items, map]).clone()
            }
            Shape::Json(examples, span) => resembling(random.pick(examples), *span, random),
        }
    }

    fn list_of(&self, length: usize, random: &mut Random, taste: Taste) -> Value {
        let Shape::List { item, sorted, rectangular, .. } = &self.shape else {
            return self.draw(random, taste);
        };
        let mut items: Vec<Value> = Vec::new();
        for _ in 0..length {
            items.push(match items.first() {
                Some(row) if *rectangular => item.list_of(row.items().len(), random, taste),
                Some(_) if !sorted && random.one_in(taste.special.saturating_mul(3)) => {
                    random.pick(&items).clone()
                }
                _ => item.draw(random, taste),
            });
        }
        if *sorted {
            items.sort_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
        }
        Value::List(items)
    }

    /// The values that every set of fixtures should have: the ends, zero, and each choice.
    pub fn corners(&self, random: &mut Random) -> Vec<Value> {
        let own = match &self.shape {
            Shape::Float(low, high) => {
                [*low, *high, 0f64.clamp(*low, *high)].map(Value::Float).into()
            }
            Shape::Int(low, high) => {
                [*low, *high, 0.clamp(*low, *high), 1.clamp(*low, *high)].map(Value::Int).into()
            }
            Shape::List { length: (fewest, most), .. } => {
                [*fewest, *most].map(|length| self.list_of(length, random, Taste::PLAIN)).into()
            }
            Shape::Option(inner) => [vec![Value::Null], inner.corners(random)].concat(),
            _ => Vec::new(),
        };
        let mut all = [own, self.choices.iter().take(4).cloned().collect()].concat();
        all.sort_by_key(Value::to_string);
        all.dedup();
        all
    }

    /// Values of this space that are a step simpler than `value`.
    pub fn simpler(&self, value: &Value) -> Vec<Value> {
        let each_part = |space: &dyn Fn(usize) -> Vec<Value>| {
            let with = |i: usize, part: Value| {
                Value::List([&value.items()[..i], &[part], &value.items()[i + 1..]].concat())
            };
            (0..value.items().len().min(12))
                .flat_map(|i| space(i).into_iter().map(move |part| with(i, part)))
                .collect()
        };
        match (&self.shape, value) {
            (Shape::Float(low, high), &Value::Float(x)) => {
                let tries = [0.0, 1.0, -1.0, to_digits(x, 1), to_digits(x, 2)];
                tries.into_iter().filter(|y| (low..=high).contains(&y)).map(Value::Float).collect()
            }
            (Shape::Int(low, high), &Value::Int(n)) => {
                let tries = [0, 1, n / 2, n - n.signum()];
                tries.into_iter().filter(|m| (low..=high).contains(&m)).map(Value::Int).collect()
            }
            (Shape::Text { length, .. }, Value::Str(text)) if text.chars().count() > length.0 => {
                let without = |(at, c): (usize, char)| {
                    Value::Str([&text[..at], &text[at + c.len_utf8()..]].concat())
                };
                text.char_indices().take(12).map(without).collect()
            }
            (Shape::List { item, length, sorted, rectangular }, Value::List(items)) => {
                let without = |i| Value::List([&items[..i], &items[i + 1..]].concat());
                let shorter =
                    (0..items.len().min(12)).filter(|_| items.len() > length.0).map(without);
                let plainer = if *sorted || *rectangular {
                    Vec::new()
                } else {
                    each_part(&|i| item.simpler(&items[i]))
                };
                shorter.chain(plainer).collect()
            }
            (Shape::Tuple(parts), Value::List(items)) => {
                each_part(&|i| parts[i].simpler(&items[i]))
            }
            (Shape::Option(inner), _) => [vec![Value::Null], inner.simpler(value)].concat(),
            _ => Vec::new(),
        }
    }
}

fn float(low: f64, high: f64, special: bool, random: &mut Random, landmarks: &[f64]) -> f64 {
    // Decimal text makes every value short to read, and the same on every machine.
    let decimal =
        |digits: i128, exponent: i128| format!("{digits}e{exponent}").parse().unwrap_or(0.0);
    let magnitude = |x: f64| {
        format!("{x:e}").rsplit('e').next().and_then(|e| e.parse::<i128>().ok()).unwrap_or(0)
    };
    let largest = magnitude(low.abs().max(high.abs()));
    for _ in 0..if special { 8 } else { 0 } {
        let sign = if low < 0.0 && random.one_in(2) { -1.0 } else { 1.0 };
        let x = match random.below(if landmarks.is_empty() { 10 } else { 13 }) {
            0 => low,
            1 => high,
            2..=4 => 0.0,
            5 => sign * *random.pick(&[0.5, 1.0, 1.0, 2.0]),
            6..=9 => {
                let smallest = if low > 0.0 { magnitude(low) } else { largest.min(0) - 6 };
                sign * decimal(
                    random.between(100, 999),
                    random.between(smallest, largest.max(smallest + 1) - 1) - 2,
                )
            }
            _ => to_digits(
                sign * random.pick(landmarks) * random.pick(&[0.9, 0.99, 1.0, 1.01, 1.1]),
                6,
            ),
        };
        if (low..=high).contains(&x) {
            return x;
        }
    }
    let (share, step) = (random.unit(), magnitude(high / 2.0 - low / 2.0).min(largest) - 3);
    let x = low * (1.0 - share) + high * share;
    decimal((x / decimal(1, step)).round() as i128, step).clamp(low, high) + 0.0
}

fn text_of(value: &Value) -> &str {
    if let Value::Str(text) = value { text } else { "" }
}

fn numbers_in(value: &Value) -> Vec<f64> {
    match value {
        Value::List(items) => items.iter().flat_map(numbers_in).collect(),
        Value::Map(entries) => entries.iter().flat_map(|(_, value)| numbers_in(value)).collect(),
        _ => value.as_f64().filter(|x| x.is_finite()).into_iter().collect(),
    }
}

/// Nothing is known of a `json` value's meaning, so its shape and the signs of its numbers stay.
fn resembling(example: &Value, span: (f64, f64), random: &mut Random) -> Value {
    let mut other = |x: f64| (x * (0.5 + random.unit())).clamp(span.0.min(x), span.1.max(x));
    match example {
        Value::Float(x) => Value::Float(to_digits(other(*x), 4)),
        Value::Int(n) if n.abs() < 1 << 50 => Value::Int(other(*n as f64).round() as i128),
        Value::List(items) => {
            Value::List(items.iter().map(|item| resembling(item, span, random)).collect())
        }
        Value::Map(entries) => Value::Map(
            entries
                .iter()
                .map(|(key, value)| (key.clone(), resembling(value, span, random)))
                .collect(),
        ),
        same => same.clone(),
    }
}
