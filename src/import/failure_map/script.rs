//! What a record's script says about its case: the fixtures, and how `solve` is called on them.
//!
//! Each statement is found by its first line and parsed alone, so that a script which lost its
//! indentation still yields them.

use crate::import::python::infer::{Call, SolveUsage};
use crate::import::python::literal::{self, Literal};
use crate::import::python::syntax::{PythonNode, PythonTree};
use crate::text;

/// The most lines that are tried as the one after a statement. Each try parses the statement.
const MAX_STATEMENT_ENDS: usize = 20;
/// The most brackets that are tried as the one that closes the parameters of `solve`.
const MAX_PARAMETER_ENDS: usize = 50;
/// Functions that leave a result its name, as `round(total, 6)` is still `total`.
const CONVERSIONS: [&str; 6] = ["round", "float", "int", "bool", "str", "list"];

const NO_FIXTURES: &str = "its script has no complete list named `fixtures`";
const NO_LOOP: &str = "its script has no loop that checks solve on `fixtures`";
const NO_SOLVE: &str = "its script does not define solve";

/// What was read from one script.
pub struct Script {
    pub usage: SolveUsage,
    /// The variant that the script itself runs.
    pub variant: u32,
}

impl Script {
    /// Reads a script. An error says what it lacks.
    pub fn read(source: &str) -> Result<Script, String> {
        let mut calls = read_calls(source)?;
        let parameters = bind_parameters(source, &mut calls)?;
        let usage = SolveUsage { parameters, calls, returned_names: returned_names(source) };
        Ok(Script { usage, variant: own_variant(source).unwrap_or(1) })
    }
}

/// For each line, the source from that line's start to the end of the source.
fn line_suffixes(source: &str) -> impl DoubleEndedIterator<Item = &str> {
    let later_lines = source.match_indices('\n').map(|(offset, _)| &source[offset + 1..]);
    std::iter::once(source).chain(later_lines)
}

/// A statement that assigns to a name.
struct FoundAssignment<'a> {
    statement: &'a str,
    /// The source that follows the statement.
    rest: &'a str,
}

/// The last assignment to `name` that starts a line, if it is a whole statement.
fn last_assignment<'a>(source: &'a str, name: &str) -> Option<FoundAssignment<'a>> {
    let from_assignment = line_suffixes(source).rfind(|suffix| {
        suffix.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(['=', ':']))
    })?;
    // The statement ends before a line that starts with a letter, or else with the source.
    let possible_rests = line_suffixes(from_assignment)
        .skip(1)
        .filter(|rest| rest.starts_with(char::is_alphabetic))
        .take(MAX_STATEMENT_ENDS);
    for rest in possible_rests.chain([""]) {
        let statement = &from_assignment[..from_assignment.len() - rest.len()];
        if PythonTree::parse_valid(statement).is_some() {
            return Some(FoundAssignment { statement, rest });
        }
    }
    None
}

/// The number in the script's `N = 3`.
fn own_variant(source: &str) -> Option<u32> {
    let statement = last_assignment(source, "N")?.statement;
    statement.split(['=', '#']).nth(1)?.trim().parse().ok()
}

/// A call for each row of the script's `fixtures`.
fn read_calls(source: &str) -> Result<Vec<Call>, String> {
    let assignment = last_assignment(source, "fixtures").ok_or(NO_FIXTURES)?;
    let tree = PythonTree::parse(assignment.statement).ok_or(NO_FIXTURES)?;
    let list = tree.first_expression().and_then(|node| node.field("right")).ok_or(NO_FIXTURES)?;
    let list = literal::read(list).map_err(|why| format!("in its fixtures, {why}"))?;
    let layout = RowLayout::of_harness(assignment.rest).ok_or(NO_LOOP)?;

    let variants = if layout.has_variants { list.items().ok_or(NO_FIXTURES)? } else { &[list] };
    let mut calls = Vec::new();
    for (variant, rows) in (1..).zip(variants) {
        for (index, row) in rows.items().ok_or(NO_FIXTURES)?.iter().enumerate() {
            let Some(call) = layout.call(variant, row) else {
                return Err(format!(
                    "fixture {index} of variant {variant} is not arguments and a result"
                ));
            };
            calls.push(call);
        }
    }
    if calls.is_empty() {
        return Err("its list of fixtures is empty".to_owned());
    }
    Ok(calls)
}

/// How the script's loop takes a row of `fixtures` apart.
struct RowLayout {
    /// Whether `fixtures` holds a list of rows for each variant, rather than the rows themselves.
    has_variants: bool,
    /// The number of columns in a row.
    width: usize,
    /// What the loop passes to `solve`, in order.
    args: Vec<ArgumentColumn>,
    expected_column: usize,
}

/// A column of a row that is passed to `solve`.
struct ArgumentColumn {
    column: usize,
    /// Whether the column holds several arguments, and is spread with `*`.
    is_spread: bool,
}

impl RowLayout {
    /// Reads a loop such as `for args, expected in fixtures: check(solve(*args), expected)`.
    fn of_harness(harness: &str) -> Option<RowLayout> {
        let tree = PythonTree::parse(harness)?;
        let nodes = tree.root().subtree();
        let for_loop = nodes.iter().find(|node| is_loop_over_fixtures(**node))?;
        let iterated = for_loop.field("right")?.text();
        let mut pattern = for_loop.field("left")?;
        if iterated.starts_with("enumerate") {
            pattern = *pattern.children().get(1)?;
        }
        let columns = pattern.children();

        let mut args = Vec::new();
        for argument in nodes.iter().find_map(|node| node.arguments_of("solve"))? {
            let is_spread = argument.kind() == "list_splat";
            let variable = if is_spread { argument.first_child()? } else { argument };
            args.push(ArgumentColumn { column: column_of(variable, &columns)?, is_spread });
        }
        let checked = nodes.iter().find_map(|node| node.arguments_of("check"))?;
        Some(RowLayout {
            has_variants: iterated.contains("fixtures["),
            width: columns.len(),
            args,
            expected_column: column_of(*checked.last()?, &columns)?,
        })
    }

    /// The call that the loop makes for a row, if the row has this layout.
    fn call(&self, variant: u32, row: &Literal) -> Option<Call> {
        let row = row.items()?;
        if row.len() != self.width {
            return None;
        }
        let mut args = Vec::new();
        for argument in &self.args {
            let cell = &row[argument.column];
            if argument.is_spread {
                args.extend_from_slice(cell.items()?);
            } else {
                args.push(cell.clone());
            }
        }
        Some(Call { variant, args, expected: row[self.expected_column].clone() })
    }
}

fn is_loop_over_fixtures(node: PythonNode) -> bool {
    node.kind() == "for_statement"
        && node.field("right").is_some_and(|iterated| iterated.text().contains("fixtures"))
}

/// The index of `variable` among the variables that a loop unpacks each row into.
fn column_of(variable: PythonNode, columns: &[PythonNode]) -> Option<usize> {
    columns.iter().position(|column| column.text() == variable.text())
}

/// The source from the start of its last `def solve(`.
fn from_solve(source: &str) -> Option<&str> {
    line_suffixes(source).rfind(|suffix| {
        suffix.strip_prefix("def solve").is_some_and(|rest| rest.trim_start().starts_with('('))
    })
}

/// A definition of `solve` with its own parameters, and `pass` for a body.
fn solve_without_body(source: &str) -> Option<String> {
    let definition = from_solve(source)?;
    definition
        .match_indices(')')
        .take(MAX_PARAMETER_ENDS)
        .map(|(offset, _)| format!("{}: pass", &definition[..=offset]))
        .find(|candidate| PythonTree::parse_valid(candidate).is_some())
}

/// Names the arguments, and gives each call the defaults for those that it leaves out.
fn bind_parameters(source: &str, calls: &mut [Call]) -> Result<Vec<String>, String> {
    let solve = solve_without_body(source).ok_or(NO_SOLVE)?;
    let tree = PythonTree::parse(&solve).ok_or(NO_SOLVE)?;
    let list =
        tree.root().first_child().and_then(|node| node.field("parameters")).ok_or(NO_SOLVE)?;
    let mut unbound = list.children().into_iter().filter(|node| node.text() != "/").peekable();

    let argument_count = calls.iter().map(|call| call.args.len()).max().unwrap_or(0);
    let mut names = Vec::new();
    for index in 0..argument_count {
        // A starred parameter stays unbound, since `*rest` takes every further argument.
        let parameter = unbound.next_if(|parameter| !is_starred(*parameter));
        let name = match parameter {
            Some(parameter) => parameter.first_identifier().map(str::to_owned),
            None => unbound.peek().and_then(|starred| variadic_name(*starred, index)),
        };
        let name = name.ok_or(format!("a fixture has more arguments than solve's {index}"))?;
        let default = parameter.and_then(literal_default);
        for call in calls.iter_mut().filter(|call| call.args.len() == index) {
            let Some(default) = &default else {
                return Err(format!("a fixture leaves out `{name}`, which has no literal default"));
            };
            call.args.push(default.clone());
        }
        names.push(name);
    }
    for parameter in unbound {
        if !is_starred(parameter) && parameter.field("value").is_none() {
            return Err(format!("no fixture gives `{}`", text::shorten(parameter.text(), 40)));
        }
    }
    Ok(names)
}

/// Whether a parameter is `*`, `*rest` or `**options`.
fn is_starred(parameter: PythonNode) -> bool {
    parameter.text().starts_with('*')
}

/// `rest2` for the argument at index 2 that `*rest` takes. `*` and `**options` take none.
fn variadic_name(starred: PythonNode, index: usize) -> Option<String> {
    if starred.text().starts_with("**") {
        return None;
    }
    Some(format!("{}{index}", starred.first_identifier()?))
}

fn literal_default(parameter: PythonNode) -> Option<Literal> {
    literal::read(parameter.field("value")?).ok()
}

/// The name of each item in the last `return` of `solve`, if that spells out a list or a tuple.
fn returned_names(source: &str) -> Option<Vec<Option<String>>> {
    let mut solve = from_solve(source)?;
    if let Some(end) = solve.find("\ndef ") {
        solve = &solve[..=end];
    }
    let tree = PythonTree::parse(&solve[solve.rfind("return ")?..])?;
    let returned = tree.first_expression()?;
    let items = returned.children();
    if !matches!(returned.kind(), "list" | "tuple" | "expression_list")
        || items.iter().any(|item| item.kind() == "list_splat")
    {
        return None;
    }
    Some(items.into_iter().map(variable_name).collect())
}

/// The variable that an expression is, perhaps inside [`CONVERSIONS`].
fn variable_name(mut expression: PythonNode) -> Option<String> {
    while let Some(args) = CONVERSIONS.iter().find_map(|function| expression.arguments_of(function))
    {
        expression = *args.first()?;
    }
    if expression.kind() == "identifier" { Some(expression.text().to_owned()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::writer::{self, Marking};

    fn script(parameters: &str, fixtures: &str) -> Result<Script, String> {
        Script::read(&format!(
            "N = 2  # the variant\n\
             def solve({parameters}):\n    return [round(low, 6), 1]\n\
             fixtures = {fixtures}\n\
             for i, (args, want) in enumerate(fixtures[N - 1]):\n    check(i, solve(*args), want)\n"
        ))
    }

    #[test]
    fn a_default_fills_the_calls_that_leave_it_out() {
        let script = script("x, /, y=5, z=len", "[[((1,), 0)],\n[((2, 3), 0)]]").unwrap();
        assert_eq!(script.variant, 2);
        assert_eq!(script.usage.parameters, ["x", "y"]);
        assert_eq!(script.usage.returned_names, Some(vec![Some("low".to_owned()), None]));
        assert_eq!(
            writer::fixture_lines(&script.usage.fixtures(), Marking::Plain),
            "{\"variant\": 1, \"args\": [1, 5], \"expected\": 0}\n\
             {\"variant\": 2, \"args\": [2, 3], \"expected\": 0}\n"
        );
    }

    #[test]
    fn a_starred_parameter_names_each_further_argument() {
        let script = script("x, *rest", "[[((1, 2, 3), 0)]]").unwrap();
        assert_eq!(script.usage.parameters, ["x", "rest1", "rest2"]);
    }

    #[test]
    fn fixtures_that_do_not_fit_solve_are_refused() {
        for (parameters, fixtures, why) in [
            ("x, **more", "[[((1, 2), 0)]]", "a fixture has more arguments than solve's 1"),
            ("x, y", "[[((1,), 0)]]", "no fixture gives `y`"),
            (
                "x",
                "[[((1,), 0), ((), 0)]]",
                "a fixture leaves out `x`, which has no literal default",
            ),
            ("x", "[[(1, 0)]]", "fixture 0 of variant 1 is not arguments and a result"),
            ("x", "[[]]", "its list of fixtures is empty"),
        ] {
            assert_eq!(script(parameters, fixtures).err().unwrap(), why);
        }
    }
}
