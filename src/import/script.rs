//! What a record's script says about its case. Each statement is found by its first line and
//! parsed alone, so that a script which lost its indentation still yields them.

use super::literal::{self, Literal};
use super::syntax::{Part, Syntax};
use crate::text;

pub struct Script {
    /// The positional parameters that the fixtures fill.
    pub parameters: Vec<String>,
    pub calls: Vec<Call>,
    /// The variant that the script itself runs.
    pub variant: u32,
    /// If `solve` ends by returning a list or tuple that it spells out, the name of each item.
    pub returned: Option<Vec<Option<String>>>,
}

#[derive(Clone)]
pub struct Call {
    pub variant: u32,
    pub args: Vec<Literal>,
    pub expected: Literal,
}

impl Script {
    pub fn read(source: &str) -> Result<Script, String> {
        let mut calls = calls(source)?;
        let parameters = parameters(source, &mut calls)?;
        let variant = assignment(source, "N")
            .and_then(|(statement, _)| statement.split(['=', '#']).nth(1)?.trim().parse().ok());
        Ok(Script { parameters, calls, variant: variant.unwrap_or(1), returned: returned(source) })
    }
}

/// The source from each line's start to its end.
fn tails(source: &str) -> impl DoubleEndedIterator<Item = &str> {
    [source].into_iter().chain(source.match_indices('\n').map(|(at, _)| &source[at + 1..]))
}

/// The first statement of `tail`, and what follows it.
fn statement(tail: &str) -> Option<(&str, &str)> {
    let ends = tails(tail).skip(1).filter(|rest| rest.starts_with(char::is_alphabetic));
    let parts = ends.take(20).chain([""]).map(|rest| tail.split_at(tail.len() - rest.len()));
    parts.into_iter().find(|(statement, _)| Syntax::valid(statement).is_some())
}

fn assignment<'a>(source: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let assigns = |tail: &&str| {
        tail.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(['=', ':']))
    };
    statement(tails(source).rfind(assigns)?)
}

fn calls(source: &str) -> Result<Vec<Call>, String> {
    const NONE: &str = "its script has no complete list named `fixtures`";
    let (statement, harness) = assignment(source, "fixtures").ok_or(NONE)?;
    let syntax = Syntax::new(statement).ok_or(NONE)?;
    let list = syntax.root().first().and_then(|first| first.first()?.field("right")).ok_or(NONE)?;
    let list = literal::read(list).map_err(|why| format!("in its fixtures, {why}"))?;
    let layout = Syntax::new(harness).and_then(|harness| Layout::of(harness.root()));
    let layout = layout.ok_or("its script has no loop that checks solve on `fixtures`")?;
    let variants = if layout.in_variants { list.items().ok_or(NONE)? } else { &[list] };
    let mut calls = Vec::new();
    for (variant, rows) in (1..).zip(variants) {
        for (index, row) in rows.items().ok_or(NONE)?.iter().enumerate() {
            calls.push(layout.call(variant, row).ok_or_else(|| {
                format!("fixture {index} of variant {variant} is not arguments and a result")
            })?);
        }
    }
    if calls.is_empty() { Err("its list of fixtures is empty".to_owned()) } else { Ok(calls) }
}

/// How the script's loop takes a row of `fixtures` apart.
struct Layout {
    in_variants: bool,
    width: usize,
    /// Each argument's place in the row, and whether it is spread with `*`.
    args: Vec<(usize, bool)>,
    expected: usize,
}

impl Layout {
    fn of(harness: Part) -> Option<Layout> {
        let all = harness.all();
        let (mut pattern, over) = all.iter().find_map(|part| {
            let over = part.field("right").filter(|_| part.kind() == "for_statement")?.text();
            over.contains("fixtures").then_some((part.field("left")?, over))
        })?;
        if over.starts_with("enumerate") {
            pattern = *pattern.children().get(1)?;
        }
        let names = pattern.children();
        let place = |part: Part| names.iter().position(|name| name.text() == part.text());
        let argument = |part: Part| match part.kind() {
            "list_splat" => Some((place(part.first()?)?, true)),
            _ => Some((place(part)?, false)),
        };
        let args = all.iter().find_map(|part| part.call_of("solve"))?;
        let checked = all.iter().find_map(|part| part.call_of("check"))?;
        Some(Layout {
            in_variants: over.contains("fixtures["),
            width: names.len(),
            args: args.into_iter().map(argument).collect::<Option<_>>()?,
            expected: place(*checked.last()?)?,
        })
    }

    fn call(&self, variant: u32, row: &Literal) -> Option<Call> {
        let row = row.items().filter(|row| row.len() == self.width)?;
        let mut args = Vec::new();
        for &(at, spread) in &self.args {
            args.extend_from_slice(if spread { row[at].items()? } else { &row[at..=at] });
        }
        Some(Call { variant, args, expected: row[self.expected].clone() })
    }
}

fn from_solve(source: &str) -> Option<&str> {
    let defines = |tail: &&str| {
        tail.strip_prefix("def solve").is_some_and(|rest| rest.trim_start().starts_with('('))
    };
    tails(source).rfind(defines)
}

/// Names the arguments, and gives each call the defaults for those that it leaves out.
fn parameters(source: &str, calls: &mut [Call]) -> Result<Vec<String>, String> {
    const NONE: &str = "its script does not define solve";
    let tail = from_solve(source).ok_or(NONE)?;
    let heads = tail.match_indices(')').take(50).map(|(at, _)| format!("{}: pass", &tail[..=at]));
    let head = heads.into_iter().find(|head| Syntax::valid(head).is_some()).ok_or(NONE)?;
    let syntax = Syntax::new(&head).ok_or(NONE)?;
    let list = syntax.root().first().and_then(|solve| solve.field("parameters")).ok_or(NONE)?;
    let mut declared = list.children().into_iter().filter(|part| part.text() != "/").peekable();
    let mut names = Vec::new();
    for at in 0..calls.iter().map(|call| call.args.len()).max().unwrap_or(0) {
        let word = |part: Part| {
            let name = part.all().into_iter().find(|part| part.kind() == "identifier");
            name.filter(|_| !part.text().starts_with("**")).map(|name| name.text().to_owned())
        };
        let plain = declared.next_if(|part| !part.text().starts_with('*'));
        let name =
            plain.and_then(word).or_else(|| Some(format!("{}{at}", word(*declared.peek()?)?)));
        let name = name.ok_or(format!("a fixture has more arguments than solve's {at}"))?;
        let default = plain.and_then(|part| literal::read(part.field("value")?).ok());
        for call in calls.iter_mut().filter(|call| call.args.len() == at) {
            call.args.push(default.clone().ok_or_else(|| {
                format!("a fixture leaves out `{name}`, which has no literal default")
            })?);
        }
        names.push(name);
    }
    match declared.find(|part| !part.text().starts_with('*') && part.field("value").is_none()) {
        Some(part) => Err(format!("no fixture gives `{}`", text::shorten(part.text(), 40))),
        None => Ok(names),
    }
}

fn returned(source: &str) -> Option<Vec<Option<String>>> {
    let tail = from_solve(source)?;
    let end = tails(tail).skip(1).find(|rest| rest.starts_with("def ")).unwrap_or_default();
    let body = &tail[..tail.len() - end.len()];
    let syntax = Syntax::new(&body[body.rfind("return ")?..])?;
    let value = syntax.root().first()?.first()?;
    let items = value.children();
    let spelled = matches!(value.kind(), "list" | "tuple" | "expression_list")
        && items.iter().all(|item| item.kind() != "list_splat");
    let name = |mut item: Part| {
        let wrappers = ["round", "float", "int", "bool", "str", "list"];
        while let Some(args) = wrappers.iter().find_map(|wrapper| item.call_of(wrapper)) {
            item = *args.first()?;
        }
        (item.kind() == "identifier").then(|| item.text().to_owned())
    };
    spelled.then(|| items.into_iter().map(name).collect())
}
