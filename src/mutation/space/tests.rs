//! What is drawn from the spaces of small contracts.

use std::collections::BTreeSet;

use super::{Clues, DrawBias, InputSpace};
use crate::judge::test_case::{TestCase, json};
use crate::mutation::input::Input;
use crate::random::Random;
use crate::suite::Case;
use crate::value::Value;

/// A case with these arguments, whose visible fixtures have the `examples` as their `args`.
fn case(args: &str, examples: &[&str]) -> Case {
    let lines = examples.iter().map(|args| format!("{{\"args\": {args}, \"expected\": 0}}\n"));
    let contract = format!("args = [{args}]\nreturns = 'i64'");
    TestCase::new(&contract).visible(&lines.collect::<String>()).load()
}

fn space_of(case: &Case) -> InputSpace {
    InputSpace::of(case, Clues::default()).unwrap()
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

/// A random type and domain, with a test of its own for what the manual says that the domain allows.
struct RandomArgument {
    ty: String,
    keys: String,
    allows: Box<dyn Fn(&Value) -> bool>,
}

fn argument(ty: &str, keys: &str, allows: impl Fn(&Value) -> bool + 'static) -> RandomArgument {
    RandomArgument { ty: ty.to_owned(), keys: keys.to_owned(), allows: Box::new(allows) }
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn random_scalar(random: &mut Random) -> RandomArgument {
    let low = random.between(-1000, 1000);
    let high = low + *random.pick(&[3, 7, 5000]);
    let exponent = random.between(-12, 12);
    let floats = format!("range = [{low}e{exponent}, {high}e{exponent}]");
    let [least, most]: [f64; 2] =
        [low, high].map(|end| format!("{end}e{exponent}").parse().unwrap());
    let is_in_floats =
        move |it: &Value| matches!(it, Value::Float(x) if (least..=most).contains(x));
    let is_in_integers = move |it: &Value| matches!(it, Value::Int(n) if (low..=high).contains(n));
    let integers = format!("range = [{low}, {high}]");
    match random.below(11) {
        0 => argument("f64", &floats, is_in_floats),
        1 => argument("i64", &integers, is_in_integers),
        2 => argument("f64", &format!("{floats}, choices = [0.25]"), move |it| {
            is_in_floats(it) || *it == Value::Float(0.25)
        }),
        3 => argument("i64", "choices = [4, 8, 9]", |it| matches!(it, Value::Int(4 | 8 | 9))),
        4 => argument("string", "length = [1, 4]", |it| {
            (1..=4).contains(&text_of(it).chars().count())
        }),
        5 => argument("string", "choices = ['up', 'down', 'in']", |it| {
            matches!(text_of(it), "up" | "down" | "in")
        }),
        6 => argument("string", "choices = ['U', 'D'], length = [2, 5]", |it| {
            text_of(it).trim_matches(['U', 'D']).is_empty() && (2..=5).contains(&text_of(it).len())
        }),
        7 => argument("string", r"pattern = 'x\d{1,3}'", |it| {
            text_of(it)[1..].parse::<u16>().is_ok_and(|n| n < 1000)
        }),
        8 => argument("option<i64>", &integers, move |it| *it == Value::Null || is_in_integers(it)),
        9 => argument("option<i64>", "choices = [-5, 70]", |it| {
            matches!(it, Value::Null | Value::Int(-5 | 70))
        }),
        _ => argument("tuple<f64, i64>", "range = [-3.5, -0.5]", |it| {
            it.items().iter().all(|part| (-3.5..=-0.5).contains(&part.as_f64().unwrap()))
        }),
    }
}

fn has_no_repeats<'a>(values: impl Iterator<Item = &'a Value> + Clone) -> bool {
    values.clone().map(Value::to_string).collect::<BTreeSet<_>>().len() == values.count()
}

/// A random argument, with containers nested `depth` deep at most.
fn random_argument(random: &mut Random, depth: usize) -> RandomArgument {
    if depth == 0 || random.one_in(3) {
        return random_scalar(random);
    }
    let (item, key) = (random_argument(random, depth - 1), random_scalar(random));
    let shortest = random.below(2);
    let lengths = shortest..=shortest + random.below(3);
    let length = format!("length = [{shortest}, {}]", lengths.end());
    let of_item = format!("{length}, items = [{{ {} }}]", item.keys);
    let of_key = format!("{length}, items = [{{ {} }}]", key.keys);
    let of_both = format!("items = [{{ {} }}, {{ {} }}]", key.keys, item.keys);
    let both = format!("<{}, {}>", key.ty, item.ty);
    match random.below(6) {
        0 => argument(&format!("list<{}>", item.ty), &of_item, move |it| {
            lengths.contains(&it.items().len()) && it.items().iter().all(&item.allows)
        }),
        1 => {
            argument(&format!("list<{}>", key.ty), &format!("{of_key}, unique = true"), move |it| {
                has_no_repeats(it.items().iter())
                    && lengths.contains(&it.items().len())
                    && it.items().iter().all(&key.allows)
            })
        }
        2 => argument("list<f64>", "sorted = true, range = [0, 1]", |it| {
            it.floats().is_sorted() && it.floats().iter().all(|x| (0.0..=1.0).contains(x))
        }),
        3 => argument(&format!("set<{}>", key.ty), &of_key, move |it| {
            has_no_repeats(it.items().iter())
                && lengths.contains(&it.items().len())
                && it.items().iter().all(&key.allows)
        }),
        4 => argument(&format!("map{both}"), &format!("{length}, {of_both}"), move |it| {
            let entries = it.clone().into_entries().unwrap();
            has_no_repeats(entries.iter().map(|(key, _)| key))
                && lengths.contains(&entries.len())
                && entries.iter().all(|(k, v)| (key.allows)(k) && (item.allows)(v))
        }),
        _ => argument(&format!("tuple{both}"), &of_both, move |it| {
            (key.allows)(&it.items()[0]) && (item.allows)(&it.items()[1])
        }),
    }
}

#[test]
fn every_input_that_is_drawn_varied_or_simplified_lies_in_its_domain() {
    let mut random = Random::new(0, "domains");
    let clues = Clues {
        numbers: vec![0.0, 2.5, 1e9],
        strings: vec!["x".to_owned(), "a long string".to_owned()],
        has_exact_arithmetic: true,
    };
    for round in 0..60 {
        let args = [(); 3].map(|()| random_argument(&mut random, 2));
        let tables = ["a", "b", "c"].iter().zip(&args);
        let tables: Vec<String> = tables
            .map(|(name, it)| format!("{{ name = '{name}', type = '{}', {} }}", it.ty, it.keys))
            .collect();
        let mut case = case(&tables.join(",\n"), &[]);
        if round % 2 == 1 {
            case.contract.preconditions.requires.push("True".to_owned());
        }
        let space = InputSpace::of(&case, clues.clone()).unwrap();
        let mut inputs = Vec::new();
        for bias in [DrawBias::NONE, DrawBias { constants: &clues.numbers, ..DrawBias::USUAL }] {
            for _ in 0..20 {
                let drawn = space.draw(&mut random, bias);
                inputs.extend([space.vary(&drawn, &mut random, bias), drawn]);
            }
        }
        for (index, (arg, space)) in args.iter().zip(&space.args).enumerate() {
            let mut values = space.corners(&mut random);
            values.extend(inputs.iter().map(|input| input[index].clone()));
            values.extend(inputs.iter().step_by(8).flat_map(|input| space.simpler(&input[index])));
            let (ty, domain) =
                (&case.contract.signature.args[index].ty, &case.contract.domains[index]);
            for value in values {
                let mut broken = Vec::new();
                domain.check(ty, &value, &mut broken);
                assert!(
                    (arg.allows)(&value) && broken.is_empty(),
                    "{value} for {} {broken:?}",
                    tables[index]
                );
            }
        }
    }
}

#[test]
fn a_domain_names_the_key_that_a_value_breaks() {
    for (keys, value, wanted) in [
        ("type = 'list<i64>', range = [0, 5], length = [0, 1]", "[6, 1]", "length range"),
        ("type = 'list<i64>', sorted = true, unique = true", "[2, 2, 1]", "sorted unique"),
        ("type = 'option<string>', choices = ['a']", r#""b""#, "choices"),
        ("type = 'string', choices = ['U', 'D'], length = [0, 8]", r#""Ua""#, "choices"),
        ("type = 'map<string, i64>', pattern = 'a+'", r#"{"ab": 1}"#, "pattern"),
        ("type = 'python', range = [0, 1]", r#""(1, [2])""#, "range"),
    ] {
        let case = case(&format!("{{ name = 'a', {keys} }}"), &[&format!("[{value}]")]);
        let mut broken = Vec::new();
        case.contract.domains[0].check(
            &case.contract.signature.args[0].ty,
            &case.visible[0].args[0],
            &mut broken,
        );
        assert_eq!(broken.iter().map(|key| key.name()).collect::<Vec<_>>().join(" "), wanted);
    }
}

#[test]
fn a_range_with_no_integer_in_it_is_refused() {
    let case = case("{ name = 'p', type = 'tuple<f64, i64>', range = [0.1, 0.9] }", &[]);
    let why = InputSpace::of(&case, Clues::default()).err().unwrap();
    assert!(why.starts_with("`p` allows no value") && why.contains("`items`"), "{why}");
}

#[test]
fn without_a_domain_the_written_fixtures_give_the_range() {
    let mut case = case("{ name = 'n', type = 'i64' }", &["[3]", "[5]", "[90]"]);
    let mut visible = case.visible.to_vec();
    visible[2].generated = true;
    case.visible = visible.into();
    assert_eq!(first_values(&space_of(&case)), ["3", "4", "5"].map(String::from).into());
}

#[test]
fn a_few_words_that_are_used_often_are_modes() {
    let arg = "{ name = 'mode', type = 'string' }";
    let examples = [r#"["on"]"#, r#"["off"]"#].repeat(3);
    assert_eq!(first_values(&space_of(&case(arg, &examples))).len(), 2);
    assert!(first_values(&space_of(&case(arg, &examples[1..]))).len() > 10);
}

#[test]
fn the_references_strings_are_drawn_where_they_fit() {
    let case = case("{ name = 's', type = 'string', length = [0, 4] }", &[]);
    let space =
        InputSpace::of(&case, Clues { strings: vec!["quit".to_owned()], ..Clues::default() })
            .unwrap();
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
    for input in draws(&space_of(&case(args, &examples))) {
        let xs = input[0].items();
        let rows = input[1].items();
        assert!(xs.is_sorted_by_key(Value::as_f64), "{input:?}");
        assert_eq!(xs.len(), rows.len());
        assert!(rows.iter().all(|row| row.items().len() == rows[0].items().len()), "{input:?}");
    }
}

#[test]
fn what_the_examples_have_in_common_is_kept_to_and_told() {
    let args = "{ name = 'a', type = 'list<list<i64>>' }, { name = 'k', type = 'i64' }, { name = 's', type = 'string' }";
    let examples = [r#"[[[9]], 0, "ab b"]"#, r#"[[[3, 1, 2], [1, 5, 1], [4, 4, 4]], 2, "b"]"#];
    let case = case(args, &examples);
    let space = space_of(&case);
    let drawn = draws(&space);
    for input in &drawn {
        let (rows, text) = (input[0].items(), text_of(&input[2]));
        assert!(rows.iter().all(|row| row.items().len() == rows.len()), "{input:?}");
        assert!(input[1].as_f64() < Some(rows.len() as f64), "{input:?}");
        assert!(
            text.trim() == text
                && !text.contains("  ")
                && text.trim_matches(['a', 'b', ' ']).is_empty()
        );
    }
    assert!(drawn.iter().any(|input| input[0].items().len() == 2));
    let told = space.assumptions(&case);
    assert_eq!(
        told.requires.unwrap(),
        r#"requires = ["all(len(row) == len(a) for row in a)", "0 <= k < len(a)"]"#
    );
    assert_eq!(
        told.arguments,
        [
            r#"{ name = "a", type = "list<list<i64>>", length = [1, 3], items = [{ length = [1, 3], range = [1, 9] }] }"#,
            r#"{ name = "k", type = "i64", range = [0, 2] }"#,
            r#"{ name = "s", type = "string", length = [1, 4], pattern = "([ab]+( [ab]+)*)?" }"#,
        ]
    );
    assert_eq!(told.never_drawn[1], "k: a negative number, a number over 2");
}

#[test]
fn one_rising_pair_is_taken_for_chance() {
    let case = case("{ name = 'xs', type = 'list<i64>' }", &["[[1, 8]]"]);
    let drawn = draws(&space_of(&case));
    assert!(drawn.iter().any(|input| !input[0].items().is_sorted_by_key(Value::as_f64)));
}

#[test]
fn with_a_precondition_draws_go_beyond_the_examples() {
    let mut case = case("{ name = 'xs', type = 'list<i64>' }", &["[[1, 2, 3]]", "[[4, 5]]"]);
    case.contract.preconditions.requires.push("max(xs, default=0) < 500".to_owned());
    let drawn = first_values(&space_of(&case));
    assert!(
        drawn.contains("[]")
            && drawn.iter().any(|it| it.contains('-'))
            && drawn.iter().any(|it| it.contains("501"))
    );
}

#[test]
fn a_python_value_takes_its_shape_from_the_examples() {
    let examples = [r#"["((3, 1, 2), {'ab': 0.5})"]"#, r#"["((), {'b': 2.5, 'a': 1.0})"]"#];
    let space = space_of(&case("{ name = 'p', type = 'python' }", &examples));
    let mut lengths = BTreeSet::new();
    for input in draws(&space) {
        let Value::Tuple(parts) = input[0].unwrapped() else { panic!("{input:?}") };
        let [Value::Tuple(numbers), Value::Dict(_)] = &parts[..] else { panic!("{input:?}") };
        lengths.insert(numbers.len());
    }
    assert_eq!(lengths, [0, 1, 2, 3].into());
}

#[test]
fn json_of_mixed_parts_keeps_each_in_its_place() {
    let case =
        case("{ name = 'j', type = 'json' }", &[r#"[[-8.0, "s", 100]]"#, r#"[[-4.0, "s", 50]]"#]);
    let space = space_of(&case);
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
    let space = space_of(&case(args, &[]));
    let mut random = Random::new(0, "test");
    assert_eq!(joined(&space.args[0].corners(&mut random)), "-1.0 0.0 0.3 2.0");
    assert_eq!(joined(&space.args[1].corners(&mut random)), "0 1 9 null");
}

#[test]
fn a_list_is_simpler_without_an_item_or_with_a_simpler_one() {
    let case = case("{ name = 'xs', type = 'list<i64>', range = [2, 9], length = [0, 3] }", &[]);
    let simpler = space_of(&case).args[0].simpler(&json("[8, 2]"));
    assert_eq!(joined(&simpler), "[] [2] [8] [2, 2] [4, 2] [6, 2] [7, 2]");
}
