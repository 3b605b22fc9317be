//! People whose answers are the same once names, comments and layout are set aside.
//!
//! They are listed for a person, and no mark depends on it.

use std::collections::{BTreeMap, HashSet};

use super::attention::Attention;
use super::graded_code::GradedCode;
use super::plan::{CaseInfo, Plan};
use super::tally::Tally;
use crate::language::Shape;

/// An answer is listed only if it has this many tokens that the starter lacks. That leaves out the
/// starter, a small change to it, and an answer so short that anyone might write it.
const FEWEST_OWN_TOKENS: usize = 30;
/// An answer with more authors than this is the usual one, in a class of any size.
const MOST_AUTHORS: usize = 10;
/// An answer with this many authors or fewer is never the usual one.
const FEW_AUTHORS: usize = 3;

/// The people's answers to one case, grouped by their shapes.
#[derive(Clone, Default)]
pub struct SameAnswers {
    by_shape: BTreeMap<String, Group>,
    /// Everyone who has answered. A team is one author.
    authors: HashSet<String>,
}

/// The answers that have one shape.
#[derive(Clone, Default)]
struct Group {
    members: Vec<Member>,
    /// Whether the answer is more than the starter and its obvious repair. It is worked out once
    /// there are two members.
    is_telling: bool,
}

#[derive(Clone)]
struct Member {
    submitter: String,
    author: String,
}

impl SameAnswers {
    pub fn add(&mut self, submitter: &str, code: &GradedCode, case: &CaseInfo) {
        let shape = code.shape();
        let sha256 = shape.sha256();
        let is_a_repair = case.repairs.contains(&sha256);
        let group = self.by_shape.entry(sha256).or_default();
        group.members.push(Member { submitter: submitter.to_owned(), author: code.author.clone() });
        if group.members.len() == 2 && !is_a_repair {
            let starter = case.starter_for(code.language).map(|starter| starter.source.as_str());
            let starter = Shape::of(code.language, starter);
            group.is_telling = shape.adds_at_least(FEWEST_OWN_TOKENS, &starter);
        }
        self.authors.insert(code.author.clone());
    }

    /// An item for each person whose answer to the case in this column is also someone else's, unless
    /// the instructor has given them a score for it.
    pub fn list<'a>(&'a self, column: usize, plan: &'a Plan, tally: &Tally) -> Vec<Attention<'a>> {
        let mut groups: Vec<&Group> = self.by_shape.values().collect();
        groups.retain(|group| group.is_telling && self.is_rare_but_shared(group));
        groups.sort_by_key(|group| tally.place_of(&group.members[0].submitter));
        let mut items = Vec::new();
        for Group { members, .. } in groups {
            for Member { submitter, author } in members {
                if tally.row_of(submitter).is_some_and(|row| row.cells[column].is_settled()) {
                    continue;
                }
                let mut others = Vec::new();
                for other in members.iter().filter(|other| other.author != *author) {
                    others.extend(tally.row_of(&other.submitter).map(|row| row.label()));
                }
                let why = format!(
                    "the same answer as {}, apart from any names, comments and layout",
                    others.join(" and ")
                );
                items.push(Attention { submitter, about: &plan.cases[column].id, why: why.into() });
            }
        }
        items
    }

    /// Whether an answer has several authors, but is not what much of the class wrote.
    fn is_rare_but_shared(&self, group: &Group) -> bool {
        let authors: HashSet<&String> = group.members.iter().map(|member| &member.author).collect();
        let count = authors.len();
        let is_under_a_quarter = 4 * count < self.authors.len();
        count >= 2 && (count <= FEW_AUTHORS || (count <= MOST_AUTHORS && is_under_a_quarter))
    }
}
