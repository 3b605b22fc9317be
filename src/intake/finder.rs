//! Taking the user's folders and archives through every step of intake.

use std::path::Path;

use super::archive;
use super::attempts::{self, PathContents};
use super::download::Download;
use super::kept::KeptAnswer;
use super::layout::LayoutReader;
use super::listing::Listing;
use super::note::FileNote;
use super::selected::SelectedCases;
use super::spool::Spool;
use crate::error::Error;

/// Gathers the user's folders, archives and source files, and then finds the answers in them.
pub struct AnswerFinder<'a> {
    wanted: SelectedCases<'a>,
    platforms: &'a [&'a dyn Download],
    output: &'a Path,
    spool: Spool,
    paths: Vec<PathContents>,
}

/// What intake found in all of the user's paths.
pub struct FoundAnswers {
    /// One answer for each submitter and case, in the order of the paths.
    pub answers: Vec<KeptAnswer>,
    /// What became of each file.
    pub notes: Vec<FileNote>,
}

impl<'a> AnswerFinder<'a> {
    /// `platforms` are the course platforms whose downloads are known, in the order to try them in.
    /// `output` is the folder for the results, which is never taken for a submitter's.
    pub fn new(
        wanted: SelectedCases<'a>,
        platforms: &'a [&'a dyn Download],
        output: &'a Path,
    ) -> AnswerFinder<'a> {
        AnswerFinder { wanted, platforms, output, spool: Spool::default(), paths: Vec::new() }
    }

    /// Lists a path and sorts its files by submitter. What cannot be read is added to `problems`.
    pub fn add_path(&mut self, path: &Path, problems: &mut Vec<Error>) {
        let listing = match Listing::of_path(path, self.output, &mut self.spool, problems) {
            Ok(listing) => listing,
            Err(problem) => {
                problems.push(problem);
                return;
            }
        };
        let mut notes = Vec::new();
        let mut layout =
            LayoutReader { wanted: self.wanted, platforms: self.platforms, spool: &mut self.spool };
        let mut bundles = layout.bundles(listing, &mut notes);
        tracing::debug!(?path, submitters = bundles.len(), "sorted the files by submitter");
        if bundles.is_empty() {
            problems.push(Error::Input(format!(
                "{}: holds no submissions. Give a course platform's download, a folder for each \
                 submitter, or a .jsonl file of samples",
                path.display()
            )));
        }
        for bundle in &mut bundles {
            let files = std::mem::take(&mut bundle.files);
            bundle.files = archive::unpack_nested(files, &mut self.spool);
        }
        self.paths.push(PathContents { path: path.display().to_string(), bundles, notes });
    }

    /// Chooses each submitter's answer to each case.
    pub fn finish(self) -> FoundAnswers {
        let mut notes = Vec::new();
        let answers = attempts::latest_answers(self.paths, self.wanted, &mut notes);
        for note in &notes {
            note.log();
        }
        FoundAnswers { answers, notes }
    }
}
