//! The students' kit: a suite with no answers in it.
//!
//! No file of the suite is copied but the starters, preludes and checkers. The rest is written afresh from what a student
//! needs, so no comment, note or key of the author's can slip through.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::starter::{self, Starter};
use super::{pages, selftest};
use crate::code::Language;
use crate::course::package::PackageFile;
use crate::engine::Engine;
use crate::error::Error;
use crate::limits::Limits;
use crate::suite::writer::{self, ContractWriter, Marking, Quoting};
use crate::suite::{Case, Compare, Contract, Suite, layout};
use crate::{files, language};

/// The files of a kit, before they are written.
pub struct Kit {
    files: Vec<PackageFile>,
    /// How many of the starters are stubs.
    pub stub_count: usize,
}

impl Kit {
    /// The kit for these cases, with a starter in each of the languages.
    ///
    /// The engine, if there is one, checks the starters that one language borrows from another.
    pub fn new(
        suite: &Suite,
        cases: &[&Case],
        languages: &[Language],
        engine: Option<&Engine>,
    ) -> Kit {
        let mut kit = Kit { files: Vec::new(), stub_count: 0 };
        let of_first_case = cases.first().map_or(Vec::new(), |case| languages_for(case, languages));
        kit.add("README.md", pages::front_page(cases, &of_first_case));
        kit.add(layout::CONFIG, writer::config(suite.config.limits));
        for case in cases {
            kit.add_case(suite, case, &languages_for(case, languages), engine);
        }
        kit
    }

    fn add_case(
        &mut self,
        suite: &Suite,
        case: &Case,
        languages: &[Language],
        engine: Option<&Engine>,
    ) {
        let Case { id, contract, .. } = case;
        self.add(layout::contract(id), public_contract(contract, suite.config.limits));
        self.add(
            layout::visible_fixtures(id),
            writer::fixture_lines(&case.visible, Marking::Plain),
        );
        for file in contract.given_files() {
            self.add(format!("{}/{}", layout::case_folder(id), file.name()), file.text.clone());
        }
        self.add(format!("{id}/README.md"), pages::case_page(case, languages));
        self.add(format!("{id}/{}", selftest::FILE_NAME), selftest::script(case));
        self.add_headers(case, languages);
        for &language in languages {
            self.add_starter(case, &Starter::new(case, language, engine));
        }
    }

    /// Writes the kit, unless that would replace a file that has other content.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let contents: Vec<_> = self.files.iter().map(|file| (&file.path, &file.bytes)).collect();
        files::write_new(folder, &contents)
    }

    fn add(&mut self, path: impl Into<String>, text: String) {
        self.files.push(PackageFile::new(path, text));
    }

    /// Adds each header and prelude that a starter needs beside it.
    fn add_headers(&mut self, case: &Case, languages: &[Language]) {
        // Languages can share a header, as C and C++ do.
        let mut headers = BTreeMap::new();
        for &language in languages {
            let support = language::of(language);
            if let Some(name) = support.header_file() {
                headers.insert(name, support.header(&case.contract.signature));
            }
            for prelude in language.preludes(&case.contract.preludes) {
                headers.insert(prelude.name(), prelude.text.clone());
            }
        }
        for (name, text) in headers {
            self.add(format!("{}/{name}", case.id), text);
        }
    }

    fn add_starter(&mut self, case: &Case, starter: &Starter) {
        self.add(starter::path(case, starter.code.language), starter.code.source().to_owned());
        if starter.is_stub {
            self.stub_count += 1;
        }
    }
}

/// Those of the languages that have every type of the case.
pub fn languages_for(case: &Case, languages: &[Language]) -> Vec<Language> {
    let mut able = languages.to_vec();
    able.retain(|&language| language::of(language).supports(&case.contract.signature));
    able
}

/// The part of a contract that a student may see.
///
/// Domains are left out, since they tell where the hidden fixtures were drawn from.
fn public_contract(contract: &Contract, suite_limits: Limits) -> String {
    let mut public = ContractWriter::new(Quoting::Readable);
    if let Some(title) = &contract.title {
        public.set_title(title);
    }
    if !contract.aliases.is_empty() {
        public.set_aliases(contract.aliases.iter().map(|alias| alias.name.as_str()));
    }
    public.set_statement(&contract.statement);
    public.set_signature(&contract.signature, &[]);
    if !contract.preludes.is_empty() {
        public.set_preludes(&contract.preludes);
    }
    if !contract.forbid.is_empty() {
        public.set_forbid(&contract.forbid);
    }
    if contract.compare != Compare::default() {
        public.set_compare(&contract.compare);
    }
    if contract.limits != suite_limits {
        public.set_limits(contract.limits);
    }
    public.finish()
}

/// Refuses a case whose starter or prelude would take the place of its `selftest.py`.
pub fn check_names(case: &Case, languages: &[Language]) -> Result<(), Error> {
    let mut names = Vec::new();
    for &language in languages {
        names.push(starter::file_name(case, language));
        names.extend(language.preludes(&case.contract.preludes).iter().map(|it| it.name().into()));
    }
    // macOS and Windows take two names that differ only in letter case for one.
    match names.iter().find(|name| name.eq_ignore_ascii_case(selftest::FILE_NAME)) {
        None => Ok(()),
        Some(name) => Err(Error::Input(format!(
            "{}: its file {name} would have the name of the kit's self-test. Rename the case or \
             the prelude",
            case.id
        ))),
    }
}

/// Refuses a folder where the kit would hold the suite, or become part of it.
pub fn check_folder(folder: &Path, suite: &Suite) -> Result<(), Error> {
    let Some(kit) = resolve(folder) else { return Ok(()) };
    let Some(root) = resolve(&suite.root) else { return Ok(()) };
    let suite_folders = [layout::CONTRACTS, layout::REFERENCE, layout::SUBMISSIONS];
    let why = if kit == root {
        "is the suite itself, which holds the answers".to_owned()
    } else if root.starts_with(&kit) {
        "holds the suite, and so the answers".to_owned()
    } else if let Some(name) = suite_folders.iter().find(|name| kit.starts_with(root.join(name))) {
        format!("is in the suite's {name}/")
    } else {
        return Ok(());
    };
    Err(Error::Input(format!("{}: {why}. Name a new folder for the kit", folder.display())))
}

/// The absolute form of a path that may not exist yet, with links followed as far as it does.
fn resolve(path: &Path) -> Option<PathBuf> {
    let path = Path::new(".").join(path);
    for ancestor in path.ancestors() {
        if let Ok(existing) = ancestor.canonicalize()
            && let Ok(rest) = path.strip_prefix(ancestor)
        {
            return Some(existing.join(rest));
        }
    }
    None
}
