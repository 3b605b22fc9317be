//! The downloads of Canvas, Moodle, Blackboard and Gradescope, known by how they name their entries.

use std::collections::{BTreeMap, BTreeSet};

use super::gradescope::roster::{self, Person};
use crate::files::MIB;
use crate::intake::layout::unowned;
use crate::intake::naming::is_clutter;
use crate::intake::tree::{Content, Entry};
use crate::intake::{Bundle, FileNote};
use crate::text;

/// What an entry's name says: who handed it in, and as what.
struct Claim {
    people: Vec<Person>,
    entry: Entry,
}

/// A course platform. Each has ids of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Gradescope,
    Moodle,
    Blackboard,
    Canvas,
}

impl Platform {
    /// In the order in which a download is tried against them.
    const ALL: [Platform; 4] =
        [Platform::Gradescope, Platform::Moodle, Platform::Blackboard, Platform::Canvas];

    /// Reads each entry's name in this platform's way.
    fn claims(self, entries: &[Entry]) -> Vec<Option<Claim>> {
        match self {
            Platform::Gradescope => gradescope(entries),
            Platform::Moodle => moodle(entries),
            Platform::Blackboard => blackboard(entries),
            Platform::Canvas => canvas(entries),
        }
    }
}

/// `None` unless most of the entries at the top are named in one platform's way.
pub fn bundles(entries: &[Entry], notes: &mut Vec<FileNote>) -> Option<Vec<Bundle>> {
    let tops = |claimed: bool, claims: &[Option<Claim>]| {
        let chosen = entries.iter().zip(claims).filter(|(entry, claim)| {
            claim.is_some() == claimed && (claimed || !entry.is_ignored())
        });
        chosen.map(|(entry, _)| split_top(entry).0).collect::<BTreeSet<_>>().len()
    };
    let (platform, claims) = Platform::ALL
        .into_iter()
        .map(|platform| (platform, platform.claims(entries)))
        .find(|(_, claims)| tops(true, claims) >= tops(false, claims).max(1))?;

    let mut bundles: BTreeMap<String, Bundle> = BTreeMap::new();
    for (entry, claim) in entries.iter().zip(claims) {
        let Some(Claim { people, entry: own }) = claim else {
            notes.push(unowned(entry));
            continue;
        };
        notes.extend(people.is_empty().then(|| unowned(&own)));
        for Person { id, name } in people {
            let bundle = bundles.entry(id.clone()).or_insert_with(|| Bundle {
                submitter: id,
                platform: Some(platform),
                ..Bundle::default()
            });
            bundle.name = bundle.name.take().or(name);
            let content = if is_clutter(&own.name, true) && !own.name.contains('/') {
                Content::Ignored("clutter")
            } else {
                own.content.clone()
            };
            bundle.files.extend((!own.name.is_empty()).then(|| Entry { content, ..own.clone() }));
        }
    }
    let mut bundles: Vec<Bundle> = bundles.into_values().collect();
    bundles.sort_by_key(|bundle| bundle.name.as_deref().map(str::to_lowercase));
    Some(bundles)
}

/// An entry's first part, and the rest with its leading `/`.
fn split_top(entry: &Entry) -> (&str, &str) {
    entry.name.split_at(entry.name.find('/').unwrap_or(entry.name.len()))
}

fn claim(id: &str, name: Option<&str>, entry: &Entry, own_name: String) -> Claim {
    let person = Person { id: id.to_owned(), name: name.map(str::to_owned) };
    Claim {
        people: vec![person],
        entry: Entry { name: own_name.trim_start_matches('/').to_owned(), ..entry.clone() },
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `<name>[_LATE]_<user id>_<attachment id>_<file>`, or `[LATE_]anon_<token>_<attachment id>_<file>`.
fn canvas(entries: &[Entry]) -> Vec<Option<Claim>> {
    let read = |entry: &Entry| {
        let (top, below) = split_top(entry);
        let parts: Vec<&str> = top.split('_').collect();
        let is_late = |part: &&str| part.eq_ignore_ascii_case("late");
        let is_page = |at: usize| matches!(parts[at + 1..], ["text.html" | "link.html"]);
        let has_file =
            |at: usize| is_page(at) || (parts.len() > at + 2 && is_number(parts[at + 1]));
        let anonymous = parts
            .iter()
            .take(2)
            .position(|&part| part == "anon")
            .filter(|&at| parts[..at].iter().all(is_late));
        let at = anonymous.map(|at| at + 1).filter(|&at| at < parts.len() && has_file(at));
        let at =
            at.or_else(|| (1..parts.len()).find(|&at| is_number(parts[at]) && has_file(at)))?;
        let late = if anonymous.is_some() { at == 2 } else { at > 1 && is_late(&parts[at - 1]) };
        let name = parts[..at - usize::from(late)].join("_");
        let file = parts[at + if is_page(at) { 1 } else { 2 }..].join("_");
        let mut claim = claim(parts[at], anonymous.is_none().then_some(&name), entry, file + below);
        claim.entry.late = late;
        Some(claim).filter(|_| !top.starts_with('.'))
    };
    let claims: Vec<Option<Claim>> = entries.iter().map(read).collect();
    // The download is flat. Folders alone, with numbers in their names, are just folders.
    let flat = entries
        .iter()
        .zip(&claims)
        .any(|(entry, claim)| claim.is_some() && !entry.name.contains('/'));
    // Where one "id" has two names, it is a date or a course's number.
    let people: BTreeSet<_> =
        claims.iter().flatten().flat_map(|claim| &claim.people).map(|p| (&p.id, &p.name)).collect();
    let fits =
        flat && people.iter().map(|(id, _)| id).collect::<BTreeSet<_>>().len() == people.len();
    claims.into_iter().map(|claim| claim.filter(|_| fits)).collect()
}

/// `<Full Name>_<participant id>_assignsubmission_file[_]`, and then `/<file>` or just `<file>`.
///
/// A team has its group's name and id there instead, and the default group has only a name.
fn moodle(entries: &[Entry]) -> Vec<Option<Claim>> {
    let read = |entry: &Entry| {
        let (top, below) = split_top(entry);
        let (who, what) =
            top.split_once("_assignsubmission_").filter(|_| !top.starts_with("._"))?;
        let file = what.split_once('_').map_or("", |(_, file)| file);
        let (id, name) = match who.rsplit_once('_') {
            Some((name, id)) if is_number(id) => (id, Some(name)),
            None if !who.is_empty() => (who, None),
            _ => return None,
        };
        Some(claim(id, name, entry, format!("{file}{below}")))
    };
    entries.iter().map(read).collect()
}

/// `<title>_<user>_attempt_<YYYY-MM-DD-hh-mm-ss>_<file>`, and a receipt with `.txt` after the time.
fn blackboard(entries: &[Entry]) -> Vec<Option<Claim>> {
    fn read(entry: &Entry) -> Option<(&str, &str, &str)> {
        let top = split_top(entry).0;
        top.match_indices("_attempt_").filter(|_| !top.starts_with("._")).find_map(|(at, word)| {
            let (time, rest) = entry.name[at + word.len()..].split_at_checked(19)?;
            let is_time = time
                .split('-')
                .map(|part| is_number(part).then_some(part.len()))
                .eq([4, 2, 2, 2, 2, 2].map(Some));
            is_time.then_some((&top[..at], time, rest))
        })
    }
    let mut latest: BTreeMap<&str, &str> = BTreeMap::new();
    let mut receipts: BTreeMap<&str, (String, String)> = BTreeMap::new();
    for (entry, (who, time, rest)) in entries.iter().filter_map(|entry| Some((entry, read(entry)?)))
    {
        latest.entry(who).and_modify(|known| *known = time.max(known)).or_insert(time);
        let receipt = (rest == ".txt")
            .then(|| entry.read(MIB).ok())
            .flatten()
            .map(|bytes| text::decode(&bytes));
        let named = receipt
            .as_deref()
            .and_then(|text| text.lines().find_map(|line| line.strip_prefix("Name: ")));
        let named = named.and_then(|line| line.trim().strip_suffix(')')?.rsplit_once(" ("));
        receipts.extend(
            named
                .filter(|(_, user)| who.ends_with(&format!("_{user}")))
                .map(|(name, user)| (who, (user.into(), name.into()))),
        );
    }
    // Titles and users may both hold underscores. A receipt settles where the title ends; failing
    // that, it is all that every entry starts with.
    let shared = |end: &usize| {
        latest
            .keys()
            .all(|who| who.get(..*end) == latest.keys().next().and_then(|first| first.get(..*end)))
    };
    let cuts =
        latest.keys().take(1).flat_map(|first| first.match_indices('_').map(|(at, _)| at + 1));
    let title =
        receipts.iter().next().map(|(who, (user, _))| who.len() - user.len()).filter(shared);
    let title = title.or(cuts.filter(shared).max());
    let own = |entry| {
        let (who, time, rest) = read(entry)?;
        let user = &who[title.or(who.rfind('_').map(|at| at + 1)).unwrap_or(0)..];
        let (user, name) =
            receipts.get(who).map_or((user, None), |(user, name)| (user, Some(&**name)));
        let mut claim = claim(
            user,
            name,
            entry,
            rest.strip_prefix('_').map_or(format!("{time}{rest}"), str::to_owned),
        );
        if rest == ".txt" || time != latest[who] {
            claim.entry.content =
                Content::Ignored(if rest == ".txt" { "a receipt" } else { "an earlier attempt" });
        }
        Some(claim)
    };
    entries.iter().map(own).collect()
}

/// `submission_<n>/`, with its submitters in `submission_metadata.yml`.
fn gradescope(entries: &[Entry]) -> Vec<Option<Claim>> {
    const METADATA: &str = "submission_metadata.yml";
    let Some(metadata) = entries.iter().find(|entry| entry.name == METADATA) else {
        return entries.iter().map(|_| None).collect();
    };
    let yaml =
        metadata.read(256 * MIB).map(|bytes| text::decode(&bytes)).map_err(|obstacle| obstacle.why);
    let roster = yaml.and_then(|yaml| roster::parse(&yaml));
    let own = |entry: &Entry| {
        let (top, below) = split_top(entry);
        if top == METADATA {
            let content = if roster.is_ok() {
                Content::Ignored("the list of submitters")
            } else {
                Content::Listed
            };
            return Some(Claim { people: Vec::new(), entry: Entry { content, ..entry.clone() } });
        }
        let mut claim = claim(top, None, entry, below.to_owned());
        let listed = roster
            .as_ref()
            .ok()
            .and_then(|roster| roster.get(top))
            .filter(|people| !people.is_empty());
        claim.people = listed.cloned().unwrap_or(claim.people);
        Some(claim).filter(|_| top.starts_with("submission_") && !below.is_empty())
    };
    entries.iter().map(own).collect()
}
