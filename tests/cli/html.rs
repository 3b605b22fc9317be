//! `report.html`, as bytes and in a browser. `src/report/html/tests.rs` has its bounds on size.

use serde_json::json;

use crate::browser::Browser;
use crate::support::*;

const NAME: &str = "<img src=x onerror=ran=1><!--\u{2028}\x1b[2J";
const SHOWN_NAME: &str = r"<img src=x onerror=ran=1><!--\u{2028}\u{1b}[2J";
const MARKUP: &str = "</script><script>alert(ran=1)</script><img src=x onerror=ran=1><!--";

/// Two passed, two left the starter, one made the unsuccessful fix, two share another error, and
/// the one with a hostile name has an error of their own.
fn class() -> Home {
    let home = Home::scale();
    home.add_scale("unset");
    home.write("contracts/scale/contract.toml", format!("{SCALE}[hints]\nbroken = 'Is it a sum?'"));
    home.write("reference/scale/attempt.c", c_solver("out->value = x - n;"));
    let hostile = format!("out->value = 7; // {MARKUP}\u{2028}\x1b[2J");
    for (student, source) in [
        ("ada", right()),
        ("Zoë", right()),
        ("ben", wrong()),
        ("cy", wrong()),
        ("dee", c_solver("out->value = -n + x;")),
        ("eli", c_solver("out->value = x;")),
        ("fay", c_solver("out->value = x + 0 * n;")),
        ("gus", format!("#error {MARKUP}")),
        (NAME, c_solver(&hostile)),
    ] {
        home.write(&format!("submissions/{student}/scale.c"), source);
    }
    home.write("submissions/gus/<script>alert(1).c", "int x;");
    home.write("submissions/<img src=y>.c", right());
    home.run("grade");
    home
}

/// A page's text.
fn without_tags(page: &str) -> String {
    page.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect()
}

#[test]
fn the_class_is_grouped_by_mistake_and_its_text_stays_text() {
    let page = class().read("results/report.html");
    let words = without_tags(&page);
    for fact in [
        "9 students",
        "2 × unchanged: ",
        "Hint: Is it a sum?",
        "1 × the unsuccessful fix: ",
        "2 × returns x unchanged",
        "1 × returns 7.0 on every input",
        "1 × did not compile",
        "1 case that nobody answered",
        "1 needs a person, plus 1 other thing",
        "Zoë",
    ] {
        assert!(words.contains(fact), "no {fact:?}");
    }
    for markup in ["<script>alert", "<img", "<!--", "\u{2028}", "\x1b", "http:", "https:"] {
        assert!(!page.contains(markup), "{markup:?} is in the page");
    }
    assert!(page.contains("default-src 'none'") && page.contains("<title>scale · Grading report"));
    assert_eq!(page.matches("</script>").count(), 2);
}

#[test]
fn crashes_are_grouped_by_their_kind_whatever_the_lines_and_names() {
    let home = Home::scale();
    let answers = [
        ("py", "def solve(x, n):\n    return [][0]", "raises IndexError"),
        ("py", "\n\ndef solve(a, b):\n    return (a, b)[2]", "raises IndexError"),
        ("py", "def solve(x, n):\n    return y", "raises NameError"),
        ("py", "def solve(x, n):\n    return x.last()", "raises AttributeError"),
        (
            "rs",
            "fn solve(x: f64, _: i64) -> f64 { vec![x][1] }",
            "panics on an index out of bounds",
        ),
        ("rs", "fn solve(_: f64, _: i64) -> f64 { None.unwrap() }", "panics on unwrapping None"),
        ("c", &c_solver("__builtin_abort();"), "aborts"),
        ("c", &c_solver("*(volatile int *)8 = 1;"), "has a segmentation fault"),
    ];
    for (student, (extension, source, _)) in answers.iter().enumerate() {
        home.write(&format!("submissions/s{student}/scale.{extension}"), source);
    }
    home.run("grade").exits(0);
    let page = home.read("results/report.html");
    let records = home.records();
    for (record, (_, _, kind)) in records.iter().zip(&answers) {
        let alike = answers.iter().filter(|other| other.2 == *kind).count();
        let fingerprint = text(&record["fingerprint"]);
        assert_eq!(records.iter().filter(|it| it["fingerprint"] == fingerprint).count(), alike);
        assert!(
            without_tags(&page).contains(&format!("{alike} × {kind} on every input")),
            "{kind}"
        );
        assert!(without_tags(&page).contains(&format!("--adjust is {fingerprint}")));
    }
}

#[test]
fn an_unusable_file_is_not_nothing_and_the_hardest_case_is_marked() {
    let home = Home::scale();
    home.add_scale("easy");
    for student in ["ada", "ben", "cy"] {
        home.write(&format!("submissions/{student}/easy.c"), right());
    }
    home.write("submissions/ada/scale.c", right());
    home.write("submissions/ben/answer.pdf", "%PDF-1.4");
    // These need a person too, but are not for `scale`.
    home.write("submissions/cy/old/easy.c", c_solver("out->value = 1;"));
    home.run("grade").exits(0);
    let words = without_tags(&home.read("results/report.html"));
    for fact in [
        "1 × submitted a file that could not be graded",
        "1 × submitted nothing",
        "2 need a person",
    ] {
        assert!(words.contains(fact), "no {fact:?}");
    }
    assert!(words.contains("scale hardest") && !words.contains("easy hardest"));
}

#[test]
fn the_terminal_and_the_page_rank_alike_and_the_page_shows_a_reply_with_no_code() {
    let home = Home::scale();
    home.add_scale("other");
    let long = format!("{}-instruct", "a-long-name-".repeat(8));
    let mut lines = Vec::new();
    for (model, case, code) in [
        ("narrow", "scale", right()),
        ("weak", "scale", wrong()),
        ("weak", "other", "I would rather not.".to_owned()),
        (&long, "scale", right()),
        (&long, "other", wrong()),
    ] {
        lines.push(json!({"task_id": case, "model": model, "completion": code}));
    }
    home.write("samples.jsonl", jsonl(lines));
    let terminal = home.run("grade samples.jsonl").exits(0).all();
    let page = without_tags(&home.read("results/report.html"));
    for shown in [&terminal, &page] {
        let tight: String = shown.split_whitespace().collect();
        let places = [&format!("1{long}"), "2weak", "narrow"].map(|row| tight.find(row).unwrap());
        assert!(places.is_sorted(), "{shown}");
        assert!(
            shown.contains(&format!("{long} leads weak by 0.500 in pass@1, which is not signif"))
        );
        assert!(shown.contains("Only models that answered the same cases"));
        assert!(!shown.contains("leads narrow") && !tight.contains("3narrow"));
    }
    assert!(page.contains("1 × no code") && page.contains("I would rather not."));
}

fn sample_line((model, code): (&str, String)) -> String {
    let completion = format!("```c\n{code}```");
    format!("{}\n", json!({"task_id": "scale", "model": model, "completion": completion}))
}

#[test]
fn models_are_ranked_and_merged_shards_give_the_same_page() {
    let home = Home::scale();
    let samples = [("weak", wrong()), ("weak", right()), ("strong", right()), (MARKUP, wrong())];
    home.write("samples.jsonl", samples.map(sample_line).concat());
    home.run("grade samples.jsonl").exits(0);
    let page = home.read("results/report.html");
    let place = |part: &str| page.find(part).unwrap_or_else(|| panic!("no {part:?}"));
    assert!(place(">strong<") < place(">weak<") && place("<b>1.000</b>") < place("<b>0.500</b>"));
    assert!(without_tags(&page).contains("2 × unchanged"));
    place(text(&home.json("results/summary.json")["suite_sha256"]));
    assert!(!page.contains("<img") && !page.contains("id=\"students\""));

    home.run("grade samples.jsonl --shard 1/2 --out one").exits(0);
    home.run("grade samples.jsonl --shard 2/2 --out two").exits(0);
    home.run("merge one two --out both").exits(0);
    assert!(home.read("both/report.html") == page);
}

#[test]
#[ignore = "needs Chromium; .ci/run installs it"]
fn searching_and_sorting_lead_to_a_student_and_nothing_of_theirs_runs() {
    const NAMES: &str = "#table tbody th";
    let home = class();
    let mut browser = Browser::open(&home.path("results/report.html"));
    assert_eq!(browser.texts(NAMES).len(), 9);

    browser.press("#table th[title=Total] button");
    assert_eq!(browser.texts(NAMES)[7..].iter().filter(|n| *n == "ada" || *n == "Zoë").count(), 2);
    browser.press("#table th[title=Student] button");
    browser.press("#table th[title=Student] button");
    assert_eq!(browser.texts(NAMES)[..3], ["Zoë", "gus", "fay"]);
    browser.type_in("#search", "ZOE");
    assert_eq!(browser.texts(NAMES), ["Zoë"]);

    browser.type_in("#search", "onerror");
    browser.press("#table tbody a");
    assert_eq!(browser.texts("dialog[open] h2 bdi"), [SHOWN_NAME]);
    assert_eq!(browser.texts("dialog del"), ["- out->value = x + n;"]);
    assert!(browser.texts("dialog ins")[0].contains(MARKUP));
    assert!(browser.texts("dialog .code")[0].contains("#include <stdio.h>"));
    assert!(browser.texts("dialog .words")[1].contains("variant 1, fixture"));
    browser.press("#close");
    browser.type_in("#search", "compile_error");
    browser.press("#table tbody a");
    assert!(browser.texts("dialog[open] .words")[0].contains(MARKUP));
    browser.press("#close");

    browser.press("[data-example] summary");
    browser.wait_until("document.querySelector('[data-example] .list')");
    browser.press("[data-example] .list");
    assert_eq!(browser.texts(NAMES), ["cy", "ben"]);
    browser.press("#filter");
    assert_eq!(browser.texts(NAMES).len(), 9);
    browser.evaluate("for (const e of document.querySelectorAll('details')) e.open = true");
    browser.wait_until("!document.querySelector('[data-example]:not(:has(.list))')");

    let phone = json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 360);

    let effects = "[typeof ran, document.images.length, document.scripts.length]";
    assert_eq!(browser.evaluate(effects), json!(["undefined", 0, 2]));
    for complaint in ["Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled"] {
        assert!(browser.events(complaint).is_empty(), "{:?}", browser.events(complaint));
    }
    assert_eq!(browser.events("Network.requestWillBeSent").len(), 1, "only the page is fetched");
}
