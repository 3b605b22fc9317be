//! Mutation testing: mutants find the holes in a case's fixtures, and drawn fixtures close them.
//!
//! `mutants/` makes faulty copies of a reference. The `sampler` draws inputs from a `space/`, and keeps
//! those that meet the contract's `conditions`. The `oracle` gives each input its expected result, if
//! `fairness` finds that every correct solver would give the same and no `crowd` of real submissions
//! disputes it. A `harness` holds all of those for one case. The two commands are [`measure`] and
//! [`harden`]. [`derive`] uses the same mistakes to make new repair tasks.

mod conditions;
mod crowd;
mod derive;
mod effort;
pub mod explain;
mod fairness;
mod fixture_pool;
mod floats;
mod harden;
mod harness;
mod input;
mod judging;
mod kills;
mod known_good;
mod measure;
mod mutants;
mod nudge;
mod oracle;
mod rare_results;
mod sampler;
mod search;
mod shortfall;
mod shrink;
mod space;
mod thresholds;
mod visible;
pub mod weak_fixtures;

pub use crowd::CrowdFindings;
pub use derive::{DeriveOptions, derive};
pub use harden::{HardenOptions, Hardened, Progress, harden};
pub use measure::{Counterexample, FixturePlace, Measurement, MutantStatus, measure};
pub use mutants::{LineEdit, Mutant};
pub use space::Assumptions;
