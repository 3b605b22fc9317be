use std::path::PathBuf;

use super::options::{self, Global};
use super::{setup, terminal};
use crate::code::{Code, Language};
use crate::course::handout::{kit as handout, starter};
use crate::course::package;
use crate::engine::FixtureSet;
use crate::error::{Error, Exit};
use crate::judge::Selection;
use crate::suite::FixturePolicy;
use crate::{files, text};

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
    let suite = global.suite(FixturePolicy::Required)?;
    let cases = suite.select(&args.case)?;
    handout::check_folder(&args.folder, &suite)?;
    let mut languages = Language::SOURCE.to_vec();
    languages.retain(|language| args.language.is_empty() || args.language.contains(language));

    // Not all C is C++. Where this machine cannot tell, the kit is written all the same.
    let engine = setup::engine(&suite, global.options()).ok();
    let (mut kit, mut stubs) = (Vec::new(), 0);
    for &case in &cases {
        let builds = |code: &Code| {
            let exam = FixtureSet::new(case, Selection::Visible);
            let tried = engine.as_ref().and_then(|engine| engine.evaluate(&exam, code).ok());
            tried.is_none_or(|evaluation| evaluation.rejection.is_none())
        };
        let starter = |&language: &Language| {
            starter::broken(case, language, builds).unwrap_or_else(|| {
                stubs += 1;
                crate::build::stub(language, &case.contract.signature)
            })
        };
        kit.push((case, languages.iter().map(starter).collect()));
    }
    files::write_new(&args.folder, &handout::files(&suite, &kit))?;

    let (count, folder) = (text::count(cases.len(), "case"), args.folder.display());
    terminal::print_line(&format!("Wrote a kit of {count} to {folder}."))?;
    if stubs > 0 {
        terminal::note(&format!(
            "it has {} where a case has no broken file in a language. Add \
             reference/<case>/broken.<ext>, or choose with --language",
            text::count(stubs, "stub")
        ));
    }
    package::public_repairs(&cases).inspect(|warning| terminal::warn(warning));
    Ok(Exit::Done)
}
