//! Asking a model for a repair or a function. No prompt holds known-good code, a hint or a hidden fixture.

mod batch_files;
mod file;
mod markdown;
mod selection;
mod split;
mod task;
mod template;

pub use batch_files::{MOST_REQUESTS, batch_files, path_of_part};
pub use file::{Prompt, read};
pub use markdown::code_block;
pub use selection::{SplitPlan, select_tasks, standard_prompts};
pub use split::Split;
pub use task::Task;
pub use template::{OptionalSections, Placeholder, Template};
