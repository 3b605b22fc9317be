//! Recognising a course platform's download, and sorting its entries by submitter.
//!
//! This module knows no platform. Each one implements [`Download`] in `course/`.

use std::collections::{BTreeMap, BTreeSet};

use super::bundle::Bundle;
use super::entry::{Content, Entry};
use super::naming::is_clutter;
use super::note::FileNote;

/// The way in which one course platform names the entries of its download.
pub trait Download: Sync {
    /// The platform's name, such as `Canvas`. No two platforms have the same.
    fn platform_name(&self) -> &'static str;

    /// What each entry's name says, in the order of `entries`.
    ///
    /// An entry that is not named in this platform's way has no claim.
    fn claims(&self, entries: &[Entry]) -> Vec<Option<Claim>>;
}

/// A submitter, as a course platform knows them.
#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub id: String,
    pub name: Option<String>,
}

/// What an entry's name says: who handed the entry in, and as what.
pub struct Claim {
    /// One person, the members of a team, or nobody for a file of the platform's own.
    pub people: Vec<Person>,
    /// The entry, with the path that its submitter knows it by.
    pub entry: Entry,
}

impl Claim {
    /// The claim that `person` handed `entry` in as `own_path`.
    pub fn new(person: Person, entry: &Entry, own_path: &str) -> Claim {
        let name = own_path.trim_start_matches('/').to_owned();
        Claim { people: vec![person], entry: Entry { name, ..entry.clone() } }
    }
}

/// A list of entries that has been recognised as one platform's download.
pub(super) struct RecognisedDownload<'a> {
    pub platform: &'static str,
    entries: &'a [Entry],
    /// The platform's claim on each of `entries`.
    claims: Vec<Option<Claim>>,
}

/// Finds the first platform in whose way at least half of the entries at the top are named.
pub(super) fn recognise<'a>(
    entries: &'a [Entry],
    platforms: &[&dyn Download],
) -> Option<RecognisedDownload<'a>> {
    for platform in platforms {
        let claims = platform.claims(entries);
        if is_mostly_claimed(entries, &claims) {
            let platform = platform.platform_name();
            return Some(RecognisedDownload { platform, entries, claims });
        }
    }
    None
}

/// A folder counts once, however many files it holds, and clutter counts against no platform.
fn is_mostly_claimed(entries: &[Entry], claims: &[Option<Claim>]) -> bool {
    let mut claimed = BTreeSet::new();
    let mut unclaimed = BTreeSet::new();
    for (entry, claim) in entries.iter().zip(claims) {
        if claim.is_some() {
            claimed.insert(entry.top());
        } else if !entry.is_ignored() {
            unclaimed.insert(entry.top());
        }
    }
    !claimed.is_empty() && claimed.len() >= unclaimed.len()
}

impl RecognisedDownload<'_> {
    /// A bundle for each person, in the order of their names. What is nobody's goes to `notes`.
    pub fn into_bundles(self, notes: &mut Vec<FileNote>) -> Vec<Bundle> {
        let mut by_id: BTreeMap<String, Bundle> = BTreeMap::new();
        for (entry, claim) in self.entries.iter().zip(self.claims) {
            let Some(claim) = claim else {
                notes.push(FileNote::unowned(entry));
                continue;
            };
            if claim.people.is_empty() {
                notes.push(FileNote::unowned(&claim.entry));
            }
            let team = if claim.people.len() > 1 { Some(claim.people[0].id.clone()) } else { None };
            for person in claim.people {
                let bundle = by_id.entry(person.id.clone()).or_insert_with(|| Bundle {
                    submitter: person.id,
                    name: None,
                    team: team.clone(),
                    platform: Some(self.platform),
                    files: Vec::new(),
                });
                if bundle.name.is_none() {
                    bundle.name = person.name;
                }
                add_file(bundle, &claim.entry);
            }
        }
        let mut bundles: Vec<Bundle> = by_id.into_values().collect();
        bundles.sort_by_key(|bundle| bundle.name.as_deref().map(str::to_lowercase));
        bundles
    }
}

/// Adds an entry that already has the path that its submitter knows it by.
fn add_file(bundle: &mut Bundle, entry: &Entry) {
    // The submitter's own folder has an empty path.
    if entry.name.is_empty() {
        return;
    }
    let mut file = entry.clone();
    // What the platform put before the file's name hid that the file is clutter.
    if !file.name.contains('/') && is_clutter(&file.name, true) {
        file.content = Content::Ignored("clutter");
        file.superseded = None;
    }
    bundle.files.push(file);
}
