//! Failure Map, a collection of Python bugs with their repairs.
//!
//! A record comes as JSON or as its page saved as text. It has up to three scripts: the failure, an
//! unsuccessful fix and the repair. Each script holds a `solve`, the fixtures, and a loop that
//! checks the one on the other.

mod convert;
mod json;
mod page;
mod record;
mod reference;
mod script;

use super::located::Located;
use super::source::{ImportSource, SourceRecord};

pub struct FailureMap;

impl ImportSource for FailureMap {
    fn read(&self, text: &str) -> Vec<Located<SourceRecord>> {
        let mut records = page::records(text);
        if records.is_empty() {
            records = json::records(text);
        }
        let mut drafts = Vec::new();
        for Located { place, parsed } in records {
            let draft = parsed.and_then(convert::to_draft).map(Box::new);
            drafts.push(Located { place, parsed: draft.map(SourceRecord::Draft) });
        }
        drafts
    }
}
