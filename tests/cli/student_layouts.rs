//! Notebooks, archives, and the ways in which people lay out their files.

use serde_json::{Value, json};

use crate::support::*;

/// A notebook that has a text cell, and then these code cells.
fn notebook(cells: &[&str]) -> String {
    let mut all = vec![json!({"cell_type": "markdown", "source": "# Lab 3"})];
    for source in cells {
        let lines: Vec<&str> = source.split_inclusive('\n').collect();
        all.push(json!({"cell_type": "code", "source": lines, "outputs": []}));
    }
    let metadata = json!({"kernelspec": {"language": "python"}});
    json!({"cells": all, "metadata": metadata, "nbformat": 4}).to_string()
}

/// Adds a copy of the case `scale` whose function has another name.
fn add_case(home: &Home, id: &str, entry: &str) {
    home.add_scale(id);
    home.write(&format!("contracts/{id}/contract.toml"), format!("entry = '{entry}'\n{SCALE}"));
    for (name, code) in [("fixed", RIGHT_PY), ("broken", WRONG_PY)] {
        home.remove(&format!("reference/{id}/{name}.c"));
        home.write(&format!("reference/{id}/{name}.py"), code.replace("solve", entry));
    }
}

fn right_py(entry: &str) -> String {
    RIGHT_PY.replace("solve", entry)
}

#[track_caller]
fn assert_has(record: &Value, field: &str, part: &str) {
    assert!(record[field].to_string().contains(part), "{record}");
}

#[test]
fn a_notebook_is_graded_as_jupyter_would_run_it() {
    let home = Home::scale();
    let timed = format!("%%time\n{RIGHT_PY}");
    let image = format!("\"outputs\":[\"{}\"]", "A".repeat(3 << 20));
    let future = "from __future__ import annotations\n\
                  def solve(x: Unknown, n):\n    display(x)\n    return x * n";
    for (submitter, file) in [
        (
            "magics",
            notebook(&["%matplotlib inline\n!pip install x", "%%bash\nls (", WRONG_PY, &timed]),
        ),
        ("input", notebook(&["x = 1\nn = int(input())", RIGHT_PY])),
        ("images", notebook(&[RIGHT_PY]).replace("\"outputs\":[]", &image)),
        (
            "exits",
            notebook(&[
                WRONG_PY,
                "import sys\nsys.exit()\nZERO = 1",
                "def solve(x, n): return x * n + globals().get('ZERO', 0)",
            ]),
        ),
        ("future", notebook(&["x = 1", future])),
        (
            "typos",
            notebook(&[
                "for x in y:",
                "s = '''",
                "def solve(:",
                RIGHT_PY,
                "f(1,",
                "return 2",
                "'''a'''",
            ]),
        ),
        ("stale", notebook(&[RIGHT_PY, "def solve(x, n):\n    return x *"])),
        ("raises", notebook(&["%pwd", "one = 1\ndef solve(x, n):\n    return one / 0"])),
        ("cut", notebook(&[RIGHT_PY])[..80].to_owned()),
        ("julia", notebook(&["solve(x, n) = x * n"]).replace("python", "julia")),
    ] {
        home.write(&format!("submissions/{submitter}/lab.ipynb"), file);
    }
    home.write("submissions/magics/.ipynb_checkpoints/lab-checkpoint.ipynb", notebook(&[WRONG_PY]));
    home.run("grade").exits(0);
    assert_eq!(
        home.verdicts(),
        "cut:invalid exits:pass future:pass images:pass input:pass julia:invalid magics:pass \
         raises:crash stale:compile_error typos:pass"
    );
    for (submitter, field, part) in [
        ("magics", "notes", "Cell 2, line 2 was skipped: only Jupyter can run `!pip install x`"),
        ("input", "notes", "lab.ipynb, cell 2, line 2: "),
        ("typos", "notes", "Cell 6 was skipped: its line 1 has a syntax error"),
        ("stale", "message", "lab.ipynb\\\", cell 3, line 2"),
        ("cut", "message", "lab.ipynb cannot be graded: the notebook is damaged"),
        ("julia", "message", "the notebook is in julia"),
    ] {
        assert_has(&home.record(submitter, "scale"), field, part);
    }
    assert_eq!(list(&home.record("typos", "scale")["notes"]).len(), 5);
    home.run("check submissions/raises/lab.ipynb").exits(1).says("\"lab.ipynb\", cell 3, line 3");
}

#[test]
fn notebooks_with_one_script_share_an_evaluation_and_keep_their_own_cells() {
    let home = Home::scale();
    let code = "def solve(x, n):\n    return 1 / 0";
    home.write("a.ipynb", notebook(&[code]));
    home.write("b.ipynb", notebook(&["", "", code]));
    let first = home.run("check a.ipynb --json").says("cell 2, line 2").json();
    let second = home.run("check b.ipynb --json").says("cell 4, line 2").json();
    assert_eq!(first["sha256"], second["sha256"]);
}

#[test]
fn real_work_beats_a_starter_an_export_and_other_homework() {
    let home = Home::scale();
    home.write("reference/scale/broken.py", WRONG_PY);
    let export = format!("# In[1]:\nget_ipython().system('ls')\n\n# In[2]:\n{RIGHT_PY}");
    for (path, content) in [
        ("draft/scale.py", RIGHT_PY),
        ("draft/scale.ipynb", &notebook(&["def solve(x, n): return 0"])),
        ("export/lab.py", &export),
        ("export/lab.ipynb", &notebook(&["!ls", RIGHT_PY])),
        ("handout/solution.py", RIGHT_PY),
        ("handout/scale.ipynb", &notebook(&["def solve(x, n): ...", "solve(1, 2)"])),
        ("misnamed/scale.py", &right_py("scale")),
        ("misnamed/mine.py", RIGHT_PY),
        ("other/scale.py", RIGHT_PY),
        ("other/gauss.py", "def solve(a, b): return a"),
        ("renamed/scale.c", &wrong()),
        ("renamed/scale.py", &right_py("solver")),
        ("starter/scale.py", WRONG_PY),
        ("starter/lab.ipynb", &notebook(&[RIGHT_PY])),
    ] {
        home.write(&format!("submissions/{path}"), content);
    }
    home.run("grade").exits(0).says("Needs a person (2)").says("draft scale.ipynb: it differs");
    assert_eq!(
        home.verdicts(),
        "draft:pass export:pass handout:pass misnamed:pass other:pass \
         renamed:invalid starter:pass"
    );
    assert_has(&home.record("other", "scale"), "notes", "scale.py was graded, and not gauss.py");
    assert_has(&home.record("misnamed", "scale"), "notes", "scale.py does not define solve");
    assert_eq!(home.record("export", "scale")["file"], "lab.ipynb");
}

#[test]
fn a_functions_name_tells_its_case_and_one_file_may_answer_several() {
    let home = Home::empty();
    home.write("grader.toml", "");
    add_case(&home, "first", "stretch");
    add_case(&home, "second", "repeat");
    let both = right_py("stretch") + &right_py("repeat");
    for (path, content) in [
        ("apart/q1.py", &right_py("stretch")),
        ("apart/q2.py", &right_py("repeat")),
        ("half/first.py", &right_py("stretch")),
        ("half/util.py", &right_py("times")),
        ("named/first.py", &both),
        ("notebook/week3.ipynb", &notebook(&[&both])),
        ("typo/week3.py", &both.replace("repeat", "repaet")),
    ] {
        home.write(&format!("submissions/{path}"), content);
    }
    home.run("grade").exits(0);
    assert_eq!(
        home.verdicts(),
        "apart:pass apart:pass half:pass half:missing named:pass named:pass \
         notebook:pass notebook:pass typo:pass typo:invalid"
    );
    assert_has(&home.record("typo", "second"), "message", "repeat; the nearest is repaet");
    assert!(home.read("results/files.csv").contains("week3.ipynb,graded,for first; for second"));
    home.run("check submissions/apart/q2.py").exits(0).says("second");
    home.run("check submissions/notebook/week3.ipynb")
        .exits(2)
        .says("several cases (first, second)");

    home.write("flat/ada.py", &both);
    home.write(
        "flat/ben.py",
        right_py("stretch") + &WRONG_PY.replace("solve", "repeat") + "# mine",
    );
    let reply = format!("```python\n{}```\n```python\n{WRONG_PY}```", right_py("repeat"));
    home.write("m.jsonl", jsonl([json!({"task_id": "second", "model": "m", "completion": reply})]));
    home.run("grade flat m.jsonl").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ada:pass ben:pass ben:wrong m:pass");
}

#[test]
fn a_copy_of_what_was_handed_out_is_no_answer_and_no_submitter() {
    let home = Home::scale();
    let checker = format!(
        "{RIGHT_PY}def accepts(args, actual, expected):\n    return abs(actual - solve(*args)) < 1e-6\n"
    );
    let contract = format!("prelude = ['given.py']\n{SCALE}\n[compare]\nchecker = 'check.py'");
    home.write("contracts/scale/contract.toml", contract);
    for folder in ["contracts/scale", "class/ada", "class/ben", "flat"] {
        home.write(&format!("{folder}/given.py"), "ONE = 1\n");
        home.write(&format!("{folder}/check.py"), &checker);
    }
    for path in ["class/ada/mine.py", "flat/cy.py", "flat/di.py"] {
        home.write(path, RIGHT_PY);
    }
    home.run("grade class flat").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:missing cy:pass di:pass");
    assert!(list(&home.json("results/summary.json")["needs_a_person"]).is_empty());
}

#[test]
fn a_package_is_no_submitter_and_files_that_lack_the_function_are_still_a_class() {
    let home = Home::scale();
    home.write(
        "ann/scale.py",
        "from maths.basic import times\ndef solve(x, n): return times(x, n)",
    );
    home.write("ann/maths/__init__.py", "");
    home.write("ann/maths/basic.py", right_py("times"));
    home.write("flat/ben.py", right_py("scale"));
    home.write("flat/cy.py", right_py("product"));
    home.write("flat/di.py", right_py("scale") + "solve = scale");
    home.write("flat/ed.py", right_py("scale"));
    home.run("grade ann flat").exits(0);
    assert_eq!(home.verdicts(), "ann:pass ben:invalid cy:invalid di:pass ed:invalid");
    assert_has(&home.record("cy", "scale"), "message", "solve; the nearest is product");
}

#[test]
fn a_coding_line_is_honoured() {
    let home = Home::scale();
    // In Shift JIS, this character's second byte is a backslash.
    let code = b"# coding: cp932\nT = \"\x95\x5c\"\ndef solve(x, n):\n    return x * n * len(T)\n";
    home.write("scale.py", code);
    home.run("check scale.py").exits(0);
}
