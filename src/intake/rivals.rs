//! Telling apart several files that each define a case's function, where something does.

use super::decision::FileDecision;
use super::naming::{self, base, folder, stem};
use super::note::Handling::{Ignored, NeedsAPerson};
use super::selected::SelectedCases;
use super::source::Source;
use crate::code::MAX_LIBRARY;
use crate::digest;
use crate::suite::Case;

/// How good a file's claim to be the answer is. An earlier field outweighs a later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    naming: Naming,
    /// It is neither a notebook nor in a tar archive. Beside such a file, those tend to be the
    /// scratch work and the backup.
    is_plain: bool,
}

/// How a file's path names the case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    NotAtAll,
    ByItsFolder,
    ByItsOwnName,
}

/// The files with the best claim, and the others.
pub struct Ranking<'a> {
    pub best: Vec<&'a Source<'a>>,
    pub beaten: Vec<&'a Source<'a>>,
}

/// Ranks the files that define the function of `case`.
pub fn rank<'a>(rivals: Vec<&'a Source<'a>>, case: &Case, wanted: SelectedCases) -> Ranking<'a> {
    let (exports, rivals): (Vec<&Source>, Vec<&Source>) = rivals
        .iter()
        .copied()
        .partition(|source| rivals.iter().any(|other| is_export_of(source, other)));
    // A file such as `solution.py` outweighs any name that a notebook or a backup has.
    let has_a_plain_answer = rivals.iter().any(|source| {
        claim(source, case, wanted).is_plain
            && naming::is_named_as_an_answer(stem(&source.entry.name))
    });
    let mut claims = Vec::new();
    for &source in &rivals {
        // A notebook stands for its exports, and so has their claim too.
        let own_exports = exports.iter().copied().filter(|export| is_export_of(export, source));
        let mut best = own_exports.chain([source]).map(|file| claim(file, case, wanted)).max();
        best.take_if(|best| has_a_plain_answer && !best.is_plain);
        claims.push(best);
    }
    let greatest = claims.iter().copied().max().flatten();
    let mut ranking = Ranking { best: Vec::new(), beaten: exports };
    for (source, claim) in rivals.into_iter().zip(claims) {
        if claim == greatest {
            ranking.best.push(source);
        } else {
            ranking.beaten.push(source);
        }
    }
    ranking
}

fn is_export_of(source: &Source, notebook: &Source) -> bool {
    notebook.notebook.is_some()
        && source.notebook.is_none()
        && notebook.has_the_code_of(source.text())
}

fn claim(source: &Source, case: &Case, wanted: SelectedCases) -> Claim {
    let path = &source.entry.name;
    let naming = if wanted.named_by(path).is_none_or(|named| named.id != case.id) {
        Naming::NotAtAll
    } else if wanted.named_by(base(path)).is_none() {
        Naming::ByItsFolder
    } else {
        Naming::ByItsOwnName
    };
    Claim { naming, is_plain: !naming::is_notebook(path) && !path.split('/').any(naming::is_tar) }
}

/// Whether it makes no difference which of two files is graded.
pub fn have_the_same_code(one: &Source, other: &Source) -> bool {
    if one.is_library() && other.is_library() {
        return library_hash(one) == library_hash(other);
    }
    if is_export_of(one, other) || is_export_of(other, one) {
        return true;
    }
    one.language == other.language && one.text.as_ref().ok() == other.text.as_ref().ok()
}

fn library_hash(library: &Source) -> Option<String> {
    library.entry.read(MAX_LIBRARY).ok().map(|bytes| digest::sha256(&bytes))
}

/// What becomes of a file that `winner` has beaten.
///
/// It is left for a person unless it seems to be other homework, or a part of the same homework
/// that has a copy of the function.
pub fn decide_on_beaten(
    beaten: &Source,
    winner: &Source,
    case: &Case,
    wanted: SelectedCases,
) -> FileDecision {
    let (path, winning_path) = (&beaten.entry.name, &winner.entry.name);
    if have_the_same_code(beaten, winner) {
        return FileDecision::on(beaten, Ignored, format!("a copy of {winning_path}"));
    }
    if let Err(obstacle) = &beaten.text {
        return FileDecision::on(beaten, NeedsAPerson, obstacle.why.clone());
    }
    let (own, winning) = (claim(beaten, case, wanted), claim(winner, case, wanted));
    let is_other_homework = own.naming < winning.naming
        && own.is_plain <= winning.is_plain
        && !naming::is_named_as_an_answer(stem(path))
        && folder(path).matches('/').count() >= folder(winning_path).matches('/').count();
    if is_other_homework {
        return FileDecision::on(
            beaten,
            Ignored,
            format!("{winning_path} is named for {}", case.id),
        );
    }
    let why = format!("it differs from {winning_path}, which was graded for {}", case.id);
    FileDecision::on(beaten, NeedsAPerson, why)
}
