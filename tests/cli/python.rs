//! What is particular to Python. Its verdicts are among the sample solvers.

use std::process::Command;

use crate::abi::returning;
use crate::support::*;

#[test]
fn results_may_take_pythons_usual_forms() {
    for (returns, expected, result, exit) in [
        ("f64", "2.0", "2", 0),
        ("i64", "2", "2.0", 0),
        ("i64", "2", "2.5", 1),
        ("i64", "2", "2.0000004", 1),
        ("list<option<i64>>", "[0]", "[-1e-9]", 1),
        ("json", r#"{"2": 2}"#, "{2: 2}", 1),
        ("json", r#"[{"null": 2}]"#, "[{None: 2}]", 1),
        ("i64", "1", "True", 1),
        ("i64", "0", "2**64", 1),
        ("f64", "9007199254740992", "2**53 + 1", 1),
        ("f64", "\"Infinity\"", "'Infinity'", 1),
        ("list<i64>", "[0, 1]", "(i for i in range(2))", 0),
        ("list<i64>", "[0, 1]", "{0, 1}", 1),
        ("list<string>", "[\"a\"]", "'a'", 1),
        ("tuple<i64, option<bool>>", "[0, null]", "[0, None]", 0),
        ("json", r#"{"1": [0.333333, "Infinity"]}"#, "{'1': (1 / 3, 1e999)}", 0),
        ("json", "\"NaN\"", "float('nan')", 1),
    ] {
        let home = returning(&format!("'{returns}'"), expected);
        home.write("it.py", format!("def solve():\n    return {result}\n"));
        assert_eq!(home.run("check it.py").code, Some(exit), "{result} as {returns}");
    }
}

#[test]
fn arguments_arrive_as_the_types_that_the_contract_gives() {
    let home = returning("'string'", "\"\"");
    let args = "[{ name = 'a', type = 'f64' }, { name = 'lambda', type = 'list<tuple<i64, bool>>' }, { name = 'j', type = 'json' }]";
    home.write(
        "contracts/it/contract.toml",
        format!("statement = ''\nargs = {args}\nreturns = 'string'"),
    );
    let fixture = r#"{"args": [1, [[2, true]], {"z": 1, "a": [1.0]}], "expected": "(1.0, [(2, True)], {'z': 1, 'a': [1.0]})"}"#;
    home.write("contracts/it/fixtures.jsonl", fixture);
    let declaration = home.run("header it --language python").exits(0).stdout;
    home.write("it.py", declaration + "    return repr((a, lambda_, j))\n");
    home.run("check it.py").exits(0);
}

#[test]
fn a_traceback_has_only_the_submitters_frames() {
    let home = returning("'list<i64>'", "[]");
    home.write("it.py", "def solve():\n    yield 1\n    raise ValueError('no more')\n");
    let traceback = "Traceback (most recent call last):\n  File \"it.py\", line 3, in solve\n    raise ValueError('no more')\nValueError: no more";
    assert_eq!(
        home.run("check it.py --json").exits(1).json()["observations"][0]["message"],
        traceback
    );
}

#[test]
fn an_exception_needs_no_new_process() {
    let home = Home::scale();
    let counts = "calls = 0\ndef solve(x, n):\n    global calls\n    calls += 1\n    raise KeyError(calls)\n";
    home.write("scale.py", counts);
    let record = home.run("check scale.py --json").exits(1).json();
    assert_eq!(record["verdict"], "crash");
    assert!(text(&record["observations"][3]["message"]).ends_with("KeyError: 4"));
}

#[test]
fn the_hash_seed_is_fixed() {
    let home = returning("'i64'", "0");
    home.write("it.py", "def solve():\n    return hash('spring')\n");
    let actual =
        || home.run("check it.py --json --no-cache").json()["observations"][0]["actual"].clone();
    assert!(actual().is_i64() && actual() == actual());
}

#[test]
fn a_virtual_environment_in_the_suite_supplies_its_packages() {
    let home = Home::scale();
    Ran::of(&mut home.program("python3", "-m venv --without-pip .venv")).exits(0);
    home.write("grader.toml", "[toolchains]\npython = \".venv/bin/python\"");
    home.write("scale.py", "from springs import product as solve\n");
    home.run("check scale.py").exits(1).says("No module named 'springs'");
    let packages = Ran::of(
        home.program(home.path(".venv/bin/python"), "-c")
            .arg("import site; print(site.getsitepackages()[0])"),
    );
    std::fs::write(
        format!("{}/springs.py", packages.stdout.trim()),
        "def product(x, n):\n    return x * n\n",
    )
    .unwrap();
    home.run("check scale.py").exits(0);
}

#[test]
fn without_python_the_other_languages_still_work() {
    let home = Home::scale();
    home.write("grader.toml", "[toolchains]\npython = \"no-such-python\"");
    home.write("reference/scale/fixed.py", "def solve(x, n):\n    return x * n\n");
    home.write("submissions/ada/scale.c", right());
    home.run("grade").exits(0).says("skipped 1 reference: no Python toolchain");
    home.write("submissions/gus/scale.py", "def solve(x, n):\n    return x * n\n");
    home.run("grade").exits(3);
    assert_eq!(home.verdicts(), "ada:pass gus:error");
}

#[test]
#[ignore = "needs NumPy; .ci/run installs it"]
fn numpy_imports_and_its_values_are_results() {
    Ran::of(Command::new("python3").args(["-c", "import numpy"])).exits(0);
    let home = returning(
        "'tuple<f64, i64, bool, string, list<list<f64>>>'",
        r#"[0.5, 3, true, "a", [[0.5, 0], [0, 0.5]]]"#,
    );
    let values =
        "np.float32(0.5), np.int8(3), np.bool_(True), np.str_('a'), np.linalg.inv(2 * np.eye(2))";
    home.write("it.py", format!("import numpy as np\ndef solve():\n    return {values}\n"));
    home.run("check it.py").exits(0);
}
