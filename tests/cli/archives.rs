use crate::support::*;

#[test]
fn an_inner_archive_is_opened_and_a_bad_one_costs_only_its_owner() {
    let home = Home::scale();
    let good = zip(&[("hw\\solve.py", RIGHT_PY)]);
    let nested = (0..6).fold(good.clone(), |inner, _| zip(&[("again.zip", inner)]));
    let bomb = zip(&[("solve.py", vec![b' '; 8 << 20])]);
    home.write(
        "class.zip",
        zip(&[
            ("ada.zip", zip(&[("inner.zip", &good)])),
            ("bomb/hw.zip", bomb),
            ("cut/hw.zip", good[..good.len() / 2].to_vec()),
            ("deep/hw.zip", nested),
        ]),
    );
    home.run("grade class.zip").exits(0);
    assert_eq!(home.verdicts(), "ada:pass bomb:invalid cut:invalid deep:invalid");
    for (submitter, why) in [
        ("bomb", "size limit of 2 MiB"),
        ("cut", "damaged"),
        ("deep", "limit of 4 nested archives"),
    ] {
        assert!(text(&home.record(submitter, "scale")["message"]).contains(why), "{submitter}");
    }
}

#[test]
fn no_entry_lands_outside() {
    let home = Home::scale();
    let absolute = format!("{}/absolute.py", home.top().display());
    let escapes = zip(&[
        ("../../escaped.py", WRONG_PY),
        ("a/../../../escaped.py", WRONG_PY),
        (&absolute, ""),
    ]);
    home.write(
        "class.zip",
        zip(&[
            ("ada/solve.py", RIGHT_PY.as_bytes()),
            ("ada/../ben/solve.py", b"oops"),
            ("ben/solve.py", RIGHT_PY.as_bytes()),
            ("eve/hw.zip", &escapes),
        ]),
    );
    let temporary = home.top().join("a/b/tmp");
    std::fs::create_dir_all(&temporary).unwrap();
    Ran::of(home.command("grade class.zip").env("TMPDIR", temporary)).exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:pass eve:missing");
    assert!(
        !files_under(home.top())
            .iter()
            .any(|path| path.ends_with("escaped.py") || path.ends_with("absolute.py"))
    );
}

#[test]
fn a_damaged_download_is_refused_and_changes_nothing() {
    let home = Home::scale();
    home.write("class.zip", "not a zip");
    home.run("grade class.zip").exits(2).says("class.zip: the archive is damaged");
    assert!(!home.path("results").exists());
}
