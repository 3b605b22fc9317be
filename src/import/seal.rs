//! The seal of an imported case: a comment that ends its contract.
//!
//! The seal holds the fingerprint of the record that the case was made from, and a hash of the
//! case's files. A later import goes by the hash to leave alone a case that a person has edited.

use std::path::Path;

use crate::code::Language;
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::suite::layout;
use crate::{digest, text};

/// The start of the seal's line. The fingerprint and the hash follow.
const PREFIX: &str = "# mutagrade import knows this case, and any edit to it, by: ";

/// The files of one case, as they are on disk.
pub struct StoredCase<'a> {
    /// The suite's folder.
    pub root: &'a Path,
    pub id: &'a str,
}

impl StoredCase<'_> {
    pub fn contract_text(&self) -> String {
        read_text(&self.root.join(layout::contract(self.id)))
    }

    pub fn fixtures_text(&self) -> String {
        read_text(&self.root.join(layout::visible_fixtures(self.id)))
    }

    /// The fingerprint in the seal. A case that was not imported has none.
    pub fn fingerprint(&self) -> Option<String> {
        let contract = self.contract_text();
        let seal = contract.lines().find_map(|line| line.strip_prefix(PREFIX))?;
        seal.split(' ').next().map(str::to_owned)
    }

    /// The contract without its seal, if the case is just as an import left it.
    pub fn unedited_contract(&self, fingerprint: &str) -> Option<String> {
        let stored = self.contract_text();
        let (contract, _) = stored.rsplit_once(&format!("\n{PREFIX}"))?;
        if self.sealed(contract, fingerprint) != stored {
            return None;
        }
        Some(contract.to_owned())
    }

    /// Writes `contract` with a seal over the case as it now is.
    pub fn write_sealed(&self, contract: &str, fingerprint: &str) -> Result<(), Error> {
        let path = self.root.join(layout::contract(self.id));
        files::replace(&path, self.sealed(contract, fingerprint).as_bytes())
    }

    /// `contract` with a seal, whose hash covers it, the visible fixtures and the references.
    fn sealed(&self, contract: &str, fingerprint: &str) -> String {
        let mut parts = vec![contract.to_owned(), self.fixtures_text()];
        let references = self.root.join(layout::reference_folder(self.id));
        for path in files::list(&references).unwrap_or_default() {
            if Language::of_path(&path).is_some() {
                parts.push(text::file_name(&path));
                parts.push(read_text(&path));
            }
        }
        let hash = &digest::sha256_of_parts(parts)[..16];
        format!("{contract}\n{PREFIX}{fingerprint} {hash}\n")
    }
}

/// A file's text, or none if it cannot be read.
///
/// The text is decoded, since a checkout that changes line endings is no edit.
fn read_text(path: &Path) -> String {
    text::decode(&files::read(path, Links::Follow, 256 * MIB).unwrap_or_default())
}
