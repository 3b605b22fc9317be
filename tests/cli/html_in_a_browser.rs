//! What a reader can do with `report.html`: find a student, keep their place, use the keyboard and print.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::browser::Browser;
use crate::support::*;

const NAMES: &str = "#table tbody th";
const OPEN_STUDENT: &str = "dialog[open] h2 bdi";
const RIGHT: &str = "def solve(x, n):\n    return x * n\n";
const NONE_FOR_ZERO: &str = "def solve(x, n):\n    if n:\n        return x * n\n";
const FAILS_ON_LARGE: &str = "def solve(x, n):\n    return x * min(n, 10)\n";

/// A Moodle download of a few students with awkward names, and `others` who pass.
fn class(others: usize) -> Home {
    let home = Home::scale();
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2, 4321], "expected": 8642}"#);
    home.write("sheet.csv", "submitter,score,days_late,comment\n3,0.5,,Nearly <b>right</b>\n");
    for (student, file, source) in [
        ("Ann Slater_5", "scale.py", RIGHT),
        ("Bo Passmore_1", "scale.py", NONE_FOR_ZERO),
        ("Seán O’Neil_2", "scale.py", "def solve(x, n:\n"),
        ("Kay D'Arcy_3", "scale.py", FAILS_ON_LARGE),
        ("Søren Weiß_4", "report.pdf", "%PDF-1.4"),
        ("Søren Weiß_4", "more.pdf", "%PDF-1.4"),
    ] {
        home.write(&format!("moodle/{student}_assignsubmission_file_/{file}"), source);
    }
    for id in 100..100 + others {
        home.write(&format!("moodle/Pat Other_{id}_assignsubmission_file_/scale.py"), RIGHT);
    }
    home.write("canvas/tardytim_LATE_9_90_scale.py", NONE_FOR_ZERO);
    home.run("grade moodle canvas --adjust sheet.csv").exits(0);
    home
}

fn open(home: &Home) -> Browser {
    Browser::open(&home.path("results/report.html"))
}

fn found(browser: &mut Browser, query: &str) -> String {
    browser.type_in("#search", query);
    let mut names = browser.texts(NAMES);
    names.sort();
    names.join(", ")
}

#[test]
#[ignore = "needs Chromium; .ci/run installs it"]
fn a_search_tells_states_from_names_and_knows_the_words_of_the_page() {
    let home = class(0);
    let mut browser = open(&home);
    for (query, names) in [
        ("late", "tardytim"),
        ("slate", "Ann Slater"),
        ("pass", "Ann Slater"),
        ("Passmore, Bo", "Bo Passmore"),
        ("o'neil, sean", "Seán O’Neil"),
        ("D’Arcy", "Kay D'Arcy"),
        ("darcy wrong", "Kay D'Arcy"),
        ("soren weiss", "Søren Weiß"),
        ("did not compile", "Seán O’Neil"),
        ("did not comp", "Seán O’Neil"),
        ("returns None", "Bo Passmore, tardytim"),
        ("late returns None", "tardytim"),
        ("needs a person", "Søren Weiß"),
        ("could not be graded", "Søren Weiß"),
        ("submitted nothing", ""),
        ("adjusted", "Kay D'Arcy"),
    ] {
        assert_eq!(found(&mut browser, query), names, "{query}");
    }
}

#[test]
#[ignore = "needs Chromium; .ci/run installs it"]
fn back_a_reload_and_a_copied_link_keep_the_readers_place() {
    const PLACE: &str = "[document.getElementById('search').value, \
        document.querySelector('[aria-sort]')?.title, \
        [...document.querySelectorAll('#table tbody th, dialog[open] bdi, [data-example][open] h4')]
            .map(e => e.textContent)]";
    let home = class(0);
    let mut browser = open(&home);
    browser.press("[data-example] summary");
    browser.wait_until("document.querySelector('[data-example] h4 a')");
    browser.press("[data-example] h4 a");
    let example = browser.texts(OPEN_STUDENT);
    assert_eq!(example, browser.texts("[data-example] h4 a"));
    browser.evaluate("history.back()");
    browser.wait_until("!document.querySelector('dialog[open]')");

    browser.press("[data-example] .list");
    assert_eq!(browser.texts(NAMES).len(), 2);
    browser.press("#table th[title=Total] button");
    browser.type_in("#search", "bo");
    browser.type_in("#search", "Passmore, Bo");
    browser.press("#table tbody a");
    assert_eq!(browser.texts(OPEN_STUDENT), ["Bo Passmore"]);
    let before = browser.evaluate(PLACE);

    browser.evaluate("window.isOld = true; location.reload()");
    browser.wait_until("!window.isOld && document.readyState == 'complete'");
    assert_eq!(browser.evaluate(PLACE), before);
    let link = browser.evaluate("location.href");
    let mut other = Browser::open_url(text(&link));
    assert_eq!(other.evaluate(PLACE), before);
    assert_eq!(other.evaluate("scrollY > 0"), true);

    browser.evaluate("history.back()");
    browser.wait_until("!document.querySelector('dialog[open]')");
    assert_eq!(browser.texts(NAMES), ["Bo Passmore"]);
    browser.evaluate("history.back()");
    browser.wait_until("document.getElementById('search').value == ''");
    assert_eq!(browser.texts(NAMES).len(), 2);

    other.evaluate("location.hash = 'student=nobody&sort=%&mistake=x&rows=x&view=y'");
    other.wait_until("!document.querySelector('dialog[open]')");
    assert_eq!(other.texts(NAMES).len(), 6);
    assert!(other.events("Runtime.exceptionThrown").is_empty());
}

#[test]
#[ignore = "needs Chromium; .ci/run installs it"]
fn a_student_is_reached_from_what_needs_a_person_and_shown_with_all_that_an_appeal_needs() {
    let home = class(0);
    let mut browser = open(&home);
    assert_eq!(browser.texts(".glance a"), ["1 needs a person"]);
    assert_eq!(browser.texts("#attention tbody tr").len(), 2);
    browser.press("#attention a");
    assert_eq!(browser.texts(OPEN_STUDENT), ["Søren Weiß"]);
    assert!(browser.texts("dialog .notice").concat().contains("report.pdf: it is not source code"));
    browser.press("#close");

    browser.press("#adjustments a");
    let shown = browser.texts("dialog[open]").concat();
    for part in ["Kay D'Arcy", "0.5 of 1 (adjusted)", "Nearly <b>right</b>", "n=4321", "8642"] {
        assert!(shown.contains(part), "no {part:?} in {shown}");
    }
    for file in files_under(&home.path("results")) {
        let has_fixture = std::fs::read_to_string(&file).unwrap().contains("n=4321");
        assert_eq!(has_fixture, file.ends_with("report.html"), "{file:?}");
    }
    let year = browser.evaluate("String(new Date().getFullYear())");
    assert!(browser.texts("#date")[0].contains(text(&year)));
}

#[test]
#[ignore = "needs Chromium; .ci/run installs it"]
fn the_focus_stays_in_sight_and_printing_gives_every_row() {
    const FOCUS_IS_ON_TOP: &str = "r = document.activeElement.getBoundingClientRect(); \
        document.elementFromPoint(r.x + 5, r.y + 2) == document.activeElement";
    let home = class(700);
    let mut browser = open(&home);
    let listed = browser.texts(NAMES).len();
    assert!(listed < 706);
    browser.evaluate("document.querySelectorAll('#table tbody a')[60].focus()");
    for _ in 0..40 {
        let key =
            json!({"type": "keyDown", "key": "Tab", "windowsVirtualKeyCode": 9, "modifiers": 8});
        browser.call("Input.dispatchKeyEvent", key);
        assert_eq!(browser.evaluate(FOCUS_IS_ON_TOP), true);
    }

    // Each row has a link, and a PDF has an annotation for each link that was printed.
    browser.evaluate(
        "addEventListener('beforeprint', () => document.querySelectorAll('#table a')
        .forEach(link => link.href = 'x:row'))",
    );
    let printed = browser.call("Page.printToPDF", json!({}));
    let pdf = BASE64_STANDARD.decode(text(&printed["data"])).unwrap();
    assert_eq!(String::from_utf8_lossy(&pdf).matches("(x:row)").count(), 706);
    assert_eq!(browser.texts(NAMES).len(), listed);
}
