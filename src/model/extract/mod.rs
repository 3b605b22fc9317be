//! Finding the code in a model's reply.
//!
//! The model's `reasoning` is dropped, and the rest is cut into `blocks` at each `fence` and each
//! line of `prose`. One block is chosen as the `answer`, and any `helpers` that it needs from other
//! blocks are put before it. All of this works on text alone, and compiles nothing.

mod answer;
mod blocks;
mod fence;
mod helpers;
mod prose;
mod reasoning;

pub use answer::{code_blocks, find_code};
