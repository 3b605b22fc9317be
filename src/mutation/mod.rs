//! Mutation testing: mutants find the holes in a case's fixtures, and drawn fixtures close them.
//!
//! `mutants/` makes faulty copies of a reference, and `space/` draws inputs. The `oracle` gives each
//! input its expected result, if `fairness` finds that every correct solver would give the same. A
//! `harness` holds all of those for one case. The two commands are [`measure`] and [`harden`].

mod fairness;
mod fixture_pool;
mod floats;
mod harden;
mod harness;
mod input;
mod kills;
mod measure;
mod mutants;
mod nudge;
mod oracle;
mod search;
mod shrink;
mod space;
mod thresholds;
mod visible;

pub use harden::{HardenOptions, Hardened, harden};
pub use measure::{Counterexample, FixturePlace, Measurement, MutantStatus, measure};
pub use mutants::Mutant;
