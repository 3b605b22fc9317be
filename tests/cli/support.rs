//! A scratch home with a suite in it, and the binary run there.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_mutagrade");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub const SCALE: &str = r#"
statement = "Multiply x by n."
args = [{ name = "x", type = "f64", range = [-9.0, 9.0] }, { name = "n", type = "i64", range = [-9, 9] }]
returns = "f64"
"#;

/// A C solver for `scale` with this as its body.
pub fn c_solver(body: &str) -> String {
    let headers =
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include \"solve.h\"";
    format!(
        "{headers}\nint32_t solve(const solve_args *args, solve_result *out) {{\n\
         double x = args->x, n = args->n;\n{body}\nreturn 0;\n}}\n"
    )
}

pub fn right() -> String {
    c_solver("out->value = x * n;")
}

pub fn wrong() -> String {
    c_solver("out->value = x + n;")
}

pub struct Home {
    folder: TempDir,
    pub cache: PathBuf,
}

impl Home {
    pub fn empty() -> Home {
        let folder = tempfile::tempdir().unwrap();
        let home = Home { cache: folder.path().join("cache"), folder };
        fs::create_dir(home.path("")).unwrap();
        home
    }

    /// With a suite that has the one case `scale`.
    pub fn scale() -> Home {
        let home = Home::empty();
        home.write("grader.toml", "");
        home.add_scale("scale");
        home
    }

    /// With the built-in suite. These share a cache, so that its references are verified once.
    pub fn builtin() -> Home {
        let home =
            Home { cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"), ..Home::empty() };
        home.run("init .").exits(0);
        home
    }

    pub fn add_scale(&self, id: &str) {
        self.write(&format!("contracts/{id}/contract.toml"), SCALE);
        let fixtures = r#"{"args": [1.5, 3], "expected": 4.5}
            {"args": [0.0, 0], "expected": 0}
            {"variant": 2, "args": [-2.25, 1], "expected": -2.25}
            {"variant": 2, "args": [0.1, 7], "expected": 0.7}"#;
        self.write(&format!("contracts/{id}/fixtures.jsonl"), fixtures);
        self.write(&format!("reference/{id}/fixed.c"), right());
        self.write(&format!("reference/{id}/broken.c"), wrong());
    }

    /// The folder that holds the suite and the cache.
    pub fn top(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.top().join("suite").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).or_else(|_| fs::remove_dir_all(self.path(name))).unwrap();
    }

    pub fn program(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(line.split_whitespace()).current_dir(self.path(""));
        command.env("MUTAGRADE_CACHE", &self.cache).env_remove("COLUMNS").env("NO_COLOR", "1");
        command
    }

    pub fn command(&self, line: &str) -> Command {
        self.program(BINARY, line)
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    pub fn lines(&self, name: &str) -> Vec<Value> {
        json_lines(&self.read(name))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn records(&self) -> Vec<Value> {
        self.lines("results/results.jsonl")
    }

    pub fn record(&self, submitter: &str, case: &str) -> Value {
        let found =
            self.records().into_iter().find(|r| r["submitter"] == submitter && r["case"] == case);
        found.unwrap_or_else(|| panic!("no record of {submitter} for {case}"))
    }

    /// Each record as `submitter:verdict`, with spaces between them.
    pub fn verdicts(&self) -> String {
        let brief = |r: &Value| format!("{}:{}", text(&r["submitter"]), text(&r["verdict"]));
        self.records().iter().map(brief).collect::<Vec<_>>().join(" ")
    }

    /// Puts each file of `tests/<from>/<verdict>/` in a folder of its own, with `edit` applied.
    pub fn submit_samples(&self, from: &str, edit: impl Fn(String) -> String) -> Vec<Sample> {
        let mut samples = Vec::new();
        for path in files_under(&Path::new(REPOSITORY).join("tests").join(from)) {
            let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
            let (verdict, file) = (name(path.parent().unwrap()), name(&path));
            if verdict != from {
                let source = edit(fs::read_to_string(&path).unwrap());
                let submitter = format!("{verdict}-{file}");
                self.write(&format!("submissions/{submitter}/{file}"), &source);
                let says = source
                    .lines()
                    .filter_map(|line| Some(line.split_once(" says: ")?.1.to_owned()));
                samples.push(Sample { submitter, verdict, says: says.collect() });
            }
        }
        assert!(samples.len() > 10);
        samples
    }

    pub fn assert_filed_rightly(&self, samples: &[Sample]) {
        let misfiled = samples.iter().filter_map(|Sample { submitter, verdict, says }| {
            let record = self.record(submitter, "scale");
            let message = text(&record["message"]);
            let right = record["verdict"] == **verdict
                && says.iter().all(|part| message.contains(part))
                && !message.contains("mutagrade_")
                && !message.contains("your-submission");
            (!right).then(|| format!("{submitter} got {}: {message}", record["verdict"]))
        });
        let misfiled: Vec<String> = misfiled.collect();
        assert!(misfiled.is_empty(), "{}", misfiled.join("\n\n"));
    }
}

pub struct Sample {
    pub submitter: String,
    pub verdict: String,
    pub says: Vec<String>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Ran {
        assert!(self.all().contains(part), "no {part:?} in:\n{}", self.all());
        self
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {}", self.all()))
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut all: Vec<PathBuf> = entries
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect();
    all.sort();
    all
}

/// Waits for something that another process is about to bring about.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never came about that {what}");
}

/// The living processes below `root`, with their names.
pub fn descendants(root: i32) -> Vec<(i32, String)> {
    let read = |entry: fs::DirEntry| {
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let ((pid, name), rest) =
            stat.rsplit_once(") ").and_then(|(a, b)| Some((a.split_once(" (")?, b)))?;
        (rest.split(' ').nth(1)? == root.to_string())
            .then_some((pid.parse().ok()?, name.to_owned()))
    };
    let children: Vec<(i32, String)> =
        fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect();
    children.into_iter().flat_map(|child| [descendants(child.0), vec![child]].concat()).collect()
}

pub fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

pub fn is_alive(pid: i32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

pub fn zip<B: AsRef<[u8]>>(entries: &[(&str, B)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Python solvers for `scale`.
pub const RIGHT_PY: &str = "def solve(x, n):\n    return x * n\n";
pub const WRONG_PY: &str = "def solve(x, n):\n    return x + n\n";

pub fn jsonl(lines: impl IntoIterator<Item = Value>) -> String {
    lines.into_iter().map(|line| format!("{line}\n")).collect()
}

impl Home {
    pub fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().mode() & 0o777
    }

    pub fn set_mode(&self, name: &str, mode: u32) {
        let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
        fs::set_permissions(self.path(name), permissions).unwrap();
    }
}
