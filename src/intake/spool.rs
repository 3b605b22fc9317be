//! The one scratch file that archives are unpacked into.
//!
//! The file has no name, and no name in an archive ever becomes a path on disk.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::entry::Content;

/// The unpacked files, end to end. The scratch file is created when the first is kept.
#[derive(Default)]
pub struct Spool {
    file: Option<Arc<File>>,
    length: u64,
}

impl Spool {
    /// Appends `bytes` to the scratch file, and says where they are.
    pub fn keep(&mut self, bytes: &[u8]) -> io::Result<Content> {
        let file = match &self.file {
            Some(file) => Arc::clone(file),
            None => Arc::new(tempfile::tempfile()?),
        };
        let start = self.length;
        file.write_all_at(bytes, start)?;
        self.length += bytes.len() as u64;
        self.file = Some(Arc::clone(&file));
        Ok(Content::Unpacked { spool: file, start, length: bytes.len() })
    }
}
