//! Compiling together must give what compiling alone gives.

use std::path::Path;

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

#[test]
fn precompiled_headers_give_nobody_more_than_they_include() {
    let home = Home::scale();
    let solver = |headers: &str, n: usize| {
        format!(
            "{headers}\n#include \"solve.h\"\nint32_t solve(const solve_args *a, solve_result *out) {{\n\
                 static std::vector<double> all({n}); out->value = a->x * a->n; return 0; }}\n"
        )
    };
    (0..4).for_each(|n| {
        home.write(
            &format!("submissions/a{n}/scale.cpp"),
            solver("#include <vector>\n#include <cmath>", n),
        )
    });
    home.write("submissions/lacks/scale.cpp", solver("#include <cmath>", 1));
    home.write(
        "submissions/more/scale.cpp",
        solver("#include <cmath>\n#include <iostream>\n#include <vector>", 1),
    );
    home.run("grade --jobs 1").exits(0);
    assert_eq!(home.verdicts(), "a0:pass a1:pass a2:pass a3:pass lacks:compile_error more:pass");
}
