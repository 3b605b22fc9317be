//! What a shard leaves beside its results, and joining shards into the run that they are parts of.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::earlier::Scoring;
use super::folder::{Folder, read_records};
use super::{Collector, Detail, FORMAT, FinishedRun, Plan, RunResults};
use crate::error::Error;
use crate::intake::Shard;

pub const MANIFEST: &str = "shard.json";

#[derive(Serialize, Deserialize)]
struct Manifest<P, D> {
    format: u32,
    plan: P,
    details: D,
}

pub fn write(run: &RunResults, to: &mut dyn Write) -> io::Result<()> {
    Ok(serde_json::to_writer(
        to,
        &Manifest { format: FORMAT, plan: &run.plan, details: &run.details },
    )?)
}

type Details = BTreeMap<usize, Detail>;

/// Every shard of one run, in order.
pub struct Shards(Vec<(PathBuf, Manifest<Plan, Details>)>);

impl Shards {
    pub fn open(folders: &[PathBuf]) -> Result<Shards, Error> {
        let mut all = Shards(Vec::new());
        for folder in folders {
            let file = File::open(folder.join(MANIFEST)).map_err(|cause| {
                Error::Input(format!(
                    "{}: holds no finished shard ({cause}). Run `grade --shard K/N` for it",
                    folder.display()
                ))
            })?;
            let manifest = serde_json::from_reader(BufReader::new(file));
            all.0.push((
                folder.clone(),
                manifest.map_err(|cause| Error::unreadable(&folder.join(MANIFEST), cause))?,
            ));
        }
        let shard = |plan: &Plan| plan.shard.unwrap_or(Shard::WHOLE);
        all.0.sort_by_key(|(_, manifest)| shard(&manifest.plan).number);
        let (first_folder, Manifest { plan: first, .. }) = &all.0[0];
        for (folder, Manifest { plan, .. }) in &all.0 {
            let differences = [
                (
                    plan.suite_sha256 != first.suite_sha256,
                    "were graded against another suite, or with another --case or --visible-only",
                ),
                (plan.inputs_sha256 != first.inputs_sha256, "were graded from other inputs"),
                (plan.ks != first.ks, "were graded with another --k"),
                (shard(plan).of != shard(first).of, "were split into another number of shards"),
            ];
            if let Some((_, how)) = differences.iter().find(|(differs, _)| *differs) {
                return Err(Error::Input(format!(
                    "{}: these results {how}, so they do not belong with {}. Grade the shard again",
                    folder.display(),
                    first_folder.display()
                )));
            }
        }
        let of = shard(first).of;
        for number in 1..=of {
            let folders =
                all.0.iter().filter(|(_, manifest)| shard(&manifest.plan).number == number);
            match folders.map(|(folder, _)| folder.display().to_string()).collect::<Vec<_>>()[..] {
                [_] => {}
                [] => {
                    return Err(Error::Input(format!(
                        "shard {number}/{of} is missing; grade it, and name its folder too"
                    )));
                }
                ref several => {
                    return Err(Error::Input(format!(
                        "shard {number}/{of} is repeated, in {}; name it once",
                        several.join(" and ")
                    )));
                }
            }
        }
        Ok(all)
    }

    pub fn plan(&self) -> Plan {
        Plan { shard: None, ..self.0[0].1.plan.clone() }
    }

    pub fn scoring(&self) -> Scoring {
        let (folder, manifest) = &self.0[0];
        Scoring::of_shard(folder, &manifest.plan)
    }

    /// Gathers every record, in the order that a single run would have had.
    pub fn join(mut self, out: &Folder) -> Result<FinishedRun, Error> {
        let total = self.plan().total;
        let mut collector = Collector::new(self.plan(), self.scoring(), out)?;
        let mut readers =
            self.0.iter().map(|(folder, _)| read_records(folder)).collect::<Result<Vec<_>, _>>()?;
        let damaged = |folder: &Path| {
            Error::Input(format!(
                "{}: its results are not those of its shard. Grade it again",
                folder.display()
            ))
        };
        for place in 0..total {
            let (shard, within) = (place % readers.len(), place / readers.len());
            let (folder, manifest) = &mut self.0[shard];
            let record = readers[shard].next().ok_or_else(|| damaged(folder))??;
            collector.add(record, manifest.details.remove(&within))?;
        }
        match readers.iter_mut().position(|reader| reader.next().is_some()) {
            Some(shard) => Err(damaged(&self.0[shard].0)),
            None => collector.finish(),
        }
    }
}
