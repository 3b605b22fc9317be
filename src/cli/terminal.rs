//! Standard output for results, and standard error for all else.

use std::io::{self, Write};

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::error::{Doing, Error, Exit};
use crate::text;

/// Prints what a report rendered. A reader that has gone, such as `head`, is no error.
pub fn print(page: &str) -> Result<(), Error> {
    deliver(page).map(drop)
}

/// What became of something that was printed.
pub enum Delivery {
    Written,
    ReaderGone,
}

/// As [`print`], for a caller that has more to do only while there is a reader.
pub fn deliver(page: &str) -> Result<Delivery, Error> {
    let mut out = anstream::stdout().lock();
    match out.write_all(page.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(Delivery::ReaderGone),
        outcome => Ok(outcome.map(|()| Delivery::Written).doing("write to standard output")?),
    }
}

pub fn print_line(line: &str) -> Result<(), Error> {
    print(&format!("{}\n", text::inert(line)))
}

pub fn print_json(value: &impl Serialize) -> Result<(), Error> {
    print(&json_line(value)?)
}

/// A value as one line of JSON, with its line end.
pub fn json_line(value: &impl Serialize) -> Result<String, Error> {
    let json = serde_json::to_string(value).doing("write JSON")?;
    let mut line = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        // JSON lets some controls stand unescaped, but a terminal acts on them.
        if c.is_control() {
            line += &format!("\\u{:04x}", c as u32);
        } else {
            line.push(c);
        }
    }
    Ok(line + "\n")
}

/// Reports problems that did not stop the rest of the work, and gives the exit code for them.
pub fn report_problems(problems: &[Error]) -> Exit {
    problems.iter().for_each(|problem| error(&problem.to_string()));
    problems.iter().map(Error::exit).max().unwrap_or(Exit::Done)
}

pub fn error(what: &str) {
    say(AnsiColor::Red, "error", what);
}

pub fn warn(what: &str) {
    say(AnsiColor::Yellow, "warning", what);
}

pub fn note(what: &str) {
    say(AnsiColor::Cyan, "note", what);
}

fn say(colour: AnsiColor, kind: &str, what: &str) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{kind}:{style:#} {}", text::inert(what));
}

/// A bar that shows only on a terminal, and clears itself when it is dropped.
pub fn progress(what: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(what);
    bar.tick();
    bar.with_finish(ProgressFinish::AndClear)
}

/// The width to lay tables out for.
pub fn columns() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let actual = rustix::termios::tcgetwinsize(io::stdout()).ok().map(|size| size.ws_col.into());
    actual.filter(|&columns| columns > 0).or(asked).unwrap_or(120)
}
