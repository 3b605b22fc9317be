//! `mutagrade header`.

use super::options::{self, Global};
use super::terminal;
use crate::code::Language;
use crate::error::{Error, Exit};
use crate::language;
use crate::suite::FixturePolicy;

/// Print a case's solve.h, or the same declarations in Rust
#[derive(clap::Args)]
pub struct Args {
    /// A case's id or alias
    case: String,
    /// c, cpp, rust or python
    #[arg(long, default_value = "c", value_parser = options::language)]
    language: Language,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite_for(FixturePolicy::Optional, std::slice::from_ref(&args.case))?;
    let signature = &suite.case(&args.case)?.contract.signature;
    if !language::of(args.language).supports(signature) {
        return Err(Error::Input(format!(
            "{} has a value of the type python, which {} lacks; use --language python",
            args.case, args.language
        )));
    }
    terminal::print(&language::of(args.language).header(signature))?;
    Ok(Exit::Done)
}
