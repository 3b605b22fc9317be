//! The temporary file that holds a run's records, so that memory does not grow with their number.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::FileExt;

use super::record::Record;

const BUFFER_BYTES: usize = 1 << 16;

/// Records on disk, a line of JSON each, just as `results.jsonl` will hold them.
pub struct RecordSpool(BufWriter<File>);

impl RecordSpool {
    /// `file` must be empty, and open for both reading and writing.
    pub fn new(file: File) -> RecordSpool {
        RecordSpool(BufWriter::with_capacity(BUFFER_BYTES, file))
    }

    pub fn push(&mut self, record: &Record) -> io::Result<()> {
        serde_json::to_writer(&mut self.0, record)?;
        self.0.write_all(b"\n")
    }

    /// Makes all that was pushed readable.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    pub fn records(&self) -> impl Iterator<Item = io::Result<Record>> {
        let lines = BufReader::with_capacity(BUFFER_BYTES, self.reader()).lines();
        lines.map(|line| Ok(serde_json::from_str(&line?)?))
    }

    pub fn copy_to(&self, to: &mut dyn Write) -> io::Result<()> {
        io::copy(&mut self.reader(), to)?;
        Ok(())
    }

    fn reader(&self) -> SpoolReader<'_> {
        SpoolReader { file: self.0.get_ref(), offset: 0 }
    }
}

/// Reads a file at an offset of its own, so that several reports can read the spool at once.
struct SpoolReader<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for SpoolReader<'_> {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read_at(to, self.offset)?;
        self.offset += length as u64;
        Ok(length)
    }
}
