use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Home, REPOSITORY, Ran, files_under};

fn sample(name: &str) -> String {
    fs::read_to_string(format!("{REPOSITORY}/tests/data/records/{name}")).unwrap()
}

/// An empty suite, with the sample records in `in/`.
fn home() -> Home {
    let home = Home::empty();
    home.write("grader.toml", "");
    for name in ["parking.json", "largest-1.txt", "largest-2.txt", "suffix.md"] {
        home.write(&format!("in/{name}"), sample(name));
    }
    home
}

fn parking() -> Value {
    serde_json::from_str(&sample("parking.json")).unwrap()
}

/// A record with only a repair, and one variant.
fn record(id: &str, code: &str, rows: &str) -> Value {
    let source = format!(
        "import math\n{code}\nfixtures = [[{rows}]]\n\
         for args, wanted in fixtures[0]:\n    check('', solve(*args), wanted)\n"
    );
    let sha256: String = Sha256::digest(&source).iter().map(|byte| format!("{byte:02x}")).collect();
    json!({"id": id, "contract": "Do it.", "title": id,
           "implementations": {"fixed": {"source": source, "sha256": sha256}}})
}

fn import(home: &Home, records: &[Value]) -> Ran {
    home.write("all.jsonl", records.iter().map(|r| format!("{r}\n")).collect::<String>());
    home.run("import all.jsonl")
}

fn contract(home: &Home, case: &str) -> Value {
    toml::from_str(&home.read(&format!("contracts/{case}/contract.toml"))).unwrap()
}

fn cases(home: &Home) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = ["contracts", "reference"].into_iter().flat_map(|p| files_under(&home.path(p)));
    let file = |path: PathBuf| {
        (path.strip_prefix(home.top()).unwrap().to_owned(), fs::read(&path).unwrap())
    };
    paths.map(file).collect()
}

#[test]
fn a_json_record_becomes_an_ordinary_case() {
    let home = home();
    assert_eq!(home.run("import in/parking.json").exits(0).stderr, "");
    let contract = contract(&home, "fa-1");
    assert_eq!(contract["statement"], parking()["contract"]);
    assert_eq!((&contract["aliases"], &contract["group"]), (&json!(["FA-1"]), &json!("parking")));
    assert_eq!(
        contract["args"],
        json!([{"name": "hours", "type": "f64", "range": [0.25, 3.5]},
               {"name": "rate", "type": "f64", "range": [-1.0, 4.0]}])
    );
    assert_eq!(
        contract["returns"],
        json!([{"name": "count", "type": "i64"}, {"name": "total", "type": "f64"}])
    );
    assert_eq!(
        contract["hints"],
        json!({"broken": "Hours are rounded down. Round them up.",
               "attempt": "The fee is charged twice."})
    );
    assert_eq!(contract["provenance"]["license"], "CC0-1.0");
    let fixtures = home.lines("contracts/fa-1/fixtures.jsonl");
    assert_eq!(fixtures.len(), 4);
    assert_eq!(fixtures[2], json!({"variant": 2, "args": [3.5, -1], "expected": [4, -3.5]}));
    assert_eq!(
        home.read("reference/fa-1/broken.py"),
        "import math\nFEE = 0.5\n\n\ndef whole(hours):\n    return math.floor(hours)\n\n\n\
         def solve(hours, rate):\n    billed = whole(hours)\n    \
         return [billed, round(billed * rate + FEE, 6)]\n"
    );
    home.run("verify").exits(0);
    home.write(
        "FA-1.rs",
        "fn solve(h: f64, r: f64) -> (i64, f64) { (h.ceil() as i64, h.ceil() * r + 0.5) }",
    );
    home.run("check FA-1.rs").exits(0);
}

#[test]
fn both_kinds_of_page_match_their_hashes_and_replay() {
    let home = home();
    assert_eq!(home.run("import in").exits(0).stderr, "");
    let (largest, suffix) = (contract(&home, "fa-21"), contract(&home, "fa-3"));
    assert_eq!(
        largest["args"],
        json!([{"name": "items", "type": "list<i64>", "length": [3, 4], "range": [-8, 9]}])
    );
    assert_eq!(largest["statement"], "solve(items): the largest item.");
    assert_eq!(largest["provenance"].get("license"), None);
    assert_eq!(suffix["returns"], "string");
    assert_eq!(suffix["hints"]["attempt"], "The middle is no end.");
    assert_eq!(home.read("reference/fa-3/fixed.py"), "def solve(word, n):\n    return word[-n:]\n");
    home.run("verify").exits(0);
}

fn as_windows_saves_it(text: String) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn every_way_of_saving_records_gives_the_same_cases() {
    let (clean, saved) = (home(), home());
    clean.run("import in").exits(0);
    let utf16 = as_windows_saves_it(sample("largest-1.txt"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    saved.write("in/largest-1.txt", utf16);
    saved.write(
        "in/suffix.md",
        as_windows_saves_it(
            sample("suffix.md")
                .replace("    ", &"\u{a0}".repeat(4))
                .replace("ful app", "ful\u{a0}app"),
        ),
    );
    saved.write("in/parking.json", as_windows_saves_it(format!("[\n{}\n]", parking())));
    saved.write("in/deeper/again.jsonl", as_windows_saves_it(format!("{0}\n\n{0}\n", parking())));
    saved.write("in/.DS_Store", "\0");
    assert_eq!(saved.run("import in").exits(0).stderr, "");
    assert_eq!(cases(&saved), cases(&clean));
}

#[test]
fn a_family_is_one_case_in_one_command_or_in_two() {
    let (once, twice) = (home(), home());
    once.run("import in/largest-2.txt in/largest-1.txt").exits(0);
    twice.run("import in/largest-1.txt").exits(0);
    assert_eq!(twice.run("import in/largest-2.txt").exits(0).stderr, "");
    assert_eq!(contract(&once, "fa-21")["aliases"], json!(["FA-21", "FA-22"]));
    assert_eq!((cases(&once).len(), cases(&once)), (5, cases(&twice)));

    let (mut sibling, mut stranger) = (parking(), parking());
    sibling["id"] = json!("FA-5");
    (stranger["id"], stranger["family"]) = (json!("FA.1"), json!("another"));
    import(&once, &[parking(), sibling, stranger]).exits(0);
    assert_eq!(contract(&once, "fa-1")["aliases"], json!(["FA-1", "FA-5"]));
    assert_eq!(contract(&once, "fa-1-imported")["aliases"], json!(["FA.1"]));
}

#[test]
fn importing_again_changes_nothing() {
    let home = home();
    home.run("import in").exits(0);
    let before = cases(&home);
    home.run("import in").exits(0).says("FA-22: already in the suite as fa-21; nothing changed");
    assert_eq!(cases(&home), before);
}

#[test]
fn a_case_that_was_edited_or_written_by_hand_is_left_alone() {
    for file in [
        "contracts/fa-21/contract.toml",
        "contracts/fa-21/fixtures.jsonl",
        "reference/fa-21/fixed.py",
    ] {
        let home = home();
        home.add_scale("mine");
        let mine = "contracts/mine/contract.toml";
        home.write(mine, format!("aliases = [\"fa_1\"]{}", home.read(mine)));
        home.run("import in/largest-1.txt").exits(0);
        home.write(file, format!("\n{}", home.read(file)));
        let before = cases(&home);
        let ran = home.run("import in/largest-1.txt in/largest-2.txt in/parking.json").exits(0);
        ran.says("FA-22: already has the case fa-21, which was edited")
            .says("FA-1: already in the suite as mine");
        assert_eq!(cases(&home), before);
    }
}

#[test]
fn a_wrong_hash_and_a_wrong_output_are_reported() {
    let (home, mut record) = (home(), parking());
    record["implementations"]["attempt"]["sha256"] = json!("0".repeat(64));
    record["verification"]["broken"]["observations"][1]["actual"] = json!([0, 0.75]);
    let ran = import(&home, &[record]).exits(0);
    let ran = ran.says("the attempt source does not match its SHA-256").says(
        "broken disagrees with the record on fixture 1 of variant 1: it gives [0, 0.5], but [0, 0.75]",
    );
    assert_eq!(ran.stderr.lines().count(), 2);
}

#[test]
fn a_record_without_a_repair_or_without_indentation_is_still_gradable() {
    let (home, mut record) = (home(), parking());
    record["implementations"].as_object_mut().unwrap().remove("fixed");
    import(&home, &[record]).exits(0).says("has no repair").says("Add reference/fa-1/fixed.py");
    home.write("flat.md", sample("suffix.md").replace("\n    ", "\n"));
    home.run("import flat.md").exits(0).says("lost its indentation").says("SHA-256");
    assert!(!home.path("reference/fa-3").exists());
    home.write("submissions/ada/FA-3.py", "def solve(w, n): return w[-n:]");
    home.write("submissions/ada/FA-1.py", "def solve(h, r): return 0, 0");
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:wrong ada:pass");
}

#[test]
fn without_python_the_replay_is_skipped() {
    let home = home();
    home.write("grader.toml", "[toolchains]\npython = \"./absent\"");
    home.run("import in/parking.json").exits(0).says("replay of its recorded outputs was skipped");
    assert!(home.read("reference/fa-1/fixed.py").contains("math.ceil"));
}

#[test]
fn what_cannot_be_a_case_is_refused_by_name_and_the_rest_is_imported() {
    let home = home();
    let identity = "def solve(x): return x";
    let marker = home.path("ran");
    let records = [
        json!({"name": "something else"}),
        record("../../FA-6", identity, "[[1], 1]"),
        record("FA-7", identity, "[[18446744073709551616], 1]"),
        record("FA-8", identity, &format!("[[open({marker:?}, 'w')], 1]")),
        record("FA-9", "def solve(x): return fixtures[0][0][1]", "[[1], 1]"),
        record("FA-10", &format!("F = open({marker:?}, 'w')\ndef solve(x): return F"), "[[1], 1]"),
        parking(),
    ];
    import(&home, &records)
        .exits(2)
        .says("all.jsonl:1: not imported: it is in no known shape")
        .says("all.jsonl:2: not imported: the id `../../FA-6`")
        .says("FA-7: in its fixtures, 18446744073709551616 is over the 64-bit limit")
        .says("FA-8: in its fixtures, `open(")
        .says("FA-9: its code cannot run, as its solve reads the fixtures")
        .says("FA-10: its code cannot run, as it does not load");
    assert!(!marker.exists());
    assert_eq!(cases(&home).len(), 5 + 2 + 2);
    home.write("notes.txt", "Buy milk.");
    home.run("import notes.txt in/suffix.md").exits(2).says("notes.txt: not imported");
    home.run("verify FA-1 FA-3").exits(0);
}

/// A contract's `args` or `returns`, as one line.
fn spelled(fields: &Value) -> String {
    match fields.as_array() {
        Some(all) => {
            let each = all.iter().map(|field| format!("{}: {}", field["name"], field["type"]));
            each.collect::<Vec<_>>().join(", ")
        }
        None => fields.to_string(),
    }
}

#[test]
fn types_are_the_narrowest_that_fit_every_fixture() {
    let table = [
        (
            "def solve(type, θ, on=True, *, scale=2): return None if on else type + θ",
            r"[['a\n', '\u03b8'], None], [['it\'s', r'\d', False], 'it\'s\\d']",
            "type_: string, arg1: string, on: bool -> option<string>",
        ),
        (
            "def solve(xs): return [2 * x for x in xs]",
            "[[[1, 2.5]], [2, 5.0]], [[[-1e-3, float('-inf')]], [-0.002, -math.inf]]",
            "xs: list<f64> -> list<f64>",
        ),
        (
            "def solve(xs):\n    low = min(xs)\n    return low, max(xs)",
            "[[[1, 2]], (1, 2)], [[[4, -3]], (-3, 4)]",
            "xs: list<i64> -> low: i64, r1: i64",
        ),
        (
            "class A:\n    def check(self, x): return -x\ndef solve(xs): return tuple(map(A().check, xs))",
            "[[[1, 2]], (-1, -2)], [[[4, -3]], (-4, 3)]",
            "xs: list<i64> -> list<i64>",
        ),
        (
            "def solve(rows, at): return {at[1]: len(rows[at[0]])}",
            "[[[[1], []], (1, 'k')], {'k': 0}], [[[[2, 3]], (0, 'j')], {'j': 2}]",
            "rows: list<list<i64>>, at: tuple<i64, string> -> json",
        ),
        (
            "def solve(pairs, table): return [table[k] for k, _ in pairs]",
            "[[[['a', 1.5]], {'a': 1}], [1]], [[[], {}], []]",
            "pairs: list<tuple<string, f64>>, table: json -> list<i64>",
        ),
        (
            "def solve(pair):\n    pair[1] += 1\n    return pair[1]",
            "[[['a', 1]], 2], [[['b', 5]], 6]",
            "pair: json -> i64",
        ),
    ];
    let home = home();
    let records = table.iter().enumerate().map(|(i, row)| record(&format!("t{i}"), row.0, row.1));
    import(&home, &records.collect::<Vec<_>>()).exits(0);
    for (i, (.., wanted)) in table.into_iter().enumerate() {
        let contract = contract(&home, &format!("t{i}"));
        let found = format!("{} -> {}", spelled(&contract["args"]), spelled(&contract["returns"]));
        assert_eq!(found.replace('"', ""), wanted);
    }
    assert_eq!(files_under(&home.path("reference")).len(), table.len());
    home.run("verify").exits(0);
}

#[test]
fn a_reference_holds_what_solve_needs_and_no_answers() {
    let needed = "from math import sqrt as root\nSQUARES = {}\nfor n in range(9):\n    \
                  SQUARES[n] = n * n\n";
    let solve =
        "def solve(x):\n    check = answers = root(SQUARES[x])\n    return answers or check\n";
    let code = format!("{needed}answers = [3.0]\ndef check(*all): pass\n{solve}print(solve(3))");
    let home = home();
    import(&home, &[record("FA-6", &code, "[[3], 3.0]")]).exits(0);
    assert_eq!(home.read("reference/fa-6/fixed.py"), format!("{needed}\n\n{solve}"));
}
