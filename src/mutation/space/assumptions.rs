//! Telling an author what was assumed of a case's inputs, in the words of its contract.

use super::input_space::{InputSpace, written_inputs};
use super::relation::Relation;
use super::value_space::{Collection, TextShape, ValueShape, ValueSpace};
use crate::suite::{Case, Domain, Pattern, writer};
use crate::value::{Type, Value};

/// What `harden` took to be true of every input, although the contract does not say so.
#[derive(Default)]
pub struct Assumptions {
    /// An item of `args` for each argument of which something was assumed.
    pub arguments: Vec<String>,
    /// The key `requires`, if anything was assumed that no domain can say.
    pub requires: Option<String>,
    /// For each of those arguments, the kinds of value that were never drawn.
    pub never_drawn: Vec<String>,
    /// The lists that have no repeats in any written fixture, and that were drawn with repeats.
    pub drawn_with_repeats: Vec<String>,
}

impl InputSpace {
    pub fn assumptions(&self, case: &Case) -> Assumptions {
        let mut assumptions = Assumptions::default();
        let preconditions = &case.contract.preconditions;
        if preconditions.are_stated() || preconditions.has_generator() {
            return assumptions;
        }
        let fields = &case.contract.signature.args;
        let mut domains = case.contract.domains.clone();
        for ((field, space), domain) in fields.iter().zip(&self.args).zip(&mut domains) {
            let mut never = Vec::new();
            fill_in(domain, &field.ty, space, &mut never);
            never.dedup();
            if !never.is_empty() {
                assumptions.never_drawn.push(format!("{}: {}", field.name, never.join(", ")));
            }
        }
        let mut conditions = Vec::new();
        for &relation in &self.assumed {
            match relation {
                Relation::Sorted { list, descending: false } => domains[list].sorted = true,
                other => conditions.push(other.in_python(fields, &self.args)),
            }
        }
        if !conditions.is_empty() {
            assumptions.requires = Some(writer::requires_line(&conditions));
        }
        for ((field, domain), stated) in fields.iter().zip(&domains).zip(&case.contract.domains) {
            if domain != stated {
                assumptions.arguments.push(writer::argument_line(field, domain));
            }
        }
        for relation in self.shared_by(&written_inputs(case)) {
            if let Relation::Unique(list) = relation
                && self.args[list].list().is_some_and(|it| it.item.list().is_none())
                && !self.implies(relation)
            {
                assumptions.drawn_with_repeats.push(fields[list].name.clone());
            }
        }
        assumptions
    }
}

/// Adds to a domain whatever its space assumes, and to `never` the values which that leaves out.
fn fill_in(domain: &mut Domain, ty: &Type, space: &ValueSpace, never: &mut Vec<String>) {
    if domain.has_only_choices(ty) {
        return;
    }
    match (&space.shape, ty) {
        (_, Type::Json | Type::Python) => {
            never.push("a value of another shape than the written ones".to_owned())
        }
        (ValueShape::Option(inner), Type::Option(ty)) => fill_in(domain, ty, inner, never),
        (ValueShape::Float(range), _) => {
            fill_in_range(domain, [range.low, range.high].map(Value::Float), never)
        }
        (ValueShape::Int(range), _) => {
            fill_in_range(domain, [range.low, range.high].map(Value::Int), never)
        }
        (ValueShape::OnlyChoices, Type::String) => {
            domain.choices =
                space.choices.iter().map(|choice| (Type::String, choice.clone())).collect();
            never.push("any other string".to_owned());
        }
        (ValueShape::Text(text), _) if text.pattern.is_none() => {
            fill_in_length(domain, space, "text", never);
            domain.pattern = pattern_of(text);
            never.push("any other character".to_owned());
            if text.has_tidy_spaces && text.alphabet.contains(&' ') {
                never.push("a space at an end or after another".to_owned());
            }
        }
        (ValueShape::Tuple(_, parts), _) => fill_in_parts(domain, ty, parts.iter(), never),
        (ValueShape::List(list), _) => {
            fill_in_length(
                domain,
                space,
                if list.collection == Collection::List { "list" } else { "collection" },
                never,
            );
            match (&list.item.shape, ty) {
                (ValueShape::Tuple(_, pair), Type::Map(_)) => {
                    fill_in_parts(domain, ty, pair.iter(), never)
                }
                _ => fill_in_parts(domain, ty, [&*list.item].into_iter(), never),
            }
        }
        _ => {}
    }
}

fn fill_in_parts<'a>(
    domain: &mut Domain,
    ty: &Type,
    spaces: impl Iterator<Item = &'a ValueSpace>,
    never: &mut Vec<String>,
) {
    let stated: Vec<Domain> = (0..ty.parts().len()).map(|index| domain.of_part(index)).collect();
    let mut parts = stated.clone();
    for ((part, ty), space) in parts.iter_mut().zip(ty.parts()).zip(spaces) {
        let first_new = never.len();
        fill_in(part, ty, space, never);
        if space.lengths().is_some() && never.len() > first_new {
            never[first_new] = format!("inside it {}", never[first_new]);
        }
    }
    match &parts[..] {
        _ if parts == stated => {}
        // A range alone can stand on the whole, which is shorter to write.
        [only]
            if *only == (Domain { range: only.range.clone(), ..Domain::default() })
                && domain.items.is_empty() =>
        {
            domain.range = only.range.clone();
        }
        _ => domain.items = parts,
    }
}

fn fill_in_range(domain: &mut Domain, [low, high]: [Value; 2], never: &mut Vec<String>) {
    if domain.range.is_some() {
        return;
    }
    never.push(match low.as_f64().unwrap_or_default() {
        0.0 => "a negative number".to_owned(),
        0.0.. => format!("zero, a negative number or any other under {low}"),
        _ => format!("a number under {low}"),
    });
    never.push(format!("a number over {high}"));
    domain.range = Some((low, high));
}

fn fill_in_length(domain: &mut Domain, space: &ValueSpace, noun: &str, never: &mut Vec<String>) {
    let (None, Some(lengths)) = (domain.length, space.lengths()) else { return };
    if lengths.low > 0 {
        never.push(format!("an empty {noun}"));
    }
    never.push(format!("a {noun} longer than {}", lengths.high));
    domain.length = Some((lengths.low, lengths.high));
}

/// The pattern of texts that have the shape's alphabet, and its tidy spaces.
fn pattern_of(shape: &TextShape) -> Option<Pattern> {
    let mut alphabet = shape.alphabet.clone();
    alphabet.sort_unstable();
    alphabet.dedup();
    let has_words = shape.has_tidy_spaces && alphabet.contains(&' ');
    alphabet.retain(|&character| !has_words || character != ' ');
    let class =
        regex::escape(&String::from_iter(alphabet)).replace('\t', r"\t").replace('\n', r"\n");
    Pattern::new(&if has_words {
        format!("([{class}]+( [{class}]+)*)?")
    } else {
        format!("[{class}]*")
    })
    .ok()
}
