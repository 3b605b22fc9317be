//! Tests that write a suite to a scratch folder and load it.

use std::fs;

use super::Expected;
use super::writer::{self, ContractWriter, Marking, Quoting};
use super::{Domain, Fixture, FixturePolicy, Role, Suite, layout, replace_generated};
use crate::code::Language;
use crate::limits::Limits;
use crate::random::Random;
use crate::value::{Field, Returns, Signature, Type, Value};

const CONTRACT: &str = "statement = 's'\nargs = [{ name = 'x', type = 'i64' }]\nreturns = 'i64'\n";

/// Loads a suite of these files and an empty config. An error is the report of its faults.
fn load(files: &[(&str, &str)], policy: FixturePolicy) -> Result<Suite, String> {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join(layout::CONFIG), "").unwrap();
    for (path, text) in files {
        let path = scratch.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    Suite::load(scratch.path(), policy).map_err(|report| report.to_string())
}

#[test]
fn a_case_is_found_by_any_spelling_of_its_id_or_alias() {
    let contract = format!("aliases = ['FA-1', 'a_b']\n{CONTRACT}");
    let files = [("contracts/mean-value/contract.toml", contract.as_str())];
    let suite = load(&files, FixturePolicy::Optional).unwrap();
    assert!(suite.find("Mean_Value").is_some() && suite.find("fa 1").is_some());
    assert!(suite.find("meanvalue").is_none() && suite.find_run_together("meanvalue").is_some());
    assert!(suite.find_run_together("ab").is_none());
    assert_eq!(suite.select(&["fa-1".into(), "mean-value".into()]).unwrap().len(), 1);
}

#[test]
fn two_cases_cannot_share_a_name() {
    let second = format!("{CONTRACT}aliases = ['A']");
    let files = [("contracts/a/contract.toml", CONTRACT), ("contracts/b/contract.toml", &second)];
    let report = load(&files, FixturePolicy::Optional).err().unwrap();
    assert!(report.ends_with("b/contract.toml:4: `A` already names the case a; rename one"));
}

#[test]
fn cpp_borrows_only_the_references_that_it_lacks() {
    let files = [
        ("contracts/a/contract.toml", CONTRACT),
        ("reference/a/Broken.c", ""),
        ("reference/a/fixed.c", ""),
        ("reference/a/fixed.cpp", ""),
    ];
    let case = load(&files, FixturePolicy::Optional).unwrap().cases.remove(0);
    assert_eq!(case.reference_for(Role::Broken, Language::Cpp).unwrap().file, "Broken.c");
    assert_eq!(case.reference_for(Role::Fixed, Language::Cpp).unwrap().file, "fixed.cpp");
    assert!(case.reference_for(Role::Broken, Language::Rust).is_none());
}

#[test]
fn a_fixture_knows_its_line_and_its_place_in_its_variant() {
    let lines = "{\"args\": [1], \"expected\": 1}\n\n\
                 \u{feff}{\"args\": [1], \"expected\": 1, \"variant\": 2}\n\
                 {\"args\": [1], \"expected\": 1}\n";
    let files = [("contracts/a/contract.toml", CONTRACT), ("contracts/a/fixtures.jsonl", lines)];
    let case = load(&files, FixturePolicy::Required).unwrap().cases.remove(0);
    let places: Vec<_> = case.visible.iter().map(|it| (it.line, it.variant, it.index)).collect();
    assert_eq!(places, [(1, 1, 0), (3, 2, 0), (4, 1, 1)]);
}

#[test]
fn only_a_command_that_redraws_accepts_an_outdated_generated_line() {
    let outdated = r#"{"args": [], "expected": 1, "generated": true}"#;
    let files = [("contracts/a/contract.toml", CONTRACT), ("contracts/a/fixtures.jsonl", outdated)];
    assert!(load(&files, FixturePolicy::Redrawn).unwrap().cases[0].stale);
    assert!(load(&files, FixturePolicy::Optional).is_err());
    assert!(load(&files[..1], FixturePolicy::Required).err().unwrap().contains("has no fixtures"));
}

#[test]
fn redrawing_keeps_the_lines_that_a_person_wrote() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join(layout::HIDDEN_FILE);
    let by_hand = " {\"args\":[1],\"expected\":1}\n";
    let drawn = "{\"args\": [2], \"expected\": 2, \"generated\": true}\n";
    fs::write(&path, format!("{drawn}\n{by_hand}")).unwrap();
    replace_generated(&path, &[Fixture::new(1, vec![], Expected::Value(Value::Null))]).unwrap();
    let redrawn = "{\"variant\": 1, \"args\": [], \"expected\": null, \"generated\": true}\n";
    assert_eq!(fs::read_to_string(&path).unwrap(), format!("{by_hand}{redrawn}"));
}

#[test]
fn the_reader_reads_back_what_the_writer_wrote() {
    let mut random = Random::new(1, "writer");
    for _ in 0..60 {
        let statement = random_text(&mut random);
        let alias = random_text(&mut random);
        let limits = Limits { cpu_ms: 1 + random.below(9999) as u64, ..Limits::default() };
        let arg = Field { name: "x".into(), ty: random_type(&mut random, 2) };
        let result = random_type(&mut random, 2);
        let domains = [random_domain(&mut random, &arg.ty)];
        let args = vec![random_value(&mut random, &arg.ty)];
        let fixture = Fixture::new(3, args, Expected::Value(random_value(&mut random, &result)));
        let signature = Signature::new(vec![arg], Returns::Single(result));

        let mut contract =
            ContractWriter::new(*random.pick(&[Quoting::OneLine, Quoting::Readable]));
        contract.set_statement(&statement);
        contract.set_aliases([alias.as_str()]);
        contract.set_signature(&signature, &domains);
        let contract = contract.finish();
        let config = writer::config(limits);
        let lines = writer::fixture_lines(std::slice::from_ref(&fixture), Marking::Generated);
        let files = [
            ("grader.toml", config.as_str()),
            ("contracts/a/contract.toml", &contract),
            ("contracts/a/fixtures.jsonl", &lines),
        ];

        let case = load(&files, FixturePolicy::Required).expect(&contract).cases.remove(0);
        assert_eq!(case.contract.statement, statement);
        assert_eq!(case.contract.aliases[0].name, alias);
        assert_eq!(case.contract.signature, signature);
        assert_eq!(case.contract.domains, domains);
        assert_eq!(case.contract.limits, limits);
        assert_eq!(*case.visible, [Fixture { line: 1, generated: true, ..fixture }]);
    }
}

/// Text that is rich in what TOML and JSON must escape.
fn random_text(random: &mut Random) -> String {
    let pieces =
        ["a", " ", "\"", "\"\"\"", "'", "'''", "\\", "\n", "\r", "\t", "\x1b", "\x7f", "é"];
    (0..random.below(8)).map(|_| *random.pick(&pieces)).collect()
}

fn random_type(random: &mut Random, depth: usize) -> Type {
    if depth == 0 || random.one_in(3) {
        return random.pick(&[Type::F64, Type::I64, Type::Bool, Type::String]).clone();
    }
    let inner = random_type(random, depth - 1);
    if random.one_in(2) {
        Type::List(Box::new(inner))
    } else {
        Type::Tuple(vec![inner, random_type(random, depth - 1)])
    }
}

fn random_value(random: &mut Random, ty: &Type) -> Value {
    match ty {
        Type::F64 => {
            Value::Float((random.unit() - 0.5) * 10f64.powi(random.between(-30, 30) as i32))
        }
        Type::I64 => Value::Int(random.between(i64::MIN.into(), i64::MAX.into())),
        Type::Bool => Value::Bool(random.one_in(2)),
        Type::String => Value::Str(random_text(random)),
        Type::Json | Type::Option(_) | Type::Set(_) | Type::Map(_) | Type::Python => Value::Null,
        Type::List(_) | Type::Tuple(_) => {
            Value::List(ty.parts().iter().map(|part| random_value(random, part)).collect())
        }
    }
}

fn random_domain(random: &mut Random, ty: &Type) -> Domain {
    let value = random_value(random, ty);
    let mut domain = Domain::default();
    if value.as_f64().is_some() {
        domain.range = Some((value.clone(), value.clone()));
    }
    if matches!(ty, Type::String | Type::List(_)) {
        domain.length = Some((random.below(3), 3 + random.below(3)));
    }
    if random.one_in(2) {
        domain.choices.push((ty.clone(), value));
    }
    domain.items = ty.parts().iter().map(|part| random_domain(random, part)).collect();
    domain
}
