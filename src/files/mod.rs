//! Reading that is bounded and never blocks, and writing that keeps a file's links and mode.

mod access;
mod read;
mod write;

pub use self::access::copy_access_nearby;
pub use self::read::{GZIP_MAGIC, Links, MIB, ReadError, list, open, read};
pub use self::write::{create_folder, install, replace, write_new};
