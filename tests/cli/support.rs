//! What the command-line tests share: a temporary suite, and ways to run the binary in it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_mutagrade");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// The contract of `scale`, the small case that most tests use.
pub const SCALE: &str = r#"
statement = "Multiply x by n."
args = [{ name = "x", type = "f64", range = [-9.0, 9.0] }, { name = "n", type = "i64", range = [-9, 9] }]
returns = "f64"
"#;

/// A C solver for `scale`. `body` may use `x`, `n` and `out`.
pub fn c_solver(body: &str) -> String {
    let headers =
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include \"solve.h\"";
    format!(
        "{headers}\nint32_t solve(const solve_args *args, solve_result *out) {{\n\
         double x = args->x, n = args->n;\n{body}\nreturn 0;\n}}\n"
    )
}

/// A C solver that passes `scale`.
pub fn right() -> String {
    c_solver("out->value = x * n;")
}

/// A C solver that fails `scale`.
pub fn wrong() -> String {
    c_solver("out->value = x + n;")
}

/// A temporary folder that holds a suite and a cache. The methods take paths within the suite.
pub struct Home {
    folder: TempDir,
    pub cache: PathBuf,
}

impl Home {
    /// A home whose suite folder is empty.
    pub fn empty() -> Home {
        let folder = tempfile::tempdir().unwrap();
        let home = Home { cache: folder.path().join("cache"), folder };
        fs::create_dir(home.path("")).unwrap();
        home
    }

    /// A home whose one case, `task`, has these keys in its contract and these visible fixtures.
    pub fn task(keys: &str, fixtures: &[Value]) -> Home {
        let home = Home::empty();
        home.write("grader.toml", "");
        home.write("contracts/task/contract.toml", format!("statement = 'A task.'\n{keys}"));
        home.write("contracts/task/fixtures.jsonl", jsonl(fixtures.to_vec()));
        home
    }

    /// A home whose suite has the one case `scale`.
    pub fn scale() -> Home {
        let home = Home::empty();
        home.write("grader.toml", "");
        home.add_scale("scale");
        home
    }

    /// A home with the built-in suite.
    ///
    /// All such homes share one cache, so that the references are verified only once.
    pub fn builtin() -> Home {
        let home =
            Home { cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"), ..Home::empty() };
        home.run("init .").exits(0);
        home
    }

    /// A home with a copy of `examples/course`.
    pub fn example_course() -> Home {
        let home = Home::empty();
        let course = Path::new(REPOSITORY).join("examples/course");
        for file in files_under(&course) {
            let name = file.strip_prefix(&course).unwrap().to_str().unwrap();
            if !name.starts_with("results/") {
                home.write(name, fs::read(&file).unwrap());
            }
        }
        home
    }

    /// Adds a copy of the case `scale` under this id, with four fixtures and two references.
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

    /// Writes a file, and creates the folders that lead to it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Removes a file, or a folder with all that it holds.
    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        if fs::symlink_metadata(&path).unwrap().is_dir() {
            fs::remove_dir_all(path).unwrap();
        } else {
            fs::remove_file(path).unwrap();
        }
    }

    /// A command that runs `program` in the suite's folder. `line` is split at white space.
    pub fn program(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(line.split_whitespace()).current_dir(self.path(""));
        command.env("MUTAGRADE_CACHE", &self.cache).env_remove("COLUMNS").env("NO_COLOR", "1");
        command
    }

    /// A command that runs mutagrade with the arguments in `line`.
    pub fn command(&self, line: &str) -> Command {
        self.program(BINARY, line)
    }

    /// Runs mutagrade with the arguments in `line`, and waits for it to end.
    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    /// Reads a file of JSON Lines.
    pub fn lines(&self, name: &str) -> Vec<Value> {
        json_lines(&self.read(name))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The records that `grade` wrote to its default output folder.
    pub fn records(&self) -> Vec<Value> {
        self.lines("results/results.jsonl")
    }

    /// The first record of this submitter for this case.
    pub fn record(&self, submitter: &str, case: &str) -> Value {
        for record in self.records() {
            if record["submitter"] == submitter && record["case"] == case {
                return record;
            }
        }
        panic!("no record of {submitter} for {case}")
    }

    /// Each record as `submitter:verdict`, with spaces between them.
    pub fn verdicts(&self) -> String {
        let mut verdicts = Vec::new();
        for record in self.records() {
            verdicts.push(format!("{}:{}", text(&record["submitter"]), text(&record["verdict"])));
        }
        verdicts.join(" ")
    }

    /// Submits each file of `tests/<from>/<verdict>/` for a submitter of its own, after `edit`.
    pub fn submit_samples(&self, from: &str, edit: impl Fn(String) -> String) -> Vec<Sample> {
        let top = Path::new(REPOSITORY).join("tests").join(from);
        let mut samples = Vec::new();
        for path in files_under(&top) {
            let folder = path.parent().unwrap();
            // A file outside the verdicts' folders, such as a README, is no solver.
            if folder == top {
                continue;
            }
            let verdict = file_name(folder);
            let file = file_name(&path);
            let source = edit(fs::read_to_string(&path).unwrap());
            let submitter = format!("{verdict}-{file}");
            self.write(&format!("submissions/{submitter}/{file}"), &source);
            samples.push(Sample { submitter, verdict, says: expected_phrases(&source) });
        }
        assert!(samples.len() > 10, "too few solvers in {}", top.display());
        samples
    }

    /// Checks that each sample got the verdict that it is filed under, and the message that it expects.
    pub fn assert_filed_rightly(&self, samples: &[Sample]) {
        let mut misfiled = Vec::new();
        for Sample { submitter, verdict, says } in samples {
            let record = self.record(submitter, "scale");
            let message = text(&record["message"]);
            let has_every_phrase = says.iter().all(|phrase| message.contains(phrase));
            let shows_internal_name =
                message.contains("mutagrade_") || message.contains("your-submission");
            if record["verdict"] != **verdict || !has_every_phrase || shows_internal_name {
                misfiled.push(format!("{submitter} got {}: {message}", record["verdict"]));
            }
        }
        assert!(misfiled.is_empty(), "{}", misfiled.join("\n\n"));
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().to_owned()
}

/// The phrases that a solver's comments expect in its message, each written as ` says: PHRASE`.
fn expected_phrases(source: &str) -> Vec<String> {
    let mut phrases = Vec::new();
    for line in source.lines() {
        if let Some((_, phrase)) = line.split_once(" says: ") {
            phrases.push(phrase.to_owned());
        }
    }
    phrases
}

/// A solver that has been submitted, and what its record must hold.
pub struct Sample {
    pub submitter: String,
    pub verdict: String,
    /// The phrases that the record's message must contain.
    pub says: Vec<String>,
}

/// The exit code and the output of a command that has ended.
#[derive(Debug)]
pub struct Ran {
    /// The exit code, or `None` if a signal ended the command.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Runs a command, and waits for it to end.
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        Ran {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output or standard error contains `part`.
    #[track_caller]
    pub fn says(self, part: &str) -> Ran {
        assert!(self.all().contains(part), "no {part:?} in:\n{}", self.all());
        self
    }

    /// Standard output, followed by standard error.
    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// Standard output, parsed as JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {}", self.all()))
    }
}

/// The string in a JSON value, which must be one.
#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// The items of a JSON value, which must be an array.
#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

/// Parses JSON Lines.
pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Every file in or below a folder, sorted. A folder that cannot be read has none.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut files = Vec::new();
    for entry in entries {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Waits up to a minute for a condition that another process is about to make true.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}

/// The start of a process's `/proc/<pid>/stat`.
struct ProcessStat {
    pid: i32,
    name: String,
    parent: i32,
}

impl ProcessStat {
    /// Reads the process that has this folder in `/proc`. Returns `None` if there is no such process.
    fn read(folder: &Path) -> Option<ProcessStat> {
        // The file starts `pid (name) state parent`, and the name may hold brackets of its own.
        let stat = fs::read_to_string(folder.join("stat")).ok()?;
        let (pid_and_name, rest) = stat.rsplit_once(") ")?;
        let (pid, name) = pid_and_name.split_once(" (")?;
        let parent = rest.split(' ').nth(1)?.parse().ok()?;
        Some(ProcessStat { pid: pid.parse().ok()?, name: name.to_owned(), parent })
    }
}

/// The id and the name of each process below `root`. A process comes after its own descendants.
pub fn descendants(root: i32) -> Vec<(i32, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir("/proc").unwrap().flatten() {
        if let Some(process) = ProcessStat::read(&entry.path())
            && process.parent == root
        {
            found.extend(descendants(process.pid));
            found.push((process.pid, process.name));
        }
    }
    found
}

pub fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

/// Whether a process exists and is no zombie.
pub fn is_alive(pid: i32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

/// A zip archive of these entries, each a name and its content.
pub fn zip<B: AsRef<[u8]>>(entries: &[(&str, B)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A Python solver that passes `scale`.
pub const RIGHT_PY: &str = "def solve(x, n):\n    return x * n\n";
/// A Python solver that fails `scale`.
pub const WRONG_PY: &str = "def solve(x, n):\n    return x + n\n";

/// Formats values as JSON Lines.
pub fn jsonl(lines: impl IntoIterator<Item = Value>) -> String {
    lines.into_iter().map(|line| format!("{line}\n")).collect()
}

impl Home {
    /// A file's permission bits.
    pub fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().mode() & 0o777
    }

    pub fn set_mode(&self, name: &str, mode: u32) {
        let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
        fs::set_permissions(self.path(name), permissions).unwrap();
    }
}
