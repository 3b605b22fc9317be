//! Rust solvers that are written as Rust's users write a function.

use serde_json::{Value, json};

use crate::support::*;

/// A solver, and its verdict. After a colon may come a phrase that its message must hold.
type Trial<'a> = (&'a str, &'a str);

/// Writes a case whose function is `f`. Its arguments are `a`, `b` and so on.
fn add_case(home: &Home, id: &str, args: &[&str], returns: &str, fixtures: &[Value]) {
    let mut contract = format!("statement = \"s\"\nentry = \"f\"\nreturns = {returns}\nargs = [");
    for (name, ty) in ('a'..).zip(args) {
        contract += &format!("{{ name = \"{name}\", type = \"{ty}\" }},");
    }
    home.write("grader.toml", "");
    home.write(&format!("contracts/{id}/contract.toml"), contract + "]\n");
    home.write(&format!("contracts/{id}/fixtures.jsonl"), jsonl(fixtures.iter().cloned()));
}

/// Grades the solvers of each case, and checks what each gets. Returns how many did not run from a batch.
///
/// Each is one submitter's answer to a copy of its case, so that they may share a batch.
fn check(home: &Home, cases: &[(&str, &[Trial])]) -> usize {
    let mut copies = Vec::new();
    for (case, trials) in cases {
        for (source, outcome) in *trials {
            let copy = format!("{case}-{:02}", copies.len());
            for path in files_under(&home.path(&format!("contracts/{case}"))) {
                let name = path.file_name().unwrap().display();
                home.write(&format!("contracts/{copy}/{name}"), std::fs::read(&path).unwrap());
            }
            home.write(&format!("trials/ada/{copy}.rs"), source);
            copies.push((copy, source, outcome));
        }
    }
    let log = home.run("grade trials --no-cache --jobs 1 -v").exits(0).stderr;
    let mut faults = String::new();
    for (copy, source, outcome) in &copies {
        let record = home.record("ada", copy);
        let (verdict, phrase) = outcome.split_once(": ").unwrap_or((outcome, ""));
        let message = record["message"].as_str().unwrap_or_default();
        let is_as_expected = record["verdict"] == verdict && message.contains(phrase);
        if !is_as_expected || message.contains("mutagrade") {
            faults += &format!("{source}\ngot {}: {message}\n\n", record["verdict"]);
        }
    }
    assert!(faults.is_empty(), "{faults}");
    copies.len() - log.matches("route=Batch").count()
}

#[test]
fn a_solver_chooses_its_own_types() {
    let home = Home::empty();
    add_case(
        &home,
        "nth",
        &["list<i64>", "i64"],
        "'i64'",
        &[json!({"args": [[4, 5, 300], 1], "expected": 5})],
    );
    let words = json!({"args": [["b", "é"], "é"], "expected": ["é"]});
    add_case(&home, "only", &["list<string>", "string"], "'list<string>'", &[words]);
    let rows = json!({"args": [[[1.5, 2.0]], [0, 1]], "expected": [2.0, 1]});
    add_case(
        &home,
        "cell",
        &["list<list<f64>>", "tuple<i64, i64>"],
        "'option<tuple<f64, i64>>'",
        &[rows],
    );
    let counts = json!({"args": [{"a": 1, "b": 2}, ["b"]], "expected": {"b": 2}});
    add_case(&home, "keep", &["map<string, i64>", "set<string>"], "'map<string, i64>'", &[counts]);
    let lone = json!({"args": [[2, 2], true], "expected": [[2]]});
    add_case(
        &home,
        "lone",
        &["list<i64>", "option<bool>"],
        "[{ name = 'n', type = 'set<i64>' }]",
        &[lone],
    );
    #[rustfmt::skip]
    let built_alone = check(&home, &[
        ("nth", &[
            ("fn f(a: Vec<i32>, b: usize) -> i32 { a[b] }", "pass"),
            ("fn f(a: &mut [u16], mut b: u8) -> u128 { a.reverse(); b += 0; a[b as usize].into() }", "pass"),
            ("fn f<'a>(a: &'a Vec<isize>, b: &i128) -> &'a isize { &a[*b as usize] }", "pass"),
            ("const N: usize = 3; type Row = [u64; N]; fn f(a: Row, b: f32) -> u64 { a[b as usize] }", "pass"),
            ("fn f<T: Copy>(a: Vec<T>, b: usize) -> T { a[b] }", "pass"),
            ("fn f(a: &[u8], b: usize) -> u8 { a[b] }", "wrong: the argument a holds 300, which does not fit your type u8"),
            ("fn f(a: [i64; 2], b: usize) -> i64 { a[b] }", "wrong: length 3, which does not fit your array of length 2"),
            ("fn f(a: &[i128], b: usize) -> i128 { a[b] + (1 << 64) }", "wrong: the result holds 18446744073709551621, which"),
        ]),
        ("only", &[
            ("fn f<'a>(a: Vec<&'a str>, b: String) -> Vec<&'a str> { a.into_iter().filter(|w| *w == b).collect() }", "pass"),
            ("fn f<'a>(a: &'a [&'a str], _: &mut String) -> &'a [&'a str] { &a[1..] }", "pass"),
            ("fn f(a: &[char], b: char) -> [char; 1] { assert!(a.contains(&b)); [b] }", "pass"),
        ]),
        ("cell", &[
            ("fn f(a: &[&[f32]], (i, j): (usize, usize)) -> Option<(f32, usize)> { Some((a[i][j], j)) }", "pass"),
            ("fn f(a: &[Vec<f64>], [i, j]: [u32; 2]) -> Option<(f64, u32)> { Some((a[i as usize][1], j)) }", "pass"),
        ]),
        ("keep", &[
            ("use std::collections::*; fn f(a: &HashMap<String, i64>, b: &HashSet<String>) -> HashMap<String, i64> {
                 let mut a = a.clone(); a.retain(|k, _| b.contains(k)); a }", "pass"),
            ("use std::collections::*; fn f(mut a: BTreeMap<char, u8>, b: BTreeSet<char>) -> BTreeMap<char, u8> {
                 a.retain(|k, _| b.contains(k)); a }", "pass"),
            ("fn f(a: &[(String, i64)], b: &[String]) -> Vec<(String, i64)> { vec![(b[0].clone(), a.len() as i64)] }", "pass"),
            ("fn f<'a>(a: Vec<(&str, u8)>, b: &[&'a str]) -> Vec<(&'a str, usize)> { vec![(b[0], a.len())] }", "pass"),
        ]),
        ("lone", &[
            ("fn f(a: Vec<u8>, _: Option<bool>) -> std::collections::HashSet<u8> { a.into_iter().collect() }", "pass"),
            ("fn f(a: Vec<u8>, _: Option<&bool>) -> (Vec<u8>,) { (vec![a[0]],) }", "pass"),
        ]),
    ]);
    assert_eq!(built_alone, 0);
}

#[test]
fn an_err_or_a_panic_is_an_error_and_a_misfit_is_not() {
    let home = Home::empty();
    let fixtures =
        [json!({"args": [2], "expected": 2}), json!({"args": [-1], "raises": "ValueError"})];
    add_case(&home, "sure", &["i64"], "'i64'", &fixtures);
    #[rustfmt::skip]
    check(&home, &[("sure", &[
        ("fn f(a: i32) -> Result<u32, Box<dyn std::error::Error>> { Ok(a.try_into()?) }", "pass"),
        ("fn f(a: i32) -> i32 { assert!(a > 0); a }", "pass"),
        ("struct Mute; fn f(a: i64) -> Result<i64, Mute> { if a < 0 { Err(Mute) } else { Ok(a) } }", "pass"),
        ("fn f(a: usize) -> usize { a }", "wrong: holds -1, which does not fit your type usize"),
        ("fn f(a: i64) -> Result<i64, String> { Err(format!(\"no {a}\")) }", "crash: f returned Err(no 2)"),
        ("#[derive(Debug)] enum E { Bad(i8) } fn f(a: i8) -> Result<i8, E> { Err(E::Bad(a)) }", "crash: Err(Bad(2))"),
    ])]);
}

#[test]
fn the_function_is_found_in_each_form_or_its_fault_is_named() {
    let home = Home::empty();
    add_case(&home, "len", &["list<i64>"], "'i64'", &[json!({"args": [[7, 7]], "expected": 2})]);
    #[rustfmt::skip]
    check(&home, &[("len", &[
        ("impl Solution { pub fn f(a: Vec<i32>) -> i32 { Self::g(&a) } fn g(a: &[i32]) -> i32 { a.len() as i32 } }", "pass"),
        ("struct Solution {} impl Solution { fn f(&self, a: &[i64]) -> i64 { a.len() as i64 } }", "pass"),
        ("struct Solution(usize); impl Solution { fn new() -> Self { Self(1) } fn f(&mut self, a: &[u8]) -> usize { self.0 * a.len() } }", "pass"),
        ("#[derive(Default)] struct Solution(usize); trait F { fn f(self, a: &[u8]) -> usize; }
          impl F for Solution { fn f(self, a: &[u8]) -> usize { self.0 + a.len() } }", "pass"),
        ("fn mine(a: &[u8]) -> usize { a.len() } use mine as f;", "pass"),
        ("fn mine(a: &[u8]) -> usize { a.len() } const f: fn(&[u8]) -> usize = mine;", "pass"),
        ("#![no_std]\nfn f(a: &[u8]) -> usize { a.len() }", "pass"),
        ("fn f<R: From<u8>>(a: &dyn AsRef<[i64]>) -> R { (a.as_ref().len() as u8).into() }", "pass"),
        ("#[no_mangle] extern \"C\" fn solve(a: &[usize; 2], out: &mut usize) -> i32 { *out = a[1]; 0 }", "pass"),
        ("fn f(a: Vec<u8>) -> usize { a.from_argument() }", "compile_error: no method named `from_argument`"),
        ("\nfn f(a: &[i64], n: usize) -> i64 { 2 }", "compile_error: :2: f has the wrong signature: it takes 2 arguments, not 1"),
        ("fn f(a: std::collections::HashSet<i64>) -> i64 { 2 }", "compile_error: parameter 1 cannot take a, of type Vec<i64>"),
        ("fn f(a: &[i64]) -> f64 { 2.0 }", "compile_error: read as i64. The case wants:\n    fn f(a: &[i64]) -> i64"),
        ("struct Solution(u8); impl Solution { fn f(&self, a: &[i64]) -> i64 { 2 } }", "compile_error: needs a new()"),
    ])]);
    home.write("len.rs", "fn main() {} fn other() {} fn ff(a: &[i64]) -> i64 { 2 }");
    home.run("check len.rs").exits(1).says("no function named f; the nearest is ff");
}

const GIVEN: &str = "use std::collections::HashMap;\n\
    struct Point { x: f64 }\n\
    impl Point { fn twice(&self) -> f64 { self.x * 2.0 } }\n\
    macro_rules! same { ($x:expr) => { $x } }\n\
    pub fn double(x: f64) -> f64 { Point { x }.twice() }\n";

fn home_with_preludes(preludes: &[(&str, &str)]) -> Home {
    let home = Home::empty();
    add_case(&home, "twice", &["f64"], "'f64'", &[json!({"args": [1.5], "expected": 3})]);
    let names: Vec<&str> = preludes.iter().map(|(name, _)| *name).collect();
    let contract = home.read("contracts/twice/contract.toml");
    home.write("contracts/twice/contract.toml", format!("{contract}prelude = {names:?}\n"));
    for (name, text) in preludes {
        home.write(&format!("contracts/twice/{name}"), text);
    }
    home
}

#[test]
fn a_prelude_may_be_used_unnamed_or_imported_or_pasted() {
    let home = home_with_preludes(&[("given.rs", GIVEN)]);
    let plain = "fn f(a: f64) -> f64 { double(a) }";
    #[rustfmt::skip]
    check(&home, &[("twice", &[
        ("fn f(x: f64) -> f64 { let _: HashMap<u8, u8>; same!(Point { x }).twice() }", "pass"),
        (&format!("mod given; use given::double; {plain}"), "pass"),
        (&format!("use crate::given::*; {plain}"), "pass"),
        (&format!("include!(\"given.rs\"); {plain}"), "pass"),
        (&format!("{GIVEN} fn f(a: f64) -> f64 {{ same!(double(a)) }}"), "pass"),
        (&format!("mod copy {{ {GIVEN} }} use copy::*; {plain}"), "pass"),
        ("fn f(a: f64) -> f64 {\n double(a).sqrt(a) }", "compile_error: :2:"),
    ])]);
}

#[test]
fn a_submitters_copy_of_a_prelude_is_the_one_that_is_used() {
    let home = Home::scale();
    home.write("contracts/scale/contract.toml", format!("{SCALE}prelude = ['given.rs']"));
    home.write("contracts/scale/given.rs", GIVEN);
    let solver = "mod given; fn solve(x: f64, n: f64) -> f64 { given::double(x) * n / 2.0 }";
    home.write("submissions/ada/scale.rs", solver);
    home.write("submissions/ada/given.rs", GIVEN);
    home.write("submissions/ben/scale.rs", solver.replace("double", "more"));
    home.write("submissions/ben/given.rs", "pub fn more(x: f64) -> f64 { x + x }");
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:pass");
    assert_eq!(
        home.record("ben", "scale")["notes"],
        json!(["Your given.rs differs from the case's, and yours was used."])
    );
}

#[test]
fn each_member_of_a_batch_has_preludes_of_its_own() {
    let home = home_with_preludes(&[
        ("a.rs", "struct P(f64);"),
        ("my-b.rs", "fn p(x: f64) -> P { P(x) }"),
    ]);
    let adds_a_method =
        "impl P { fn m(&self) -> f64 { self.0 * 2.0 } } fn f(a: f64) -> f64 { p(a).m() }";
    #[rustfmt::skip]
    let built_alone = check(&home, &[("twice", &[
        (adds_a_method, "pass"),
        ("impl Solution { fn f(a: f32) -> f64 { p(a.into()).0 * 2.0 } }", "pass"),
        ("fn f(a: f64) -> f64 { p(a).m() }", "compile_error: no method named `m`"),
    ])]);
    assert_eq!(built_alone, 1);
}

#[test]
fn a_faulty_prelude_decides_nobodys_grade() {
    let home = home_with_preludes(&[("given.rs", "fn double(x: f64) -> f64 { y }")]);
    home.write("twice.rs", "fn f(a: f64) -> f64 { a * 2.0 }");
    let record = home.run("check twice.rs --json").says("prelude fails in Rust");
    assert!(!record.all().contains("compile_error"), "{}", record.all());

    home.write("contracts/twice/given.rs", "fn f(a: f64) -> f64 { a * 2.0 }");
    home.write("twice.rs", "fn g() {}");
    home.run("check twice.rs").exits(1).says("there is no function named f");
}
