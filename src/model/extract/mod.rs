//! Finding the code in a model's reply.
//!
//! 1. The model's `reasoning`, its `special_tokens` and any `echo` of the prompt are dropped.
//! 2. The rest is cut into `blocks` at each `fence` and each line of `prose`. The words before a
//!    block give its `stance`.
//! 3. The `candidates` for the answer are ranked: whole functions, each bare `body`, a `patch` to the
//!    broken code, and a repaired helper.
//! 4. The `answer` loses any `surplus`, and gains the `helpers` that it needs from other blocks and
//!    from the code in the `question`.
//!
//! All of this works on text alone, compiles nothing, and takes time in proportion to the reply.

mod answer;
mod blocks;
mod body;
mod candidates;
mod echo;
mod fence;
mod helpers;
mod offers;
mod patch;
mod prose;
mod question;
mod reasoning;
mod special_tokens;
mod stance;
mod surplus;
#[cfg(test)]
mod tests;

pub use answer::{code_blocks, find_code};
pub use question::Question;
pub use reasoning::spoken_part;
