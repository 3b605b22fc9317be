//! Language models: prompting one, collecting its replies, and finding the code in them.
//!
//! A repair passes through the modules in this order: [`prompt`] words a case, [`sampling`] sends
//! the prompt and saves the reply, [`samples`] reads saved replies, and [`extract`] finds their code.

pub mod extract;
pub mod inputs;
pub mod prompt;
pub mod samples;
pub mod sampling;
