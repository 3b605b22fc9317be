//! C and C++ solvers that are written as their users write a function.

use serde_json::json;

use crate::support::*;

/// A solver's extension, its text, its verdict, and a part of its message or notes.
type Row<'a> = (&'a str, &'a str, &'a str, &'a str);

/// The `args` of a contract, from words such as `n:i64`.
fn args(list: &str) -> String {
    let mut fields = Vec::new();
    for arg in list.split_whitespace() {
        let (name, ty) = arg.split_once(':').unwrap();
        fields.push(format!("{{ name = '{name}', type = '{ty}' }}"));
    }
    format!("args = [{}]\n", fields.join(", "))
}

/// Grades each row as the submitter `s0`, `s1` and so on. The extension `both` stands for C and C++.
#[track_caller]
fn assert_verdicts(home: &Home, rows: &[Row]) {
    let mut submitted = Vec::new();
    for (i, row) in rows.iter().enumerate() {
        for extension in ["c", "cpp"] {
            if row.0 == extension || row.0 == "both" {
                home.write(&format!("submissions/s{i}-{extension}/task.{extension}"), row.1);
                submitted.push((format!("s{i}-{extension}"), row));
            }
        }
    }
    home.run("grade").exits(0);
    let mut faults = Vec::new();
    for (submitter, (_, source, verdict, says)) in submitted {
        let record = home.record(&submitter, "task");
        let told = format!("{}\n{}", text(&record["message"]), record["notes"]);
        if record["verdict"] != *verdict || !told.contains(says) || told.contains("mutagrade") {
            faults.push(format!("{submitter}: {source}\ngot {}: {told}", record["verdict"]));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn the_entry_may_be_a_function_an_alias_or_a_method() {
    let keys = format!("entry = 'times'\n{}returns = 'f64'", args("x:f64 n:i64"));
    let home = Home::task(&keys, &[json!({"args": [1.5, 3], "expected": 4.5})]);
    let wanted = "double times(double x, long long n);";
    #[rustfmt::skip]
    assert_verdicts(&home, &[
        ("both", "static double times(double, int);\nint main() { return times(1, 2); }\n\
                  static double times(const double x, int n) { return n ? x + times(x, n - 1) : 0; }", "pass", ""),
        ("both", "#define int long long\n#define size 3\ninline float times(float x, int n) { return x * n; }", "pass", ""),
        ("both", "double mine(double x, short n) { return x * n; }\n#define times mine", "pass", ""),
        ("both", "double mine(double x, long n) { return x * n; }\ndouble (*times)(double, long) = mine;", "pass", ""),
        ("both", "#include \"solve.h\"\nint32_t times(const solve_args *a, solve_result *o) { o->value = a->x * a->n; return 0; }", "pass", ""),
        ("c", "#ifdef OLD\nint times(int x, int n) { return 0; }\n#else\ndouble times(double x, bool n) { return x; }\n#endif", "wrong", "n has the value 3, which does not fit"),
        ("cpp", "int times(int x, int n) { return 0; }\nauto times(double x, int n, int k = 1) { return x * n * k; }\n\
                 int times(int) { return 0; }", "wrong", "x has the value 1.5, which does not fit the type int"),
        ("cpp", "int times(int x, int n) { return 0; }\nauto times(double x, int n) { return x * n; }", "pass", ""),
        ("cpp", "template <class T> T times(T x, int n, T more = 0) { return x * n + more; }", "pass", ""),
        ("cpp", "const auto times = [](double x, unsigned n) { return x * n; };", "pass", ""),
        ("cpp", "namespace hw { double times(double x, int n) noexcept { return x * n; } }", "pass", ""),
        ("cpp", "struct Solution { static double times(double x, int n) { return x * n; } };", "pass", ""),
        ("cpp", "class Solution { vector<double> all; public:\n double times(double x, int n) {\n\
                 all.assign(n, x); return accumulate(all.begin(), all.end(), 0.0); } };", "pass", "LeetCode"),
        ("cpp", "class Solution { double times(double x, int n) { return x * n; } };", "invalid", "not public"),
        ("both", "double solve(double x, int n) { return x * n; }\nint timed(int n) { return n; }", "invalid", "no function named times; the nearest is timed"),
        ("c", "double times(double x) { return x; }", "compile_error", wanted),
        ("cpp", "double times(double x) { return x; }", "invalid", wanted),
        ("c", "void times(double x, char *n) {}", "compile_error", wanted),
        ("cpp", "void times(double x, char *n) {}", "invalid", wanted),
        ("both", "\ndouble times(double x, int n) {\nreturn x * n;", "compile_error", ":3:"),
        ("both", "double lost(double);\ndouble times(double x, int n) { return lost(x); }", "compile_error", "lost"),
        ("both", "double times(double x, int n) {\n// \\\nx *= n;\nreturn x; }", "wrong", "ends in a backslash"),
    ]);
}

#[test]
fn nothing_is_truncated() {
    let keys = format!("{}returns = 'i64'", args("xs:list<i64> x:f64"));
    let items: Vec<i64> = (0..200).map(|i| i * 1000).collect();
    let home = Home::task(&keys, &[json!({"args": [items, 0.5], "expected": -1})]);
    #[rustfmt::skip]
    assert_verdicts(&home, &[
        ("both", "#include \"solve.h\"\nlong solve(const int xs[], unsigned char n, float x) { return xs[n - 1] - 199001; }", "pass", ""),
        ("both", "double solve(solve_list_i64 xs, double x) { return xs.len - 201.0; }", "pass", ""),
        ("both", "int solve(short *xs, int n, double x) { return -1; }", "wrong", "xs has the value 33000, which does not fit the type short"),
        ("both", "int solve(int *xs, char n, double x) { return -1; }", "wrong", "the length of xs has the value 200"),
        ("both", "int solve(int *xs, int n, int x) { return -1; }", "wrong", "x has the value 0.5"),
        ("both", "unsigned long solve(int *xs, int n, double x) { return -1; }", "wrong", "18446744073709551615, which does not fit"),
        ("both", "double solve(int *xs, int n, double x) { return -1.25; }", "wrong", "-1.25, which does not fit"),
        ("cpp", "#include <array>\nint solve(std::array<int, 3> xs, double x) { return -1; }", "wrong", "does not fit an array of 3"),
    ]);
}

#[test]
fn named_results_are_a_struct_and_strings_are_the_languages_own() {
    let results = "[{ name = 'word', type = 'string' }, { name = 'found', type = 'bool' }, \
                   { name = 'at', type = 'i64' }]";
    let keys = format!("{}returns = {results}", args("words:list<string> letter:string"));
    let home =
        Home::task(&keys, &[json!({"args": [["ab", "cd"], "c"], "expected": ["cd", true, 1]})]);
    let tuple = "#include <string>\n#include <tuple>\n#include <vector>\nusing namespace std;\n\
                 auto solve(vector<string_view> &&w, const string &c) { return tuple(string(w[1]) + MORE, true, 1u); }";
    #[rustfmt::skip]
    assert_verdicts(&home, &[
        ("both", "struct hit { const char *w; int found, at; };\ntypedef struct hit Hit;\n\
                  Hit solve(const char *words[], int n, char c) { Hit h = {words[1], words[1][0] == c, n - 1}; return h; }", "pass", ""),
        ("both", "typedef char *string;\ntypedef struct { char w[8]; char found; long at; } R;\n\
                  R solve(string *words, long n, string c) { R r = {\"cd\", 1, 1}; return r; }", "pass", ""),
        ("both", "#include \"solve.h\"\nsolve_result solve(char **w, int n, char *c) { solve_result r = {w[1], 1, 1}; return r; }", "pass", ""),
        ("c", "typedef struct { char *w; int found; } R;\nR solve(char **w, int n, char *c) { R r = {w[1], 1}; return r; }", "compile_error", "Result solve("),
        ("cpp", "typedef struct { char *w; int found; } R;\nR solve(char **w, int n, char *c) { R r = {w[1], 1}; return r; }", "invalid", "Result solve("),
        ("both", "typedef struct { char *w; int found, at; } R;\nR solve(char *w, int n, char *c) { R r = {w, 1, 1}; return r; }", "wrong", "does not fit the type char"),
        ("cpp", &tuple.replace("MORE", "\"\""), "pass", ""),
        ("cpp", &tuple.replace("MORE", "'\\0'"), "wrong", "a string with the character"),
    ]);
}

#[test]
fn cpp_containers_nest() {
    let ty = "map<string,list<tuple<bool,option<f64>,set<i64>>>>";
    let value = json!({"a": [[true, null, [1, 2]], [false, 0.5, []]], "b": []});
    let keys = format!("{}returns = '{ty}'", args(&format!("x:{ty}")));
    let home = Home::task(&keys, &[json!({"args": [value], "expected": value})]);
    let stub = home.run("header task --language cpp").exits(0).stdout;
    let shown: Vec<&str> = stub.lines().filter_map(|line| line.strip_prefix("//     ")).collect();
    let as_shown = shown.join("\n").replace(';', " { return x; }");
    let unordered = "#include <deque>\n#include <optional>\n#include <string>\n#include <unordered_map>\n\
                     #include <unordered_set>\nusing namespace std;\n\
                     struct Row { bool b; optional<float> f; unordered_set<int> s; };\n\
                     using Table = unordered_map<string, deque<Row>>;\n\
                     const Table &solve(Table &x) { return x; }";
    assert_verdicts(&home, &[("cpp", &as_shown, "pass", ""), ("cpp", unordered, "pass", "")]);
}

#[test]
fn an_exception_is_the_expected_error_and_a_misfit_or_a_signal_is_not() {
    let keys = format!("{}returns = 'i64'", args("n:i64"));
    let fixtures =
        [json!({"args": [-1], "raises": "ValueError"}), json!({"args": [2], "expected": 2})];
    let home = Home::task(&keys, &fixtures);
    #[rustfmt::skip]
    assert_verdicts(&home, &[
        ("cpp", "int solve(int n) { if (n < 0) throw n; return n; }", "pass", ""),
        ("cpp", "int32_t solve(const solve_args *a, solve_result *o) { if (a->n < 0) throw 1; o->value = a->n; return 0; }", "pass", ""),
        ("cpp", "#include <stdexcept>\nint solve(int n) { throw std::domain_error(\"too low\"); }", "crash", "std::domain_error: too low"),
        ("cpp", "int solve(int n) { static char *p; if (n < 0) p = new char[1L << 40]; return n + !!p; }", "memory", ""),
        ("both", "int solve(unsigned n) { return n; }", "wrong", "does not fit the type unsigned int"),
        ("both", "int solve(int n) { if (n < 0) __builtin_abort(); return n; }", "crash", ""),
    ]);
}

#[test]
fn a_prelude_may_be_unmentioned_included_copied_or_pasted() {
    let keys = format!("prelude = ['given.h']\n{}returns = 'f64'", args("x:f64"));
    let home = Home::task(&keys, &[json!({"args": [1.5], "expected": 4.0})]);
    let pair = "typedef struct { double a, b; } Pair;\n";
    let twice = "double twice(double x) { return 2 * x; }\n";
    let given = format!("{pair}{twice}static double sum(Pair p) {{ return p.a + p.b; }}\n");
    home.write("contracts/task/given.h", &given);
    let uses = "double solve(double x) { Pair p = {twice(x), 1}; return sum(p); }";
    let includes = format!("#include \"given.h\"\n{uses}");
    home.write("submissions/s2-c/given.h", &given);
    home.write("submissions/s2-cpp/given.h", &given);
    #[rustfmt::skip]
    assert_verdicts(&home, &[
        ("both", uses, "pass", ""),
        ("both", &includes, "pass", ""),
        ("both", &includes, "pass", ""),
        ("both", &format!("{given}{uses}"), "pass", ""),
        ("both", &format!("{pair}double twice(double y) {{ return y + y; }}\n{uses}"), "pass", ""),
        ("both", &format!("{pair}{twice}int broken = ;\n{uses}"), "compile_error", ":3:14:"),
        ("both", "int32_t solve(const solve_args *a, solve_result *o) { o->value = twice(a->x) + 1; return 0; }", "pass", ""),
    ]);
}

#[test]
fn an_entry_that_the_library_also_has_is_the_solvers_own() {
    let keys = format!("entry = 'strlen'\n{}returns = 'i64'", args("s:string"));
    let home = Home::task(&keys, &[json!({"args": ["abc"], "expected": 3})]);
    #[rustfmt::skip]
    assert_verdicts(&home, &[
        ("c", "unsigned long strlen(const char *s) { return 7; }", "wrong", "7"),
        ("both", "#include <string.h>\nint length(char *s) { return strlen(s); }", "invalid", "no function named strlen"),
        ("cpp", "#include <string.h>\n#include <string>\nint strlen(std::string s) { return s.size(); }", "pass", ""),
    ]);
}
