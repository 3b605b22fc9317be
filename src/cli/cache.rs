//! `mutagrade cache`: shows the cache's size, or clears it.

use super::terminal;
use crate::cache::{self, Cache};
use crate::error::{Error, Exit};
use crate::files::MIB;

/// Show the cache's size, or clear it
#[derive(clap::Args)]
pub struct Args {
    /// Delete every entry
    #[arg(long)]
    clear: bool,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let folder = cache::folder().ok_or_else(no_cache)?;
    let cache = Cache::open().ok_or_else(no_cache)?;
    if args.clear {
        cache.clear().map_err(|cause| Error::unwritable(&folder, cause))?;
    }
    let size = cache.size();
    let used_mb = size.bytes as f64 / MIB as f64;
    let bound_mb = cache::bound() / MIB;
    terminal::print_line(&format!(
        "{}: {} entries, {used_mb:.1} of {bound_mb} MB",
        folder.display(),
        size.entries
    ))?;
    Ok(Exit::Done)
}

fn no_cache() -> Error {
    Error::Input("there is no cache; set MUTAGRADE_CACHE to a folder that you can write".into())
}
