//! What is odd about a machine is never the submitter's fault.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::support::*;

/// A right C solver with a helper file, which takes the full route.
fn submit_with_a_helper(home: &Home) {
    home.write("submissions/ada/one.h", "#define ONE 1\n");
    let source = c_solver("out->value = x * n * ONE;");
    home.write("submissions/ada/scale.c", format!("#include \"one.h\"\n{source}"));
}

fn with_first_on_path(command: &mut Command, folder: PathBuf) -> Ran {
    Ran::of(command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())))
}

#[test]
fn another_linker_first_on_path_changes_nothing() {
    let home = Home::scale();
    submit_with_a_helper(&home);
    home.write(
        "submissions/ben/scale.rs",
        "fn solve(x: f64, n: i64) -> f64 { unsafe { x * n as f64 } }",
    );
    let copy = r#"mkdir ../bin && cp "$(command -v ld)" "$(command -v as)" ../bin"#;
    Ran::of(home.program("sh", "-c").arg(copy)).exits(0);
    with_first_on_path(&mut home.command("grade"), home.top().join("bin")).exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:pass");
}

/// Builds a library that stands in for part of the C library, for `LD_PRELOAD`.
fn preloadable(home: &Home, source: &str) -> PathBuf {
    home.write("../shim.c", source);
    Ran::of(&mut home.program("gcc", "-shared -fPIC ../shim.c -o ../shim.so -ldl")).exits(0);
    home.top().join("shim.so")
}

#[test]
fn a_compiler_that_compiles_but_cannot_link_is_an_error_and_doctor_fails() {
    let home = Home::scale();
    submit_with_a_helper(&home);
    home.write(
        "../cc.c",
        r#"#include <string.h>
           #include <stdio.h>
           #include <unistd.h>
           int main(int count, char **words) {
               for (int i = 0; i < count; i++)
                   if (!strcmp(words[i], "-shared")) return puts("ld: cannot find crti.o"), 1;
               if (!strcmp(words[1], "-v")) printf("COLLECT_GCC=%s\n", words[0]), fflush(stdout);
               words[0] = GCC;
               return execv(GCC, words);
           }"#,
    );
    let build = r#"mkdir ../bin && gcc "-DGCC=\"$(command -v gcc)\"" ../cc.c -o ../bin/cc"#;
    Ran::of(home.program("sh", "-c").arg(build)).exits(0);
    home.write("grader.toml", "[toolchains]\nc = \"../bin/cc\"");
    home.remove("reference");
    home.run("grade").exits(3).says("fails on a known-good program");
    assert_eq!(home.verdicts(), "ada:error");
    home.run("doctor").exits(3).says("cannot find crti.o");
}

#[test]
fn packages_on_pythonpath_import_and_nothing_else_there_opens() {
    let home = Home::scale();
    home.write("../extra/springs/__init__.py", "from .core import product\n");
    home.write("../extra/springs/core.py", "def product(x, n):\n    return x * n\n");
    home.write("../extra/marks.csv", "private");
    home.write("ones.py", "ONE = 1\n");
    home.write("reference/scale/fixed.py", RIGHT_PY);
    let reads = |name: &str| {
        format!("def solve(x, n):\n    open({:?})\n    return x * n\n", home.path(name))
    };
    for (submitter, source) in [
        ("ada", "from springs import product as solve\n".to_owned()),
        ("ben", "import ones\ndef solve(x, n):\n    return ones.ONE * x * n\n".to_owned()),
        ("eve", "from fixed import solve\n".to_owned()),
        ("mal", reads("../extra/marks.csv")),
        ("ned", reads("reference/scale/fixed.py")),
    ] {
        home.write(&format!("submissions/{submitter}/scale.py"), source);
    }
    let entries = ["../extra", "", "reference/scale"].map(|name| home.path(name));
    Ran::of(home.command("grade").env("PYTHONPATH", std::env::join_paths(entries).unwrap()))
        .exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:pass eve:crash mal:crash ned:crash");
    home.run("grade").exits(0);
    assert_eq!(home.record("ada", "scale")["verdict"], "crash");
}

#[test]
fn a_relative_pythonpath_works_and_opens_no_classmates_file() {
    let home = Home::scale();
    home.write("springs.py", RIGHT_PY);
    home.write("download/ada/scale.py", "from springs import solve\n");
    home.write("download/ben/scale.py", RIGHT_PY);
    home.write("download/eve/scale.py", "from ben.scale import solve\n");
    Ran::of(home.command("grade download").env("PYTHONPATH", ".:download")).exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:pass eve:crash");
}

#[test]
fn a_kernel_that_refuses_part_of_its_landlock_version_uses_an_older_one() {
    let home = Home::scale();
    home.write("submissions/ada/scale.c", right());
    // As RHEL 9 does, this refuses a ruleset that has the signal scope.
    let shim = preloadable(
        &home,
        r#"#define _GNU_SOURCE
           #include <dlfcn.h>
           #include <errno.h>
           long syscall(long number, long *a, long b, long c, long d, long e, long f) {
               if (number == 444 && a && b >= 24 && a[2] & 2) return errno = EINVAL, -1;
               return ((long (*)())dlsym(RTLD_NEXT, "syscall"))(number, a, b, c, d, e, f);
           }"#,
    );
    Ran::of(home.command("grade").env("LD_PRELOAD", &shim)).exits(0);
    assert_eq!(home.verdicts(), "ada:pass");
    assert!(home.records()[0]["protections"].to_string().contains("landlock"));
}

/// Has the kernel refuse one system call to `command`, where its argument has all of `bits`.
fn refuse(command: &mut Command, call: i64, argument: u8, bits: u64) {
    let has_bits = SeccompCmpOp::MaskedEq(bits);
    let test = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, has_bits, bits).unwrap();
    let rules = BTreeMap::from([(call, vec![SeccompRule::new(vec![test]).unwrap()])]);
    let (refused, arch) = (SeccompAction::Errno(libc::EACCES as u32), std::env::consts::ARCH);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refused, arch.try_into().unwrap());
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    // SAFETY: applying a filter makes system calls only.
    unsafe {
        command.pre_exec(move || seccompiler::apply_filter(&filter).map_err(std::io::Error::other))
    };
}

#[test]
fn a_container_that_refuses_fixed_addresses_still_grades() {
    let home = Home::scale();
    let mut check = home.command("check reference/scale/fixed.c");
    refuse(&mut check, libc::SYS_personality, 0, libc::ADDR_NO_RANDOMIZE as u64);
    Ran::of(&mut check).exits(0);
}

#[test]
#[ignore = "needs root and Linux 6.3, for a namespace of its own"]
fn a_machine_that_runs_nothing_from_memory_is_told_the_setting() {
    let home = Home::scale();
    let script = r#"echo 2 > /proc/sys/vm/memfd_noexec && "$0" check reference/scale/fixed.c"#;
    let mut isolated = home.program("unshare", "--pid --fork --mount-proc sh -c");
    Ran::of(isolated.args([script, BINARY])).exits(3).says("vm.memfd_noexec");
}

/// The limit counts all of a user's processes, so root tests it as a user who has no others.
#[test]
fn a_low_limit_on_processes_is_named_and_is_nobodys_fault() {
    const UNUSED_ID: u32 = 61_873;
    let home = Home::scale();
    submit_with_a_helper(&home);
    let binary = home.top().join("mutagrade");
    Ran::of(Command::new("cp").arg(BINARY).arg(&binary)).exits(0);
    Ran::of(Command::new("chmod").args(["-R", "a+rwX"]).arg(home.top())).exits(0);
    for limit in 1..=if is_root() { 12 } else { 1 } {
        let mut grade = home.program("prlimit", &format!("--nproc={limit}"));
        if is_root() {
            grade.uid(UNUSED_ID).gid(UNUSED_ID);
        }
        let ran = Ran::of(grade.arg(&binary).args(["grade", "--no-cache"]));
        if ran.code == Some(0) {
            assert_eq!(home.verdicts(), "ada:pass");
            continue;
        }
        let said = ran.exits(3).says("ulimit -u").all();
        assert!(!said.contains("seccomp") && !said.contains("panicked"), "{said}");
    }
}

/// Code that gcc 12 takes, and that later compilers refuse unless they are told otherwise.
const OLD_C: &str = "int32_t solve(const solve_args *a, solve_result *out) {
    int *address = (long *)0, zero = address;
    out->value = a->x * same(a->n) * fabs(-1.0) + zero;
    return 0;
}
same(n) { if (n < -99) return; return n; }";
const DEEP_PYTHON: &str = "import functools
@functools.lru_cache(None)
def depth(n): return n and 1 + depth(n - 1)
def solve(x, n): return x * n * depth(6000) / 6000
";

/// `MUTAGRADE_TEST_TOOLCHAINS` lists folders, each with other compilers or another Python.
#[test]
fn other_toolchains_give_the_same_verdicts() {
    let others = std::env::var_os("MUTAGRADE_TEST_TOOLCHAINS").unwrap_or_default();
    for folder in std::env::split_paths(&others) {
        let home = Home::scale();
        let mut config = String::from("[toolchains]\n");
        for (key, name) in [("c", "gcc"), ("cpp", "g++"), ("c", "clang"), ("cpp", "clang++")] {
            if folder.is_absolute() && folder.join(name).exists() {
                config += &format!("{key} = {:?}\n", folder.join(name));
            }
        }
        home.write("grader.toml", config);
        submit_with_a_helper(&home);
        home.write("submissions/ben/scale.c", OLD_C);
        let vector = c_solver("out->value = std::vector<double>{x * n}.at(0);");
        home.write("submissions/cleo/scale.cpp", format!("#include <vector>\n{vector}"));
        home.write("submissions/dev/scale.c", c_solver("double s; s += x * n; out->value = s;"));
        let stack =
            "import resource\nassert resource.getrlimit(resource.RLIMIT_STACK)[0] == 64 << 20\n";
        home.write("submissions/gus/scale.py", format!("{stack}{DEEP_PYTHON}"));
        with_first_on_path(&mut home.command("grade"), folder.clone()).exits(0);
        assert_eq!(home.verdicts(), "ada:pass ben:pass cleo:pass dev:wrong gus:pass", "{folder:?}");
    }
}

#[test]
#[ignore = "needs root and gVisor's runsc; .ci/run installs it"]
fn under_gvisor_memory_is_limited_and_the_stack_is_whole() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\nmemory_mb = 100\ncpu_ms = 10000");
    home.remove("reference");
    let hungry = "static char *all; if (!all) all = malloc(400 << 20);
        for (int i = 0; i < 400 << 20; i += 4096) all[i] = 1; out->value = x * n;";
    home.write("submissions/ada/scale.c", c_solver(hungry));
    let deep = "volatile char deep[40 << 20]; deep[0] = 1; out->value = x * n * deep[0];";
    home.write("submissions/ben/scale.c", c_solver(deep));
    // What is written inside is lost with it, so the records are printed.
    let script = r#""$0" grade --allow-weak-sandbox >&2 && cat results/results.jsonl"#;
    let mut inside = home.program("runsc", "--network=none do sh -c");
    let records = json_lines(&Ran::of(inside.args([script, BINARY])).exits(0).stdout);
    assert_eq!([&records[0]["verdict"], &records[1]["verdict"]], ["memory", "pass"]);
    assert!(!records[0]["protections"].to_string().contains("rlimits"));
}
