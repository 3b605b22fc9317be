//! What the targets in `fuzz/` call: each parser of ours, with what must hold of its result.

use crate::code::Language;
use crate::course::gradescope::binary;
use crate::import::python::literal;
use crate::language::why_unloadable;
use crate::model::extract;
use crate::protocol::{self, Response};
use crate::value::{self, Type};

/// A worker's bytes: a response that can be decoded can also be encoded, and decoded again.
pub fn worker_response(bytes: &[u8]) {
    let _ = protocol::first_frame(bytes);
    let Ok(response) = Response::decode(bytes) else { return };
    if let Response::Returned(value) = &response {
        assert!(value.measure().values <= bytes.len());
        assert!(serde_json::to_string(value).is_ok());
    }
    let mut again = Vec::new();
    response.encode(&mut again);
    assert!(Response::decode(&again).is_ok() || matches!(response, Response::Raised { .. }));
}

/// A contract's type: one that can be read is read back from its own spelling.
pub fn type_spelling(text: &str) {
    if let Ok(ty) = text.parse::<Type>() {
        assert_eq!(ty.to_string().parse(), Ok(ty));
    }
}

/// A model's reply: any code that is found is in the language that was asked for.
pub fn reply(text: &str) {
    extract::code_blocks(text);
    for asked in [None, Some(Language::Python), Some(Language::Rust), Some(Language::Cpp)] {
        if let Ok(found) =
            extract::find_code(text, "solve", asked, &["def solve(x):\n    return x\n"])
        {
            assert!(asked.is_none_or(|asked| asked == found.code.language));
        }
    }
}

/// A Python literal: one that can be read can be read again once it is written, unless it nests deeply.
pub fn python_literal(text: &str) {
    literal::of_text(text);
    if let Ok(value) = value::literal::parse(text) {
        let written = value::literal::Literal(&value).to_string();
        assert!(value::literal::parse(&written).is_ok() || value.depth() > value::MAX_DEPTH / 3);
    }
}

/// A prebuilt library, or a binary for Gradescope: only an ELF file is ever accepted.
pub fn elf(bytes: &[u8]) {
    if why_unloadable(bytes).is_none() || binary::unfit(bytes).is_none() {
        assert!(bytes.starts_with(b"\x7fELF"));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_target_holds_on_a_valid_input() {
        super::worker_response(b"Vt");
        super::type_spelling("list<f64>");
        super::reply("```python\ndef solve(x):\n    return 1\n```");
        super::python_literal("(1, {'a': 2.5})");
        super::elf(&std::fs::read("/bin/sh").unwrap());
    }
}
