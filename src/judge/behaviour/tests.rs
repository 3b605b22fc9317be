use super::*;
use crate::judge::test_case::{TestCase, evaluation};

fn words(case: &Case, results: &str) -> String {
    describe_behaviour(case, Selection::All, &evaluation(case, results)).unwrap_or_default()
}

/// `solve(a, k)`, whose right results are `9 2 6 4 3 | 8 5 7`.
fn lookup() -> Case {
    let contract = "args = [{ name = 'a', type = 'list<i64>' }, { name = 'k', type = 'i64' }]\n\
                    returns = 'i64'";
    let visible = r#"{"args": [[], 3], "expected": 9}
                     {"args": [[1, 5], 2], "expected": 2}
                     {"args": [[6, 6, 7], 1000], "expected": 6}
                     {"args": [[4, 8, 9], 2000], "expected": 4}
                     {"args": [[3, 9, 1], 9], "expected": 3}"#;
    let hidden = r#"{"args": [[8], 1], "expected": 8}
                    {"args": [[5, 2, 0], 5000], "expected": 5}
                    {"args": [[2, 7, 7, 1], 3], "expected": 7}"#;
    TestCase::new(contract).visible(visible).hidden(hidden).load()
}

#[test]
fn a_trigger_is_named_where_it_holds_on_the_failing_fixtures_and_no_others() {
    let case = lookup();
    for (results, wanted) in [
        ("null 2 6 4 3 | 8 5 7", "returns None when `a` is empty"),
        (
            "9 raises:IndexError 6 4 3 | raises:IndexError 5 7",
            "raises IndexError when `k` equals len(`a`)",
        ),
        ("9 2 6 timeout 3 | 8 timeout 7", "times out when `k` is over 1000"),
        ("0 2 0 0 3 | 8 0 7", "returns 0 when `k` is over every item of `a`"),
        ("9 2 0 4 3 | 8 5 0", "returns 0 when `a` has a repeated item"),
        ("9 2 6 4 3 | null 5 7", "returns None when `a` has one item"),
    ] {
        assert_eq!(words(&case, results), wanted);
    }
}

#[test]
fn without_a_trigger_the_failures_are_counted() {
    let case = lookup();
    for (results, wanted) in [
        ("9 0 6 0 3 | 8 5 7", "returns 0 on 2 of 5 visible fixtures"),
        // One fixture with the largest `k` is no evidence of a bound.
        ("9 2 6 4 3 | 8 77 7", "returns a wrong value on 1 of 3 hidden fixtures"),
        // Nor is the one in which `k` is in `a`, or one in which `a` has a repeated item.
        ("9 2 6 4 -1 | 8 5 7", "returns -1 on 1 of 5 visible fixtures"),
        ("9 2 0 4 3 | 8 5 7", "returns 0 on 1 of 5 visible fixtures"),
    ] {
        assert_eq!(words(&case, results), wanted);
    }
}

#[test]
fn a_pattern_is_said_of_every_input_only_if_the_hidden_results_have_it_too() {
    let case = TestCase::doubling().load();
    for (results, wanted) in [
        ("3 5 7 | 9 11", "is 1 too high on every input"),
        ("3 5 7 | 9 12", "is 1 too high on every visible fixture"),
        ("-1 1 3 | 5 7", "is 3 too low on every input"),
        ("-2 -4 -6 | -8 -10", "returns the negative of the expected value on every input"),
        ("1 2 3 | 4 5", "returns `x` unchanged on every input"),
        ("4 8 12 | 16 20", "returns twice the expected value on every input"),
        ("7 7 7 | 7 7", "returns 7 on every input"),
        ("3 9 7 | 0 0", "is too high on every visible fixture"),
        ("3 0 7 | 0 0", "returns a wrong value on every visible fixture"),
        ("timeout timeout unrun | unrun unrun", "times out on every fixture that was run"),
    ] {
        assert_eq!(words(&case, results), wanted);
    }
}

#[test]
fn two_ways_of_failing_are_described_and_any_more_are_counted() {
    assert_eq!(
        words(&lookup(), "raises:KeyError 2 0 4 timeout | 8 crash 0"),
        "raises KeyError when `a` is empty, and returns 0 when `a` has a repeated item, and fails 2 \
         more in other ways"
    );
}

#[test]
fn the_named_results_that_are_wrong_are_listed() {
    let contract = "args = [{ name = 'n', type = 'i64' }]\n\
                    returns = [{ name = 'x', type = 'i64' }, { name = 'v', type = 'i64' }]";
    let visible = r#"{"args": [1], "expected": [1, 5]}
                     {"args": [2], "expected": [2, 6]}"#;
    let case = TestCase::new(contract).visible(visible).load();
    assert_eq!(words(&case, "[1,9] [2,3]"), "gets only `v` wrong on every input");
    assert_eq!(words(&case, "[5,1] [6,2]"), "returns the expected items in reverse on every input");
}

#[test]
fn nothing_is_claimed_of_fixtures_that_were_not_run() {
    let case = TestCase::doubling().load();
    let mut stopped = evaluation(&case, "null");
    stopped.stopped_early = true;
    let described = describe_behaviour(&case, Selection::All, &stopped).unwrap();
    assert_eq!(described, "returns None on the first fixture that it fails");
    assert_eq!(words(&case, "crash_on_load"), "crashes while it loads");
    assert_eq!([words(&case, "compile_error"), words(&case, "2 4 6 | 8 10")], ["", ""]);
}
