//! `mutagrade new`: writes a small case that works, for its author to edit.

use super::options::{self, Global};
use super::terminal;
use crate::code::Language;
use crate::error::{Error, Exit};
use crate::suite::{FixturePolicy, Role, Suite, layout};
use crate::{files, language};

/// Start a case from a small one that already works
#[derive(clap::Args)]
pub struct Args {
    /// The new case's id
    case: String,
    /// The language of its references
    #[arg(long, default_value = "rust", value_parser = options::language)]
    language: Language,
}

pub fn run(global: &Global, Args { case, language }: Args) -> Result<Exit, Error> {
    let suite = global.suite(FixturePolicy::Redrawn)?;
    check_id(&case, &suite)?;

    let fixed = language::of(language).example();
    // The example computes g*t*t/2, and its broken file forgets to halve.
    let broken = fixed.replace(" / 2.0", "");
    let contract_path = layout::contract(&case);
    let fixed_path = layout::reference(&case, &Role::Fixed.file_name(language));
    let broken_path = layout::reference(&case, &Role::Broken.file_name(language));
    files::write_new(
        &suite.root,
        &[
            (&contract_path, include_str!("templates/contract.toml")),
            (&fixed_path, fixed),
            (&broken_path, &broken),
            (&layout::visible_fixtures(&case), include_str!("templates/fixtures.jsonl")),
        ],
    )?;

    let mut message = format!("Started {case}. Make these your own:\n");
    for path in [contract_path, fixed_path, broken_path] {
        message += &format!("  {}\n", suite.root.join(path).display());
    }
    message += &format!("Then `mutagrade harden {case}` draws its fixtures.");
    terminal::print_line(&message)?;
    Ok(Exit::Done)
}

/// Refuses an id that is no plain name for a folder, or that a case of the suite has already.
fn check_id(id: &str, suite: &Suite) -> Result<(), Error> {
    let is_plain = id.starts_with(char::is_alphanumeric)
        && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if !is_plain {
        return Err(Error::Input(format!(
            "`{id}` cannot name a case; use letters, digits, `-` and `_`"
        )));
    }
    if let Some(owner) = suite.find(id) {
        return Err(Error::Input(format!(
            "`{id}` already names the case {}; choose another id",
            owner.id
        )));
    }
    Ok(())
}
