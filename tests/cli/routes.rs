//! A C or C++ program has one record, whichever route builds it.

use crate::support::*;

/// Enough uses of a set of headers for it to be precompiled, in either language.
const WARM_UP: usize = 5;
const OPENING: &str = "#include <stdio.h>\n#include <math.h>\n";
const RIGHT: &str = "a->x * a->n";
/// A word that sends a program by the full route. It follows the program, so it moves no line.
const NEEDS_A_FULL_LINK: &str = "#define UNUSED realpath\n";

fn solver(opening: &str, before: &str, value: &str) -> String {
    format!(
        "{opening}#include \"solve.h\"\n{before}\n\
         int32_t solve(const solve_args *a, solve_result *out) {{ out->value = {value}; return 0; }}\n"
    )
}

/// Programs that mean the same in C and C++, each with its verdict.
fn awkward_in_both() -> Vec<(&'static str, String)> {
    let uses_math = "a->x * a->n * M_PI / M_PI";
    let mut all = Vec::new();
    for opening in [
        "#include <stdio.h> // saved in C:\\lab3\\\n#include <math.h>\n",
        "#include <stdio.h> #include <math.h>\n",
        "#include <stdio.h> /* one\n two */ #include <math.h>\n",
        "#include <stdio.h>\n#if 0\n#include <math.h>\n#endif\n",
    ] {
        all.push(("compile_error", solver(opening, "", uses_math)));
    }
    for (verdict, before, value) in [
        (
            "pass",
            "#define ONE 1\ndouble helper(double x) { return x; }",
            "helper(a->x) * a->n * ONE",
        ),
        ("compile_error", "", "a->x * a->n * ONE"),
        ("compile_error", "double helper(double);", "helper(a->x) * a->n"),
        ("pass", "static double step(double x) { return x; }", "step(a->x) * a->n"),
        ("pass", "", "a->x * a->n + __INCLUDE_LEVEL__ + __COUNTER__ + (__LINE__ != 5)"),
        (
            "pass",
            "#pragma GCC diagnostic error \"-Wunused-function\"\nstatic void f(void) {}",
            RIGHT,
        ),
        ("pass", "int grows(int n) { return n + 2147483647 > n; }", "a->x * a->n + grows(9)"),
        ("wrong", "double sum(double x) { double s; s += x; return s; }", "sum(a->x) * a->n"),
        ("compile_error", "#if 1", RIGHT),
        ("crash", "", "*(volatile double *)0"),
    ] {
        all.push((verdict, solver(OPENING, before, value)));
    }
    for (verdict, natural) in [
        ("pass", "double solve(double x, int n) { return x * n * M_PI / M_PI; }"),
        ("wrong", "double solve(double x, int n) { double s; s += x; return s * n; }"),
        ("invalid", "double solved(double x, int n) { return x; }"),
    ] {
        all.push((verdict, format!("{OPENING}{natural}\n")));
    }
    all.push(("pass", solver(OPENING, "", RIGHT).replace("#include \"solve.h\"", "")));
    all
}

/// Grades each program with no precompiled header, late in a class that has one, and in full.
fn assert_every_route_agrees(extension: &str, programs: Vec<(&str, String)>) {
    let home = Home::scale();
    for i in 0..WARM_UP {
        let source = solver(OPENING, &format!("// {i}"), RIGHT);
        home.write(&format!("submissions/a{i}/scale.{extension}"), source);
    }
    for (i, (_, source)) in programs.iter().enumerate() {
        home.write(&format!("submissions/late{i}/scale.{extension}"), source);
        let in_full = format!("{source}{NEEDS_A_FULL_LINK}");
        home.write(&format!("submissions/full{i}/scale.{extension}"), in_full);
    }
    home.run("grade --no-cache --jobs 1 -v")
        .exits(0)
        .says("using precompiled headers")
        .says("route=Full");
    for (i, (verdict, source)) in programs.iter().enumerate() {
        let alone = home.run(&format!("check submissions/late{i}/scale.{extension} --json")).json();
        assert_eq!(alone["verdict"], *verdict, "{source}");
        for route in ["late", "full"] {
            let record = home.record(&format!("{route}{i}"), "scale");
            for field in ["verdict", "message", "visible", "fingerprint", "notes"] {
                assert_eq!(record[field], alone[field], "{route}: {source}");
            }
        }
    }
}

#[test]
fn every_route_gives_a_c_program_the_same_record() {
    let mut programs = awkward_in_both();
    let no_return = "static double same(double x) { return x; }\nint skip(double x) { same(x); }";
    programs.push(("pass", solver(OPENING, no_return, "(skip(a->x), a->x * a->n)")));
    assert_every_route_agrees("c", programs);
}

#[test]
fn every_route_gives_a_cpp_program_the_same_record() {
    let mut programs = awkward_in_both();
    for (verdict, before, value) in [
        (
            "pass",
            "double f(double x) { try { throw x; } catch (double y) { return y; } }",
            "f(a->x) * a->n",
        ),
        ("pass", "", "a->x * a->n * std::cyl_bessel_jf(0, 0) * std::beta(1.0, 1.0)"),
        ("pass", "int narrowed{1.5};", "a->x * a->n * narrowed"),
        ("crash", "int skip(double) {}", "(skip(a->x), a->x * a->n)"),
    ] {
        programs.push((verdict, solver(OPENING, before, value)));
    }
    assert_every_route_agrees("cpp", programs);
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
