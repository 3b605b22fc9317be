//! A model's samples as they stood after each turn of `sample --turns`.
//!
//! A conversation has one record, which is that of its last reply. The record lists how the earlier
//! replies did, and each result stands until the next. So a conversation that has ended keeps its last.

use std::collections::BTreeMap;

use super::record::Record;
use super::sample_counts::{SampleCounts, UnitKey};
use crate::submission::{ReplyInfo, TurnResult};
use crate::verdict::Verdict;

/// The sums of one model's conversations. A sample with no `turn` is a conversation of one reply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TurnTally {
    /// The highest turn that was reached or allowed. It is 0 if no sample has a `turn`.
    pub turns: u32,
    counts: BTreeMap<Stretch, SampleCounts>,
    /// How many conversations end with a reply that fails a visible fixture, by that reply's turn.
    failing_at_the_end: BTreeMap<u32, usize>,
}

/// The turns for which a result stands, in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    unit: UnitKey,
    from: u32,
    /// The turn of the next reply, if there is one.
    until: Option<u32>,
}

impl TurnTally {
    /// Counts the record of a conversation. `reply` is the record's own.
    pub fn add(&mut self, record: &Record, reply: &ReplyInfo, unit: UnitKey) {
        self.turns = self.turns.max(reply.turn.max(reply.max_turns).unwrap_or(0));
        let last = result_of(record, reply);
        if !matches!(last.verdict, Verdict::Pass | Verdict::Error) && !last.hidden_only {
            *self.failing_at_the_end.entry(last.turn).or_default() += 1;
        }

        let mut until = None;
        for result in reply.earlier_turns.iter().chain([&last]).rev() {
            if result.verdict != Verdict::Error {
                let stretch = Stretch { unit, from: result.turn, until };
                self.counts.entry(stretch).or_default().add(result.verdict, result.hidden_only);
            }
            until = Some(result.turn);
        }
        // If the first turns are missing they failed, or the conversation would not have gone on.
        if until != Some(1) {
            let stretch = Stretch { unit, from: 1, until };
            self.counts.entry(stretch).or_default().add(Verdict::Wrong, false);
        }
    }

    /// The samples of each unit, had every conversation been stopped after this turn.
    pub fn units_after(&self, turn: u32) -> Vec<SampleCounts> {
        let mut units: BTreeMap<UnitKey, SampleCounts> = BTreeMap::new();
        for (stretch, counts) in &self.counts {
            if stretch.from <= turn && stretch.until.is_none_or(|next| turn < next) {
                units.entry(stretch.unit).or_default().add_all(counts);
            }
        }
        units.into_values().collect()
    }

    /// How many conversations stop short of the last turn, although they still fail a visible fixture.
    pub fn unfinished(&self) -> usize {
        self.failing_at_the_end.range(..self.turns).map(|(_, count)| count).sum()
    }
}

/// What a conversation keeps of a reply's record. `reply` is the record's own.
pub fn result_of(record: &Record, reply: &ReplyInfo) -> TurnResult {
    TurnResult {
        turn: reply.turn.unwrap_or(1),
        line: reply.line,
        verdict: record.verdict,
        score: record.score,
        hidden_only: record.hidden_only,
        message: record.message.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::{plan, sample, tally};
    use crate::verdict::Verdict::{Error, Pass, Wrong};

    /// The record of a conversation whose replies have these turns and verdicts.
    fn conversation(replies: &[(u32, Verdict)]) -> Record {
        let mut earlier_turns = Vec::new();
        let mut record = sample("m", "a", 0, Wrong);
        for &(turn, verdict) in replies {
            record = sample("m", "a", 0, verdict);
            let reply = record.reply.as_mut().unwrap();
            reply.turn = Some(turn);
            reply.earlier_turns = earlier_turns.clone();
            earlier_turns.push(result_of(&record, record.reply.as_ref().unwrap()));
        }
        record
    }

    fn turns_of(records: &[Record]) -> TurnTally {
        tally(&plan(&["a"]), records).rows.remove(0).turns
    }

    /// The passes and the samples after each turn, as in `1/2`.
    fn scores(turns: &TurnTally) -> Vec<String> {
        let units = (1..=turns.turns).map(|turn| turns.units_after(turn)[0]);
        units.map(|unit| format!("{}/{}", unit.passed, unit.samples)).collect()
    }

    #[test]
    fn each_result_stands_until_the_next() {
        let turns = turns_of(&[
            sample("m", "a", 0, Pass),
            conversation(&[(1, Wrong), (2, Pass)]),
            conversation(&[(1, Pass), (3, Wrong)]),
            conversation(&[(2, Pass)]),
        ]);
        assert_eq!(scores(&turns), ["2/4", "4/4", "3/4"]);
    }

    #[test]
    fn the_graders_error_is_no_sample_for_as_long_as_it_stands() {
        let turns = turns_of(&[
            conversation(&[(1, Error), (2, Pass)]),
            conversation(&[(1, Wrong), (2, Wrong), (3, Error)]),
        ]);
        assert_eq!(scores(&turns), ["0/1", "1/2", "1/1"]);
    }

    #[test]
    fn a_conversation_is_unfinished_if_it_would_have_been_asked_again() {
        let mut records = vec![
            conversation(&[(1, Wrong)]),
            conversation(&[(1, Pass)]),
            Record { hidden_only: true, ..conversation(&[(1, Wrong)]) },
            conversation(&[(1, Wrong), (2, Wrong)]),
        ];
        assert_eq!(turns_of(&records).unfinished(), 1);
        records[0].reply.as_mut().unwrap().max_turns = Some(3);
        assert_eq!(turns_of(&records).unfinished(), 2);
        assert_eq!(turns_of(&[sample("m", "a", 0, Wrong)]).unfinished(), 0);
    }
}
