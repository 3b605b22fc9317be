use std::path::Path;

use serde_json::json;

use crate::support::*;

const ORIGINAL: [&str; 4] =
    ["backward-euler", "substep-count", "pendulum-degrees", "euler-stability"];

/// Edits of `fixed.py` that pass all of the published fixtures. Most are not among its mutants.
const SUBTLE: [(&str, &str, &str); 13] = [
    ("backward-euler", "highest = max(highest, energy(k, m, x, v))", "pass"),
    ("backward-euler", "max(highest, energy", "max(start, energy"),
    ("backward-euler", "if start > 0.0", "if x0 != 0.0"),
    ("backward-euler", "if start > 0.0", "if x0 or v0"),
    ("backward-euler", "range(steps)", "range(steps or 1)"),
    ("substep-count", "0.05", "0.055"),
    ("substep-count", "h = dt / count", "count = min(count, 8)\n    h = dt / count"),
    ("substep-count", "SUBSTEP), 1)", "SUBSTEP), 0)"),
    ("pendulum-degrees", "math.degrees(theta)", "math.remainder(math.degrees(theta), 360)"),
    ("pendulum-degrees", "range(steps)", "range(steps or 1)"),
    ("euler-stability", "BAND = 1e-9", "BAND = 1.1e-9"),
    ("euler-stability", "<= BAND", "<= (BAND if c else 0.9 * BAND)"),
    ("euler-stability", "<= BAND", "<= (BAND if c else 1.1 * BAND)"),
];

fn file_name(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().to_owned()
}

/// Hardens with each seed. Every correct solver must pass, and no subtly wrong one may.
fn is_fair_and_sharp(cases: &[&str], seeds: std::ops::Range<u64>) {
    let home = Home::builtin();
    ["dev", "eli", "fay"].iter().for_each(|wrong| home.remove(&format!("submissions/{wrong}")));
    for path in files_under(&Path::new(REPOSITORY).join("tests/independent")) {
        let (case, file) = (file_name(path.parent().unwrap()), file_name(&path));
        home.write(&format!("submissions/{file}/{case}/{file}"), std::fs::read(&path).unwrap());
    }
    for (i, (case, from, to)) in SUBTLE.iter().enumerate() {
        let fixed = home.read(&format!("reference/{case}/fixed.py"));
        assert!(fixed.contains(from), "{from}");
        home.write(&format!("submissions/subtle-{i}/{case}.py"), fixed.replace(from, to));
    }
    // One known-good file is all that harden may lean on.
    for path in
        files_under(&home.path("reference")).iter().filter(|path| !path.ends_with("fixed.rs"))
    {
        std::fs::remove_file(path).unwrap();
    }
    for (seed, case) in seeds.flat_map(|seed| cases.iter().map(move |case| (seed, case))) {
        home.run(&format!("harden {case} --seed {seed}")).exits(0);
        home.run(&format!("grade --case {case}")).exits(0);
        let graded: Vec<_> =
            home.records().into_iter().filter(|record| record["verdict"] != "missing").collect();
        assert!(graded.iter().filter(|record| record["verdict"] == "pass").count() >= 2);
        for record in graded {
            let subtle = text(&record["submitter"]).starts_with("subtle");
            assert!(
                if subtle { record["hidden_only"] == true } else { record["verdict"] == "pass" },
                "seed {seed}: {record}"
            );
        }
    }
}

#[test]
fn hidden_fixtures_pass_other_correct_solvers_and_catch_subtle_faults() {
    is_fair_and_sharp(&ORIGINAL, 1..2);
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn that_holds_for_every_case_over_many_seeds() {
    let folders = std::fs::read_dir(Path::new(REPOSITORY).join("tests/independent")).unwrap();
    let own: Vec<String> =
        folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    is_fair_and_sharp(&ORIGINAL, 2..10);
    is_fair_and_sharp(&own.iter().map(String::as_str).collect::<Vec<_>>(), 1..4);
}

#[test]
fn the_shipped_fixtures_leave_no_mutant_that_can_be_shown_wrong() {
    let report =
        Home::builtin().run("mutate backward-euler euler-stability --json").exits(0).json();
    for case in list(&report["cases"]) {
        assert!(case["score"].as_f64() > case["visible_score"].as_f64());
        assert!(
            list(&case["survivors"]).iter().all(|survivor| survivor["status"] == "not_told_apart"),
            "{case}"
        );
    }
}

fn in_python(contract: &str, fixed: &str) -> Home {
    let home = Home::empty();
    home.write("grader.toml", "");
    home.write("contracts/it/contract.toml", format!("statement = ''\n{contract}"));
    home.write("reference/it/fixed.py", fixed);
    home
}

/// Runs a command, and gives the hidden fixtures that it leaves.
fn hidden_after(home: &Home, line: &str) -> String {
    home.run(line).exits(0);
    home.read("contracts/it/hidden.jsonl")
}

#[test]
fn a_seed_gives_one_file_and_written_lines_are_kept() {
    let home =
        in_python(&SCALE.replace("statement", "title"), "def solve(x, n):\n    return x * n\n");
    let mine = r#"{"args": [1,   2], "expected": 2, "note": "mine"}"#;
    home.write("contracts/it/hidden.jsonl", mine);
    let (first, other) =
        (hidden_after(&home, "harden --seed 7"), hidden_after(&home, "harden --seed 8"));
    assert_eq!(first, hidden_after(&home, "harden --seed 7"));
    assert_ne!(first, other);
    assert!(first.starts_with(mine) && first.matches("\"generated\": true").count() == 200);
}

/// The different texts that `of` makes of the fixtures' arguments, sorted.
fn distinct(
    hidden: &[serde_json::Value],
    of: &dyn Fn(&serde_json::Value) -> String,
) -> Vec<String> {
    hidden
        .iter()
        .map(|line| of(&line["args"]))
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect::<Vec<_>>()
}

#[test]
fn every_type_is_drawn_from_its_domain() {
    let contract = r#"returns = "json"
        args = [
          { name = "a", type = "list<f64>", range = [1, 2], length = [1, 3] },
          { name = "b", type = "string", choices = ["up", "down"] },
          { name = "c", type = "option<tuple<i64, bool>>", items = [{ range = [5, 6] }, {}] },
          { name = "d", type = "string" },
          { name = "e", type = "json" },
        ]"#;
    let fixed = "def solve(a, b, c, d, e):\n    assert 1 <= len(a) <= 3\n    return [sum(a), b, c, d.upper(), e]\n";
    let home = in_python(contract, fixed);
    home.run("harden").exits(0);
    home.run("verify").exits(0);
    let hidden = home.lines("contracts/it/hidden.jsonl");
    assert!(
        hidden
            .iter()
            .flat_map(|line| list(&line["args"][0]))
            .all(|x| (1.0..=2.0).contains(&x.as_f64().unwrap()))
    );
    assert_eq!(distinct(&hidden, &|args| list(&args[0]).len().to_string()), ["1", "2", "3"]);
    assert_eq!(distinct(&hidden, &|args| args[1].to_string()), ["\"down\"", "\"up\""]);
    assert_eq!(
        distinct(&hidden, &|args| args[2].to_string()),
        ["[5,false]", "[5,true]", "[6,false]", "[6,true]", "null"]
    );
    assert!(
        distinct(&hidden, &|args| args[3].to_string()).len() > 50
            && distinct(&hidden, &|args| args[4].to_string()).len() > 20
    );
}

#[test]
fn fairness_wins_over_a_kill() {
    let contract = "args = [{ name = 'x', type = 'f64', range = [1e-6, 1], choices = [0.3] }]\nreturns = 'tuple<bool, f64>'";
    let home = in_python(
        contract,
        "from math import cos\ndef solve(x):\n    return x * 10 >= 3, (1 - cos(x)) / x**2\n",
    );
    home.run("harden").exits(0).says("x * 10 > 3").says("correct code could fail too");
    // No fixture is on the threshold, or where the reference cancels badly.
    home.write(
        "it.py",
        "from math import sin\ndef solve(x):\n    return x / 0.1 >= 3, 2 * (sin(x / 2) / x) ** 2\n",
    );
    home.run("check it.py").exits(0).says("200/200 hidden");
}

#[test]
fn a_new_case_works_at_once_and_follows_its_authors_edits() {
    let home = Home::empty();
    home.write("grader.toml", "");
    for language in ["rust", "c", "python"] {
        home.run(&format!("new fall-{language} --language {language}")).exits(0);
    }
    assert!(!home.run("verify").exits(0).all().contains("warning"));
    home.run("new Fall_C").exits(2).says("already names");
    home.run("new ../out").exits(2);

    home.write(
        "contracts/fall-python/contract.toml",
        SCALE.replace("returns = \"f64\"", "returns = \"list<f64>\""),
    );
    home.write("reference/fall-python/fixed.py", "def solve(x, n):\n    return [x * n]\n");
    home.write(
        "reference/fall-python/broken.py",
        "def solve(x, n):\n    return [x * max(n, -8)]\n",
    );
    home.run("verify").exits(2);
    home.run("harden fall-python").exits(0).says("drew 40 visible and 200 hidden");
    assert!(!home.run("verify").exits(0).all().contains("warning"));
    assert_eq!(home.lines("contracts/fall-python/fixtures.jsonl")[39]["variant"], json!(5));
}

#[test]
fn one_mistake_has_one_fingerprint_in_any_language() {
    let home = Home::scale();
    home.write("submissions/ada/scale.c", c_solver("out->value = x - n;"));
    home.write("submissions/ben/scale.py", "def solve(x, n):\n    return -n + x + 1e-9\n");
    home.write("submissions/cleo/scale.py", "def solve(x, n):\n    return x + n\n");
    home.run("grade").exits(0);
    let [ada, ben, cleo] = ["ada", "ben", "cleo"].map(|submitter| home.record(submitter, "scale"));
    assert!(ada["fingerprint"] == ben["fingerprint"] && ben["fingerprint"] != cleo["fingerprint"]);
    assert_eq!((&ben["matches"], &cleo["matches"]), (&json!(null), &json!("broken")));
}

#[test]
fn the_references_own_strings_are_among_the_inputs() {
    let fixed = "def solve(s):\n    return 4 if s == 'rk4' else int(s.startswith('euler'))\n";
    let home = in_python("args = [{ name = 's', type = 'string' }]\nreturns = 'i64'", fixed);
    home.run("harden").exits(0);
    home.write("it.py", fixed.replace(".startswith", ".__eq__"));
    home.run("check it.py").exits(1);
}
