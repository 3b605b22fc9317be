//! Splitting a run into equal parts, which several machines can grade.

use serde::{Deserialize, Serialize};

/// One of `of` equal parts of a run. It takes every `of`th submission.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Which part this is, counted from 1.
    pub number: usize,
    pub of: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, of: 1 };

    /// Reads a shard that is written as `K/N`.
    pub fn parse(text: &str) -> Result<Shard, String> {
        if let Some((number, of)) = text.split_once('/')
            && let Ok(number) = number.parse()
            && let Ok(of) = of.parse()
            && (1..=of).contains(&number)
        {
            return Ok(Shard { number, of });
        }
        Err("write K/N, with K from 1 to N".to_owned())
    }

    /// The places in the whole run of the submissions that this shard grades.
    pub fn places(self, total: usize) -> impl ExactSizeIterator<Item = usize> {
        (self.number - 1..total).step_by(self.of)
    }

    /// This shard's items, out of those of the whole run.
    pub fn select<T>(self, whole_run: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        whole_run.skip(self.number - 1).step_by(self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_is_written_as_k_of_n() {
        assert_eq!(Shard::parse("2/3"), Ok(Shard { number: 2, of: 3 }));
        for text in ["0/3", "4/3", "0/0", "2", "2/", "-1/3", "1/2/3", ""] {
            assert!(Shard::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_shards_of_a_run_hold_each_submission_once() {
        for total in 0..12 {
            for of in 1..6 {
                let mut graded = Vec::new();
                for number in 1..=of {
                    let shard = Shard { number, of };
                    assert!(shard.select(0..total).eq(shard.places(total)));
                    graded.extend(shard.places(total));
                }
                graded.sort_unstable();
                assert_eq!(graded, Vec::from_iter(0..total));
            }
        }
    }
}
