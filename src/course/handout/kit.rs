//! The students' kit: a suite with no answers in it.
//!
//! No file of the suite is copied but the starters. The rest is written afresh from what a student
//! needs, so no comment, note or key of the author's can slip through.

use std::path::Path;

use toml::Value as Toml;

use super::statement;
use crate::build;
use crate::code::{Code, Language};
use crate::course::package::File;
use crate::error::Error;
use crate::limits::Limits;
use crate::suite::{Case, Fixture, Suite};
use crate::value::{Field, Returns, Value};

/// Refuses a folder where the kit would hold the suite, or become part of it.
pub fn check_folder(folder: &Path, suite: &Suite) -> Result<(), Error> {
    // It may not exist yet.
    let real = |path: &Path| {
        let path = Path::new(".").join(path);
        let mut above = path.ancestors();
        above.find_map(|a| Some(a.canonicalize().ok()?.join(path.strip_prefix(a).ok()?)))
    };
    let (Some(kit), Some(root)) = (real(folder), real(&suite.root)) else { return Ok(()) };
    let mut parts = ["contracts", "reference", "submissions"].into_iter();
    let why = if kit == root {
        "is the suite itself, which holds the answers".to_owned()
    } else if root.starts_with(&kit) {
        "holds the suite, and so the answers".to_owned()
    } else if let Some(part) = parts.find(|part| kit.starts_with(root.join(part))) {
        format!("is in the suite's {part}/")
    } else {
        return Ok(());
    };
    Err(Error::Input(format!("{}: {why}. Name a new folder for the kit", folder.display())))
}

/// `cases` has each case with its starters, and is not empty.
pub fn files(suite: &Suite, cases: &[(&Case, Vec<Code>)]) -> Vec<File> {
    let config = format!("format = 1\n{}", limits(suite.config.limits));
    let mut files = vec![("README.md".to_owned(), readme(cases)), ("grader.toml".into(), config)];
    for (case, starters) in cases {
        let id = &case.id;
        let languages: Vec<Language> = starters.iter().map(|code| code.language).collect();
        files.push((format!("contracts/{id}/contract.toml"), contract(case, suite.config.limits)));
        let fixtures = case.visible.iter().map(fixture).collect();
        files.push((format!("contracts/{id}/fixtures.jsonl"), fixtures));
        files.push((format!("{id}/README.md"), statement::page(case, &languages)));
        if languages.iter().any(|language| matches!(language, Language::C | Language::Cpp)) {
            files.push((format!("{id}/solve.h"), build::c_header(&case.contract.signature)));
        }
        files.extend(starters.iter().map(|code| (starter_path(case, code), code.source().into())));
    }
    files.into_iter().map(|(path, text)| (path, text.into_bytes())).collect()
}

fn starter_path(case: &Case, code: &Code) -> String {
    format!("{0}/{0}.{1}", case.id, code.language.extension())
}

fn readme(cases: &[(&Case, Vec<Code>)]) -> String {
    let item = |(case, _): &(&Case, _)| {
        let title = case.contract.title.as_ref().map(|title| format!(": {title}"));
        format!("- [{0}](<{0}/README.md>){1}", case.id, title.unwrap_or_default())
    };
    let example = cases.iter().find_map(|(case, all)| Some(starter_path(case, all.first()?)));
    let example = example.unwrap_or_default();
    let quote = if example.contains(' ') { "'" } else { "" };
    include_str!("templates/handout.md")
        .replace("{example}", &format!("{quote}{example}{quote}"))
        .replace("{cases}", &cases.iter().map(item).collect::<Vec<_>>().join("\n"))
}

/// Domains are left out, since they tell where the hidden fixtures were drawn from.
fn contract(case: &Case, usual: Limits) -> String {
    let contract = &case.contract;
    let fields = |fields: &[Field]| {
        let line = |f: &Field| format!("  {{ name = \"{}\", type = \"{}\" }},\n", f.name, f.ty);
        format!("[\n{}]", fields.iter().map(line).collect::<String>())
    };
    let aliases: Vec<&str> = contract.aliases.iter().map(|(alias, _)| alias.as_str()).collect();
    let entries = [
        ("title", contract.title.as_deref().map(Toml::from)),
        ("aliases", (!aliases.is_empty()).then(|| aliases.into())),
        ("statement", Some(contract.statement.as_str().into())),
    ];
    let entries = entries.into_iter().filter_map(|(key, it)| Some(format!("{key} = {}\n", it?)));
    let returns = match &contract.signature.returns {
        Returns::Single(ty) => format!("\"{ty}\""),
        Returns::Named(named) => fields(named),
    };
    format!(
        "format = 1\n{}args = {}\nreturns = {returns}\n{}",
        entries.collect::<String>(),
        fields(&contract.signature.args),
        if contract.limits == usual { String::new() } else { limits(contract.limits) }
    )
}

fn limits(Limits { cpu_ms, memory_mb, load_ms, compile_ms }: Limits) -> String {
    format!(
        "\n[limits]\ncpu_ms = {cpu_ms}\nmemory_mb = {memory_mb}\nload_ms = {load_ms}\n\
         compile_ms = {compile_ms}\n"
    )
}

fn fixture(Fixture { variant, args, expected, .. }: &Fixture) -> String {
    let args = Value::List(args.clone());
    format!("{{\"variant\": {variant}, \"args\": {args}, \"expected\": {expected}}}\n")
}
