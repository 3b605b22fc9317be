//! What is drawn from the spaces of small contracts.

use std::collections::BTreeSet;

use super::{DrawBias, InputSpace};
use crate::judge::test_case::{TestCase, json};
use crate::mutation::input::Input;
use crate::random::Random;
use crate::suite::{Case, Domain};
use crate::value::{Type, Value};

/// A case with these arguments, whose visible fixtures have the `examples` as their `args`.
fn case(args: &str, examples: &[&str]) -> Case {
    let lines = examples.iter().map(|args| format!("{{\"args\": {args}, \"expected\": 0}}\n"));
    let contract = format!("args = [{args}]\nreturns = 'i64'");
    TestCase::new(&contract).visible(&lines.collect::<String>()).load()
}

fn draws(space: &InputSpace) -> Vec<Input> {
    let mut random = Random::new(1, "test");
    (0..200).map(|_| space.draw(&mut random, DrawBias::USUAL)).collect()
}

/// Every value that is drawn for the first argument, as text.
fn first_values(space: &InputSpace) -> BTreeSet<String> {
    draws(space).iter().map(|input| input[0].to_string()).collect()
}

fn joined(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
}

/// The keys of a random domain in a contract, with the type that it is for.
struct RandomArgument {
    ty: String,
    keys: Vec<String>,
}

/// A random type and domain, with lists and tuples nested `depth` deep at most.
///
/// Three kinds of domain are left out, since draws are known to leave them: choices together with
/// a string's length, choices on an option, and one range for both floats and integers.
fn random_argument(random: &mut Random, depth: usize) -> RandomArgument {
    let low = random.between(-1000, 1000);
    let high = low + *random.pick(&[0, 1, 7, 5000]);
    let exponent = random.between(-12, 12);
    let floats = format!("range = [{low}e{exponent}, {high}e{exponent}]");
    let integers = format!("range = [{low}, {high}]");
    let shortest = random.below(3);
    let length = format!("length = [{shortest}, {}]", shortest + random.below(3));
    let (ty, keys) = match random.below(if depth == 0 { 8 } else { 14 }) {
        0 => ("f64".to_owned(), vec![floats]),
        1 => ("i64".to_owned(), vec![integers]),
        2 => ("f64".to_owned(), vec![floats, "choices = [0.25]".to_owned()]),
        3 => ("i64".to_owned(), vec![format!("choices = [{low}, {high}]")]),
        4 => ("string".to_owned(), vec![length]),
        5 => ("string".to_owned(), vec!["choices = ['up', 'down']".to_owned()]),
        6 => ("option<i64>".to_owned(), vec![integers]),
        7 => ("list<f64>".to_owned(), vec![floats, length]),
        8..=10 => {
            let item = random_argument(random, depth - 1);
            let items = format!("items = [{{ {} }}]", item.keys.join(", "));
            (format!("list<{}>", item.ty), vec![length, items])
        }
        _ => {
            let first = random_argument(random, depth - 1);
            let second = random_argument(random, depth - 1);
            let tables =
                format!("{{ {} }}, {{ {} }}", first.keys.join(", "), second.keys.join(", "));
            (format!("tuple<{}, {}>", first.ty, second.ty), vec![format!("items = [{tables}]")])
        }
    };
    RandomArgument { ty, keys }
}

/// Whether the domain allows the value, by what the manual says of each key.
fn allows(ty: &Type, domain: &Domain, value: &Value) -> bool {
    if domain.choices.iter().any(|(_, choice)| choice == value) {
        return true;
    }
    match (ty, value) {
        (Type::F64, Value::Float(_)) | (Type::I64, Value::Int(_)) => {
            let Some((low, high)) = &domain.range else { return false };
            low.as_f64() <= value.as_f64() && value.as_f64() <= high.as_f64()
        }
        (Type::String, Value::Str(text)) => allows_length(domain, text.chars().count()),
        (Type::Option(inner), _) => *value == Value::Null || allows(inner, domain, value),
        (Type::List(item), Value::List(items)) => {
            let of_item = domain.items.first().unwrap_or(domain);
            allows_length(domain, items.len()) && items.iter().all(|it| allows(item, of_item, it))
        }
        (Type::Tuple(parts), Value::List(items)) => {
            items.len() == parts.len()
                && (0..parts.len()).all(|i| allows(&parts[i], &domain.items[i], &items[i]))
        }
        _ => false,
    }
}

fn allows_length(domain: &Domain, length: usize) -> bool {
    domain.length.is_some_and(|(low, high)| (low..=high).contains(&length))
}

#[test]
fn every_draw_corner_and_simpler_value_lies_in_its_domain() {
    let mut random = Random::new(0, "domains");
    let mut args = Vec::new();
    for index in 0..100 {
        let RandomArgument { ty, keys } = random_argument(&mut random, 2);
        args.push(format!("{{ name = 'arg{index}', type = '{ty}', {} }}", keys.join(", ")));
    }
    let case = case(&args.join(",\n"), &[]);
    let with_constants = DrawBias { special_one_in: 2, constants: &[0.0, 2.5, 1e9] };
    for (index, mut space) in InputSpace::of(&case).args.into_iter().enumerate() {
        space.suggest_strings(&["x".to_owned(), "a long string".to_owned()]);
        let mut values = space.corners(&mut random);
        for bias in [DrawBias::NONE, DrawBias::USUAL, with_constants] {
            values.extend((0..20).map(|_| space.draw(&mut random, bias)));
        }
        let simpler: Vec<Value> =
            values.iter().step_by(4).flat_map(|it| space.simpler(it)).collect();
        let ty = &case.contract.signature.args[index].ty;
        for value in values.iter().chain(&simpler) {
            assert!(
                allows(ty, &case.contract.domains[index], value),
                "{value} for {}",
                args[index]
            );
        }
    }
}

#[test]
fn without_a_domain_the_written_fixtures_give_the_range() {
    let mut case = case("{ name = 'n', type = 'i64' }", &["[3]", "[5]", "[90]"]);
    case.visible[2].generated = true;
    assert_eq!(first_values(&InputSpace::of(&case)), ["3", "4", "5"].map(String::from).into());
}

#[test]
fn a_few_words_that_are_used_often_are_modes() {
    let arg = "{ name = 'mode', type = 'string' }";
    let examples = [r#"["on"]"#, r#"["off"]"#].repeat(3);
    assert_eq!(first_values(&InputSpace::of(&case(arg, &examples))).len(), 2);
    assert!(first_values(&InputSpace::of(&case(arg, &examples[1..]))).len() > 10);
}

#[test]
fn the_references_strings_are_drawn_where_they_fit() {
    let case = case("{ name = 's', type = 'string', length = [0, 4] }", &[]);
    let mut space = InputSpace::of(&case);
    space.args[0].suggest_strings(&["quit".to_owned()]);
    let drawn = first_values(&space);
    assert!(drawn.contains("\"quit\"") && !drawn.contains("\"quita\""), "{drawn:?}");
}

#[test]
fn lists_keep_the_patterns_of_the_examples() {
    let args = "{ name = 'xs', type = 'list<i64>' }, { name = 'rows', type = 'list<list<i64>>' }";
    let examples = [
        "[[1, 2, 3, 4], [[1], [2], [3], [4]]]",
        "[[0, 2, 2, 5, 7, 9], [[1, 2], [3, 4], [5, 6], [7, 8], [9, 0], [1, 1]]]",
    ];
    for input in draws(&InputSpace::of(&case(args, &examples))) {
        let xs = input[0].items();
        let rows = input[1].items();
        assert!(xs.is_sorted_by_key(Value::as_f64), "{input:?}");
        assert_eq!(xs.len(), rows.len());
        assert!(rows.iter().all(|row| row.items().len() == rows[0].items().len()), "{input:?}");
    }
}

#[test]
fn a_pattern_in_few_items_is_taken_for_chance() {
    let case = case("{ name = 'xs', type = 'list<i64>' }", &["[[1, 2, 3, 4, 5, 6, 7, 8]]"]);
    let drawn = draws(&InputSpace::of(&case));
    assert!(drawn.iter().any(|input| !input[0].items().is_sorted_by_key(Value::as_f64)));
}

#[test]
fn json_keeps_the_shape_and_the_signs_of_its_example() {
    let case = case("{ name = 'j', type = 'json' }", &[r#"[[-8.0, "s", 100]]"#]);
    let space = InputSpace::of(&case);
    for input in draws(&space) {
        let [Value::Float(x), text, Value::Int(n)] = input[0].items() else { panic!("{input:?}") };
        assert!((-8.0..=-4.0).contains(x) && (50..=100).contains(n) && *text == json("\"s\""));
    }
    assert!(first_values(&space).len() > 50);
}

#[test]
fn the_corners_are_the_ends_zero_and_the_choices() {
    let args = "{ name = 'x', type = 'f64', range = [-1, 2], choices = [0.3] },
                { name = 'n', type = 'option<i64>', range = [0, 9] }";
    let space = InputSpace::of(&case(args, &[]));
    let mut random = Random::new(0, "test");
    assert_eq!(joined(&space.args[0].corners(&mut random)), "-1.0 0.0 0.3 2.0");
    assert_eq!(joined(&space.args[1].corners(&mut random)), "0 1 9 null");
}

#[test]
fn a_list_is_simpler_without_an_item_or_with_a_simpler_one() {
    let case = case("{ name = 'xs', type = 'list<i64>', range = [2, 9], length = [0, 3] }", &[]);
    let simpler = InputSpace::of(&case).args[0].simpler(&json("[8, 2]"));
    assert_eq!(joined(&simpler), "[2] [8] [4, 2] [7, 2]");
}
