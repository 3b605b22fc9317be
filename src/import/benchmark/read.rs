//! Reading the tasks in a benchmark's file.

use std::collections::HashMap;

use jiter::{Jiter, JiterError, Peek};

use super::task::{Benchmark, Task};
use crate::code::Language;
use crate::import::draft::RecordId;
use crate::import::located::Located;
use crate::text;

/// The keys of a task's line, each with its value if that is text.
struct Fields(HashMap<String, Option<String>>);

/// Each task in the text, or why it cannot be read. There are none if the text is no benchmark's.
pub fn tasks(text: &str) -> Vec<Located<Task>> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if !line.trim().is_empty() {
            lines.push((number, line.trim(), Fields::parse(line)));
        }
    }
    if !lines.iter().any(|(_, _, fields)| fields.as_ref().is_ok_and(|it| it.has("task_id"))) {
        return Vec::new();
    }
    let mut tasks = Vec::new();
    for (number, line, fields) in lines {
        let parsed = match fields {
            Ok(fields) => task(line, &fields),
            Err(cause) => Err(format!("not a JSON object: {cause}. Download the file again")),
        };
        tasks.push(Located { place: format!(":{number}"), parsed });
    }
    tasks
}

fn task(line: &str, fields: &Fields) -> Result<Task, String> {
    if !fields.has("canonical_solution") && (fields.has("completion") || fields.has("solution")) {
        return Err("this is a sample, not a task; give its file to `grade`".to_owned());
    }
    let id = RecordId::with_parts(&fields.text("task_id")?)?;
    let benchmark = if fields.has("declaration") {
        Benchmark::HumanEvalPack
    } else if !fields.has("base_input") {
        Benchmark::HumanEval
    } else if fields.has("assertion") {
        Benchmark::MbppPlus
    } else {
        Benchmark::HumanEvalPlus
    };
    let is_pack = benchmark == Benchmark::HumanEvalPack;
    Ok(Task {
        origin: String::new(),
        language: if is_pack { language_of(&id)? } else { Language::Python },
        id,
        benchmark,
        json: line.to_owned(),
        entry_point: fields.text("entry_point")?,
        prompt: fields.text("prompt")?,
        declaration: fields.text("declaration").unwrap_or_default(),
        docstring: fields.text("docstring").unwrap_or_default(),
        canonical_solution: fields.text("canonical_solution")?,
        buggy_solution: fields.text("buggy_solution").ok(),
        test: if benchmark.lists_inputs() { String::new() } else { fields.text("test")? },
    })
}

/// The language that starts the id of a HumanEvalPack task, as in `Rust/0`.
fn language_of(id: &RecordId) -> Result<Language, String> {
    let name = id.as_str().split('/').next().unwrap_or_default();
    match Language::named(name) {
        Some(language @ (Language::Python | Language::Rust | Language::Cpp)) => Ok(language),
        _ => Err(format!(
            "{id} is in {}; import the benchmark's file for Python, Rust or C++",
            text::inert_line(name)
        )),
    }
}

impl Fields {
    /// Reads one object. Python's `json` wrote it, so it may hold `Infinity` and integers of any size.
    fn parse(line: &str) -> Result<Fields, JiterError> {
        let mut parser = Jiter::new(line.as_bytes()).with_allow_inf_nan();
        let mut fields = HashMap::new();
        let mut next_key = parser.next_object()?.map(str::to_owned);
        while let Some(key) = next_key {
            if parser.peek()? == Peek::String {
                fields.insert(key, Some(parser.known_str()?.to_owned()));
            } else {
                parser.next_skip()?;
                fields.insert(key, None);
            }
            next_key = parser.next_key()?.map(str::to_owned);
        }
        parser.finish()?;
        Ok(Fields(fields))
    }

    fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    fn text(&self, key: &str) -> Result<String, String> {
        match self.0.get(key) {
            Some(Some(text)) => Ok(text.clone()),
            _ => {
                Err(format!("the task has no text under `{key}`; import the benchmark's own file"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMMON: &str = r#""entry_point": "f", "prompt": "p", "canonical_solution": "c""#;

    fn read(id: &str, rest: &str) -> Result<Task, String> {
        tasks(&format!(r#"{{"task_id": "{id}", {COMMON}, {rest}}}"#)).remove(0).parsed
    }

    #[test]
    fn a_tasks_keys_tell_its_benchmark() {
        let inputs = r#""base_input": [[Infinity, 123456789012345678901234567890]]"#;
        for (rest, benchmark) in [
            (r#""test": "t""#, Benchmark::HumanEval),
            (inputs, Benchmark::HumanEvalPlus),
            (&format!(r#"{inputs}, "assertion": "a""#), Benchmark::MbppPlus),
            (r#""test": "t", "declaration": "d""#, Benchmark::HumanEvalPack),
        ] {
            assert_eq!(read("Python/7", rest).unwrap().benchmark, benchmark);
        }
    }

    #[test]
    fn a_pack_names_its_language_in_each_id() {
        let rest = r#""test": "t", "declaration": "d""#;
        let task = read("CPP/7", rest).unwrap();
        assert_eq!((task.language, task.number()), (Language::Cpp, Some(7)));
        assert!(read("Go/7", rest).err().unwrap().starts_with("Go/7 is in Go; "));
    }

    #[test]
    fn a_bad_line_is_refused_alone_and_other_json_is_no_benchmark() {
        let text = format!("{{\"task\n\n{{\"task_id\": \"A/1\", {COMMON}, \"test\": \"t\"}}\n");
        let read: Vec<_> =
            tasks(&text).into_iter().map(|it| (it.place, it.parsed.is_ok())).collect();
        assert_eq!(read, [(":1".to_owned(), false), (":3".to_owned(), true)]);
        assert!(tasks(r#"{"id": "FA-1"}"#).is_empty());
    }
}
