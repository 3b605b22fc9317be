//! What the targets in `fuzz/` call: each parser of ours, with what must hold of its result.

use crate::code::{Code, GivenFile, Language};
use crate::course::gradescope::binary;
use crate::import::python::literal;
use crate::language::why_unloadable;
use crate::model::extract::{self, Question};
use crate::protocol::{self, Response};
use crate::value::{self, Field, Returns, Signature, Type};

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
    let signature = Signature::new(
        vec![Field { name: "x".to_owned(), ty: Type::I64 }],
        Returns::Single(Type::I64),
    );
    let starters = [
        Code::new(
            Language::Python,
            b"import math\ndef f(x):\n    return 1\n\ndef solve(x):\n    return x\n",
        ),
        Code::new(Language::Rust, b"fn f() {}\nfn solve(x: i64) -> i64 {\n    x\n}\n"),
    ];
    let prompt = GivenFile { path: "prompt.py".to_owned(), text: "def solve(x):\n".to_owned() };
    for asked in [None, Some(Language::Python), Some(Language::Rust), Some(Language::Cpp)] {
        let question = Question {
            signature: &signature,
            asked,
            prompt: asked.and(Some(&prompt)),
            starters: starters.iter().collect(),
            preludes: &[],
        };
        if let Ok(found) = extract::find_code(text, &question, text.len() % 2 == 1) {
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
    use crate::random::Random;

    #[test]
    fn no_jumble_of_a_replys_parts_makes_the_extractor_panic() {
        let parts: Vec<&str> = "\n|\n|\n|\n    | |\t|\u{a0}|\u{2028}|\r|é|```|```python\n|```diff\n|```rust\n|\
            def solve(x):|def f(x):|fn solve(x: i64) -> i64 {|int solve(int x) {|fn f() {|return x|return 1|x|\
            import math|use a::{b};|#include <math.h>|#|# |//|/*|*/|{|}|(|)|[|]|;|:|=|,|.|@|\\|'|\"|'''|\
            +|-|\n+|\n-|\n |\n@@ -1 @@\n|\n<<<<<<< SEARCH\n|\n=======\n|\n>>>>>>> REPLACE\n|</s>|</think>|\
            Fixed:|Optional:|else|try|impl|typedef|class|A"
            .split('|')
            .collect();
        let mut random = Random::new(0, "replies");
        for _ in 0..3000 {
            let reply: String = (0..random.below(30)).map(|_| *random.pick(&parts)).collect();
            assert!(std::panic::catch_unwind(|| super::reply(&reply)).is_ok(), "{reply:?}");
        }
    }

    #[test]
    fn each_target_holds_on_a_valid_input() {
        super::worker_response(b"Vt");
        super::type_spelling("list<f64>");
        super::reply("```python\ndef solve(x):\n    return 1\n```");
        super::python_literal("(1, {'a': 2.5})");
        super::elf(&std::fs::read("/bin/sh").unwrap());
    }
}
