//! Each sample marks with `HERE` the lines on which it uses a forbidden name. A line of `----` ends
//! a sample, and one such as `==== util.py` starts a helper or, for `given`, a prelude.

use super::*;
use crate::code::{Code, GivenFile, Helper, Language};
use crate::value::{Returns, Signature, Type};

fn check(language: Language, forbidden: &str, samples: &str) {
    let forbidden: Vec<String> = forbidden.split(' ').map(str::to_owned).collect();
    let mut misread = Vec::new();
    for sample in samples.split("----\n") {
        let mut texts = sample.split("==== ");
        let main = texts.next().unwrap();
        let mut marked = marked_lines(&language.working_name(), main);
        let (mut helpers, mut preludes) = (Vec::new(), Vec::new());
        for (path, text) in texts.map(|file| file.split_once('\n').unwrap()) {
            marked.extend(marked_lines(path, text));
            if path.starts_with("given") {
                preludes.push(GivenFile { path: path.into(), text: text.into() });
            } else {
                helpers.push(Helper { path: path.into(), text: text.into(), linked: false });
            }
        }
        let code = Code::new(language, main.as_bytes()).with_helpers("", helpers);
        let signature = Signature::new(Vec::new(), Returns::Single(Type::I64));
        let solver = SolverSource { code: &code, signature: &signature, all_preludes: &preludes };
        let uses = find(&forbidden, solver);
        let mut found: Vec<String> =
            uses.iter().map(|it| format!("{}:{}", it.file, it.line.unwrap())).collect();
        found.sort();
        found.dedup();
        marked.sort();
        if found != marked {
            misread.push(format!("{sample}found: {found:?}\n"));
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

fn marked_lines(path: &str, text: &str) -> Vec<String> {
    let marked = text.lines().enumerate().filter(|(_, line)| line.ends_with("HERE"));
    marked.map(|(index, _)| format!("{path}:{}", index + 1)).collect()
}

#[test]
fn python() {
    let forbidden = "numpy.linalg scipy.linalg.solve sorted list.sort heapq max sqrt";
    check(Language::Python, forbidden, include_str!("samples/python.txt"));
}

#[test]
fn rust() {
    let forbidden = "sort f64::sqrt std::collections std::cmp::max qsort";
    check(Language::Rust, forbidden, include_str!("samples/rust.txt"));
}

#[test]
fn c() {
    check(Language::C, "qsort sqrt sort", include_str!("samples/c.txt"));
}

#[test]
fn cpp() {
    let forbidden = "std::sort list::sort qsort max std::set";
    check(Language::Cpp, forbidden, include_str!("samples/cpp.txt"));
}

#[test]
fn deep_code_does_not_overflow_the_stack() {
    let deep = format!("{}1{}", "f(g.h(".repeat(5000), "))".repeat(5000));
    let aliases: String = (0..5000).map(|n| format!("a{} = a{n}.b()\n", n + 1)).collect();
    check(Language::Python, "x", &format!("{aliases}def solve(): return a5000 + {deep}"));
    check(Language::Rust, "x", &format!("fn solve() {{ {deep} }}"));
    check(Language::Cpp, "x", &format!("int solve() {{ return {deep}; }}"));
}
