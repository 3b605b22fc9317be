//! Answers that are the same are listed for a person, and `code/` serves a similarity tool.

use serde_json::json;

use crate::support::*;

const STUB: &str = "def solve(x, n):\n    raise NotImplementedError\n";
const BY_ADDING: &str = "def solve(x, n):
    total = 0.0
    steps = 0
    while steps < abs(n):
        total = total + x
        steps += 1
    if n < 0:
        total = -total
    return round(total, 9)
";
const SHORT: &str = "def solve(x, n):\n    return x * n\n";

/// A suite with the case `scale` in Python, for which these people have handed in these answers.
fn class(starter: &str, answers: &[(&str, &str)]) -> Home {
    let home = Home::scale();
    home.remove("reference/scale");
    home.write("reference/scale/fixed.py", BY_ADDING);
    home.write("reference/scale/broken.py", starter);
    for (person, answer) in answers {
        home.write(&format!("submissions/{person}/scale.py"), answer);
    }
    home
}

fn disguised() -> String {
    format!("# My own work\n\n{}", BY_ADDING.replace("total", "acc").replace(" = ", "="))
}

/// Who needs a person, by the summary in this output folder.
fn listed(home: &Home, out: &str) -> String {
    let summary = home.json(&format!("{out}/summary.json"));
    let items = list(&summary["needs_a_person"]).iter();
    items.map(|item| text(&item["submitter"])).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_disguised_copy_is_listed_for_the_instructor_alone_and_by_merge_too() {
    // What a report keeps of these two is all comment.
    let padding = "# Padding.\n".repeat(2000);
    let long_copy = format!("{padding}{}", disguised());
    let long_other = format!("{padding}{}", BY_ADDING.replace("9", "8"));
    let answers = [
        ("ada", BY_ADDING),
        ("ben", &long_copy),
        ("cy", &long_other),
        ("di", SHORT),
        ("ed", SHORT),
    ];
    let home = class(STUB, &answers);
    home.run("grade").exits(0).says("ada scale: the same answer as ben, apart from");
    assert_eq!(listed(&home, "results"), "ada ben");
    assert_eq!(home.verdicts(), "ada:pass ben:pass cy:pass di:pass ed:pass");
    for report in ["report.html", "to-adjust.csv"] {
        assert!(home.read(&format!("results/{report}")).contains("the same answer as ada"));
    }
    assert_eq!(
        home.read("results/feedback/ada.txt").replace("ada", "di"),
        home.read("results/feedback/di.txt")
    );

    home.run("grade --shard 1/2 --out one").exits(0);
    home.run("grade --shard 2/2 --out two").exits(0);
    home.run("merge one two --out merged").exits(0);
    assert_eq!(listed(&home, "merged"), "ada ben");
    assert_eq!(home.read("merged/code/scale/ben/scale.py"), long_copy);
}

#[test]
fn the_starter_a_small_change_to_it_and_its_repair_are_not_listed() {
    let starter = "def solve(x, n):\n    a = [x, x, x, x, x, x, x, x, x, x]\n    return a[0]\n";
    let changed = starter.replace("a[0]", "a[0] * n");
    let answers = [starter, starter, &changed, &changed, BY_ADDING, BY_ADDING];
    let answers: Vec<_> = ["a", "b", "c", "d", "e", "f"].into_iter().zip(answers).collect();
    let home = class(starter, &answers);
    home.run("grade").exits(0);
    assert_eq!(listed(&home, "results"), "");

    home.write("reference/scale/fixed.py", SHORT);
    home.run("grade").exits(0);
    assert_eq!(listed(&home, "results"), "e f");
}

#[test]
fn what_much_of_the_class_wrote_is_not_listed() {
    let home = class(STUB, &["a", "b", "c", "d"].map(|person| (person, BY_ADDING)));
    home.run("grade").exits(0);
    assert_eq!(listed(&home, "results"), "");

    for number in 0..13 {
        home.write(&format!("submissions/other{number}/scale.py"), SHORT);
    }
    home.run("grade").exits(0);
    assert_eq!(listed(&home, "results"), "a b c d");
}

#[test]
fn neither_a_team_nor_models_are_copies() {
    let home = class(STUB, &[]);
    let roster = "submission_1:\n  :submitters:\n  - :sid: ada\n  - :sid: ben\n\
                  submission_2:\n  :submitters:\n  - :sid: cy\n";
    home.write("export/submission_metadata.yml", roster);
    home.write("export/submission_1/scale.py", BY_ADDING);
    home.write("export/submission_2/scale.py", SHORT);
    let replies = ["m1", "m2"]
        .map(|model| json!({"task_id": "scale", "model": model, "completion": BY_ADDING}));
    home.write("models.jsonl", jsonl(replies));
    home.run("grade export models.jsonl").exits(0);
    assert_eq!(listed(&home, "results"), "");
    assert_eq!(code_files(&home), ["ada/scale.py", "cy/scale.py", "starter/starter.py"]);

    home.write("export/submission_2/scale.py", disguised());
    home.run("grade export").exits(0).says("ada scale: the same answer as cy,");
    assert_eq!(listed(&home, "results"), "ada ben cy");
}

fn code_files(home: &Home) -> Vec<String> {
    let folder = home.path("results/code/scale");
    let files = files_under(&folder).into_iter();
    let mut names: Vec<String> =
        files.map(|file| file.strip_prefix(&folder).unwrap().display().to_string()).collect();
    names.sort();
    names
}

#[test]
fn a_regrade_renews_the_code_and_loses_nothing_of_the_users() {
    let home = class(STUB, &[("ada", SHORT), ("ben", SHORT), ("starter", SHORT)]);
    home.write(
        "submissions/cy/scale.py",
        "from lib.mine import times\ndef solve(x, n): return times(x, n)\n",
    );
    home.write("submissions/cy/lib/mine.py", SHORT.replace("solve", "times"));
    home.run("grade").exits(0);
    let files = code_files(&home);
    assert_eq!(files.len(), 6, "{files:?}");
    assert!(files.iter().all(|name| name.ends_with(".py")), "{files:?}");
    assert_eq!(home.read("results/code/scale/starter/starter.py"), STUB);

    home.write("results/code/scale/ada/scale.py", "edited");
    home.write("results/code/scale/notes.txt", "mine");
    home.remove("submissions/ben");
    home.run("grade").exits(0).says("code/scale/ada/scale.py was edited");
    assert_eq!(home.read("results/code/scale/ada/scale.py"), SHORT);
    assert_eq!(home.read("results/kept-1/code/scale/ada/scale.py"), "edited");
    assert_eq!(home.read("results/code/scale/notes.txt"), "mine");
    assert_eq!(home.read("results/previous/code/scale/ben/scale.py"), SHORT);
    assert!(!home.path("results/code/scale/ben").exists());
}

#[test]
fn the_code_of_an_earlier_run_is_nobodys_submission() {
    let home = class(STUB, &[("ada", SHORT), ("ben", SHORT)]);
    home.run("grade").exits(0);
    std::fs::rename(home.path("results"), home.path("submissions/results")).unwrap();
    assert!(home.path("submissions/results/code").is_dir());
    for _ in 0..2 {
        home.run("grade submissions --out submissions/results")
            .exits(0)
            .says("code is not written");
        assert_eq!(home.lines("submissions/results/results.jsonl").len(), 2);
    }
}

#[test]
#[ignore = "needs copydetect; .ci/run installs it"]
fn the_documented_command_finds_an_edited_copy_and_discounts_the_starter() {
    let given = "def show(rows):\n    for index, row in enumerate(sorted(rows, key=len)):\n        \
                 print(index, [cell * 2 for cell in row if cell > 0], sep=': ', end='.')\n";
    let original = format!("{given}{BY_ADDING}");
    let edited = format!("{given}{}", disguised().replace("    steps=0", "    steps=0\n    pass"));
    let own = format!("{given}{SHORT}");
    let home =
        class(&format!("{given}{STUB}"), &[("ada", &original), ("ben", &edited), ("cy", &own)]);
    home.run("grade").exits(0);
    assert_eq!(listed(&home, "results"), "");

    let page = std::fs::read_to_string(format!("{REPOSITORY}/docs/copies.md")).unwrap();
    let line = page.lines().find_map(|line| line.strip_prefix("copydetect ")).unwrap();
    Ran::of(&mut home.program("copydetect", &line.replace("newton", "scale"))).exits(0);
    let report = home.read("copies.html");
    let (_, matches) = report.split_once("Matched Code").unwrap();
    assert!(matches.contains("ada/scale.py") && matches.contains("ben/scale.py"));
    assert!(!matches.contains("cy/scale.py"));
}
