//! Finding the submitter's own line for an address in their library.
//!
//! `addr2line` reads the line tables, in the compiler's sandbox, since code can forge those tables.

use std::collections::{BTreeMap, BTreeSet};

use super::compiler::HELPERS;
use crate::build::{Artifact, Workspace};
use crate::code::Code;
use crate::error::MachineError;
use crate::language::support::BuildTools;
use crate::text;
use crate::verdict::SolverError;

/// The most addresses that are looked up, so that they fit on a command line.
const MOST_ADDRESSES: usize = 2000;
/// The most characters that are quoted of a line of code.
const LINE_WIDTH: usize = 160;

/// For each of the addresses that is in the submitter's own code, its file, its line and that line's text.
pub fn lines_at(
    tools: &BuildTools,
    code: &Code,
    artifact: &Artifact,
    addresses: &BTreeSet<u64>,
) -> Result<BTreeMap<u64, String>, MachineError> {
    let Some(addr2line) = &tools.toolchain.addr2line else { return Ok(BTreeMap::new()) };
    let workspace = tools.workspace()?;
    workspace.write(Workspace::LIBRARY, artifact.bytes()?)?;
    let mut command = workspace.command(addr2line);
    command.args(["--addresses", "--inlines", "-e", Workspace::LIBRARY]);
    command.args(addresses.iter().take(MOST_ADDRESSES).map(|address| format!("{address:#x}")));
    match workspace.run(command) {
        Ok(ran) => Ok(own_lines(code, &ran.log)),
        Err(SolverError::Code(_)) => Ok(BTreeMap::new()),
        Err(SolverError::Machine(cause)) => Err(cause),
    }
}

/// Reads the output of `addr2line`: each address, its place, and the places that it was inlined at.
fn own_lines(code: &Code, output: &str) -> BTreeMap<u64, String> {
    let mut lines = BTreeMap::new();
    let mut current = None;
    for line in output.lines() {
        if let Some(digits) = line.strip_prefix("0x") {
            current = u64::from_str_radix(digits, 16).ok();
        } else if let Some(address) = current
            && let Some(own) = own_line(code, line)
        {
            lines.entry(address).or_insert(own);
        }
    }
    lines
}

/// Words a place such as `/a/b.c:7 (discriminator 2)`, if it is in one of the submitter's files.
fn own_line(code: &Code, place: &str) -> Option<String> {
    let (path, after) = place.rsplit_once(':')?;
    let number: usize = after.split(' ').next()?.parse().ok()?;
    let name = path.rsplit('/').next()?;
    let source = if name == code.language.working_name() {
        code.source()
    } else if path.contains(HELPERS) {
        // An include may have reached the file through `..`, so only its name is certain.
        let mut named = code.helpers.iter().filter(|it| it.path.rsplit('/').next() == Some(name));
        let helper = named.next()?;
        if named.next().is_some() {
            return Some(format!("{name}:{number}"));
        }
        &helper.text
    } else {
        return None;
    };
    let line = source.lines().nth(number.checked_sub(1)?)?;
    Some(format!("{name}:{number}: {}", text::shorten(line.trim(), LINE_WIDTH)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;

    #[test]
    fn an_address_gets_its_innermost_place_in_the_submitters_file() {
        let code = Code::new(Language::C, b"one\n  two\nthree\n");
        let output = "0x10\n/usr/include/vector:2\n/a/your-submission.c:2 (discriminator 1)\n\
                      /a/your-submission.c:3\n0x20\n??:0\n0x30\n/a/mutagrade-glue:1\n\
                      0x40\n/a/your-submission.c:?\n0x50\n/a/your-submission.c:9\n";
        let lines: Vec<(u64, String)> = own_lines(&code, output).into_iter().collect();
        assert_eq!(lines, [(0x10, "your-submission.c:2: two".to_owned())]);
    }
}
