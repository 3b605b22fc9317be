//! A suite on disk: its config, contracts, fixtures and references.
//!
//! [`layout`] knows where each file is, [`Suite::load`] reads and validates them all, and
//! [`writer`] gives the text of the files that mutagrade writes itself.

mod allowed;
mod bug;
pub mod builtin;
mod case;
mod compare;
mod config;
mod contract;
pub mod derived;
mod domain;
mod fault;
mod fixture;
mod fixture_file;
mod folder;
mod given;
pub mod hash;
pub mod layout;
mod load;
mod names;
mod pattern;
mod preconditions;
mod references;
#[cfg(test)]
mod tests;
mod toml_file;
pub mod writer;

pub use allowed::DomainKey;
pub use bug::Bug;
pub use case::Case;
pub use compare::{Compare, Precision};
pub use config::Config;
pub use contract::Contract;
pub use domain::Domain;
pub use fixture::{Expected, Fixture};
pub use fixture_file::{FixturePolicy, replace_generated};
pub use load::Suite;
pub use names::{normal, unfit_for_a_field};
pub use pattern::Pattern;
pub use references::{Reference, Role};
