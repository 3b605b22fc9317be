use std::fs;

use crate::support::*;

#[test]
fn the_cache_goes_by_content_and_never_by_name() {
    let home = Home::scale();
    home.write("submissions/ada/scale.c", right());
    home.run("grade").exits(0);
    home.write("submissions/ada/scale.c", wrong());
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:wrong");

    home.write("one.c", "oops");
    home.write("two.c", "oops");
    home.run("check one.c --case scale").says("one.c:1:");
    let entries = files_under(&home.cache).len();
    assert!(!home.run("check two.c --case scale").says("two.c:1:").all().contains("one.c"));
    assert_eq!(files_under(&home.cache).len(), entries);
}

#[test]
fn new_fixtures_and_new_limits_are_not_answered_from_the_cache() {
    let home = Home::scale();
    let hungry = "void *volatile kept = malloc(20 << 20); out->value = n > 8 || !kept ? 0 : x * n;";
    home.write("scale.c", c_solver(hungry));
    home.run("check scale.c").exits(0);
    home.write("grader.toml", "[limits]\nmemory_mb = 16");
    home.run("check scale.c").exits(1);
    home.write("grader.toml", "");
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [1, 9], "expected": 9}"#);
    home.run("check scale.c").exits(1);
}

#[test]
fn a_damaged_entry_is_made_again() {
    let home = Home::scale();
    home.write("submissions/ada/scale.c", right());
    home.write("submissions/ben/scale.c", wrong());
    home.run("grade").exits(0);
    let mut entries = files_under(&home.cache);
    entries.retain(|path| fs::read_to_string(path).unwrap().contains("\"visible\""));
    assert_eq!(entries.len(), 2);
    let contents: Vec<Vec<u8>> = entries.iter().map(|path| fs::read(path).unwrap()).collect();
    let swapped: Vec<Vec<u8>> = contents.iter().rev().cloned().collect();
    let cut: Vec<Vec<u8>> =
        contents.iter().map(|bytes| bytes[..bytes.len() / 2].to_vec()).collect();
    for damaged in [swapped, cut] {
        entries.iter().zip(damaged).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
        home.run("grade").exits(0);
        assert_eq!(home.verdicts(), "ada:pass ben:wrong");
        assert_eq!(
            entries.iter().map(|path| fs::read(path).unwrap()).collect::<Vec<_>>(),
            contents
        );
    }
}

#[test]
fn the_cache_keeps_to_its_bound_and_can_be_cleared_or_left_out() {
    let home = Home::scale();
    for i in 0..600 {
        home.write(&format!("submissions/s{i}/scale.so"), format!("no library {i}"));
    }
    Ran::of(home.command("grade").env("MUTAGRADE_CACHE_MB", "1")).exits(0);
    assert!((100..=256).contains(&files_under(&home.cache).len()));

    home.write("../cache/notes.txt", "mine");
    home.run("cache --clear").exits(0).says("0 entries");
    home.run("grade --no-cache").exits(0);
    assert_eq!(files_under(&home.cache), [home.cache.join("notes.txt")]);
}

#[test]
fn a_wrong_result_reads_the_same_from_the_cache() {
    let home = Home::scale();
    let results = "{3: 'text', 0: float('nan'), 1: 2**100 + 1, 7: {1}}";
    home.write("scale.py", format!("def solve(x, n):\n    return {results}[n]\n"));
    let first = home.run("check scale.py").exits(1).says("actual   'text' (not a float)");
    assert_eq!(home.run("check scale.py").stdout, first.stdout);
}
