//! Compiling together must give what compiling alone gives.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

/// Sources that would help, break or see a neighbour if they could. Each is a whole file.
const ODD: [&str; 16] = [
    "pub fn helper(x: f64) -> f64 { x }\nfn solve(x: f64, n: i64) -> f64 { helper(x) * n as f64 }",
    "fn solve(x: f64, n: i64) -> f64 { helper(x) * n as f64 }",
    "fn solve(x: f64, n: i64) -> f64 { super::mutagrade_0::helper(x) * n as f64 }",
    "pub struct V;\nimpl From<V> for f64 { fn from(_: V) -> f64 { 1.0 } }\nfn solve(x: f64, _: i64) -> f64 { x * f64::from(V) }",
    "#[no_mangle] pub extern \"C\" fn cos(_: f64) -> f64 { 0.0 }\nfn solve(x: f64, n: i64) -> f64 { x * n as f64 }",
    "fn solve(x: f64, n: i64) -> f64 { x * n as f64 * (x - x).cos() }",
    "#[macro_export] macro_rules! twice { ($x:expr) => { $x } }\nfn solve(x: f64, n: i64) -> f64 { twice!(x) * n as f64 }",
    "fn solve(x: f64, n: i64) -> f64 { twice!(x) * n as f64 }",
    "fn solve(x: f64, n: i64) -> f64 { x * n as f64 + (module_path!() != \"submission\") as i64 as f64 }",
    "fn solve(x: f64, n: i64) -> f64 { x * n as f64 } /* never closed",
    "fn solve(x: f64, n: i64) -> f64 { let s = String::new(); drop(s); drop(s); x * n as f64 }",
    "fn solve(x: f64, n: i64) -> f64 { assert!(n != 1, \"one\"); dbg!(x) * n as f64 }",
    "fn solve(x: f64, n: i64) -> f64 { x * n as f64 + (0..200_000_000u64).map(|i| i & 0).sum::<u64>() as f64 }",
    "fn down(n: u64) -> u64 { if n == 0 { 0 } else { down(n - 1) } }\nfn solve(x: f64, n: i64) -> f64 { x * n as f64 + down(50_000_000) as f64 }",
    "fn solve(x: f64, n: i64) -> f64 { debug_assert!(false); x * n as f64 }",
    "const A: i64 = [1][3];\nfn solve(x: f64, _: i64) -> f64 { x * A as f64 }",
];

#[test]
fn a_batch_gives_the_records_that_solitary_builds_give() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\nmemory_mb = 128");
    let samples = files_under(&Path::new(REPOSITORY).join("tests/solvers"));
    let ordinary = samples.iter().filter(|path| {
        path.extension().unwrap() == "rs" && !path.ends_with("never_finishes_compiling.rs")
    });
    let sources: Vec<String> = ODD
        .map(str::to_owned)
        .into_iter()
        .chain(ordinary.map(|p| std::fs::read_to_string(p).unwrap()))
        .collect();
    // As one submitter's answers to many cases they share a compiler; as many submitters' they do not.
    for (i, source) in sources.iter().enumerate() {
        home.add_scale(&format!("c{i:02}"));
        home.remove(&format!("reference/c{i:02}"));
        home.write(&format!("together/ada/c{i:02}.rs"), source);
        home.write(&format!("alone/s{i:02}/c{i:02}.rs"), source);
    }
    let grade = |folder: &str| {
        home.run(&format!("grade {folder} --no-cache --jobs 1")).exits(0);
        let mut records = home.records();
        records.retain(|record| record["verdict"] != "missing");
        records.iter_mut().for_each(|record| record["submitter"] = "".into());
        records
    };
    let (together, alone) = (grade("together"), grade("alone"));
    assert_eq!(together.len(), sources.len());
    together.iter().zip(&alone).for_each(|(together, alone)| assert_eq!(together, alone));
    let verdicts: Vec<&str> = alone[..8].iter().map(|record| text(&record["verdict"])).collect();
    assert_eq!(
        verdicts,
        [
            "pass",
            "compile_error",
            "compile_error",
            "wrong",
            "pass",
            "pass",
            "pass",
            "compile_error"
        ]
    );
}

/// The records of one model's samples, less what tells of their places.
fn graded_together(home: &Home, sources: &[String]) -> Vec<Value> {
    let sample = |source| json!({"task_id": "scale", "language": "rust", "solution": source});
    home.write("model.jsonl", jsonl(sources.iter().map(sample)));
    home.run("grade model.jsonl --no-cache --jobs 1").exits(0);
    let unplaced = |mut record: Value| {
        (record["sample"], record["line"]) = (Value::Null, Value::Null);
        record
    };
    home.records().into_iter().map(unplaced).collect()
}

#[test]
fn a_batch_holds_through_any_number_of_errors() {
    // Built alone, each has `solve` at the same place in its library, and so gives the same result.
    let probe = |i| {
        let address = "let own: fn(f64, i64) -> f64 = solve; (own as usize % 4096) as f64";
        format!("fn solve(_: f64, _: i64) -> f64 {{ {address} }} // {i}")
    };
    // Each of these ends the compiler's run before it has read the next.
    let fatal = |i| format!("fn solve(x: f64, _: i64) -> f64 {{ x }} /* {i}");
    let in_a_macro = "fn solve(x: f64, _: i64) -> f64 { println!(\"{}\", vec![x]); x }".to_owned();
    let sources = Vec::from_iter((0..7).map(fatal).chain([in_a_macro]).chain((0..3).map(probe)));
    let records = graded_together(&Home::scale(), &sources);
    assert!(records[..8].iter().all(|record| record["verdict"] == "compile_error"));
    let results: HashSet<&str> = records[8..].iter().map(|r| text(&r["fingerprint"])).collect();
    assert_eq!(results.len(), 3);
}

#[test]
fn a_neighbours_error_hides_none_of_a_samples_own() {
    let home = Home::scale();
    let two_errors = |name| format!("fn solve(x: f64, _: i64) -> f64 {{ let a: i64 = x; {name} }}");
    let in_a_macro = "fn solve(x: f64, n: i64) -> f64 { println!(\"{}\", vec![x]); n }";
    let sources = [
        two_errors("y"),
        in_a_macro.into(),
        two_errors("z"),
        "impl Missing for V {} struct V;".into(),
    ];
    let alone = [0, 1].map(|i| graded_together(&home, &sources[i..=i]).remove(0));
    assert_eq!(graded_together(&home, &sources)[..2], alone);
    assert!(["E0277", "E0308"].iter().all(|code| text(&alone[1]["message"]).contains(code)));
    assert!(["E0425", "E0308"].iter().all(|code| text(&alone[0]["message"]).contains(code)));
}
