use std::path::PathBuf;

use super::options::{self, Global};
use super::terminal;
use crate::code::Language;
use crate::error::{Error, Exit};
use crate::files;
use crate::suite::FixturePolicy;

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
    if !case.starts_with(char::is_alphanumeric)
        || !case.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    {
        return Err(Error::Input(format!(
            "`{case}` cannot name a case; use letters, digits, `-` and `_`"
        )));
    }
    if let Some(taken) = suite.find(&case) {
        return Err(Error::Input(format!(
            "`{case}` already names the case {}; choose another id",
            taken.id
        )));
    }
    let fixed = match language {
        Language::Rust => include_str!("templates/fixed.rs"),
        Language::Python => include_str!("templates/fixed.py"),
        _ => include_str!("templates/fixed.c"),
    };
    let extension = language.extension();
    let all = [
        (
            format!("contracts/{case}/contract.toml"),
            include_str!("templates/contract.toml").to_owned(),
        ),
        (format!("reference/{case}/fixed.{extension}"), fixed.to_owned()),
        (format!("reference/{case}/broken.{extension}"), fixed.replace(" / 2.0", "")),
        (
            format!("contracts/{case}/fixtures.jsonl"),
            include_str!("templates/fixtures.jsonl").to_owned(),
        ),
    ];
    files::write_new(&suite.root, &all)?;
    let to_edit: Vec<PathBuf> = all[..3].iter().map(|(name, _)| suite.root.join(name)).collect();
    let to_edit: String = to_edit.iter().map(|path| format!("  {}\n", path.display())).collect();
    terminal::print_line(&format!(
        "Started {case}. Make these your own:\n{to_edit}Then `mutagrade harden {case}` draws its fixtures."
    ))?;
    Ok(Exit::Done)
}
