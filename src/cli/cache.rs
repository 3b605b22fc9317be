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
    let (Some(folder), Some(cache)) = (cache::folder(), Cache::open()) else {
        return Err(Error::Input(
            "there is no cache; set MUTAGRADE_CACHE to a folder that you can write".into(),
        ));
    };
    if args.clear {
        cache.clear().map_err(|cause| Error::unwritable(&folder, cause))?;
    }
    let ((entries, bytes), bound) = (cache.size(), cache::bound() / MIB);
    let used = bytes as f64 / MIB as f64;
    terminal::print_line(&format!(
        "{}: {entries} entries, {used:.1} of {bound} MB",
        folder.display()
    ))?;
    Ok(Exit::Done)
}
