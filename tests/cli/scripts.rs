//! Python files that are whole scripts.

use std::process::Command;

use crate::support::*;

const RIGHT: &str = "def solve(x, n):\n    return x * n";
const WRONG: &str = "def solve(x, n):\n    return x + n";

/// A script, its verdict, and a part of its notes or its message. With no part, it must have no notes.
///
/// In the script, `RIGHT` and `WRONG` each stand for a definition of two lines.
type Script = (&'static str, &'static str, &'static str);

fn scale() -> Home {
    let home = Home::scale();
    home.remove("reference");
    home.write("grader.toml", "[limits]\ncpu_ms = 400\nload_ms = 1000\nmemory_mb = 256");
    home
}

fn with_definitions(script: &str) -> String {
    let mut source = String::new();
    for line in script.lines() {
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        for line in code.replace("RIGHT", RIGHT).replace("WRONG", WRONG).split('\n') {
            source += &format!("{indent}{line}\n");
        }
    }
    source
}

/// Grades the scripts in one run. The first is submitted by `s00`.
fn assert_graded(home: &Home, scripts: &[Script]) {
    for (index, (script, ..)) in scripts.iter().enumerate() {
        home.write(&format!("submissions/s{index:02}/scale.py"), with_definitions(script));
    }
    home.run("grade --jobs 4").exits(0);
    let mut faults = Vec::new();
    for (index, (script, verdict, part)) in scripts.iter().enumerate() {
        let record = home.record(&format!("s{index:02}"), "scale");
        let notes = record["notes"].as_array().cloned().unwrap_or_default();
        let said = format!("{} {}", record["notes"], text(&record["message"]));
        let says_it = if part.is_empty() { notes.is_empty() } else { said.contains(part) };
        if record["verdict"] != *verdict || !says_it {
            faults.push(format!("{script}\ngot {}: {said}", record["verdict"]));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
#[rustfmt::skip]
fn a_statement_that_cannot_run_here_is_skipped() {
    assert_graded(&scale(), &[
        ("n = int(input())\nRIGHT", "pass", "scale.py, line 1: skipped `n = int(input())`, which waits for input"),
        ("'Doc.'\nfrom __future__ import annotations\nopen('data')\nRIGHT\nassert __doc__\nsolve.x: Y", "pass", "line 3: skipped `open('data')`, which raised FileNotFoundError"),
        ("while True:\n  try:\n    n = int(input())\n    break\n  except:\n    print('again')\nRIGHT", "pass", "line 1: skipped `while True:`, which waits for input"),
        ("while True:\n  print('spam')\nRIGHT", "pass", "line 1: skipped `while True:`, which did not finish"),
        ("from time import sleep\nwhile True:\n  sleep(1)\nRIGHT", "pass", "line 2: skipped `while True:`, which sleeps"),
        ("all = []\nwhile True:\n  all.append(' ' * (len(all) + 2**24))\nRIGHT", "pass", "ran out of memory"),
        ("import os\nos.system('true')\nRIGHT", "pass", "line 2: skipped `os.system('true')`, which starts a process"),
        ("import subprocess\nsubprocess.run(['true'])\nRIGHT", "pass", "starts a process"),
        ("import posix\nposix.system('true')\nRIGHT", "pass", "line 2: skipped `posix.system('true')`, which does what the sandbox forbids"),
        ("%matplotlib inline\nif True:\n  !pip install it's\nRIGHT", "pass", "line 3: skipped `!pip install it's`"),
        ("get_ipython().system('ls')\nRIGHT", "pass", "which is a command of IPython"),
        ("K = float(input())\ndef solve(x, n):\n  return K * x * n", "crash", "That leaves K undefined"),
        ("input()\ndef solve(x, n):\n  return 1 / 0", "crash", "line 3, in solve"),
        ("open('data')\ndef solver(x, n):\n  return x * n", "invalid", "line 1: skipped"),
        ("RIGHT\nsolve = solve(float(input()), 2)", "pass", "waits for input"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_last_definition_is_graded() {
    assert_graded(&scale(), &[
        ("WRONG\ninput()\nRIGHT", "pass", "line 3"),
        ("RIGHT\nopen('out', 'w')\nWRONG", "wrong", "line 3"),
        ("RIGHT\ndef solve(x, n, k=int(input())):\n  return x + n", "crash", "while loading"),
        ("RIGHT\nsolve = sum(iter(int, 1))", "timeout", "while loading"),
        ("RIGHT\ntry:\n  input()\n  WRONG\nexcept EOFError:\n  pass", "wrong", "line 4"),
        ("RIGHT\ntry:\n  open('data')\n  WRONG\nexcept OSError:\n  pass", "wrong", "line 4"),
        ("RIGHT\nwhile True:\n  try:\n    input()\n    WRONG\n  except EOFError:\n    break", "wrong", "line 3"),
        ("RIGHT\ntry:\n  open('data')\n  solve = max\nexcept OSError:\n  pass", "wrong", "line 4"),
        ("try:\n  open('data')\n  def one(): return 1\nexcept OSError:\n  pass\ndef solve(x, n):\n  return one() * x * n", "pass", "line 2"),
        ("RIGHT\nwith open('data') as f:\n  WRONG", "wrong", "line 3"),
        ("RIGHT\nif __name__ == '__main__':\n  WRONG", "wrong", "ran this block"),
        ("try:\n  import no_such\n  WRONG\nexcept ImportError:\n  RIGHT", "pass", ""),
        ("RIGHT\ntry:\n  import no_such\n  WRONG\nexcept ImportError:\n  pass", "pass", ""),
        ("if __name__ == '__main__':\n  input()\n  RIGHT\n  while True: pass", "pass", "line 2"),
        ("def solve(x, n):\n  return K * x * n\nif __name__ == '__main__':\n  K = 1", "pass", "as it defines K"),
        ("RIGHT\ndef main():\n  print(k)\nif __name__ == '__main__':\n  k = input()\n  main()", "pass", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_exit_ends_the_file_only_where_it_does_for_its_author() {
    assert_graded(&scale(), &[
        ("import sys\nRIGHT\nsys.exit(int(input()))\nWRONG", "pass", "line 4"),
        ("RIGHT\nexit()\nWRONG", "pass", ""),
        ("import os\nRIGHT\nif solve(1, 1) == 1:\n  os._exit(0)\nWRONG", "pass", ""),
        ("import sys\nif len(sys.argv) < 2:\n  sys.exit('usage')\nRIGHT", "pass", "line 3: skipped `sys.exit('usage')`"),
        ("import sys\nRIGHT\nif len(sys.argv) < 2:\n  sys.exit('usage')\nWRONG", "wrong", "line 5"),
        ("import sys\nRIGHT\ndata = sys.stdin.read()\nif not data:\n  exit()\nWRONG", "wrong", "line 6"),
        ("try:\n  input()\nexcept EOFError:\n  exit()\nRIGHT", "pass", "waits for input"),
        ("import argparse\nWRONG\np = argparse.ArgumentParser()\np.add_argument('n')\np.parse_args()\nRIGHT", "pass", "line 6"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_function_may_take_any_usual_form() {
    assert_graded(&scale(), &[
        ("def mine(x, n):\n  return x * n\nsolve = mine", "pass", ""),
        ("from operator import mul as solve", "pass", ""),
        ("class Solution:\n  def __init__(self):\n    self.sum = 0\n  def solve(self, x, n):\n    self.sum += x * n\n    return self.sum", "pass", ""),
        ("class Solution:\n  @staticmethod\n  RIGHT", "pass", ""),
        // Python 3.14 needs no help with annotations, and so gives no note.
        ("class Solution:\n  def solve(self, x: Optional[float], n) -> List:\n    return x * n", "pass", "passed"),
        ("class Solution:\n  def solve(self, x):\n    return x", "invalid", "not a function of 2 arguments"),
        ("from math import sin\ndef area(r): pass\ndef Solve(x, n): pass", "invalid", "no function named solve; the nearest is Solve"),
    ]);
}

#[test]
#[rustfmt::skip]
fn harmless_things_work() {
    assert_graded(&scale(), &[
        ("import sys\nsys.stdout.reconfigure(encoding='utf-8')\nsys.stdin.reconfigure(encoding='utf-8')\nsys.stderr.reconfigure(encoding='utf-8')\nRIGHT", "pass", ""),
        ("import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\nprint('é')\nRIGHT", "pass", ""),
        ("import platform\nplatform.platform(), platform.architecture(), platform.node()\nRIGHT", "pass", ""),
        ("import platform\ndef solve(x, n):\n  platform.processor()\n  return x * n", "pass", ""),
        ("import getpass, os, time\ngetpass.getuser(), os.getlogin(), time.sleep(2)\nRIGHT", "pass", ""),
    ]);
}

#[test]
fn a_helper_may_be_a_script_too() {
    let home = scale();
    let helper = "n = input()\nwhile True: pass\ndef times(x, n):\n  return x * n\n";
    home.write("submissions/s00/tools.py", helper);
    home.write("submissions/s01/tools.py", helper.replace("while True: ", ""));
    let at_the_top = "import tools\ndef solve(x, n):\n  return tools.times(x, n)";
    let inside = "def solve(x, n):\n  import tools\n  return tools.times(x, n)";
    assert_graded(
        &home,
        &[(at_the_top, "pass", "tools.py, line 2: skipped"), (inside, "pass", "")],
    );
}

#[test]
fn many_loops_are_skipped_and_stay_skipped_after_a_crash() {
    let home = scale();
    let crashes = "import os\ndef solve(x, n):\n  return os._exit(1) if n == 1 else x * n\n";
    home.write("scale.py", "while True: pass\n".repeat(12) + crashes);
    let record = home.run("check scale.py --json").exits(1).json();
    assert_eq!(record["visible"]["passed"], 3, "{record}");
    assert_eq!(list(&record["notes"]).len(), 12);
}

#[test]
#[rustfmt::skip]
fn a_prelude_needs_no_import_and_allows_one() {
    let home = scale();
    home.write("contracts/scale/contract.toml", format!("entry = 'scaled'\nprelude = ['given.py']\n{SCALE}"));
    home.write("contracts/scale/given.py", "def times(x, n):\n    return x * n\n");
    assert_graded(&home, &[
        ("def scaled(x, n):\n  return times(x, n)", "pass", ""),
        ("import given\ndef scaled(x, n):\n  return given.times(x, n)", "pass", ""),
        ("from given import times as scaled", "pass", ""),
        ("def scaled(x, n):\n  return times(x, None)", "crash", "\"scale.py\", line 2, in scaled"),
        ("def scale(x, n): pass", "invalid", "no function named scaled; the nearest is scale"),
    ]);
}

#[test]
fn a_lacking_package_is_listed_for_a_person_and_leaks_nothing() {
    let home = scale();
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2.0, 61], "expected": 122}"#);
    let leaks = "import os\ndef solve(x, n):\n  if n == 61:\n    os.write(3, b'\\3\\0\\0\\0p61')\n    __import__(f'no_{n}')\n  return x * n";
    assert_graded(
        &home,
        &[
            ("import no_such.part as it\nRIGHT", "pass", "No module named 'no_such'"),
            ("def solve(x, n):\n  from no_such import times\n  return times(x, n)", "crash", ""),
            ("try:\n  import no_such\nexcept ImportError:\n  pass\nRIGHT", "pass", ""),
            (leaks, "crash", ""),
        ],
    );
    let listed = home.read("results/summary.json") + &home.read("results/results.jsonl");
    assert!(!listed.contains("no_61"), "{listed}");
    let shown = home.run("grade").exits(0).all();
    for (submitter, is_listed) in [("s00", true), ("s01", true), ("s02", false), ("s03", false)] {
        let found =
            shown.lines().any(|it| it.contains(submitter) && it.contains("imports no_such"));
        assert_eq!(found, is_listed, "{submitter}: {shown}");
    }
}

#[test]
fn a_slow_import_is_charged_to_loading() {
    let home = scale();
    let slow =
        "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass\n";
    home.write("../packages/slow.py", slow);
    home.write("submissions/ada/scale.py", "def solve(x, n):\n  import slow\n  return x * n\n");
    let after_loops =
        "while True: pass\n".repeat(3) + "import slow\nsolve = slow and (lambda x, n: x * n)\n";
    home.write("submissions/ben/scale.py", after_loops);
    Ran::of(home.command("grade").env("PYTHONPATH", home.top().join("packages"))).exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:pass");
}

#[test]
#[rustfmt::skip]
fn runaway_recursion_is_a_crash() {
    assert_graded(&scale(), &[
        ("import sys\nsys.setrecursionlimit(10**9)\ndef solve(x, n):\n  return solve(x, n)", "crash", "RecursionError"),
        ("import sys, functools\nsys.setrecursionlimit(10**8)\n@functools.lru_cache(None)\ndef solve(x, n):\n  return solve(x, n + 1)", "crash", "RecursionError"),
        ("def solve(x, n, seen=()):\n  return solve(x, n, seen + (n,))", "crash", "RecursionError"),
        ("def solve(x, n):\n  while True: pass\n  solve(x, n)", "timeout", ""),
        ("import sys\nsys.setrecursionlimit(10**5)\ndef down(n):\n  return n and down(n - 1)\ndef solve(x, n):\n  return down(30000) + x * n", "pass", ""),
    ]);
}

#[test]
#[ignore = "needs Matplotlib; .ci/run installs it"]
fn a_script_may_plot() {
    Ran::of(Command::new("python3").args(["-c", "import matplotlib"])).exits(0);
    let home = Home::scale();
    let plots = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.title('x')\nplt.tight_layout()\nplt.show()\nRIGHT";
    assert_graded(&home, &[(plots, "pass", "")]);
}

#[test]
fn only_the_submitters_own_function_is_graded() {
    let home = scale();
    home.write("contracts/scale/library.py", "def solve(x, n):\n    return x * n\n");
    let contract = home.read("contracts/scale/contract.toml");
    home.write("contracts/scale/contract.toml", format!("prelude = 'library.py'\n{contract}"));
    #[rustfmt::skip]
    assert_graded(&home, &[
        ("from library import *\ndef solv(x, n): return x * n", "invalid", "the nearest is solv"),
        ("from library import *\nclass Solution:\n    def solve(self, x, n): return 0", "wrong", ""),
        ("from library import *\nWRONG", "wrong", ""),
        ("from operator import *\nsolve = mul", "pass", ""),
        ("def solve(x, n): pass\nclass Solution:\n    def solve(self, x, n): return x * n", "pass", ""),
    ]);
}

#[test]
fn a_prelude_that_does_not_build_is_nobodys_zero() {
    let home = scale();
    home.write("contracts/scale/given.py", "def helper(:\n");
    home.write("contracts/scale/given.h", "static int helper(void) { return 1 }\n");
    let contract = home.read("contracts/scale/contract.toml");
    home.write(
        "contracts/scale/contract.toml",
        format!("prelude = ['given.py', 'given.h']\n{contract}"),
    );
    home.write("submissions/ada/scale.py", RIGHT);
    home.write(
        "submissions/ben/scale.c",
        "#include \"given.h\"\ndouble solve(double x, int n) { return x * n; }",
    );
    home.run("grade").exits(3).says("the case's prelude fails in Python");
    assert_eq!(home.verdicts(), "ada:error ben:error");
}
