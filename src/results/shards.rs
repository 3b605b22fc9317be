//! Shards: the manifest that each leaves beside its results, and joining them into the whole run.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::collector::{Collector, FinishedRun};
use super::detail::Detail;
use super::folder::{self, Folder, read_records};
use super::plan::Plan;
use super::record::FORMAT;
use super::run::RunResults;
use super::scoring::Scoring;
use crate::error::Error;
use crate::intake::Shard;

pub const MANIFEST: &str = "shard.json";

/// The content of `shard.json`: what the reports need of a shard, beyond its records.
#[derive(Serialize, Deserialize)]
struct Manifest<'a> {
    format: u32,
    plan: Cow<'a, Plan>,
    details: Cow<'a, BTreeMap<usize, Detail>>,
}

/// Writes the manifest of a run that is one shard.
pub fn write_manifest(run: &RunResults, to: &mut dyn Write) -> io::Result<()> {
    let manifest = Manifest {
        format: FORMAT,
        plan: Cow::Borrowed(&run.plan),
        details: Cow::Borrowed(&run.details),
    };
    Ok(serde_json::to_writer(to, &manifest)?)
}

/// The details of the shard in this folder, each under its record's place. Any other folder has none.
pub fn details_in(folder: &Path) -> Result<BTreeMap<usize, Detail>, Error> {
    if !folder.join(MANIFEST).exists() {
        return Ok(BTreeMap::new());
    }
    Ok(StoredShard::open(folder)?.details)
}

/// A finished shard in its output folder.
struct StoredShard {
    folder: PathBuf,
    plan: Plan,
    /// By a record's place in this shard.
    details: BTreeMap<usize, Detail>,
}

impl StoredShard {
    fn open(folder: &Path) -> Result<StoredShard, Error> {
        let path = folder.join(MANIFEST);
        let file = File::open(&path).map_err(|cause| {
            Error::Input(format!(
                "{}: holds no finished shard ({cause}). Run `grade --shard K/N` for it",
                folder.display()
            ))
        })?;
        let manifest: Manifest = serde_json::from_reader(BufReader::new(file))
            .map_err(|cause| Error::unreadable(&path, cause))?;
        Ok(StoredShard {
            folder: folder.to_owned(),
            plan: manifest.plan.into_owned(),
            details: manifest.details.into_owned(),
        })
    }

    /// Which part of the run this is.
    fn part(&self) -> Shard {
        self.plan.shard.unwrap_or(Shard::WHOLE)
    }

    /// How this shard's results differ from the other's, if the two are not of one run.
    fn difference_from(&self, other: &StoredShard) -> Option<&'static str> {
        if self.plan.suite_sha256 != other.plan.suite_sha256 {
            Some("were graded against another suite, or with another --case or --visible-only")
        } else if self.plan.inputs_sha256 != other.plan.inputs_sha256 {
            Some("were graded from other inputs")
        } else if self.plan.ks != other.plan.ks {
            Some("were graded with another --k")
        } else if !self.plan.adjustments.agree_with(&other.plan.adjustments) {
            Some("were graded with another --adjust or `late_penalty`")
        } else if self.part().of != other.part().of {
            Some("were split into another number of shards")
        } else {
            None
        }
    }

    /// The scoring of the run that this shard is a part of, as far as it is known.
    fn scoring(&self) -> Scoring {
        match folder::scoring_of(&self.folder) {
            Some(scoring) if scoring.suite_sha256() == self.plan.suite_sha256 => scoring,
            _ => Scoring::of_suite(self.plan.suite_sha256.clone()),
        }
    }

    /// The error for a shard that has more or fewer records than its manifest calls for.
    fn wrong_record_count(&self) -> Error {
        Error::Input(format!(
            "{}: its results are not those of its shard. Grade it again",
            self.folder.display()
        ))
    }
}

/// Every shard of one run, in the order of their numbers.
pub struct Shards(Vec<StoredShard>);

impl Shards {
    /// Reads the shards in these folders, of which there must be at least one, and checks that they
    /// make up one whole run.
    pub fn open(folders: &[PathBuf]) -> Result<Shards, Error> {
        let mut shards = Vec::new();
        for folder in folders {
            let shard = StoredShard::open(folder)?;
            let Shard { number, of } = shard.part();
            tracing::debug!(?folder, number, of, "found a shard");
            shards.push(shard);
        }
        shards.sort_by_key(|shard| shard.part().number);
        check_of_one_run(&shards)?;
        check_each_given_once(&shards)?;
        Ok(Shards(shards))
    }

    /// Gathers every record, in the order that a single run would have had, to be published in `out`.
    pub fn join(self, out: &Folder) -> Result<FinishedRun, Error> {
        let Shards(mut shards) = self;
        let plan = Plan { shard: None, ..shards[0].plan.clone() };
        let total = plan.total;
        let mut collector = Collector::new(plan, shards[0].scoring(), out)?;
        let mut readers = Vec::new();
        for shard in &shards {
            readers.push(read_records(&shard.folder)?);
        }
        // The submissions were dealt to the shards in turn, so the records are taken in turn.
        for place in 0..total {
            let turn = place % shards.len();
            let place_in_shard = place / shards.len();
            let Some(record) = readers[turn].next() else {
                return Err(shards[turn].wrong_record_count());
            };
            collector.add(record?, shards[turn].details.remove(&place_in_shard))?;
        }
        for (shard, reader) in shards.iter().zip(&mut readers) {
            if reader.next().is_some() {
                return Err(shard.wrong_record_count());
            }
        }
        collector.finish()
    }
}

fn check_of_one_run(shards: &[StoredShard]) -> Result<(), Error> {
    let first = &shards[0];
    for shard in shards {
        if let Some(how) = shard.difference_from(first) {
            return Err(Error::Input(format!(
                "{}: these results {how}, so they do not belong with {}. Grade the shard again",
                shard.folder.display(),
                first.folder.display()
            )));
        }
    }
    Ok(())
}

fn check_each_given_once(shards: &[StoredShard]) -> Result<(), Error> {
    let of = shards[0].part().of;
    for number in 1..=of {
        let folders: Vec<String> = shards
            .iter()
            .filter(|shard| shard.part().number == number)
            .map(|shard| shard.folder.display().to_string())
            .collect();
        if folders.is_empty() {
            return Err(Error::Input(format!(
                "shard {number}/{of} is missing; grade it, and name its folder too"
            )));
        }
        if folders.len() > 1 {
            return Err(Error::Input(format!(
                "shard {number}/{of} is repeated, in {}; name it once",
                folders.join(" and ")
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;
    use crate::random::Random;
    use crate::results::folder::RESULTS;
    use crate::results::record::Record;
    use crate::results::testing::{json_lines, plan, record, run};
    use crate::verdict::Verdict::{Error as GraderError, Pass, Wrong};

    fn plan_of_shard(number: usize, of: usize, total: usize) -> Plan {
        Plan { shard: Some(Shard { number, of }), total, ..plan(&["a", "b"]) }
    }

    /// Stores a shard that has these records. The code in each detail is the record's submitter.
    fn store(folder: PathBuf, plan: Plan, records: &[Record]) -> PathBuf {
        let mut run = run(plan, records);
        for (place, record) in records.iter().enumerate() {
            run.details
                .insert(place, Detail { code: record.submitter.clone(), ..Detail::default() });
        }
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(RESULTS), json_lines(records)).unwrap();
        write_manifest(&run, &mut File::create(folder.join(MANIFEST)).unwrap()).unwrap();
        folder
    }

    fn merge(home: &TempDir, folders: &[PathBuf]) -> Result<FinishedRun, Error> {
        Shards::open(folders)?.join(&Folder::claim(&home.path().join("out"), || {})?)
    }

    /// Why shards with these plans and no records are refused. They are in the folders 0, 1, 2...
    fn refusal(plans: &[Plan]) -> String {
        let home = TempDir::new().unwrap();
        let mut folders = Vec::new();
        for (place, plan) in plans.iter().enumerate() {
            folders.push(store(home.path().join(place.to_string()), plan.clone(), &[]));
        }
        let why = merge(&home, &folders).err().unwrap().to_string();
        why.replace(&format!("{}/", home.path().display()), "")
    }

    #[test]
    fn shards_in_any_order_merge_to_the_whole() {
        let mut random = Random::new(1, "shards");
        for of in 1..=6 {
            let home = TempDir::new().unwrap();
            let mut whole = Vec::new();
            for number in 0..random.below(20) {
                let verdict = *random.pick(&[Pass, Wrong, GraderError]);
                let case = *random.pick(&["a", "b"]);
                whole.push(record(&format!("s{number}"), case, verdict));
            }
            let mut folders = Vec::new();
            for number in 1..=of {
                let places = Shard { number, of }.places(whole.len());
                let part: Vec<Record> = places.map(|place| whole[place].clone()).collect();
                let plan = plan_of_shard(number, of, whole.len());
                folders.push(store(home.path().join(number.to_string()), plan, &part));
            }
            random.shuffle(&mut folders);

            let merged = merge(&home, &folders).unwrap();
            let mut records = Vec::new();
            for stored in merged.results.records() {
                let (record, detail) = stored.unwrap();
                assert_eq!(detail.unwrap().code, record.submitter);
                records.push(record);
            }
            assert_eq!(records, whole);
            assert_eq!(merged.results.plan.shard, None);
        }
    }

    #[test]
    fn shards_of_different_runs_are_refused() {
        let second = plan_of_shard(2, 2, 0);
        for (other, how) in [
            (
                Plan { suite_sha256: "other".into(), ..second.clone() },
                "were graded against another suite, or with another --case or --visible-only",
            ),
            (
                Plan { inputs_sha256: "other".into(), ..second.clone() },
                "were graded from other inputs",
            ),
            (Plan { ks: vec![5], ..second.clone() }, "were graded with another --k"),
            (plan_of_shard(2, 3, 0), "were split into another number of shards"),
        ] {
            let wanted = format!(
                "0: these results {how}, so they do not belong with 1. Grade the shard again"
            );
            assert_eq!(refusal(&[other, plan_of_shard(1, 2, 0)]), wanted);
        }
    }

    #[test]
    fn each_shard_must_be_given_once() {
        assert_eq!(
            refusal(&[plan_of_shard(1, 2, 0)]),
            "shard 2/2 is missing; grade it, and name its folder too"
        );
        assert_eq!(
            refusal(&[plan_of_shard(2, 2, 0), plan_of_shard(1, 2, 0), plan_of_shard(2, 2, 0)]),
            "shard 2/2 is repeated, in 0 and 2; name it once"
        );
    }

    #[test]
    fn a_shard_must_have_neither_too_few_records_nor_too_many() {
        let too_few = refusal(&[plan_of_shard(1, 1, 1)]);
        assert_eq!(too_few, "0: its results are not those of its shard. Grade it again");

        let home = TempDir::new().unwrap();
        let folder =
            store(home.path().join("0"), plan_of_shard(1, 1, 0), &[record("s", "a", Pass)]);
        assert!(merge(&home, &[folder]).err().unwrap().to_string().ends_with(&too_few));
    }

    #[test]
    fn a_folder_without_a_manifest_is_no_shard() {
        let home = TempDir::new().unwrap();
        let why = merge(&home, &[home.path().to_owned()]).err().unwrap().to_string();
        assert!(why.contains("holds no finished shard"), "{why}");
    }

    #[test]
    fn the_scoring_in_a_shards_inventory_counts_only_if_it_is_of_the_same_suite() {
        let plan = plan_of_shard(1, 1, 0);
        let own = Scoring::new(&plan, true);
        let foreign = Scoring::of_suite("other".to_owned());
        for (stored, wanted) in [(&own, &own), (&foreign, &Scoring::of_suite("suite".to_owned()))] {
            let home = TempDir::new().unwrap();
            let path = home.path().join("1");
            let mut folder = Folder::claim(&path, || {}).unwrap();
            folder.publish(stored, &[RESULTS], |draft| draft.write(RESULTS, |_| Ok(()))).unwrap();
            let merged = merge(&home, &[store(path, plan.clone(), &[])]).unwrap();
            assert_eq!(&merged.scoring, wanted);
        }
    }
}
