//! `-v` shows the grader's decisions on standard error.

use crate::support::*;

#[test]
fn verbose_names_the_toolchain_the_route_the_file_and_the_cache() {
    let home = Home::scale();
    home.write("submissions/ada/mine.c", c_solver("out->value = n * x;"));
    home.write("submissions/ada/essay.txt", "words");
    let log = home.run("grade -v").exits(0).stderr;
    let evaluated = log.lines().find(|line| line.contains("ada") && line.contains("evaluated"));
    let evaluated = evaluated.unwrap_or_else(|| panic!("{log}"));
    assert!(evaluated.contains("toolchain=") && evaluated.contains("route="), "{log}");
    assert!(log.contains("mine.c") && log.contains("essay.txt"), "{log}");
    assert!(!log.contains("taken from the cache"), "{log}");

    home.run("grade -v").exits(0).says("taken from the cache");
    assert!(!home.run("grade").exits(0).all().contains("cache"));
}
