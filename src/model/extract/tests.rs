//! Whole replies, and the source that is found in each.

use super::answer::{FoundCode, NoCode};
use super::*;
use crate::code::{Code, GivenFile, Language};
use crate::files::MIB;
use crate::random::Random;
use crate::value::{Field, Returns, Signature, Type};

const BROKEN: &str = "def solve(x: int) -> int:\n    return x  # the bug\n";
const FIXED: &str = "def solve(x):\n    return 2 * x\n";
const DRAFT: &str = "def solve(x):\n    return 3 * x\n";
const PROMPT: &str =
    "import math\n\n\ndef solve(x):\n    \"\"\" Doubles x, and\n    will return it.\n    \"\"\"\n";
const OLD_HELPER: &str = "def twice(x):\n    return math.floor(x)\n";
const NEW_HELPER: &str = "def twice(x):\n    return 2 * x\n";
const CALLER: &str = "def solve(x):\n    return twice(x)\n";

/// A case whose function is `solve(x)`.
#[derive(Default)]
struct Setting {
    broken: Vec<Code>,
    prompt: Option<GivenFile>,
    asked: Option<Language>,
    is_cut_off: bool,
}

impl Setting {
    fn repair(language: Language, broken: &str) -> Setting {
        Setting { broken: vec![Code::new(language, broken.as_bytes())], ..Setting::default() }
    }

    fn generation(file: &str, prompt: &str) -> Setting {
        let prompt = GivenFile { path: file.to_owned(), text: prompt.to_owned() };
        Setting { prompt: Some(prompt), ..Setting::default() }
    }

    fn find(&self, reply: &str) -> Result<FoundCode, NoCode> {
        let args = vec![Field { name: "x".to_owned(), ty: Type::I64 }];
        let question = Question {
            signature: &Signature::new(args, Returns::Single(Type::I64)),
            asked: self.asked,
            prompt: self.prompt.as_ref(),
            starters: self.broken.iter().collect(),
            preludes: &[],
        };
        find_code(reply, &question, self.is_cut_off)
    }

    /// Checks the source that is found, apart from its blank lines.
    #[track_caller]
    fn finds(&self, reply: &str, wanted: &str) -> FoundCode {
        let found = self.find(reply).unwrap_or_else(|no_code| panic!("{no_code:?} in\n{reply}"));
        assert_eq!(written_lines(found.code.source()), written_lines(wanted), "{reply}");
        found
    }
}

fn written_lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.trim().is_empty()).collect()
}

fn repair() -> Setting {
    Setting::repair(Language::Python, BROKEN)
}

fn repair_of_a_helper() -> Setting {
    Setting::repair(Language::Python, &format!("import math\n{OLD_HELPER}{CALLER}"))
}

fn fenced(code: &str) -> String {
    format!("```python\n{code}```\n")
}

#[test]
fn the_extraction_says_where_the_answer_was() {
    for (reply, name) in [
        (FIXED.to_owned(), "whole"),
        (format!("<think>{DRAFT}</think>{FIXED}"), "whole"),
        (format!("Here is the fix:\n{FIXED}That is all."), "unfenced"),
        (format!("  Here is the fix:\n{FIXED}"), "unfenced"),
        (fenced(FIXED).replace('\n', "\r\n"), "fence"),
        (format!("```python\n{FIXED}"), "open_fence"),
    ] {
        let found = repair().finds(&reply, FIXED);
        assert_eq!((found.extraction.name(), found.notes.len()), (name, 0));
    }
}

#[test]
fn a_new_block_beats_a_complete_one_which_beats_a_fenced_one_which_beats_a_later_one() {
    let outline = "def solve(x):\n    pass\n";
    repair().finds(&(fenced(outline) + &fenced(BROKEN)), outline);
    repair().finds(&(FIXED.to_owned() + &fenced(outline)), FIXED);
    repair().finds(&(fenced(FIXED) + DRAFT), FIXED);
    repair().finds(&fenced(BROKEN), BROKEN);
    let found = repair().finds(&(fenced(DRAFT) + &fenced(FIXED)), FIXED);
    assert_eq!(found.notes, ["The reply has 2 versions of solve, and the last was graded."]);
}

#[test]
fn a_line_that_is_shown_for_explanation_is_not_taken_for_a_body() {
    for reply in [
        format!("Like so:\n\n{}", crate::text::indent(FIXED, 4)),
        format!("It needs\n\n    return x + x\n\nHere it is:\n{}", fenced(FIXED)),
        format!(
            "If you want it all:\n{}The key line:\n{}",
            fenced(FIXED),
            fenced("return x + x\n")
        ),
    ] {
        repair().finds(&reply, FIXED);
    }
}

#[test]
fn no_aside_in_any_place_changes_the_answer() {
    let asides = [
        "The loop was off by one.\n".to_owned(),
        "## Why\n- `solve` returned x\n".to_owned(),
        fenced(BROKEN),
        fenced("def solve(x):\n    return x\n"),
        fenced("print(solve(3))\n"),
        fenced("x = 3\nout = deque()\n"),
        fenced("return 4 * x\n"),
        fenced("def solve(x):\n    ...\n"),
        format!("If you prefer it tripled:\n{}", fenced(DRAFT)),
        format!("```diff\n{DRAFT}```\n"),
        "```diff\n-    return x\n+    return x + x\n```\n".to_owned(),
        "~~~text\n6\n~~~\n".to_owned(),
    ];
    let mut random = Random::new(0, "asides");
    for _ in 0..200 {
        let mut parts = vec![fenced(FIXED)];
        for _ in 0..random.below(6) {
            parts.push(random.pick(&asides).clone());
        }
        random.shuffle(&mut parts);
        repair().finds(&parts.concat(), FIXED);
    }
}

#[test]
fn a_reply_without_an_answer_says_why() {
    let huge = format!("def solve(): return '{}'", "a".repeat(2 * MIB as usize));
    for (reply, asked, why) in [
        (
            "def f(): pass\ndef solv(x): pass",
            None,
            "there is no function named solve; the nearest is solv",
        ),
        ("I cannot return it.", None, "the reply has no code that defines solve"),
        ("```diff\n-y = 1\n+y = 2\n```", None, "the reply's edits cannot be applied"),
        (FIXED, Some(Language::Rust), "the reply defines solve in Python, but Rust was asked"),
        (&huge, None, "the code is over the size limit of 2 MiB"),
    ] {
        let no_code = Setting { asked, ..repair() }.find(reply).unwrap_err();
        assert!(no_code.why.starts_with(why) && !no_code.cut_off, "{no_code:?}");
    }
    assert!(repair().find(&format!("<think>{FIXED}")).unwrap_err().cut_off);
}

#[test]
fn plain_code_after_a_prompt_comes_through_unharmed() {
    let setting = Setting::generation("prompt.py", PROMPT);
    for body in [
        "    return 2 * x",
        "    pass\n",
        "\n# Twice as much.\n## Really.\n    return g(x)\n\n\ndef g(x):\n    return 2 * x\nlow, high = 0, 1\n",
        "    s = '''\n```python\nThis is no prose.\n```\n</s>\n'''\n    t = '```'  # ```\n    return 2 * x\n",
        "    def solve(y):\n        return 2 * y\n    return solve(x)\n",
        "    pass\n\ndef solve(x):\n    return 2 * x\n",
    ] {
        let whole = format!("{PROMPT}{body}");
        assert_eq!(setting.finds(body, &whole).extraction.name(), "body");
        let echoed = setting.finds(&whole, &whole);
        assert_eq!((echoed.extraction.name(), echoed.notes.len()), ("whole", 0));
    }
}

#[test]
fn a_body_is_found_however_it_is_dressed() {
    let setting = Setting::generation("prompt.py", PROMPT);
    let body = "    y = 2 * x\n    return y\n";
    for reply in [
        fenced(body),
        fenced("y = 2 * x\nreturn y\n"),
        body.trim().to_owned(),
        body.replace("    ", "\t"),
        format!("import math\n\n{body}"),
        format!("{body}```\nWe double it, and\nreturn it.\n"),
        format!("{body}\nThis doubles the number.<|endoftext|>def solve(x): return 0"),
        format!("```python\n{body}\ndef check(candidate):\n    assert candidate(1) =="),
        format!("Given:\n{}Its body is:\n{}", fenced(PROMPT), fenced(body)),
    ] {
        setting.finds(&reply, &format!("{PROMPT}{body}"));
    }
    let trimmed = format!("import re\n{body}");
    setting.finds(&trimmed, &format!("{PROMPT}    {trimmed}"));
    let found = Setting::generation("prompt.py", "'''Double x.'''\n")
        .finds(body, &format!("def solve(x: int) -> int:\n{body}"));
    assert!(found.notes[0].ends_with("after the contract's signature."));
}

#[test]
fn an_echo_before_a_whole_function_is_dropped() {
    let setting = Setting::generation("prompt.py", PROMPT);
    for length in [PROMPT.len(), PROMPT.find("    \"").unwrap(), PROMPT.find(", and").unwrap()] {
        for answer in [FIXED.to_owned(), fenced(FIXED)] {
            setting.finds(&format!("{}\n{answer}", &PROMPT[..length]), FIXED);
        }
    }
    let uses_math = "def solve(x):\n    return math.floor(2 * x)\n";
    setting.finds(&format!("{PROMPT}{uses_math}"), &format!("import math\n{uses_math}"));
}

#[test]
fn a_body_in_braces_may_lack_the_last_one() {
    let rust = "fn solve(x: i64) -> i64 {\n";
    let cpp = "#include<vector>\nlong solve(long x){\n    /* Doubles. */\n";
    for (file, prompt, body) in [
        ("prompt.rs", rust, "    if x > 0 { 2 * x } else { x + x }\n"),
        ("prompt.rs", rust, "    x * 2\n"),
        ("prompt.cpp", cpp, "for (;;) {\n}\nreturn 2 * x;\n"),
    ] {
        let setting = Setting::generation(file, prompt);
        let whole = format!("{prompt}{body}}}\n");
        for reply in [
            body.to_owned(),
            format!("{body}}}\n"),
            format!("```\n{body}```"),
            format!("{prompt}{body}"),
            format!("{prompt}{whole}"),
        ] {
            setting.finds(&reply, &whole);
        }
        let runs_on = format!("{body}}}\nint main() {{ solve(");
        setting.finds(&runs_on, &format!("{prompt}{runs_on}"));
        let cut_off = Setting { is_cut_off: true, ..setting };
        cut_off.finds(&runs_on, &whole);
        cut_off.finds(body, &format!("{prompt}{body}"));
    }
    let rest = "    2 * x\n}\nfn main() { solve(1); }\n";
    Setting::generation("prompt.rs", &format!("fn main(){{}}\n{rust}"))
        .finds(rest, &format!("{rust}{rest}"));
}

#[test]
fn a_bodys_language_is_told_from_its_text() {
    for (body, language) in [
        ("    return x // 2", Language::Python),
        ("    let y = x;\n    y", Language::Rust),
        ("    return 2 * x;", Language::C),
        ("    return std::abs(x);\n}", Language::Cpp),
    ] {
        assert_eq!(Setting::default().find(body).unwrap().code.language, language, "{body}");
    }
}

#[test]
fn only_an_end_that_the_answer_does_not_need_is_dropped() {
    let cut_off = Setting { is_cut_off: true, ..repair() };
    for end in ["assert solve(1,", "from typing", "def solve(x):\n    return 2", "'''Tests"] {
        cut_off.finds(&format!("{}```python\n{FIXED}{end}", fenced(DRAFT)), FIXED);
    }
    let needed = format!("{CALLER}def twice(x):\n    return (");
    cut_off.finds(&needed, &needed);
    let closed = format!("{FIXED}print(\n");
    cut_off.finds(&fenced(&closed), &closed);
}

#[test]
fn the_repaired_helper_is_used_wherever_it_is() {
    let [old, new, caller] = [OLD_HELPER, NEW_HELPER, CALLER].map(fenced);
    let draft = "def twice(x):\n    return 3 * x\n";
    for reply in [
        format!("{caller}{new}{old}"),
        format!("{new}{old}{caller}"),
        format!("{new}Before:\n{}Alternatively:\n{}", fenced(draft), fenced(draft)),
        format!("{}Oops:\n{new}", fenced(&format!("{draft}{CALLER}"))),
        format!(
            "{}{}",
            fenced(&format!("{NEW_HELPER}{CALLER}")),
            fenced("def twice(x):\n    ...\n")
        ),
        format!("{new}It was:\n{}", fenced(&format!("{OLD_HELPER}{CALLER}"))),
        NEW_HELPER.to_owned(),
    ] {
        let found = repair_of_a_helper().find(&reply).unwrap();
        let source = found.code.source().replace("import math\n", "");
        assert_eq!(
            written_lines(&source),
            written_lines(&format!("{NEW_HELPER}{CALLER}")),
            "{reply}"
        );
    }
}

#[test]
fn only_a_correction_goes_back_to_the_broken_codes_helper() {
    let own = fenced(&format!("{NEW_HELPER}{CALLER}"));
    for (words, goes_back) in [("Oops, it should be:", true), ("I fixed this:", false)] {
        let reply = format!("{own}{words}\n{}", fenced(OLD_HELPER));
        let found = repair_of_a_helper().find(&reply).unwrap();
        assert_eq!(found.code.source().contains(OLD_HELPER), goes_back, "{words}");
    }
}

#[test]
fn what_the_answer_lacks_comes_before_its_first_use() {
    let answer = "def solve(x):\n    y = twice(x)\n    return y * SCALE[0]\n";
    let table = "SCALE = []\nSCALE.append(1)\n";
    let others = ["y = twice(x)\n", table, "SCALE = solve(1)\n", "OTHER = 3\n", answer];
    let found = repair_of_a_helper()
        .finds(&others.map(fenced).concat(), &format!("import math\n{OLD_HELPER}{table}{answer}"));
    assert_eq!(found.notes[1], "The answer was given `import math`, `twice` from the broken code.");
}

#[test]
fn a_whole_file_gains_nothing_from_the_broken_code() {
    let broken = format!(
        "from math import *\nfrom numpy import sum\nimport re\nK = 1\n{OLD_HELPER}{CALLER}"
    );
    let answer =
        "def solve(x):\n    import re\n    twice = 2  # K\n    return pow(sum([x]), 1) * twice\n";
    assert!(Setting::repair(Language::Python, &broken).finds(answer, answer).notes.is_empty());
}

#[test]
fn helpers_and_imports_are_mended_in_the_compiled_languages() {
    let head = "#include <math.h>\n#define K 2\n";
    let old = "static long twice(long x) { return x; }\n";
    let new = "static long twice(long x) { return K * fabs(x); }\n";
    let caller = "long solve(long x) { return twice(x); }\n";
    let in_c = Setting::repair(Language::C, &format!("{head}{old}{caller}"));
    in_c.finds(&format!("```c\n{new}```"), &format!("{head}{new}{caller}"));
    let with_own = format!("{new}{}", caller.replace("(x);", "(x) + 0;"));
    in_c.finds(&with_own, &format!("#define K 2\n#include <math.h>\n{with_own}"));

    let import = "use std::cmp::max;\n";
    let in_rust =
        Setting::repair(Language::Rust, &format!("{import}fn solve(x: i64) -> i64 {{ x }}"));
    let answer = "#![allow(unused)]\nfn solve(x: i64) -> i64 { max(x, 2 * x) }\n";
    in_rust.finds(answer, &format!("{answer}{import}"));
}

#[test]
fn edits_are_applied_to_the_broken_code() {
    let diff = "--- a/s.py\n+++ b/s.py\n@@ -7,9 +7,9 @@\n def twice(x):\n-    return math.floor(x)\n+    return 2 * x\n";
    let search =
        "<<<<<<< SEARCH\n    return math.floor(x)\n=======\n    return 2 * x\n>>>>>>> REPLACE\n";
    let wrong = format!("```diff\n{}```\n", diff.replace("2 *", "3 *"));
    for reply in [
        diff.to_owned(),
        format!("The fix:\n{diff}\n- It now doubles.\n"),
        format!("{}```diff\n{diff}```", fenced(CALLER)),
        format!("```\n{diff}```\nOptionally:\n{wrong}"),
        format!("{wrong}Sorry, it should be:\n```diff\n{diff}```"),
        format!("s.py\n{search}"),
        fenced(&format!("s.py\n{search}")),
    ] {
        let found =
            repair_of_a_helper().finds(&reply, &format!("import math\n{NEW_HELPER}{CALLER}"));
        assert_eq!(found.extraction.name(), "edit");
    }
}
