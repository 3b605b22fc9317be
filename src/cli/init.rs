//! `mutagrade init`: writes the built-in suite.

use std::path::PathBuf;

use super::terminal;
use crate::error::{Error, Exit};
use crate::files;
use crate::suite::builtin;

/// Write the built-in suite, with its example submissions
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    files::write_new(&args.folder, &builtin::files())?;
    let folder = args.folder.display();
    terminal::print_line(&format!(
        "Wrote the built-in suite to {folder}. There, run `mutagrade grade`.\n\
         Its hidden fixtures and its repairs are public. To draw hidden fixtures of your own, run\n\
         `mutagrade harden --seed N` with a number that you keep secret."
    ))?;
    Ok(Exit::Done)
}
