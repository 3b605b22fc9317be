//! Joining a notebook's code cells into one script, without what only Jupyter can run.
//!
//! Each line of a cell is one line of the script, so that a message can be traced back to its cell.

use super::file::{self, CodeCell};
use super::statements::{self, Statement};
use crate::code::MAX_SOURCE_FILE;
use crate::files::MIB;
use crate::intake::entry::Obstacle;
use crate::language::words;
use crate::submission::cells::Cell;
use crate::text;

/// The cell magics that run the rest of their cell as Python.
const PYTHON_CELL_MAGICS: [&str; 5] = ["time", "timeit", "capture", "prun", "memit"];
/// A statement between two cells keeps one that stops short from running on into the next.
const CELL_END: &str = "pass  # end of cell";
/// A notebook gets at most this many notes on what was skipped, and then one that counts the rest.
const MOST_NOTES: usize = 5;

/// What is kept of a notebook beside its script.
#[derive(Default)]
pub struct Notebook {
    pub cells: Vec<Cell>,
    /// Sentences for its author, on what was skipped.
    pub notes: Vec<String>,
    /// Whether some of its Python is inside a magic, as in a `%%time` cell.
    pub has_python_in_magics: bool,
    /// The rest of its Python, as [`plain_code`] gives it.
    plain_code: String,
}

impl Notebook {
    /// Reads a notebook's file, and gives its script too.
    pub fn read(bytes: &[u8]) -> Result<(String, Notebook), Obstacle> {
        let cells = file::code_cells(bytes).map_err(Obstacle::of_submitter)?;
        if cells.iter().map(|cell| cell.source.len() as u64).sum::<u64>() > MAX_SOURCE_FILE {
            let limit = format!("{} MiB of code in a notebook", MAX_SOURCE_FILE / MIB);
            return Err(Obstacle::over_limit(&limit));
        }
        let mut script = Script { lines: vec![first_line(&cells)], notebook: Notebook::default() };
        for cell in &cells {
            script.add_cell(cell);
        }
        let Script { lines, mut notebook } = script;
        if notebook.notes.len() > MOST_NOTES + 1 {
            let more = notebook.notes.split_off(MOST_NOTES).len();
            notebook.notes.push(format!("{more} more lines or cells were skipped."));
        }
        Ok((lines.join("\n") + "\n", notebook))
    }

    /// Whether a Python file has just this notebook's code, as its export has.
    pub fn has_the_code_of(&self, python: &str) -> bool {
        !self.plain_code.is_empty() && self.plain_code == plain_code(python)
    }
}

/// A script in the making.
struct Script {
    lines: Vec<String>,
    notebook: Notebook,
}

impl Script {
    fn add_cell(&mut self, cell: &CodeCell) {
        let Some(opening) = cell.source.lines().find(|line| !is_blank_or_comment(line)) else {
            return;
        };
        let cell_magic = opening.trim().strip_prefix("%%");
        match cell_magic.map(|magic| words(magic).next().unwrap_or_default()) {
            None => self.notebook.plain_code += &plain_code(&cell.source),
            Some(magic) if PYTHON_CELL_MAGICS.contains(&magic) => {
                self.notebook.has_python_in_magics = true
            }
            Some(_) => {
                self.note_skipped(&format!("Cell {}", cell.number), opening);
                return;
            }
        }
        // IPython lets a whole cell be indented.
        let margin = indentation(opening);
        let source: Vec<&str> =
            cell.source.lines().map(|line| line.strip_prefix(margin).unwrap_or(line)).collect();
        let source = source.join("\n");

        let start = self.lines.len() + 1;
        let mut end = CELL_END.to_owned();
        for statement in statements::split(&source) {
            let line = self.lines.len() + 2 - start;
            if is_exit(statement.lines[0]) {
                self.lines.extend(source.lines().skip(line - 1).map(|_| String::new()));
                let note =
                    format!("Cell {}, line {line} exits, which ends only that cell.", cell.number);
                self.notebook.notes.push(note);
                break;
            }
            self.add_statement(&statement, cell.number, line);
            if let Some(quotes) = statement.unclosed {
                // This is a syntax error too, but one that Python finds in the right cell.
                end = format!("{quotes} is never closed");
            }
        }
        self.lines.push(end);
        self.notebook.cells.push(Cell { number: cell.number, lines: start..self.lines.len() + 1 });
    }

    /// Adds as many lines as the statement has. It starts at this `line` of this `cell`.
    fn add_statement(&mut self, statement: &Statement, cell: usize, line: usize) {
        let first = statement.lines[0];
        let margin = indentation(first);
        let rest = statement.lines[1..].iter().map(|&line| line.to_owned());
        if !statement.is_command && !is_future_import(first) {
            self.lines.push(first.to_owned());
            self.lines.extend(rest);
        } else if let Some(timed) = first.trim_start().strip_prefix("%time ") {
            self.notebook.has_python_in_magics = true;
            self.lines.push(format!("{margin}{}", timed.trim_start()));
            self.lines.extend(rest);
        } else {
            self.lines.push(format!("{margin}pass"));
            self.lines.extend(rest.map(|_| String::new()));
            if statement.is_command {
                self.note_skipped(&format!("Cell {cell}, line {line}"), first);
            }
        }
    }

    fn note_skipped(&mut self, place: &str, command: &str) {
        let command = text::shorten(command.trim(), 60);
        self.notebook.notes.push(format!("{place} was skipped: only Jupyter can run `{command}`."));
    }
}

/// The script's first line, which is no cell's. It gives the code two things that Jupyter does.
///
/// Any cell may import from `__future__`, which a script may do only at its start. And `display`
/// needs no import.
fn first_line(cells: &[CodeCell]) -> String {
    let mut statements = Vec::new();
    let mut lines = cells.iter().flat_map(|cell| cell.source.lines());
    if lines.any(is_future_import) {
        // No other feature has any effect in Python 3.
        statements.push("from __future__ import annotations");
    }
    if cells.iter().any(|cell| cell.source.contains("display(")) {
        statements.push("display = lambda *values, **options: print(*values)");
    }
    statements.join("; ")
}

/// Python source without all that exporting a notebook adds or rewrites.
///
/// That is comments, empty lines, IPython's commands, and the strings that Colab makes of text cells.
fn plain_code(source: &str) -> String {
    let mut code = String::new();
    for Statement { lines, is_command, .. } in statements::split(source) {
        if is_command || lines[0].contains("get_ipython()") || lines[0].starts_with("\"\"\"") {
            continue;
        }
        for line in lines {
            if !is_blank_or_comment(line) {
                code += line.trim_end();
                code.push('\n');
            }
        }
    }
    code
}

/// Whether a line at the top level would end a script. In Jupyter, later cells can still be run.
fn is_exit(line: &str) -> bool {
    ["exit(", "quit(", "sys.exit(", "raise SystemExit"].iter().any(|exit| line.starts_with(exit))
}

fn is_future_import(line: &str) -> bool {
    line.starts_with("from __future__ import")
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing::{notebook, seeded};

    fn read(cells: &[&str]) -> (String, Notebook) {
        Notebook::read(notebook(cells).as_bytes()).ok().unwrap()
    }

    #[test]
    fn commands_are_skipped_and_the_python_in_a_timed_cell_is_kept() {
        let (script, notebook) = read(&[
            "%%bash\nls",
            "",
            "%%time\nif x:\n  !ls \\\n -l\n%time y = 1",
            "  z = 2\n  w = 3",
        ]);
        assert_eq!(
            script,
            "\npass\nif x:\n  pass\n\ny = 1\npass  # end of cell\n\
             z = 2\nw = 3\npass  # end of cell\n"
        );
        assert_eq!(
            notebook.cells,
            [Cell { number: 3, lines: 2..8 }, Cell { number: 4, lines: 8..11 }]
        );
        let places: Vec<_> =
            notebook.notes.iter().flat_map(|note| note.split(" was").next()).collect();
        assert_eq!(places, ["Cell 1", "Cell 3, line 1", "Cell 3, line 3"]);
    }

    #[test]
    fn many_commands_are_counted_and_not_listed() {
        let (_, notebook) = read(&[&"!ls\n".repeat(50)]);
        assert_eq!(notebook.notes[MOST_NOTES..], ["45 more lines or cells were skipped."]);
    }

    #[test]
    fn an_export_has_the_notebooks_code_until_it_is_edited() {
        let (_, notebook) =
            read(&["%matplotlib inline\nx = 1", "%%time\nf()", "def f():\n  return x"]);
        let export = "# In[1]:\n\nget_ipython().run_line_magic('matplotlib', 'inline')\nx = 1\n\
                      \"\"\"Now\nf\"\"\"\ndef f():\n  return x\n";
        assert!(notebook.has_the_code_of(export));
        assert!(!notebook.has_the_code_of(&export.replace("x = 1", "x = 2")));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_cells_cover_the_script_but_for_its_first_line(
            cells in prop::collection::vec("[%!?a=é '\"(#\\\\\r\n]{0,20}", 0..4)
        ) {
            let (script, notebook) = read(&cells.iter().map(String::as_str).collect::<Vec<_>>());
            let covered = notebook.cells.iter().flat_map(|cell| cell.lines.clone());
            prop_assert!(covered.eq(2..=script.lines().count()));
        }
    }
}
