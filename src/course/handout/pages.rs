//! The kit's pages for students, in Markdown. Their words are in `templates/`.

use std::collections::BTreeSet;

use askama::Template;

use super::{markdown, selftest, starter};
use crate::code::Language;
use crate::limits::Limits;
use crate::suite::{Case, Compare, Contract, Expected, Fixture, layout};
use crate::value::{Returns, Value};
use crate::{judge, language, text};

/// How many fixtures a case's page shows.
const EXAMPLES: usize = 3;

#[derive(Template)]
#[template(path = "handout.md", escape = "none", config = "src/course/handout/askama.toml")]
struct FrontPage<'a> {
    cases: &'a [&'a Case],
    /// The path of one starter, as a shell takes it.
    example: String,
    /// The path of that case's self-test, likewise.
    selftest: String,
    /// Whether every case is judged by the default rule.
    has_one_rule: bool,
    /// What the cases call their function, if all call it the same.
    entry: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "case.md", escape = "none", config = "src/course/handout/askama.toml")]
struct CasePage<'a> {
    title: &'a str,
    statement: String,
    declarations: Vec<ShownDeclaration>,
    /// Empty unless the results are named.
    result_names: Vec<&'a str>,
    /// How the case is judged, where that is not in the usual way.
    conditions: Vec<String>,
    examples: String,
    fixtures_path: String,
    fixture_count: String,
    limits: Limits,
    credits: Vec<String>,
}

/// How the function is declared in one language.
struct ShownDeclaration {
    language: Language,
    file_name: String,
    code_block: String,
    /// The names of the files whose code it may use.
    preludes: Vec<String>,
}

/// The kit's own `README.md`, which lists the cases and says how to work on them.
pub fn front_page(cases: &[&Case], languages: &[Language]) -> String {
    let mut example = String::new();
    let mut selftest = String::new();
    if let Some(case) = cases.first()
        && let Some(&language) = languages.first()
    {
        example = for_a_shell(starter::path(case, language));
        selftest = for_a_shell(format!("{}/{}", case.id, selftest::FILE_NAME));
    }
    let has_one_rule = cases.iter().all(|case| case.contract.compare == Compare::default());
    let mut entries: BTreeSet<&str> =
        cases.iter().map(|case| &*case.contract.signature.entry).collect();
    let entry = if entries.len() == 1 { entries.pop_first() } else { None };
    render(&FrontPage { cases, example, selftest, has_one_rule, entry })
}

/// A path as one word. Windows's `cmd` knows only double quotes.
fn for_a_shell(path: String) -> String {
    if path.contains(' ') { format!("\"{path}\"") } else { path }
}

/// A case's `README.md`, with its statement, its signature in each language, and examples.
pub fn case_page(case: &Case, languages: &[Language]) -> String {
    let contract = &case.contract;
    let result_names = match &contract.signature.returns {
        Returns::Single(_) => Vec::new(),
        Returns::Named(fields) => fields.iter().map(|field| field.name.as_str()).collect(),
    };
    let examples: Vec<String> = case
        .visible
        .iter()
        .take(EXAMPLES)
        .map(|it| example_call(&contract.signature.entry, it))
        .collect();
    render(&CasePage {
        title: contract.title.as_deref().unwrap_or(&case.id),
        statement: markdown::plain_text(&contract.statement),
        declarations: languages.iter().map(|&language| declaration(case, language)).collect(),
        result_names,
        conditions: judge::conditions(case, languages),
        examples: markdown::code_block("text", &examples.join("\n")),
        fixtures_path: layout::visible_fixtures(&case.id),
        fixture_count: text::count(case.visible.len(), "fixture"),
        limits: contract.limits,
        credits: credits(contract),
    })
}

/// The page's text, with the last line break that askama takes off every template.
fn render(page: &impl Template) -> String {
    format!("{page}\n")
}

fn declaration(case: &Case, language: Language) -> ShownDeclaration {
    let code = language::of(language).declaration(&case.contract.signature);
    ShownDeclaration {
        language,
        file_name: starter::file_name(case, language),
        code_block: markdown::code_block(language.key(), &code),
        preludes: language
            .preludes(&case.contract.preludes)
            .iter()
            .map(|it| it.name().to_owned())
            .collect(),
    }
}

/// A fixture as `solve(1, 2) -> 3`.
fn example_call(entry: &str, fixture: &Fixture) -> String {
    let args: Vec<String> = fixture.args.iter().map(Value::to_string).collect();
    let args = args.join(", ");
    let outcome = match &fixture.expected {
        Expected::Value(value) => {
            format!("-> {}", text::shorten(&value.to_string(), markdown::WIDTH))
        }
        Expected::Error(class) => format!("raises {class}"),
    };
    format!("{entry}({}) {outcome}", text::shorten(&args, markdown::WIDTH))
}

/// A sentence each for the case's source and licence. The rest of the provenance may name the fault.
fn credits(contract: &Contract) -> Vec<String> {
    let mut credits = Vec::new();
    for (key, label) in [("source", "Source"), ("license", "Licence")] {
        if let Some(value) = contract.provenance.get(key) {
            credits.push(format!("{label}: {value}."));
        }
    }
    credits
}
