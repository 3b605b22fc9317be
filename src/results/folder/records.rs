//! Reading stored records.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::RESULTS;
use crate::error::Error;
use crate::lines::lines;
use crate::results::{FORMAT, Record};

/// The records in an output folder, or in a file of them.
pub fn read_records(
    folder: &Path,
) -> Result<impl Iterator<Item = Result<Record, Error>> + use<>, Error> {
    let path = if folder.is_file() { folder.to_owned() } else { folder.join(RESULTS) };
    let file = File::open(&path).map_err(|cause| Error::unreadable(&path, cause))?;
    Ok(lines(BufReader::new(file)).map(move |(number, line)| {
        let record = line.and_then(|line| {
            serde_json::from_str::<Record>(line.trim_start_matches('\u{feff}'))
                .map_err(|cause| cause.to_string())
        });
        let record = record.and_then(|record| {
            if record.format == FORMAT {
                Ok(record)
            } else {
                Err("it is of a later format".to_owned())
            }
        });
        record.map_err(|why| {
            Error::Input(format!(
                "{}:{number}: not a record that this release reads: {why}",
                path.display()
            ))
        })
    }))
}
