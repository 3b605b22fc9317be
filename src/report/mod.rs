//! Rendering records: a file for each format.

pub mod check;
pub mod compare;
pub mod feedback;
pub mod harden;
mod html;
mod junit;
mod mutant_diff;
pub mod mutate;
pub mod ranking;
mod sheets;
mod style;
mod summary;
pub mod table;
pub mod verify;

use std::io;
use std::panic::resume_unwind;

use crate::error::Error;
use crate::results::folder::{self, Folder};
use crate::results::{RunResults, Scoring, shards};

/// Writes every report of a run, and whatever `more` adds, all or none of them.
pub fn publish(
    run: &RunResults,
    scoring: &Scoring,
    folder: &mut Folder,
    more: impl FnOnce(&folder::Draft) -> io::Result<()>,
) -> Result<(), Error> {
    folder.publish(scoring, |draft| {
        draft.write(folder::RESULTS, |file| run.copy_records(file))?;
        draft.write(folder::SUMMARY, |file| summary::write(run, file))?;
        if run.plan.shard.is_some() {
            return draft.write(shards::MANIFEST, |file| shards::write(run, file));
        }
        // A file for each student takes as long as all the rest, so a second thread writes those.
        std::thread::scope(|scope| {
            let pages = || feedback::write(run, draft);
            let aside = std::thread::Builder::new().spawn_scoped(scope, pages);
            draft.write("report.html", |file| html::write(run, file))?;
            draft.write("grades.csv", |file| sheets::grades(run, file))?;
            draft.write("junit.xml", |file| junit::write(run, file))?;
            if !run.plan.files.is_empty() {
                draft.write("files.csv", |file| sheets::files(run, file))?;
            }
            aside.map_or_else(|_| pages(), |it| it.join().unwrap_or_else(|why| resume_unwind(why)))
        })?;
        more(draft)
    })
}
