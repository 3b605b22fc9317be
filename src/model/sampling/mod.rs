//! Collecting a model's replies from a chat endpoint. This is the grader's only use of the network.
//!
//! A request that fails leaves no sample, so it never lowers a score.

mod adapt;
mod conversation;
mod endpoint;
mod error_body;
mod first_release;
mod key;
mod ledger;
mod model;
mod proxy;
mod refusals;
mod response;
mod retry;
mod review;
mod sampler;
mod saved;
mod secrets;
mod url;

pub use endpoint::Endpoint;
pub use first_release::reword_as_first_release;
pub use key::key_from_environment;
pub use ledger::Ledger;
pub use model::{Model, ModelSettings, SampleRequest};
pub use review::{Review, Reviewer};
pub use sampler::{Sampler, SamplingEvent, SamplingTotals};
