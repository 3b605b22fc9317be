//! Reading stored records.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::names::RESULTS;
use crate::error::Error;
use crate::lines::{NumberedLine, NumberedLines};
use crate::results::record::{FORMAT, Record};

/// The records in an output folder, or in a file of them. They are read as they are asked for.
pub fn read_records(
    folder: &Path,
) -> Result<impl Iterator<Item = Result<Record, Error>> + use<>, Error> {
    let path = if folder.is_file() { folder.to_owned() } else { folder.join(RESULTS) };
    let file = File::open(&path).map_err(|cause| Error::unreadable(&path, cause))?;
    Ok(NumberedLines::new(BufReader::new(file)).map(move |NumberedLine { number, text }| {
        text.and_then(|text| parse(&text)).map_err(|why| not_a_record(&path, number, &why))
    }))
}

/// Reads one line as a record, or says why it is none.
fn parse(line: &str) -> Result<Record, String> {
    let json = line.trim_start_matches('\u{feff}');
    let record: Record = serde_json::from_str(json).map_err(|cause| cause.to_string())?;
    if record.format != FORMAT {
        return Err("it is of a later format".to_owned());
    }
    Ok(record)
}

fn not_a_record(path: &Path, line_number: usize, why: &str) -> Error {
    let path = path.display();
    Error::Input(format!("{path}:{line_number}: not a record that this release reads: {why}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::{json_lines, record};
    use crate::verdict::Verdict;

    #[test]
    fn a_bom_and_blank_lines_are_passed_over_and_a_later_format_is_refused_by_its_line() {
        let good = [record("ada", "a", Verdict::Pass)];
        let later = [Record { format: 2, ..good[0].clone() }];
        let out = tempfile::tempdir().unwrap();
        let text = format!("\u{feff}{}\n{}", json_lines(&good), json_lines(&later));
        std::fs::write(out.path().join(RESULTS), text).unwrap();

        let mut records = read_records(out.path()).unwrap();
        assert_eq!(records.next().unwrap().unwrap(), good[0]);
        let why = records.next().unwrap().unwrap_err().to_string();
        let wanted =
            "results.jsonl:3: not a record that this release reads: it is of a later format";
        assert!(why.ends_with(wanted), "{why}");
    }
}
