//! `mutagrade handout`: writes the students' kit.

use std::path::PathBuf;

use super::options::{self, Global};
use super::{setup, terminal};
use crate::code::Language;
use crate::course::handout::kit::{self, Kit};
use crate::course::package;
use crate::error::{Error, Exit};
use crate::suite::{FixturePolicy, layout};
use crate::text;

/// Write the students' kit: statements, starter code and visible fixtures
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Only this case. May be repeated
    #[arg(long, value_name = "ID")]
    case: Vec<String>,
    /// The starters' languages, of rust, c, cpp and python [default: all]
    #[arg(long, value_delimiter = ',', value_parser = options::language)]
    language: Vec<Language>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite_for(FixturePolicy::Required, &args.case)?;
    let cases = suite.select(&args.case)?;
    kit::check_folder(&args.folder, &suite)?;
    let mut languages = Language::SOURCE.to_vec();
    if !args.language.is_empty() {
        languages.retain(|language| args.language.contains(language));
    }

    if let Some(case) = cases.iter().find(|case| kit::languages_for(case, &languages).is_empty()) {
        return Err(Error::Input(format!(
            "{} has a value of the type python, so only Python can answer it. Add python to \
             --language, or choose other cases with --case",
            case.id
        )));
    }

    for case in &cases {
        kit::check_names(case, &languages)?;
    }

    // The engine only checks starters, so a machine that cannot grade still writes the kit.
    let engine = setup::engine(&suite, global.options()).ok();
    let kit = Kit::new(&suite, &cases, &languages, engine.as_ref());
    kit.write(&args.folder)?;

    terminal::print_line(&format!(
        "Wrote a kit of {} to {}.",
        text::count(cases.len(), "case"),
        args.folder.display()
    ))?;
    if kit.stub_count > 0 {
        terminal::note(&format!(
            "it has {} where a case has no broken file in a language. Add {}, or choose with \
             --language",
            text::count(kit.stub_count, "stub"),
            layout::reference("<case>", "broken.<ext>")
        ));
    }
    for case in &cases {
        if let Some(checker) = &case.contract.compare.checker {
            terminal::warn(&format!(
                "the checker {} goes to the students, since `check` and selftest.py need it. Make \
                 sure that it gives no solution away",
                layout::given_file(&case.id, &checker.path)
            ));
        }
    }
    if let Some(warning) = package::public_repairs_warning(&cases) {
        terminal::warn(&warning);
    }
    Ok(Exit::Done)
}
