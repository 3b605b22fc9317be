//! `--first-failure`, which stops each submission early and changes no verdict.

use serde_json::json;

use crate::support::*;

#[test]
fn the_verdicts_are_those_of_a_whole_run() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncpu_ms = 300");
    let hidden = [(4.0, 9), (5.0, 10), (6.0, 11)];
    let hidden = hidden.map(|(x, n)| json!({"args": [x, n], "expected": x * f64::from(n)}));
    home.write("contracts/scale/hidden.jsonl", jsonl(hidden));
    for (name, body) in [
        ("ada", "return x * n"),
        ("ben", "return 0 if n == 3 else x * n"),
        ("cleo", "return x * n / (n != 10)"),
        ("dev", "while n == 0: pass\n    return x * n"),
    ] {
        home.write(
            &format!("submissions/{name}/scale.py"),
            format!("def solve(x, n):\n    {body}\n"),
        );
    }
    home.write(
        "submissions/eli/scale.rs",
        "fn solve(x: f64, n: i64) -> f64 { x * (n % 7) as f64 }",
    );
    let verdicts = "ada:pass ben:wrong cleo:crash dev:timeout eli:wrong";

    home.run("grade --first-failure").exits(0);
    assert_eq!(home.verdicts(), verdicts);
    assert_eq!(home.record("ben", "scale")["visible"], json!({"passed": 0, "total": 4}));
    assert_eq!(home.record("cleo", "scale")["hidden"], json!({"passed": 1, "total": 3}));
    assert_eq!(home.record("cleo", "scale")["hidden_only"], true);

    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), verdicts);
    assert_eq!(home.record("ben", "scale")["visible"]["passed"], 3);

    home.write("grader.toml", "[scoring]\npartial_credit = true");
    for command in ["grade", "stream"] {
        home.run(&format!("{command} --first-failure"))
            .exits(2)
            .says("partial credit counts every");
    }
}
