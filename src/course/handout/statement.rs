//! A case's page for students, in Markdown.

use crate::code::Language;
use crate::suite::{Case, Fixture};
use crate::value::{Returns, Value};
use crate::{build, text};

const WIDTH: usize = 100;
const EXAMPLES: usize = 3;

pub fn page(case: &Case, languages: &[Language]) -> String {
    let (id, contract) = (&case.id, &case.contract);
    let title = contract.title.as_deref().unwrap_or(id);
    let mut page = format!("# {title}\n\n{}\n\n## Signature\n", prose(&contract.statement));
    for &language in languages {
        let declaration = build::declaration(language, &contract.signature);
        let (extension, code) = (language.extension(), fenced(language.key(), &declaration));
        page += &format!("\n{language}, in `{id}.{extension}`:\n\n{code}\n");
    }
    if let Returns::Named(fields) = &contract.signature.returns {
        let names: Vec<String> = fields.iter().map(|field| format!("`{}`", field.name)).collect();
        page += &format!("\nThe results are, in order: {}.\n", names.join(", "));
    }
    let examples: Vec<String> = case.visible.iter().take(EXAMPLES).map(example).collect();
    page += &format!(
        "\n## Fixtures\n\n{}\n\n`contracts/{id}/fixtures.jsonl` has {}. Each may take {} ms of CPU \
         time and {} MB of memory.\n",
        fenced("text", &examples.join("\n")),
        text::count(case.visible.len(), "fixture"),
        contract.limits.cpu_ms,
        contract.limits.memory_mb
    );
    // The rest of the provenance may name the fault.
    let credit = [("source", "Source"), ("license", "Licence")]
        .map(|(key, label)| Some(format!("{label}: {}.", contract.provenance.get(key)?)));
    let credit: Vec<String> = credit.into_iter().flatten().collect();
    if !credit.is_empty() {
        page += &format!("\n{}\n", credit.join(" "));
    }
    page
}

fn example(fixture: &Fixture) -> String {
    let args: Vec<String> = fixture.args.iter().map(Value::to_string).collect();
    let (args, expected) = (args.join(", "), fixture.expected.to_string());
    format!("solve({}) -> {}", text::shorten(&args, WIDTH), text::shorten(&expected, WIDTH))
}

/// A statement is plain text. It is fenced where Markdown would eat part of `a*b*c` or `list<i64>`.
fn prose(statement: &str) -> String {
    let statement = statement.trim_matches('\n').trim_end();
    let lines: Vec<&str> = statement.lines().filter(|line| !line.starts_with("    ")).collect();
    let outside_code: Vec<u8> = lines.join("\n").split('`').step_by(2).collect::<String>().into();
    let ends_a_term = |byte: u8| byte.is_ascii_alphanumeric() || byte == b')';
    let eaten = outside_code.windows(3).any(|three| match *three {
        [before, b'*', after] => ends_a_term(before) && (ends_a_term(after) || after == b'('),
        [_, b'<', after] => after.is_ascii_alphabetic(),
        [_, b'\\', after] => after.is_ascii_punctuation(),
        _ => false,
    });
    match eaten {
        true => fenced("text", &statement.lines().map(wrapped).collect::<Vec<_>>().join("\n")),
        false => statement.to_owned(),
    }
}

/// Nothing wraps a long line inside a fence.
fn wrapped(line: &str) -> String {
    let (mut lines, mut column) = (String::new(), 0);
    for word in line.split_inclusive(' ') {
        if column > 0 && column + word.len() > WIDTH {
            (lines, column) = (format!("{}\n", lines.trim_end()), 0);
        }
        lines += word;
        column += word.len();
    }
    lines
}

fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}
