//! What `harden` draws where the contract says which inputs are valid, and where it does not.

use serde_json::{Value, json};

use crate::support::*;

/// A home whose one case, `it`, has this contract, this Python reference and these written fixtures.
fn home(contract: &str, fixed: &str, written: &[(Value, Value)]) -> Home {
    let home = Home::empty();
    home.write("grader.toml", "");
    home.write("contracts/it/contract.toml", format!("statement = ''\n{contract}"));
    home.write("reference/it/fixed.py", fixed);
    let lines = written.iter().map(|(args, expected)| json!({"args": args, "expected": expected}));
    home.write("contracts/it/fixtures.jsonl", jsonl(lines));
    home
}

/// The arguments of each hidden fixture.
fn hidden_args(home: &Home) -> Vec<Value> {
    home.lines("contracts/it/hidden.jsonl").iter().map(|line| line["args"].clone()).collect()
}

fn verdict_of(home: &Home, source: &str) -> Value {
    home.write("it.py", source);
    home.run("check it.py --json").json()["verdict"].clone()
}

#[test]
fn drawing_works_towards_what_is_required() {
    let home = home(
        "args = [{ name = 'a', type = 'list<list<i64>>', length = [1, 6] }, { name = 'b', type = 'list<i64>' },\n\
         { name = 'k', type = 'i64' }]\nreturns = 'i64'\n\
         requires = ['all(len(r) == len(a) for r in a)', 'len(a) == len(b)', '0 <= k < len(b)', 'min(b) > 0']",
        "def solve(a, b, k):\n    return a[0][0] + b[0] + k\n",
        &[],
    );
    assert!(!home.run("harden").exits(0).all().contains("assumed"));
    let hidden = hidden_args(&home);
    for args in &hidden {
        let size = list(&args[0]).len();
        assert!(
            list(&args[0]).iter().chain([&args[1]]).all(|row| list(row).len() == size),
            "{args}"
        );
        assert!(args[2].as_u64().unwrap() < size as u64, "{args}");
        assert!(list(&args[1]).iter().all(|n| n.as_i64() > Some(0)), "{args}");
    }
    for size in 1..=6 {
        assert!(hidden.iter().filter(|args| list(&args[0]).len() == size).count() > 5, "{size}");
    }
}

const LARGEST: &str = "args = [{ name = 'xs', type = 'list<i64>' }]\nreturns = 'i64'\n";

#[test]
fn without_a_precondition_the_written_fixtures_are_kept_to_and_with_one_they_are_not() {
    let written = [(json!([[1, 5, 2]]), json!(5)), (json!([[9]]), json!(9))];
    let home = home(LARGEST, "def solve(xs):\n    return max(xs)\n", &written);
    let starts_at_zero = "def solve(xs):\n    return max([0] + xs)\n";
    let pasted = r#"{ name = "xs", type = "list<i64>", length = [1, 3], range = [1, 9] }"#;
    home.run("harden")
        .exits(0)
        .says(pasted)
        .says("a negative number")
        .says("add `unique = true` to `xs`");
    assert_eq!(verdict_of(&home, starts_at_zero), "pass");

    let unique = pasted.replace(" }", ", unique = true }");
    home.write(
        "contracts/it/contract.toml",
        format!("statement = ''\nargs = [{unique}]\nreturns = 'i64'"),
    );
    home.run("verify").exits(0).says("break `unique` on `xs`. Run `mutagrade harden` again");
    let told = home.run("harden").exits(0).all();
    assert!(!told.contains("assumed") && !told.contains("warning"), "{told}");
    assert!(!home.run("verify").exits(0).all().contains("warning"));

    home.write(
        "contracts/it/contract.toml",
        format!("statement = ''\n{LARGEST}requires = ['len(xs) > 1']"),
    );
    home.run("harden").exits(0).says("fixtures.jsonl:2: its arguments break `len(xs) > 1`");
    assert_eq!(verdict_of(&home, starts_at_zero), "wrong");
}

#[test]
fn too_few_inputs_come_with_the_reason() {
    let written = [(json!([[4]]), json!(4))];
    for (more, fixed, reason) in [
        (
            "requires = ['True', 'sum(xs) == 7919 * 7907']",
            "max(xs)",
            "break `sum(xs) == 7919 * 7907`",
        ),
        ("requires = ['xs.size > 0']", "max(xs)", "AttributeError: 'list'"),
        ("requires = ['True']", "{(4,): 4}[tuple(xs)]", "KeyError"),
        ("", "max(xs)", "is a fixture already. Give each argument a wider `range`"),
    ] {
        let home = home(
            &format!("{LARGEST}{more}"),
            &format!("def solve(xs):\n    return {fixed}\n"),
            &written,
        );
        home.run("harden").exits(0).says("no hidden fixture could be drawn").says(reason);
    }
}

#[test]
fn with_only_a_generator_every_input_comes_from_it() {
    let home = home(
        "args = [{ name = 'n', type = 'i64' }, { name = 's', type = 'string' }]\nreturns = 'i64'\ninputs = 'inputs.py'",
        "def solve(n, s):\n    return len(s) if n > 5000 else 0\n",
        &[(json!([7, "7"]), json!(0))],
    );
    home.write(
        "contracts/it/inputs.py",
        "def draw(rng):\n    n = 7 * rng.randrange(2000)\n    return n, str(n)\n",
    );
    let mut all: Vec<Value> = Vec::new();
    for survivor in list(&home.run("mutate --json").exits(0).json()["cases"][0]["survivors"]) {
        all.extend(survivor.get("args").cloned());
    }
    assert!(!all.is_empty());
    home.run("harden").exits(0);
    all.extend(hidden_args(&home));
    assert!(all.len() > 200);
    for args in all {
        assert!(
            args[0].as_i64().unwrap() % 7 == 0
                && text(&args[1]).parse() == Ok(args[0].as_i64().unwrap()),
            "{args}"
        );
    }
    home.write("contracts/it/inputs.py", "def draw(rng):\n    return 7\n");
    home.run("harden").exits(2).says("inputs.py: `draw` gave 7");
}

#[test]
fn only_an_error_that_the_contract_calls_for_is_kept() {
    let fixed = "def solve(n):\n    if n > 100:\n        raise ValueError('too large')\n    return 600 // n\n";
    let home = home(
        "args = [{ name = 'n', type = 'i64', range = [-200, 200] }]\nreturns = 'i64'\nraises = ['ValueError']",
        fixed,
        &[],
    );
    home.run("harden").exits(0);
    home.run("verify").exits(0);
    for line in home.lines("contracts/it/hidden.jsonl") {
        assert_eq!(line["raises"] == "ValueError", line["args"][0].as_i64() > Some(100), "{line}");
        assert_ne!(line["args"][0], 0);
    }
    for wrong in ["n > 101", "n > 99"] {
        assert_ne!(verdict_of(&home, &fixed.replace("n > 100", wrong)), "pass");
    }
}

#[test]
fn exact_ties_repeated_words_and_rare_results_are_drawn() {
    let close = "def solve(xs, t):\n    s = sorted(xs)\n    return any(b - a < t for a, b in zip(s, s[1:]))\n";
    let keys = "args = [{ name = 'xs', type = 'list<f64>', range = [0, 9], length = [2, 4] },\n\
                { name = 't', type = 'f64', range = [0.1, 2] }]\nreturns = 'bool'";
    let ties = home(keys, close, &[]);
    ties.run("harden").exits(0);
    assert_eq!(verdict_of(&ties, &close.replace("< t", "<= t")), "wrong");
    assert_eq!(verdict_of(&ties, &close.replace("b - a < t", "b < a + t")), "pass");

    let counts = "def solve(text):\n    words = text.lower().split()\n    return {w: words.count(w) for w in words}\n";
    let words = home(
        "args = [{ name = 'text', type = 'string', length = [0, 60] }]\nreturns = 'map<string, i64>'",
        counts,
        &[],
    );
    words.run("harden").exits(0);
    for (from, to) in
        [("words.count(w)", "min(words.count(w), 3)"), (".split()", ".replace('\\t', 'x').split()")]
    {
        assert_eq!(verdict_of(&words, &counts.replace(from, to)), "wrong", "{to}");
    }

    let rare = home(
        "args = [{ name = 'xs', type = 'list<i64>', range = [0, 30], length = [3, 6] }]\nreturns = 'bool'",
        "def solve(xs):\n    return sum(xs) % 41 == 0\n",
        &[],
    );
    rare.run("harden").exits(0);
    assert!(
        rare.lines("contracts/it/hidden.jsonl").iter().filter(|it| it["expected"] == true).count()
            > 50
    );
}

#[test]
fn what_the_rule_cannot_hold_is_warned_of() {
    let keys = "args = [{ name = 'x', type = 'f64', range = [1e-9, 1e-4] }]\nreturns = 'f64'";
    let tiny = home(keys, "def solve(x):\n    return x * x\n", &[(json!([1e-8]), json!(1e-16))]);
    for command in ["harden", "verify"] {
        tiny.run(command)
            .exits(0)
            .says("always returns 0.0 passes")
            .says("fixtures.jsonl:1: the expected result is so small")
            .says("`rel");
    }
    let huge = home(
        keys,
        "def solve(x):\n    return 1 / x / x\n",
        &[(json!([0.5]), json!(4)), (json!([1e-6]), json!(1e12))],
    );
    huge.run("verify").says("fixtures.jsonl:2: the expected result is so large");
}

#[test]
fn a_class_shows_what_the_statement_rules_out_and_its_own_bugs() {
    let fixed = "def solve(xs):\n    return xs.index(max(xs))\n";
    let written =
        [(json!([[3, 1, 4, 2]]), json!(2)), (json!([[0]]), json!(0)), (json!([[9, 2]]), json!(0))];
    let home = home(LARGEST, fixed, &written);
    let last_of_a_tie =
        "def solve(xs):\n    return max(range(len(xs)), key=lambda i: (xs[i], i))\n";
    for name in ["ada", "ben", "cleo", "dev"] {
        home.write(&format!("class/{name}/it.py"), last_of_a_tie);
    }
    home.write("class/eli/it.py", fixed);
    home.write("class/fay/it.py", "def solve(xs):\n    return xs.index(max(xs[:3]))\n");
    home.write("class/gus/it.py", "def solve(xs):\n    return 0\n");

    home.run("harden").exits(0);
    let alarm = "CHECK THE HIDDEN FIXTURES";
    home.run("grade class")
        .exits(0)
        .says(alarm)
        .says("They fail 5 of the 6")
        .says("contracts/it/hidden.jsonl:");
    assert!(home.read("results/report.html").contains(alarm));
    assert!(!home.read("results/feedback/ada.txt").contains("hidden.jsonl"));

    let hardened = home.run("harden --against class").exits(0);
    hardened
        .says("Of 7 submissions, 6 pass the written fixtures, and 1 of those")
        .says("4 of the 6 disagree, most giving 1");
    assert!(!home.run("grade class").exits(0).all().contains(alarm));
    assert_eq!(
        home.verdicts(),
        "ada:pass ben:pass cleo:pass dev:pass eli:pass fay:wrong gus:wrong"
    );
}

#[test]
fn a_slow_reference_gets_fewer_mutants_and_says_so() {
    let terms: String = (2..14).map(|k| format!("    total = total + {k} * n - 1\n")).collect();
    let fixed = format!(
        "def solve(n):\n    total = 0\n    for _ in range(1000):\n        pass\n{terms}    return total\n"
    );
    let home = home(
        "args = [{ name = 'n', type = 'i64', range = [0, 999] }]\nreturns = 'i64'",
        &fixed,
        &[(json!([0]), json!(-12))],
    );
    home.run("harden")
        .exits(0)
        .says("fixed.py is slow, so only")
        .says("it: drawing hidden fixtures");
}

#[test]
fn a_faulty_precondition_costs_no_fixtures_and_an_endless_one_allows_no_input() {
    let home =
        home(LARGEST, "def solve(xs):\n    return max(xs)\n", &[(json!([[1, 2]]), json!(2))]);
    let endless = "def valid(xs):\n    while len(xs) == 3: pass\n    return xs\n";
    home.write("contracts/it/inputs.py", endless);
    home.write(
        "contracts/it/contract.toml",
        format!("statement = ''\n{LARGEST}inputs = 'inputs.py'"),
    );
    home.run("harden").exits(0);
    let lengths: Vec<usize> = hidden_args(&home).iter().map(|args| list(&args[0]).len()).collect();
    assert!(!lengths.contains(&3) && lengths.iter().any(|&length| length > 20), "{lengths:?}");

    for (condition, why) in
        [("len(arr) > 0", "NameError"), ("False", "keeps the fixtures that it had")]
    {
        home.write(
            "contracts/it/contract.toml",
            format!("statement = ''\n{LARGEST}requires = '{condition}'"),
        );
        home.run("harden").exits(2).says(why);
        assert_eq!(hidden_args(&home).len(), lengths.len());
    }
}

#[test]
fn a_tie_is_drawn_although_another_branch_divides() {
    let home = home(
        "args = [{ name = 'total', type = 'f64', range = [0, 100] }]\nreturns = 'f64'",
        "def solve(total):\n    return 0.0 if total >= 50 else total * 7 / 100\n",
        &[],
    );
    home.run("harden").exits(0);
    assert_eq!(
        verdict_of(&home, "def solve(t):\n    return 0.0 if t > 50 else t * 0.07\n"),
        "wrong"
    );
    assert_eq!(verdict_of(&home, "def solve(t):\n    return t * 0.07 * (t < 50)\n"), "pass");
}

#[test]
fn every_neighbour_in_a_graph_is_a_node_if_that_is_so_in_the_written_fixtures() {
    let home = home(
        "args = [{ name = 'g', type = 'map<string, list<string>>' }]\nreturns = 'i64'",
        "def solve(g):\n    return sum(len(g.get(b, [])) for a in g for b in g[a])\n",
        &[
            (json!([{"a": ["b"], "b": ["c"], "c": []}]), json!(1)),
            (json!([{"x": ["x"]}]), json!(1)),
        ],
    );
    home.run("harden").exits(0).says("all(node in g for row in g.values() for node in row)");
    assert!(hidden_args(&home).len() > 100);
    let strict = "def solve(g):\n    return sum(len(g[b]) for a in g for b in g[a])\n";
    assert_eq!(verdict_of(&home, strict), "pass");
}
