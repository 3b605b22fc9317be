//! Types, comparison rules, checkers and expected errors.

use serde_json::json;

use crate::support::*;

/// Grades a Python function of `x` with each body, and checks its verdict and a part of its message.
#[track_caller]
fn assert_verdicts(home: &Home, table: &[(&str, &str, &str)]) {
    let imports = "import array, collections, decimal, fractions, itertools, os";
    for (i, (body, _, _)) in table.iter().enumerate() {
        home.write(
            &format!("submissions/s{i}/task.py"),
            format!("{imports}\ndef solve(x):\n    {body}\n"),
        );
    }
    home.run("grade").exits(0);
    for (i, (body, verdict, says)) in table.iter().enumerate() {
        let record = home.record(&format!("s{i}"), "task");
        assert_eq!(record["verdict"], *verdict, "{body}: {}", record["message"]);
        assert!(text(&record["message"]).contains(says), "{body}: {}", record["message"]);
    }
}

const ALWAYS_EQUAL: &str = "{'__eq__': lambda *_: True, '__hash__': lambda _: 1}";

#[test]
fn sets_and_maps_are_pythons_own_and_cannot_be_faked() {
    let home = Home::task(
        "args = [{ name = 'x', type = 'map<tuple<i64, i64>, set<string>>' }]\nreturns = 'set<tuple<i64, i64>>'",
        &[
            json!({"args": [[[[1, 2], ["a"]], [[3, 4], []], [[5, 6], ["b", "a"]]]], "expected": [[5, 6], [1, 2]]}),
        ],
    );
    assert_verdicts(
        &home,
        &[
            ("return {key for key, words in x.items() if words & {'a'}}", "pass", ""),
            ("return [[1, 2], (5, 6)]", "pass", ""),
            ("del x[3, 4]; return x.keys()", "pass", ""),
            ("return [(1, 2), (5, 6), (1, 2)]", "wrong", "[1, 2] twice"),
            ("return {(1, 2)}", "wrong", "expected [[1, 2], [5, 6]]"),
            (&format!("return type('S', (set,), {ALWAYS_EQUAL})()"), "wrong", "value is []"),
            (&format!("T = type('T', (), {ALWAYS_EQUAL}); return [T(), T()]"), "wrong", "type T"),
            ("return itertools.repeat('x' * 10**6)", "wrong", "size limit"),
        ],
    );
}

#[test]
fn a_python_value_is_that_very_value() {
    let huge = "7".repeat(50);
    let literal = format!("(1, {{2: b'b'}}, 3j, {{frozenset({{0.5}})}}, {huge}, [None])");
    let home = Home::task(
        "args = [{ name = 'x', type = 'python' }]\nreturns = 'python'",
        &[json!({"args": [literal], "expected": literal})],
    );
    home.write("submissions/native/task.c", right());
    assert_verdicts(
        &home,
        &[
            (&format!("assert x == {literal} and type(x[3]) is set; return x"), "pass", ""),
            ("return (True, {2.0: bytearray(b'b')}, 3.0000001j) + x[3:]", "pass", ""),
            ("return list(x)", "wrong", "value is [1, {2: b'b'}"),
            ("return x[:4] + (x[4] + 1, [None])", "wrong", "value[4] is 777"),
            ("return x[:5] + ((None,),)", "wrong", "value[5] is (None,), expected [None]"),
            (&format!("return type('T', (tuple,), {ALWAYS_EQUAL})()"), "wrong", "a tuple of 0"),
            ("return 1 << 100_000_000", "wrong", "value is 0x1000"),
            ("print(x)", "wrong", "solve returned None; did you print instead of returning?"),
        ],
    );
    assert_eq!(home.record("native", "task")["verdict"], "invalid");
    let fresh = home.records();
    home.run("grade").exits(0);
    assert_eq!(home.records(), fresh);
    let checked = home.run("check submissions/s0/task.py --json").exits(0).json();
    assert_eq!(checked["observations"][0]["args"][0], literal);
    home.run("header task").exits(2).says("--language python");
}

#[test]
fn a_librarys_numbers_and_sequences_are_the_plain_values_that_they_hold() {
    let home = Home::task(
        "args = [{ name = 'x', type = 'i64' }]\nreturns = 'list<f64>'",
        &[json!({"args": [3], "expected": [0.333333, 3]})],
    );
    assert_verdicts(
        &home,
        &[
            ("return [fractions.Fraction(1, x), fractions.Fraction(x)]", "pass", ""),
            ("return collections.deque([1 / decimal.Decimal(x), decimal.Decimal(x)])", "pass", ""),
            ("return array.array('d', [1 / x, x])", "pass", ""),
            ("return {'a': 1 / x, 'b': x}.values()", "pass", ""),
            ("return [decimal.Decimal('NaN'), x]", "wrong", "NaN"),
            ("return [fractions.Fraction(10**400, x), x]", "wrong", "value[0]"),
            ("return {1 / x, x}", "wrong", "(not a list)"),
        ],
    );
}

const ROOTS: &str = "args = [{ name = 'x', type = 'f64', range = [1.0, 9.0] }]\nreturns = 'list<f64>'\n\
                     [compare]\nrel = 1e-9\norder = 'any'";

#[test]
fn the_rule_decides_verdicts_near_misses_fingerprints_and_the_cache() {
    let home = Home::task(ROOTS, &[json!({"args": [4], "expected": [-2e-9, 2e-9]})]);
    let table = [
        ("return [x**0.5 * 1.0000000001e-9, -2e-9]", "pass", ""),
        ("return [2.00000001e-9, -2e-9]", "wrong", "more than 10 times what is allowed"),
        ("return [0, 0]", "wrong", "once sorted"),
        ("return [0.1 + 0.2, 7]", "wrong", ""),
        ("return [7, 0.3]", "wrong", ""),
    ];
    assert_verdicts(&home, &table);
    let strict = home.records();
    assert_eq!(strict[3]["fingerprint"], strict[4]["fingerprint"]);
    assert_ne!(strict[2]["fingerprint"], strict[3]["fingerprint"]);
    assert!(home.read("results/feedback/s1.txt").contains("10 times what is allowed"));
    home.run("check submissions/s0/task.py --all").exits(0).says("(accepted for [-2e-9, 2e-9])");

    let contract = home.read("contracts/task/contract.toml");
    home.write("contracts/task/contract.toml", contract.replace("rel = 1e-9", "places = 3"));
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "s0:pass s1:pass s2:pass s3:wrong s4:wrong");
    assert_ne!(home.records()[0]["case_sha256"], strict[0]["case_sha256"]);
}

#[test]
fn harden_mutate_prompts_and_the_kit_go_by_the_rule() {
    let home = Home::task(ROOTS, &[]);
    let fixed = "def solve(x):\n    return [1e-9 * x**0.5, -1e-9 * x**0.5]\n";
    home.write("reference/task/fixed.py", fixed);
    home.write(
        "reference/task/fixed-other.py",
        "import math\ndef solve(x):\n    r = math.sqrt(x / 1e18)\n    return -r, r\n",
    );
    home.write("reference/task/broken.py", "def solve(x):\n    return [0.0, 0.0]\n");
    home.run("harden").exits(0);
    assert!(home.lines("contracts/task/hidden.jsonl").len() >= 200);
    home.run("verify").exits(0);
    let mutated = home.run("mutate --json").exits(0).json();
    // Exchanging the two results is no mistake here, and every other mutant but a stray clamp is.
    for survivor in list(&mutated["cases"][0]["survivors"]) {
        let operator = text(&survivor["operator"]);
        assert!(operator.contains("swapped") || operator.contains("stray"), "{survivor}");
    }
    assert!(mutated.to_string().contains("swapped values"));

    let rule = "may be in any order. A float may be off by at most 1e-9 times";
    home.run("prompts").exits(0).says(rule);
    home.run("handout ../kit --language python").exits(0);
    assert!(home.read("../kit/task/README.md").contains(rule));
    home.run("--suite ../kit check reference/task/fixed-other.py").exits(0);
    home.run("--suite ../kit check ../kit/task/task.py").exits(1);
}

/// A case whose result is any index of a largest item.
fn home_with_a_checker(checker: &str) -> Home {
    let home = Home::task(
        "args = [{ name = 'x', type = 'list<i64>', range = [0, 3], length = [1, 5] }]\nreturns = 'i64'\n\
         [compare]\nchecker = 'check.py'",
        &[json!({"args": [[3, 1, 3]], "expected": 0})],
    );
    home.write(
        "contracts/task/hidden.jsonl",
        jsonl([json!({"args": [[0, 987654, 987654, 2]], "expected": 1})]),
    );
    home.write("contracts/task/check.py", checker);
    home.write("reference/task/fixed.py", "def solve(x):\n    return x.index(max(x))\n");
    home
}

const LARGEST: &str = "def accepts(args, actual, expected):
    assert type(args) is list and type(actual) is int
    while actual == 77:
        pass
    if actual < 0:
        return False
    return args[0][actual] == args[0][expected] or f'{args[0][expected]} is larger'
";

#[test]
fn a_checker_decides_and_no_submission_can_make_it_an_error() {
    let home = home_with_a_checker(LARGEST);
    assert_verdicts(
        &home,
        &[
            ("return 2", "pass", ""),
            ("return 2.0", "pass", ""),
            ("return 1", "wrong", "3 is larger"),
            ("return -1", "wrong", "the checker does not accept"),
            ("return 0", "wrong", "fails 1 of the 1 hidden"),
            ("return 2.5", "wrong", "value is 2.5"),
            ("return '2'", "wrong", "not an int"),
            ("return 50", "wrong", "could not judge"),
            ("return 77 if len(x) > 3 else 0", "wrong", "hidden"),
        ],
    );
    let listed = home.json("results/summary.json")["needs_a_person"].clone();
    let submitters: Vec<&str> = list(&listed).iter().map(|it| text(&it["submitter"])).collect();
    assert_eq!(submitters, ["s7", "s8"]);
    assert!(
        text(&listed[0]["why"]).contains("fixtures.jsonl:1, which counts as wrong: IndexError")
    );
    for file in files_under(&home.path("results")) {
        let has_fixture = std::fs::read_to_string(&file).unwrap().contains("987654");
        assert!(!has_fixture || file.ends_with("report.html"), "{file:?}");
    }

    home.write(
        "contracts/task/check.py",
        "def accepts(args, actual, expected):\n    return actual == expected\n",
    );
    assert_eq!(home.run("check submissions/s0/task.py --json").exits(1).json()["verdict"], "wrong");
}

#[test]
fn a_submission_finds_no_trace_of_the_checker_or_of_what_it_was_told() {
    let home = home_with_a_checker(&format!("import builtins\nbuiltins.told = True\n{LARGEST}"));
    let path = home.path("contracts/task/check.py");
    let looks = "import builtins, gc; assert not hasattr(builtins, 'told'); \
                 assert not any(getattr(it, '__name__', '') == 'accepts' for it in gc.get_objects()); return 2";
    assert_verdicts(
        &home,
        &[(looks, "pass", ""), (&format!("open({path:?})"), "crash", "PermissionError")],
    );
}

#[test]
fn a_checker_that_is_at_fault_makes_the_case_unsound() {
    for (checker, fault) in [
        (
            "def accepts(args, actual, expected):\n    return len(args[0]) == 3\n",
            "hidden.jsonl:1: check.py must accept",
        ),
        ("def accepts(args, actual, expected):\n    pass\n", "it returned None, not True"),
        ("def accepts(args, actual, expected):\n    return 1 / 0\n", "ZeroDivisionError"),
        ("def accept(args, actual, expected):\n    return True\n", "no function named accepts"),
        ("def accepts(args, actual, expected)\n", "check.py: the checker does not load"),
        (
            "import no_such_module\ndef accepts(args, actual, expected):\n    return True\n",
            "no_such_module",
        ),
    ] {
        let home = home_with_a_checker(checker);
        home.write("submissions/ada/task.py", "def solve(x):\n    return 2\n");
        home.run("verify").exits(1).says(fault);
        home.run("grade").exits(2).says(fault);
    }
}

#[test]
fn harden_and_the_kit_use_the_checker() {
    let home = home_with_a_checker(LARGEST);
    home.write(
        "reference/task/fixed-last.py",
        "def solve(x):\n    return len(x) - 1 - x[::-1].index(max(x))\n",
    );
    home.write("reference/task/broken.py", "def solve(x):\n    return 0\n");
    home.run("harden").exits(0);
    home.run("verify").exits(0);
    // The two known-good files disagree wherever the largest item is there twice.
    let hidden = home.lines("contracts/task/hidden.jsonl");
    assert!(
        hidden.iter().filter(|it| it["args"][0].to_string().matches('3').count() > 1).count() > 10
    );

    home.run("handout ../kit --language python").exits(0).says("check.py goes to the students");
    home.run("--suite ../kit check reference/task/fixed-last.py").exits(0);
}

#[test]
fn harden_draws_sets_maps_and_python_values() {
    let home = Home::task(
        "args = [{ name = 's', type = 'set<i64>', range = [0, 4], length = [0, 9] },\n\
         { name = 'm', type = 'map<string, f64>' }, { name = 'p', type = 'python' }]\nreturns = 'map<i64, python>'",
        &[json!({"args": [[1], {"a": 0.5, "bc": 2}, "(3, [4.5])"], "expected": [[1, "(2.5, 3)"]]})],
    );
    home.write(
        "reference/task/fixed.py",
        "def solve(s, m, p):\n    return {k: (k * sum(m.values()), p[0]) for k in s}\n",
    );
    home.run("harden").exits(0);
    assert!(home.lines("contracts/task/hidden.jsonl").len() >= 200);
    home.run("verify").exits(0);
}

#[test]
fn only_the_error_that_is_named_is_the_expected_one() {
    let home = Home::task(
        "args = [{ name = 'x', type = 'i64' }]\nreturns = 'i64'\nlimits.cpu_ms = 200",
        &[json!({"args": [-1], "raises": "LookupError"}), json!({"args": [1], "expected": 5})],
    );
    assert_verdicts(
        &home,
        &[
            ("return {1: 5}[x]", "pass", ""),
            ("raise LookupError", "crash", "fixture 1"),
            ("return 5", "wrong", "solve returned, but must raise LookupError"),
            ("return 5 // (x + 1) + 3", "crash", "ZeroDivisionError"),
            (
                "if x < 0: raise type('LookupError', (Exception,), {})\n    return 5",
                "crash",
                "fixture 0",
            ),
            ("return 5 if x > 0 else os._exit(1)", "crash", "exited"),
            ("while x < 0: pass\n    return 5", "timeout", ""),
        ],
    );
    let checked = home.run("check submissions/s0/task.py --json").exits(0).json();
    assert_eq!(checked["observations"][0]["raises"], "LookupError");

    for (error, verdict) in
        [("return 1", "pass"), ("abort()", "crash"), ("out->value = 5; return 0", "wrong")]
    {
        let body = format!("if (args->x < 0) {{ {error}; }} out->value = 5; return 0;");
        let source = format!(
            "#include <stdlib.h>\n#include \"solve.h\"\nint32_t solve(const solve_args *args, solve_result *out) {{ {body} }}"
        );
        home.write("task.c", source);
        assert_eq!(home.run("check task.c --json").json()["verdict"], verdict);
    }
}
