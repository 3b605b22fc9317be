//! Values of every type, through every language and back.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::*;

#[derive(Clone, Debug)]
enum Type {
    Plain(&'static str),
    List(Box<Type>),
    Option(Box<Type>),
    Tuple(Vec<Type>),
}

impl Type {
    fn any() -> impl Strategy<Value = Type> {
        let plain = prop::sample::select(&["f64", "i64", "bool", "string", "json"][..])
            .prop_map(Type::Plain);
        plain.prop_recursive(3, 12, 3, |inner| {
            let option =
                |ty| if matches!(ty, Type::Option(_)) { ty } else { Type::Option(Box::new(ty)) };
            prop_oneof![
                inner.clone().prop_map(|ty| Type::List(Box::new(ty))),
                inner.clone().prop_map(option),
                vec(inner, 1..4).prop_map(Type::Tuple),
            ]
        })
    }

    fn spelled(&self, in_rust: bool) -> String {
        let words = if in_rust {
            ["Vec<", "Option<", "(", ",)"]
        } else {
            ["list<", "option<", "tuple<", ">"]
        };
        match self {
            Type::Plain("string" | "json") if in_rust => "String".to_owned(),
            Type::Plain(name) => name.to_string(),
            Type::List(item) => format!("{}{}>", words[0], item.spelled(in_rust)),
            Type::Option(value) => format!("{}{}>", words[1], value.spelled(in_rust)),
            Type::Tuple(parts) => {
                let parts: Vec<String> = parts.iter().map(|part| part.spelled(in_rust)).collect();
                format!("{}{}{}", words[2], parts.join(", "), words[3])
            }
        }
    }

    fn values(&self) -> BoxedStrategy<Value> {
        match self {
            Type::Plain("f64") => prop_oneof![
                any::<f64>().prop_map(Value::from),
                (-1e3..1e3).prop_map(Value::from),
                Just(json!("-Infinity")),
            ]
            .boxed(),
            Type::Plain("i64") => any::<i64>().prop_map(Value::from).boxed(),
            Type::Plain("bool") => any::<bool>().prop_map(Value::from).boxed(),
            Type::Plain("string") => "[^\0]{0,12}".prop_map(Value::from).boxed(),
            Type::Plain(_) => (any::<u64>(), ".{0,5}", -1.0..1.0)
                .prop_map(|(n, text, x)| json!({"n": n, "more": [text, x, null, true]}))
                .boxed(),
            Type::List(item) => vec(item.values(), 0..4).prop_map(Value::from).boxed(),
            Type::Option(value) => prop_oneof![Just(Value::Null), value.values()].boxed(),
            Type::Tuple(parts) => {
                parts.iter().map(Type::values).collect::<Vec<_>>().prop_map(Value::from).boxed()
            }
        }
    }
}

#[test]
fn random_values_of_random_types_come_back_unchanged() {
    let home = Home::empty();
    home.write("grader.toml", "");
    let mut random = TestRunner::deterministic();
    for case in 0..6 {
        let types = vec(Type::any(), 8).new_tree(&mut random).unwrap().current();
        let each = |spell: &dyn Fn(usize, &Type) -> String| -> String {
            types.iter().enumerate().map(|(i, ty)| spell(i, ty)).collect()
        };
        let fields = each(&|i, ty| format!("{{ name = 'a{i}', type = '{}' }},", ty.spelled(false)));
        home.write(
            &format!("contracts/c{case}/contract.toml"),
            format!("statement = ''\nargs = [{fields}]\nreturns = [{fields}]"),
        );
        let values =
            vec(Type::Tuple(types.clone()).values(), 25).new_tree(&mut random).unwrap().current();
        let lines: String =
            values.iter().map(|v| format!("{}\n", json!({"args": v, "expected": v}))).collect();
        home.write(&format!("contracts/c{case}/fixtures.jsonl"), lines);

        // The fields are copied in C, so that its own idea of their layout is what counts.
        let copies = each(&|i, _| format!("out->a{i} = args->a{i};"));
        let c = format!(
            "#include \"solve.h\"\nint32_t solve(const solve_args *args, solve_result *out) {{ {copies} return 0; }}"
        );
        let arguments = each(&|i, ty| match ty {
            Type::Plain("string" | "json") => format!("a{i}: &str,"),
            Type::List(item) => format!("a{i}: &[{}],", item.spelled(true)),
            _ => format!("a{i}: {},", ty.spelled(true)),
        });
        let (result, copies) =
            (Type::Tuple(types.clone()).spelled(true), each(&|i, _| format!("a{i}.to_owned(),")));
        let rust = format!("fn solve({arguments}) -> {result} {{ ({copies}) }}");
        let header = home.run(&format!("header c{case} --language rust")).exits(0).stdout;
        let moves = each(&|i, _| format!("a{i}: args.a{i},"));
        let exported = format!(
            "{header}#[no_mangle] pub unsafe extern \"C\" fn solve(args: *const solve_args, out: *mut solve_result) -> i32 \
             {{ let args = args.read(); out.write(solve_result {{ {moves} }}); 0 }}"
        );
        let python = "def solve(*args):\n    return args".to_owned();
        for (file, code) in [
            ("fixed.c", &c),
            ("fixed.py", &python),
            ("fixed.cpp", &c),
            ("fixed.rs", &rust),
            ("fixed-exported.rs", &exported),
        ] {
            home.write(&format!("reference/c{case}/{file}"), code);
        }
    }
    assert_eq!(home.run("verify").exits(0).stdout.matches("25/25").count(), 6 * 5);
}

/// A home with one case, `it`, that takes nothing and must give `expected`.
pub fn returning(returns: &str, expected: &str) -> Home {
    let home = Home::empty();
    home.write("grader.toml", "");
    home.write(
        "contracts/it/contract.toml",
        format!("statement = ''\nargs = []\nreturns = {returns}"),
    );
    home.write("contracts/it/fixtures.jsonl", format!(r#"{{"args": [], "expected": {expected}}}"#));
    home
}

#[test]
fn what_is_no_value_is_wrong() {
    for (returns, expected, body, why) in [
        ("bool", "true", "*(char *)out = 2;", "the byte 2, which is no bool"),
        ("bool", "false", "", "never written"),
        ("i64", "0", "", "never written"),
        ("option<f64>", "null", "", "never written"),
        ("list<f64>", "[]", "", "never written"),
        ("string", "\"\"", "", "never written"),
        ("string", "\"\"", "out->value = 0;", "a null pointer"),
        ("string", "\"\u{fffd}\"", "out->value = \"\\xff\";", "not UTF-8"),
        ("json", "null", "out->value = \"\";", "not JSON"),
        (
            "list<f64>",
            "[]",
            "out->value.items = (double *)out; out->value.len = 1ul << 40;",
            "result size limit",
        ),
        ("f64", "\"NaN\"", "out->value = __builtin_nan(\"\");", "is \"NaN\", expected \"NaN\""),
    ] {
        let home = returning(&format!("'{returns}'"), expected);
        home.write(
            "it.c",
            format!(
                "int32_t solve(const solve_args *args, solve_result *out) {{ {body} return 0; }}"
            ),
        );
        home.run("check it.c").exits(1).says("wrong: 0/1").says(why);
    }
}

#[test]
fn rust_has_some_freedom_in_how_it_returns() {
    let home = returning("[{ name = 'word', type = 'string' }]", r#"["hi"]"#);
    for (code, exit) in [
        (r#"fn solve() -> &'static str { "hi" }"#, 0),
        (r#"pub fn solve() -> (String,) { ("hi".into(),) }"#, 0),
        (r#"fn solve() -> &'static str { "hi\0there" }"#, 1),
    ] {
        home.write("it.rs", code);
        home.run("check it.rs").exits(exit);
    }
}

#[test]
fn a_result_larger_than_any_pipe_gets_through() {
    let home = returning("'list<i64>'", &json!((0..200_000).collect::<Vec<_>>()).to_string());
    home.write("it.rs", "fn solve() -> Vec<i64> { (0..200_000).collect() }");
    home.run("check it.rs").exits(0);
}

#[test]
fn a_prebuilt_library_is_graded_unless_it_is_for_another_contract() {
    let home = Home::scale();
    home.add_scale("other");
    home.write("contracts/other/contract.toml", SCALE.replace("\"i64\"", "\"f64\""));
    let build = |case: &str, source: &str| {
        home.write("solve.h", home.run(&format!("header {case}")).exits(0).stdout);
        home.write("source.c", source);
        Ran::of(&mut home.program("cc", "-shared -fPIC -fvisibility=hidden source.c -o scale.so"))
            .exits(0);
        home.run("check scale.so --json").json()
    };
    let why = |record: Value| format!("{}: {}", text(&record["verdict"]), text(&record["message"]));
    assert!(
        why(build("other", &right()))
            .starts_with("invalid: the library was built from the header of another contract")
    );
    assert!(
        why(build("scale", "int unrelated;"))
            .starts_with("invalid: there is no function named solve")
    );
    let bare = "__attribute__((visibility(\"default\"))) int solve(struct { double x; long n; } *a, double *out) { *out = a->x * a->n; return 0; }";
    assert_eq!(build("scale", bare)["verdict"], "pass");
    let record = build("scale", &right());
    assert_eq!((text(&record["verdict"]), text(&record["language"])), ("pass", "so"));

    let library = std::fs::read(home.path("scale.so")).unwrap();
    for damaged in [&library[..2000], b"MZ", b""] {
        home.write("scale.so", damaged);
        home.run("check scale.so").exits(1).says("invalid").says("not a shared library");
    }
}

/// Libraries that people have built carry this value, so it may never change.
#[test]
fn the_signature_hash_is_fixed() {
    Home::builtin()
        .run("header FA-86921")
        .exits(0)
        .says("solve_signature = UINT64_C(0x55454d78cfe49d25)");
}

#[test]
fn large_results_are_not_charged_to_the_solver() {
    let home = returning("'list<string>'", &json!(vec!["a"; 50_000]).to_string());
    home.write(
        "contracts/it/fixtures.jsonl",
        (home.read("contracts/it/fixtures.jsonl") + "\n").repeat(12),
    );
    home.write("grader.toml", "[limits]\nmemory_mb = 32\ncpu_ms = 100");
    home.write("it.rs", r#"fn solve() -> Vec<String> { vec!["a".into(); 50_000] }"#);
    home.write("it.py", "def solve():\n    return ['a'] * 50_000\n");
    home.run("check it.rs").exits(0);
    home.run("check it.py").exits(0);
}

#[test]
fn no_honest_integer_is_taken_for_a_field_that_was_never_written() {
    let home = returning("'i64'", &0x7f7f_7f7f_7f7f_7f7f_i64.to_string());
    let body = "out->value = 0x7f7f7f7f7f7f7f7f; return 0;";
    home.write(
        "it.c",
        format!("int32_t solve(const solve_args *a, solve_result *out) {{ {body} }}"),
    );
    home.run("check it.c").exits(0);
}
