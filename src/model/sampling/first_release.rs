//! The standard prompts as the first release worded them, so that its sample files still resume.

use crate::code::Language;
use crate::language;
use crate::model::prompt::{Prompt, code_block};
use crate::suite::{Case, Suite};

/// Rewords standard prompts as the first release did, which asked C and C++ for the C ABI.
pub fn reword_as_first_release(prompts: &mut [Prompt], suite: &Suite) {
    for prompt in prompts {
        if matches!(prompt.language, Language::C | Language::Cpp)
            && let Some(case) = suite.find(&prompt.task_id)
        {
            let fence = prompt.language.key();
            let natural = declaration_block(case, prompt.language, fence);
            let c_abi = declaration_block(case, Language::Prebuilt, fence);
            prompt.prompt = prompt.prompt.replacen(&natural, &c_abi, 1);
        }
    }
}

fn declaration_block(case: &Case, form: Language, fence: &str) -> String {
    code_block(fence, language::of(form).declaration(&case.contract.signature).trim_end())
}
