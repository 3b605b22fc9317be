//! A private copy of a file, which stays as it is whatever becomes of the original.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Doing, Error};
use crate::files::{self, Links};

/// The temporary file that holds every snapshot, end to end. A file for each would run out of
/// descriptors. It has no name, so it is gone however the process ends.
static STORE: Mutex<Option<Arc<File>>> = Mutex::new(None);

/// A copy of one file: a range of bytes in [`STORE`]. Reading uses it up, so read a clone.
#[derive(Clone)]
pub struct Snapshot {
    store: Arc<File>,
    start: u64,
    end: u64,
}

impl Snapshot {
    /// Copies what the file holds now. What a sampler adds to it meanwhile is left out.
    pub fn take(path: &Path) -> Result<Snapshot, Error> {
        let original =
            files::open(path, Links::Follow).map_err(|cause| Error::unreadable(path, cause))?;
        let before = original.metadata().map_err(|cause| Error::unreadable(path, cause))?;
        let snapshot = Snapshot::of((&original).take(before.len())).doing(&format!(
            "copy {} to {} (free some space there, or set TMPDIR)",
            path.display(),
            std::env::temp_dir().display()
        ))?;
        let is_whole = snapshot.end - snapshot.start == before.len()
            && snapshot.is_start_of(&original).map_err(|cause| Error::unreadable(path, cause))?;
        if !is_whole {
            return Err(Error::Input(format!(
                "{}: it changed while it was being read. Grade it once it has been written",
                path.display()
            )));
        }
        Ok(snapshot)
    }

    /// Adds `content` to the end of the store.
    pub fn of(mut content: impl Read) -> io::Result<Snapshot> {
        let mut shared = STORE.lock().unwrap_or_else(PoisonError::into_inner);
        let store = match &*shared {
            Some(store) => store.clone(),
            None => shared.insert(Arc::new(tempfile::tempfile()?)).clone(),
        };
        let mut writer: &File = &store;
        let start = writer.seek(SeekFrom::End(0))?;
        match io::copy(&mut content, &mut writer) {
            Ok(length) => Ok(Snapshot { store, start, end: start + length }),
            Err(cause) => {
                // The other inputs are still graded, and need the space.
                store.set_len(start)?;
                Err(cause)
            }
        }
    }

    /// Whether the file still starts with these bytes. If not, the snapshot may mix two versions.
    fn is_start_of(&self, mut original: &File) -> io::Result<bool> {
        original.rewind()?;
        let mut copy = BufReader::with_capacity(1 << 16, self.clone());
        let mut original_bytes = Vec::new();
        while !copy.fill_buf()?.is_empty() {
            let length = copy.buffer().len();
            original_bytes.clear();
            original.take(length as u64).read_to_end(&mut original_bytes)?;
            if original_bytes != copy.buffer() {
                return Ok(false);
            }
            copy.consume(length);
        }
        Ok(true)
    }

    /// The same snapshot in a store that has lost all but `length` bytes of it.
    #[cfg(test)]
    pub fn damaged(&self, length: u64) -> Snapshot {
        let mut store = tempfile::tempfile().unwrap();
        io::copy(&mut self.clone().take(length), &mut store).unwrap();
        Snapshot { store: Arc::new(store), start: 0, end: self.end - self.start }
    }
}

impl Read for Snapshot {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = (self.end - self.start).min(buffer.len() as u64) as usize;
        let length = self.store.read_at(&mut buffer[..wanted], self.start)?;
        if length == 0 && wanted > 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.start += length as u64;
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_grew_is_told_from_one_that_was_rewritten() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let content = "line\n".repeat(30_000);
        std::fs::write(&file, &content).unwrap();
        let snapshot = Snapshot::take(file.path()).unwrap();
        for (now, is_start) in [
            (format!("{content}more\n"), true),
            (format!("{}LINE\nmore\n", &content[5..]), false),
            (content[5..].to_owned(), false),
        ] {
            std::fs::write(&file, now).unwrap();
            assert_eq!(snapshot.is_start_of(file.as_file()).unwrap(), is_start);
            assert_eq!(io::read_to_string(snapshot.clone()).unwrap(), content);
        }
    }
}
