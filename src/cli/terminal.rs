//! Writing to the user: results go to standard output, and all else to standard error.

use std::io::{self, Write};

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::error::{Doing, Error, Exit};
use crate::text;

/// The width of a table, where neither the terminal nor `COLUMNS` gives one.
const DEFAULT_COLUMNS: usize = 120;

/// Prints what a report rendered. A reader that has gone, such as `head`, is no error.
pub fn print(page: &str) -> Result<(), Error> {
    deliver(page)?;
    Ok(())
}

/// What became of something that was printed.
pub enum Delivery {
    Written,
    ReaderGone,
}

/// As [`print`], for a caller that has more to do only while there is a reader.
pub fn deliver(page: &str) -> Result<Delivery, Error> {
    let mut out = anstream::stdout().lock();
    let written = out.write_all(page.as_bytes()).and_then(|()| out.flush());
    if written.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return Ok(Delivery::ReaderGone);
    }
    written.doing("write to standard output")?;
    Ok(Delivery::Written)
}

/// Prints a line of plain text, with any control characters spelled out.
pub fn print_line(line: &str) -> Result<(), Error> {
    print(&format!("{}\n", text::inert(line)))
}

/// Prints a value as one line of JSON.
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
    for problem in problems {
        error(&problem.to_string());
    }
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

/// Writes a labelled message to standard error. If that fails, there is nowhere left to say so.
fn say(colour: AnsiColor, label: &str, what: &str) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", text::inert(what));
}

/// A bar that shows only on a terminal, and clears itself when it is dropped.
pub fn progress(what: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(what);
    bar.tick();
    bar.with_finish(ProgressFinish::AndClear)
}

/// The width to lay tables out for: the terminal's, or else that of `COLUMNS`.
pub fn columns() -> usize {
    if let Ok(size) = rustix::termios::tcgetwinsize(io::stdout())
        && size.ws_col > 0
    {
        return size.ws_col.into();
    }
    std::env::var("COLUMNS").unwrap_or_default().parse().unwrap_or(DEFAULT_COLUMNS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_json_line_holds_no_character_that_a_terminal_acts_on() {
        assert_eq!(json_line(&"é\x1b\x7f\u{9b}").unwrap(), "\"é\\u001b\\u007f\\u009b\"\n");
    }
}
