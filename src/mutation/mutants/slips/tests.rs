use super::*;

/// The source of every variant that has one slip by this operator, or by any if that is empty.
fn variants(language: Language, source: &str, operator: &str) -> Vec<String> {
    let slips = Slips::of(&Code::new(language, source.as_bytes()), &[]);
    let mut sources = Vec::new();
    for slip in 0..slips.len() {
        if operator.is_empty() || slips.operators(&[slip]) == [operator] {
            sources.extend(slips.variant(&[slip]).map(|it| it.code.source().to_owned()));
        }
    }
    sources
}

/// What a Python function of `a`, `b` and `n` may return in the place of `expression`.
fn results(expression: &str, operator: &str) -> Vec<String> {
    let head = "def f(a, b, n):\n    return ";
    let sources = variants(Language::Python, &format!("{head}{expression}\n"), operator);
    sources.iter().map(|source| source[head.len()..].trim_end().to_owned()).collect()
}

#[test]
fn what_is_left_has_just_the_brackets_that_it_needs() {
    assert_eq!(results("abs(a - b)", "dropped call"), ["a - b"]);
    assert_eq!(results("abs(a - b) < n", "dropped call"), ["a - b < n"]);
    assert_eq!(results("abs(a - b) * n", "dropped call"), ["(a - b) * n"]);
    assert_eq!(results("(a + b) * n", "dropped term"), ["a + b", "n", "a * n", "b * n"]);
    assert_eq!(results("(a + b) / 2", "dropped brackets"), ["a + b / 2"]);
    assert_eq!(results("(a + b) * n", "wrong operator"), ["(a - b) * n", "(a + b) / n"]);
}

#[test]
fn no_slip_is_pointless_arithmetic() {
    assert_eq!(results("range(0, n + 1)", "off by one"), [""; 0]);
    assert_eq!(results("n + 1", "wrong constant"), ["n + 2"]);
    assert_eq!(results("n * 2", "wrong constant"), ["n * 3"]);
    assert_eq!(results("n % 2 == 1", "wrong constant"), ["n % 3 == 1", "n % 2 == 0"]);
    assert_eq!(results("a - b", "wrong variable"), ["a - n"]);
    assert_eq!(results("a[0]", "wrong constant"), ["a[1]", "a[-1]"]);
}

#[test]
fn a_slip_keeps_to_the_authors_habits() {
    assert_eq!(results("a[n] + b", "off by one"), ["a[n + 1] + b", "a[n - 1] + b"]);
    assert_eq!(results("a[n]+b", "off by one"), ["a[n+1]+b", "a[n-1]+b"]);
    assert_eq!(results("a[0] * b", "wrong variable"), ["a[0] * n"]);
    assert_eq!(results("a == 'x'", "wrong operator"), ["a != 'x'"]);
}

#[test]
fn a_dropped_statement_takes_its_lines_with_it() {
    let python = "def f(x):\n    if x < 0:\n        return 0\n\n    return x\n";
    assert_eq!(variants(Language::Python, python, "dropped guard"), ["def f(x):\n    return x\n"]);
    let c =
        "int f(int x) {\n    while (x > 9) {\n        x--;\n    }\n    x++;\n    return x;\n}\n";
    assert_eq!(variants(Language::C, c, "dropped statement"), [c.replace("    x++;\n", "")]);
}

#[test]
fn c_keeps_its_sizes_and_its_loops_direction() {
    let head = "void f(int n) {\n    int a[n + 2], *b = malloc(n * 4);\n";
    let source = format!("{head}    for (int i = 0; i <= n; i++) g(a[i]);\n}}\n");
    let all = variants(Language::C, &source, "");
    assert!(all.iter().any(|it| it.contains("i < n")));
    for variant in all {
        assert!(variant.starts_with(head), "{variant}");
        assert!(!["i == n", "i > n", "i + 1"].iter().any(|it| variant.contains(it)), "{variant}");
    }
}

#[test]
fn a_return_may_be_indented_into_its_loop() {
    let source = "def f(xs):\n\tfor x in xs:\n\t\tg(x)\n\n\treturn 1\n";
    let expected = "def f(xs):\n\tfor x in xs:\n\t\tg(x)\n\t\treturn 1\n";
    assert_eq!(variants(Language::Python, source, "wrong indentation"), [expected]);
}

#[test]
fn nothing_is_written_that_only_a_tool_would_write() {
    for (language, source) in [
        (Language::Python, "def f(x):\n    if x > 0:\n        x += 1\n    return x, True\n"),
        (
            Language::Rust,
            "fn f(mut x: i64) -> i64 {\n    if x > 0 {\n        x += 1;\n    }\n    x\n}\n",
        ),
        (Language::C, "int f(int x) {\n    if (x > 0)\n        x += 1;\n    return x;\n}\n"),
    ] {
        let all = variants(language, source, "");
        assert!(all.len() > 5, "{all:?}");
        for trace in ["pass", "if True", "if true", "(1)", "(0)", "(-1)", "as _", "abs", "\n\n"] {
            assert_eq!(all.iter().find(|it| it.contains(trace)), None);
        }
    }
}

#[test]
fn a_name_or_a_mut_that_loses_its_use_is_noticed() {
    let source = "fn f(a: i64) -> i64 {\n    let mut x = a * a;\n    x += 2;\n    x - 3\n}\n";
    let slips = Slips::of(&Code::new(Language::Rust, source.as_bytes()), &[]);
    let mut noticed = Vec::new();
    for variant in (0..slips.len()).filter_map(|slip| slips.variant(&[slip])) {
        if variant.leaves_unused_name {
            noticed.push(variant.code.source().to_owned());
        }
    }
    assert_eq!(noticed, [source.replace("    x += 2;\n", ""), source.replace("x - 3", "a - 3")]);
}

#[test]
fn a_definition_that_submitters_are_shown_gets_no_slip() {
    let source = "def helper(x):\n    return x + 2\n\ndef f(x):\n    return helper(x) - 2\n";
    let prelude = "def helper(x):\n    # Given.\n    return x + 2\n";
    let slips = Slips::of(&Code::new(Language::Python, source.as_bytes()), &[prelude]);
    let lines: HashSet<usize> = slips.edits.iter().map(|edit| edit.line(source)).collect();
    assert_eq!(lines, HashSet::from([5]));
}

#[test]
fn comments_go_and_leave_no_gap() {
    for (language, source, expected) in [
        (
            Language::Python,
            "# About.\n\ndef f(x):\n    '''Adds 1.'''\n\n    # One.\n    return x + 1  # not 2\n",
            "def f(x):\n    return x + 1\n",
        ),
        (
            Language::Rust,
            "/// Adds.\n/// One.\nfn f() -> &str {\n    \"// kept\" // gone\n}\n",
            "fn f() -> &str {\n    \"// kept\"\n}\n",
        ),
        (Language::Python, "# Copyright Ada\n# Adds one.\nx = 1\n", "# Copyright Ada\nx = 1\n"),
        (
            Language::C,
            "// Copyright Ada\n// and Ben\n\n/* Adds. */\nint/* a */f(int x /* b */) {}\n",
            "// Copyright Ada\n// and Ben\n\nint f(int x) {}\n",
        ),
    ] {
        assert_eq!(without_comments(source, language, ""), expected);
    }
    let prompt = "def f(x):\n    '''The task.'''\n";
    let source = format!("{prompt}    return x  # The answer.\n");
    assert_eq!(
        without_comments(&source, Language::Python, prompt),
        format!("{prompt}    return x\n")
    );
}
