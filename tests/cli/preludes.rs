//! Precompiled headers and paused compilers must give what a plain compile gives.

use std::process::Stdio;

use crate::support::*;

/// Enough uses of a set of headers for it to be precompiled, in either language.
const WARM_UP: usize = 5;

fn solver(before: &str, value: &str) -> String {
    format!(
        "#include <math.h>\n#include \"solve.h\"\n{before}\n\
         int32_t solve(const solve_args *a, solve_result *out) {{ out->value = {value}; return 0; }}\n"
    )
}

/// It passes only if a paused compiler built it, for which it is an included file.
fn probe(before: &str) -> String {
    solver(
        &format!("#define JOIN(a, b) a##b\n{before}"),
        "a->x * a->n * !!JOIN(__INCLUDE_, LEVEL__)",
    )
}

/// With submitters who come first, and bring a paused compiler about.
fn warmed_up(extension: &str) -> Home {
    let home = Home::scale();
    for i in 0..WARM_UP {
        home.write(&format!("submissions/a{i}/scale.{extension}"), probe(&format!("// {i}")));
    }
    home
}

fn gives_what_plain_compiles_give(extension: &str, own: &[(&str, &str, &str)]) {
    let home = warmed_up(extension);
    let right = "a->x * a->n";
    let shared = [
        (
            "pass",
            "#define ONE 1\ndouble helper(double x) { return x; }",
            "helper(a->x) * a->n * ONE",
        ),
        ("compile_error", "", "a->x * a->n * ONE"),
        ("compile_error", "double helper(double);", "helper(a->x) * a->n"),
        ("wrong", "static double helper(double x) { return -x; }", "helper(a->x) * a->n"),
        ("pass", "", "a->x * a->n + __INCLUDE_LEVEL__ + __COUNTER__ + (__LINE__ != 4)"),
        ("pass", "", "a->x * a->n + (sizeof __FILE__ != sizeof __BASE_FILE__)"),
        ("compile_error", "void open(void) {", right),
        ("compile_error", "#if 1", right),
        ("compile_error", "__asm(\"no such instruction\");", right),
        ("compile_error", "", "EOF"),
        ("crash", "", "*(volatile double *)0"),
    ];
    let mut all: Vec<(&str, String)> = shared
        .iter()
        .chain(own)
        .map(|(verdict, before, value)| (*verdict, solver(before, value)))
        .collect();
    all.push(("pass", solver("", right).replace("#include \"solve.h\"", "")));
    all.push(("compile_error", "#include <math.h>\ndouble solve;".into()));
    for (i, (_, source)) in all.iter().enumerate() {
        home.write(&format!("submissions/b{i:02}/scale.{extension}"), source);
    }
    home.write(&format!("submissions/last/scale.{extension}"), probe(""));
    home.run("grade --no-cache --jobs 1").exits(0);
    assert_eq!(home.record("a0", "scale")["verdict"], "wrong");
    assert_eq!(home.record("last", "scale")["verdict"], "pass");
    for (i, (verdict, source)) in all.iter().enumerate() {
        let submitter = format!("b{i:02}");
        let check = format!("check submissions/{submitter}/scale.{extension} --json");
        let (paused, plain) = (home.record(&submitter, "scale"), home.run(&check).json());
        assert_eq!(plain["verdict"], *verdict, "{source}");
        for field in ["verdict", "message", "visible", "fingerprint"] {
            assert_eq!(paused[field], plain[field], "{source}");
        }
    }
}

#[test]
fn a_paused_c_compiler_gives_what_a_plain_one_gives() {
    gives_what_plain_compiles_give(
        "c",
        &[("pass", "static double step(double x) { return x; }", "step(a->x) * a->n")],
    );
}

#[test]
fn a_paused_cpp_compiler_gives_what_a_plain_one_gives() {
    let catches = "double f(double x) { try { throw x; } catch (double y) { return y; } }";
    gives_what_plain_compiles_give(
        "cpp",
        &[
            ("pass", catches, "f(a->x) * a->n"),
            ("pass", "", "a->x * a->n * std::cyl_bessel_jf(0, 0) * std::beta(1.0, 1.0)"),
        ],
    );
}

#[test]
fn a_paused_compiler_is_confined() {
    let home = warmed_up("c");
    home.write("secret.h", "#define SECRET 1\n");
    let secret = home.path("secret.h");
    home.write("submissions/eve/scale.c", probe(&format!("%:include {secret:?}")));
    let reads = format!(".incbin {secret:?}");
    home.write("submissions/mal/scale.c", probe(&format!("__asm({reads:?});")));
    home.write(
        "submissions/own/scale.c",
        probe("%:include \"solve.h\"\n__asm(\".incbin \\\"solve.h\\\"\");"),
    );
    for (landlock, user) in [("", ""), ("1", ""), ("", if is_root() { "65534" } else { "" })] {
        let mut grade = home.command("grade --no-cache --jobs 1");
        Ran::of(grade.env("MUTAGRADE_LANDLOCK_ABI", landlock).env("MUTAGRADE_RUN_AS", user))
            .exits(0);
        assert!(home.verdicts().ends_with("eve:compile_error mal:compile_error own:pass"));
    }
}

/// Its macros take many seconds to expand.
fn slow_to_compile() -> String {
    let double = |i: usize| format!("#define M{} M{i} M{i}\n", i + 1);
    probe(&format!("#define M0\n{}M26", (0..26).map(double).collect::<String>()))
}

#[test]
fn a_paused_compiler_is_held_to_the_time_limit() {
    let home = warmed_up("c");
    home.write("grader.toml", "[limits]\ncompile_ms = 600");
    home.write("submissions/slow/scale.c", slow_to_compile());
    home.write("submissions/then/scale.c", probe(""));
    home.run("grade --jobs 1").exits(0);
    assert!(home.verdicts().ends_with("slow:compile_error then:pass"));
    assert!(text(&home.record("slow", "scale")["message"]).contains("over the limit of 600 ms"));
}

#[test]
fn no_paused_compiler_outlives_the_grader() {
    let home = warmed_up("c");
    home.write("submissions/slow/scale.c", slow_to_compile());
    let mut grade = home.command("grade --jobs 1");
    let mut grader = grade.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut running = Vec::new();
    eventually("a child of the paused compiler has the slow code", || {
        running = descendants(grader.id() as i32);
        running.iter().filter(|(_, name)| name == "cc1").any(|(pid, _)| {
            let source = std::fs::read_to_string(format!("/proc/{pid}/cwd/your-submission.c"));
            source.is_ok_and(|source| source.contains("M26"))
        })
    });
    assert_eq!(running.iter().filter(|(_, name)| name == "cc1").count(), 2);
    grader.kill().unwrap();
    grader.wait().unwrap();
    eventually("they have all ended", || running.iter().all(|(pid, _)| !is_alive(*pid)));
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
