//! What users read: each command's output, the reports, prompts and the kit.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test snapshots::` writes them again.

use std::fs;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::*;

const CONTRACT: &str = r#"title = "A mean and a label"
statement = "Return the mean of xs, which is 0 for none, and the label with a ! after it."
aliases = ["lab-1"]
weight = 2
args = [
  { name = "xs", type = "list<f64>", range = [-9.0, 9.0], length = [0, 4] },
  { name = "label", type = "string", choices = ["a", "b"] },
]
returns = [{ name = "mean", type = "f64" }, { name = "loud", type = "string" }]

[hints]
broken = "Divide by the count."
attempt = "Count every item."

[provenance]
source = "Written for these tests"
"#;
const FIXTURES: &str = r#"{"args": [[1.0, 2.0], "a"], "expected": [1.5, "a!"]}
{"args": [[4.0], "b"], "expected": [4.0, "b!"]}
{"variant": 2, "args": [[0.1, 0.2, 0.4], "a"], "expected": [0.233333, "a!"]}
"#;
const HIDDEN: &str = "{\"args\": [[-1.0, -2.0], \"b\"], \"expected\": [-1.5, \"b!\"]}\n";
const GRADEBOOK: &str = "Student,ID,Section,Lab 1 (77)\n    Points Possible,,,10\n\
    \"Ash, Ada\",101,A,\n\"Bay, Ben\",102,A,7\n\"Coe, Cy\",103,A,EX\n\"Dee, Di\",104,A,\n";

fn mean(formula: &str) -> String {
    format!(
        "def solve(xs, label):\n    mean = {formula} if xs else 0.0\n    return mean, label + \"!\"\n"
    )
}

/// A suite with the cases `mean` and `scale`, and a class that makes every kind of mistake.
fn course() -> Home {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncpu_ms = 300\n\n[scoring]\npartial_credit = true\n");
    home.write("contracts/mean/contract.toml", CONTRACT);
    home.write("contracts/mean/fixtures.jsonl", FIXTURES);
    home.write("contracts/mean/hidden.jsonl", HIDDEN);
    home.write("reference/mean/fixed.py", mean("sum(xs) / len(xs)"));
    home.write("reference/mean/broken.py", mean("sum(xs)"));
    home.write("reference/mean/attempt.py", mean("sum(xs) / 2"));
    for (file, source) in [
        ("ada/mean.py", mean("sum(xs) / len(xs)")),
        ("ada/scale.c", right()),
        ("ben/mean.py", mean("sum(xs)")),
        ("ben/scale.c", wrong()),
        ("cleo/mean.py", mean("abs(sum(xs)) / len(xs)")),
        (
            "cleo/scale.py",
            "def solve(x, n):\n    print('n is', n)\n    return {3: 4.5}[n]\n".into(),
        ),
        ("dev/mean.py", mean("sum(xs) / len(xs) + 1e-6")),
        ("dev/scale.py", "def scale(x, n):\n    return x * n\n".into()),
        ("eli/mean.py", mean("sum(xs) / 2")),
        ("eli/report.pdf", "%PDF".into()),
        ("fay/mean.py", mean("0")),
        ("fay/old/mean.py", mean("1")),
        ("fay/scale.c", c_solver("out->value = *(volatile double *)0;")),
    ] {
        home.write(&format!("submissions/{file}"), source);
    }
    home
}

fn write_samples(home: &Home, name: &str, right_ones: usize) {
    let mut lines = vec![
        json!({"task_id": "lab-1", "completion": "I cannot help."}),
        json!({"task_id": "mean", "completion": "def solve(xs", "finish_reason": "length"}),
        json!({"task_id": "mean", "completion": format!("Try:\n```python\n{}```", mean("sum(xs)"))}),
        json!({"task_id": "scale", "language": "python", "solution": WRONG_PY}),
    ];
    lines.extend(vec![
        json!({"task_id": "scale", "language": "python", "solution": RIGHT_PY});
        right_ones
    ]);
    home.write(name, jsonl(lines));
}

/// Text with all that tells of this machine or this release blanked out.
fn scrubbed(home: &Home, text: &str) -> String {
    let mut text = text.replace(&home.top().display().to_string(), "[home]");
    text = text.replace(env!("CARGO_PKG_VERSION"), "[version]");
    for (start, end) in [("\"toolchain\":", ",\"grader\""), ("Python 3.", "\""), ("gcc 1", "\"")] {
        let mut parts = text.split(start);
        let mut kept = parts.next().unwrap().to_owned();
        for part in parts {
            kept += "[machine]";
            kept += &part[part.find(end).unwrap_or(0)..];
        }
        text = kept;
    }
    text
}

/// Each command line, with what it prints and its exit code.
fn transcript(home: &Home, lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines {
        let ran = home.run(line);
        text += &format!("$ mutagrade {line}\n{}[exit {}]\n\n", ran.all(), ran.code.unwrap());
    }
    scrubbed(home, &text)
}

/// The content of each of these files, and of every file in these folders.
fn contents(home: &Home, names: &[&str]) -> String {
    let mut text = String::new();
    for path in names.iter().map(|name| home.path(name)) {
        for file in if path.is_dir() { files_under(&path) } else { vec![path] } {
            let name = file.strip_prefix(home.path("")).unwrap().display();
            text += &format!("==> {name} <==\n{}\n", fs::read_to_string(&file).unwrap());
        }
    }
    scrubbed(home, &text)
}

/// The lines of `report.html` that are markup or data, without its script and its styles.
fn page(home: &Home) -> String {
    let mut page = home.read("results/report.html");
    for (start, end) in [("<style>", "</style>"), ("<script>", "</script>"), ("default-src", ">")] {
        while let Some(from) = page.find(start) {
            let to = from + page[from..].find(end).unwrap();
            page.replace_range(from..to, "");
        }
    }
    scrubbed(home, &page)
}

#[test]
fn help() {
    let commands = "grade check verify init header import doctor new mutate harden derive stream \
                    merge compare handout gradescope prompts sample cache completions";
    let mut lines = vec!["--help".to_owned()];
    lines.extend(commands.split(' ').map(|command| format!("{command} --help")));
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    assert_snapshot!(transcript(&Home::empty(), &lines));
}

#[test]
fn a_class() {
    let home = course();
    assert_snapshot!("grade", transcript(&home, &["verify", "verify scale --json", "grade"]));
    assert_snapshot!("feedback", contents(&home, &["results/feedback"]));
    let sheets = ["results/grades.csv", "results/files.csv", "results/junit.xml"];
    assert_snapshot!("sheets", contents(&home, &sheets));
    assert_snapshot!(
        "records",
        contents(&home, &["results/results.jsonl", "results/summary.json"])
    );
    assert_snapshot!("class_page", page(&home));
    home.write("submissions/ben/mean.py", mean("sum(xs) / len(xs)"));
    home.write("results/feedback/ada.txt", "Well done.");
    let regrade = ["grade --case mean", "compare results/previous results"];
    assert_snapshot!("regrade", transcript(&home, &regrade));
}

#[test]
fn check() {
    let home = course();
    let files =
        "ada/mean.py ben/mean.py cleo/mean.py cleo/scale.py dev/mean.py dev/scale.py fay/scale.c";
    let mut lines: Vec<String> =
        files.split(' ').map(|file| format!("check submissions/{file}")).collect();
    lines.push("check submissions/cleo/scale.py --all".into());
    lines.push("check submissions/cleo/mean.py --show-hidden".into());
    lines.push("check submissions/eli/mean.py --variant 2 --json".into());
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    assert_snapshot!(transcript(&home, &lines));
}

#[test]
fn gradebook() {
    let home = course();
    home.write("book.csv", GRADEBOOK);
    home.write("download/ashada_101_9001_mean.py", mean("sum(xs) / len(xs)"));
    home.write("download/bayben_LATE_102_9002_mean.py", mean("sum(xs) / 2"));
    home.write("download/coecy_103_9003_mean.py", mean("sum(xs)"));
    home.write("download/noone_999_9004_mean.py", mean("sum(xs)"));
    let said = transcript(&home, &["grade download --case mean --gradebook book.csv"]);
    assert_snapshot!(said + &contents(&home, &["results/gradebook.csv"]));
}

#[test]
fn models() {
    let home = course();
    write_samples(&home, "small.jsonl", 1);
    write_samples(&home, "large.jsonl", 3);
    let lines = [
        "grade small.jsonl --shard 1/2 --out one",
        "grade small.jsonl --shard 2/2 --out two",
        "merge one",
        "merge one two --out small",
        "grade large.jsonl --k 1,2",
        "compare small results",
    ];
    assert_snapshot!("models", transcript(&home, &lines));
    assert_snapshot!("models_summary", contents(&home, &["results/summary.json"]));
    assert_snapshot!("models_page", page(&home));
    let input = fs::File::open(home.path("small.jsonl")).unwrap();
    let streamed = Ran::of(home.command("stream --jobs 1").stdin(input)).exits(0);
    assert_snapshot!("stream", scrubbed(&home, &streamed.all()));
}

#[test]
fn prompts() {
    let lines = [
        "prompts",
        "prompts mean --failures --attempt",
        "prompts --language cpp --failures",
        "prompts scale --batch --model tiny -n 2",
        "sample --url nowhere --model tiny",
    ];
    assert_snapshot!(transcript(&course(), &lines));
}

#[test]
fn kit() {
    let home = course();
    let said = transcript(&home, &["handout kit"]);
    for script in files_under(&home.path("kit")).iter().filter(|it| it.ends_with("selftest.py")) {
        fs::write(script, "[the self-test]\n").unwrap();
    }
    assert_snapshot!(said + &contents(&home, &["kit"]));
}

#[test]
fn gradescope() {
    let home = course();
    let mut said = transcript(&home, &["gradescope out.zip --binary grader.toml"]);
    for student in ["ada", "ben", "cleo", "dev", "fay"] {
        home.run(&format!("grade submissions/{student}")).exits(0);
        said += &transcript(&home, &["gradescope-results results/results.jsonl"]);
    }
    assert_snapshot!(said);
}

#[test]
fn headers_and_new_cases() {
    let home = course();
    let lines = [
        "header mean",
        "header mean --language rust",
        "header mean --language python",
        "new one",
        "new two --language python",
        "new three --language cpp",
        "init demo",
        "cache",
    ];
    let written = ["contracts/one", "reference/one", "reference/two", "reference/three"];
    assert_snapshot!(transcript(&home, &lines) + &contents(&home, &written));
}

#[test]
fn mutate_and_harden() {
    let home = course();
    let said = transcript(&home, &["mutate mean", "harden mean --seed 7", "mutate mean --json"]);
    assert_snapshot!(said + &contents(&home, &["contracts/mean/hidden.jsonl"]));
}

#[test]
fn import() {
    let home = Home::empty();
    home.write("grader.toml", "");
    let mut copy = home.program("cp", "-r");
    Ran::of(copy.arg(format!("{REPOSITORY}/tests/data/records")).arg("in")).exits(0);
    let said = transcript(&home, &["import in", "import in/parking.json"]);
    assert_snapshot!(said + &contents(&home, &["contracts", "reference"]));
}

#[test]
fn mistakes_of_use() {
    let home = course();
    let lines =
        ["grade nothing", "check grader.toml", "header meen", "new mean", "grade --shard 3/2"];
    let mut said = transcript(&home, &lines);
    home.write("reference/mean/fixed-other.py", mean("sum(xs)"));
    said += &transcript(&home, &["verify mean", "grade"]);
    home.write("grader.toml", "[limit]\ncpu_ms = 0\n");
    home.write("contracts/scale/contract.toml", SCALE.replace("\"i64\"", "\"int\""));
    home.write("contracts/mean/hidden.jsonl", "{\"args\": [[1]], \"expected\": 1}\nnot JSON\n");
    assert_snapshot!(said + &transcript(&home, &["verify"]));
}

/// The rest of what `doctor` prints is about the machine.
#[test]
fn doctor_with_no_toolchains() {
    let home = Home::empty();
    let ran = Ran::of(home.command("doctor").env("PATH", "/nonexistent")).exits(0);
    let (_, toolchains) = ran.stdout.split_once("\n\n").unwrap();
    assert_snapshot!(toolchains.split_once("\n\n").unwrap().0);
}
