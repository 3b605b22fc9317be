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

/// Runs a line of shell in the home, as a student would to make an archive.
fn shell(home: &Home, line: &str) {
    Ran::of(home.program("bash", "-ec").arg(line)).exits(0);
}

#[test]
fn tar_archives_are_opened_like_zips() {
    let home = Home::scale();
    home.write("lab/scale.py", RIGHT_PY);
    home.write("lab/inner.zip", zip(&[("solve.py", RIGHT_PY)]));
    home.write("old/scale.py", WRONG_PY);
    shell(
        &home,
        "mkdir -p class/{cut,link,nested,backup}
         tar czf class/ada.tar.gz lab/scale.py
         tar cf class/ben.tar ./lab/scale.py
         head -c 60 class/ada.tar.gz > class/cut/hw.tgz
         ln -s \"$PWD/lab/scale.py\" scale.py; tar cf class/link/hw.tar scale.py
         tar czf class/nested/hw.tgz lab/inner.zip
         cp lab/scale.py class/backup; tar czf class/backup/old.tgz old
         tar czf class.tgz class",
    );
    home.run("grade class.tgz").exits(0).says("old.tgz/old/scale.py: it differs from scale.py");
    assert_eq!(
        home.verdicts(),
        "ada:pass backup:pass ben:pass cut:invalid link:invalid nested:pass"
    );
    assert!(text(&home.record("cut", "scale")["message"]).contains("damaged"));
    assert!(text(&home.record("link", "scale")["message"]).contains("never followed"));
}

#[test]
fn bzip2_xz_and_deflate64_are_read() {
    let home = Home::scale();
    // Python has both compressors, where a machine may lack their programs.
    home.write("scale.py", RIGHT_PY);
    shell(
        &home,
        "mkdir class; for kind in bz2 xz; do
         python3 -m tarfile -c class/$kind.tar.$kind scale.py; done",
    );
    // So short a Deflate stream is Deflate64 too, once its two headers say so.
    let mut archive = zip(&[("scale.py", RIGHT_PY)]);
    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    for method in [8, directory + 10] {
        assert_eq!(std::mem::replace(&mut archive[method], 9), 8);
    }
    home.write("class/windows.zip", archive);
    home.run("grade class").exits(0);
    assert_eq!(home.verdicts(), "bz2:pass windows:pass xz:pass");
}
