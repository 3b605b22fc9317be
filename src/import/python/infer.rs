//! Inferring a signature: the narrowest types that fit every call of a Python function.

use super::literal::Literal;
use super::naming;
use crate::suite::{Expected, Fixture};
use crate::value::{Field, Returns, Signature, Type, Value, whole};

/// The depth below which all is `json`. It is under the limit on a contract's types.
const MAX_NESTING: usize = 12;
/// The most parts of a tuple, or named results. A longer sequence of one type is a list, even if
/// its length never changes.
const MAX_PARTS: usize = 16;
/// The fewest rows that show a column to be of integers. Fewer rows may keep integers and floats in
/// their own columns by chance.
const MIN_ROWS_FOR_INDEX: usize = 4;

/// What a record shows of how `solve` is used.
pub struct SolveUsage {
    /// The names of the positional parameters.
    pub parameters: Vec<String>,
    /// Each has one argument for each parameter.
    pub calls: Vec<Call>,
    /// If `solve` ends by returning a list or tuple that it spells out, the name of each item that
    /// has one.
    pub returned_names: Option<Vec<Option<String>>>,
}

/// One call of `solve`, with the result that it must give.
pub struct Call {
    pub variant: u32,
    pub args: Vec<Literal>,
    pub expected: Literal,
}

impl SolveUsage {
    /// A fixture for each call.
    pub fn fixtures(&self) -> Vec<Fixture> {
        let mut fixtures = Vec::new();
        for call in &self.calls {
            let args = call.args.iter().map(Literal::to_value).collect();
            fixtures.push(Fixture::new(
                call.variant,
                args,
                Expected::Value(call.expected.to_value()),
            ));
        }
        fixtures
    }

    /// What each call gives as the argument at `index`.
    fn argument(&self, index: usize) -> Vec<&Literal> {
        self.calls.iter().map(|call| &call.args[index]).collect()
    }
}

/// The narrowest signature that fits every call. The case's statement may name the results.
pub fn signature(usage: &SolveUsage, statement: &str) -> Signature {
    let names = naming::field_names(usage.parameters.iter().cloned().map(Some), "arg");
    let mut args = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        args.push(Field { name, ty: type_of(&usage.argument(index), 0) });
    }
    Signature::new(args, returns(usage, statement))
}

/// The signature with `json` for each argument whose lists became tuples, if any did.
///
/// Code that changes or joins its lists fails on tuples, and only running it shows that.
pub fn signature_keeping_lists(usage: &SolveUsage, narrowest: &Signature) -> Option<Signature> {
    let mut wider = narrowest.clone();
    for (index, field) in wider.args.iter_mut().enumerate() {
        if usage.calls.iter().any(|call| makes_a_list_a_tuple(&field.ty, &call.args[index])) {
            field.ty = Type::Json;
        }
    }
    if wider == *narrowest { None } else { Some(wider) }
}

/// Whether `ty` would hand Python a tuple where the literal has a list.
fn makes_a_list_a_tuple(ty: &Type, literal: &Literal) -> bool {
    if let Type::Option(inner) = ty {
        return makes_a_list_a_tuple(inner, literal);
    }
    if matches!((ty, literal), (Type::Tuple(_), Literal::List(_))) {
        return true;
    }
    // A list has one part, which is the type of every item.
    let item_types = ty.parts().iter().cycle();
    let items = literal.items().unwrap_or_default();
    item_types.zip(items).any(|(item_type, item)| makes_a_list_a_tuple(item_type, item))
}

/// The type of the results. Results that are all sequences of one length become named results,
/// unless they look like lists that have that length by chance.
fn returns(usage: &SolveUsage, statement: &str) -> Returns {
    let results: Vec<&Literal> = usage.calls.iter().map(|call| &call.expected).collect();
    let result_type = type_of(&results, 0);
    let Some(columns) = columns(&results) else { return Returns::Single(result_type) };
    let count = columns.len();

    let names_in_statement = naming::results_in_statement(statement, count);
    let names_in_code = usage.returned_names.as_ref().filter(|names| names.len() == count);
    let name_lists: Vec<_> = names_in_statement.iter().chain(names_in_code).collect();

    let item_type = type_of(&columns.concat(), 1);
    let is_of_one_type = matches!(result_type, Type::List(_)) || !item_type.contains(&Type::Json);
    if name_lists.is_empty() && is_of_one_type && length_may_be_chance(usage, count) {
        return Returns::Single(Type::List(Box::new(item_type)));
    }

    let wished = (0..count).map(|index| name_lists.iter().find_map(|names| names[index].clone()));
    let mut fields = Vec::new();
    for (name, column) in naming::field_names(wished, "r").into_iter().zip(columns) {
        fields.push(Field { name, ty: type_of(&column, 1) });
    }
    Returns::Named(fields)
}

/// Whether results that all have `length` items might have another length on other arguments.
fn length_may_be_chance(usage: &SolveUsage, length: usize) -> bool {
    if !(2..=MAX_PARTS).contains(&length) {
        return true;
    }
    (0..usage.parameters.len())
        .any(|index| usage.calls.iter().all(|call| could_set_length(&call.args[index], length)))
}

/// Whether a result could have `length` items because of this argument.
///
/// Differences are one shorter than their list, and running sums may be one longer.
fn could_set_length(argument: &Literal, length: usize) -> bool {
    match argument {
        Literal::Scalar(Value::Int(count)) => (0..=1).contains(&(length as i128 - count)),
        Literal::Scalar(Value::Str(text)) => text.chars().count() == length,
        Literal::List(items) | Literal::Tuple(items) => items.len().abs_diff(length) <= 1,
        Literal::Scalar(_) | Literal::Dict(_) => false,
    }
}

/// The items at each index, if all rows are sequences of one length above 0.
fn columns<'a>(rows: &[&'a Literal]) -> Option<Vec<Vec<&'a Literal>>> {
    let length = rows.first()?.items()?.len();
    if length == 0 {
        return None;
    }
    let mut columns = vec![Vec::new(); length];
    for row in rows {
        let items = row.items()?;
        if items.len() != length {
            return None;
        }
        for (column, item) in columns.iter_mut().zip(items) {
            column.push(item);
        }
    }
    Some(columns)
}

/// The narrowest type that fits all the literals, which are `depth` levels inside a field's type.
fn type_of(literals: &[&Literal], depth: usize) -> Type {
    let mut present = literals.to_vec();
    present.retain(|literal| **literal != Literal::Scalar(Value::Null));
    if present.is_empty() || depth > MAX_NESTING {
        return Type::Json;
    }
    if present.len() < literals.len() {
        let inner = type_of(&present, depth + 1);
        // `json` holds null already.
        return if inner == Type::Json { inner } else { Type::Option(Box::new(inner)) };
    }
    if literals.iter().all(|literal| literal.items().is_some()) {
        return type_of_sequences(literals, depth + 1);
    }
    for ty in [Type::Bool, Type::I64, Type::F64, Type::String] {
        if literals.iter().all(|literal| is_scalar_of(&ty, literal)) {
            return ty;
        }
    }
    Type::Json
}

/// Whether the literal is a scalar that `ty` holds exactly.
fn is_scalar_of(ty: &Type, literal: &Literal) -> bool {
    match literal {
        Literal::Scalar(Value::Bool(_)) => *ty == Type::Bool,
        Literal::Scalar(Value::Float(_)) => *ty == Type::F64,
        Literal::Scalar(Value::Int(integer)) if i64::try_from(*integer).is_ok() => {
            *ty == Type::I64 || (*ty == Type::F64 && whole(*integer as f64) == Some(*integer))
        }
        // C cannot carry a NUL in a string.
        Literal::Scalar(Value::Str(text)) => *ty == Type::String && !text.contains('\0'),
        _ => false,
    }
}

/// The type of lists and tuples: a list, unless they have one length and a reason to be a tuple.
fn type_of_sequences(rows: &[&Literal], depth: usize) -> Type {
    let items: Vec<&Literal> =
        rows.iter().flat_map(|row| row.items().unwrap_or_default()).collect();
    let item_type = type_of(&items, depth);
    if let Some(columns) = columns(rows)
        && columns.len() <= MAX_PARTS
    {
        let parts: Vec<Type> = columns.iter().map(|column| type_of(column, depth)).collect();
        let is_written_as_tuple = rows.iter().all(|row| matches!(row, Literal::Tuple(_)));
        let is_narrower_as_tuple =
            item_type.contains(&Type::Json) && parts.iter().any(|part| *part != item_type);
        // As in `[index, weight]`, whose index must stay an integer.
        let has_index_column = item_type == Type::F64
            && parts.contains(&Type::I64)
            && rows.len() >= MIN_ROWS_FOR_INDEX
            && !columns.iter().any(|column| mixes_integers_and_floats(column));
        if is_written_as_tuple || is_narrower_as_tuple || has_index_column {
            return Type::Tuple(parts);
        }
    }
    Type::List(Box::new(item_type))
}

fn mixes_integers_and_floats(numbers: &[&Literal]) -> bool {
    let integers = numbers.iter().filter(|number| is_scalar_of(&Type::I64, number)).count();
    0 < integers && integers < numbers.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::python::literal;
    use crate::random::Random;

    /// The type that fits the items of a Python list.
    fn inferred(python: &str) -> Type {
        let list = literal::of_text(python).unwrap();
        type_of(&list.items().unwrap().iter().collect::<Vec<_>>(), 0)
    }

    /// The usage of a `solve(x)` that is called once.
    fn one_call(argument: &str, expected: &str) -> SolveUsage {
        let args = vec![literal::of_text(argument).unwrap()];
        let call = Call { variant: 1, args, expected: literal::of_text(expected).unwrap() };
        SolveUsage { parameters: vec!["x".into()], calls: vec![call], returned_names: None }
    }

    fn result_names(usage: &SolveUsage, statement: &str) -> Vec<String> {
        signature(usage, statement).results().iter().map(|field| field.name.clone()).collect()
    }

    #[test]
    fn the_type_is_the_narrowest_that_holds_every_value_exactly() {
        for (values, ty) in [
            ("[1, 2]", "i64"),
            ("[1, 2.5]", "f64"),
            ("[9007199254740993, 2.5]", "json"),
            ("[True, 1]", "json"),
            ("['a', None]", "option<string>"),
            (r"['\0']", "json"),
            ("[None, {}]", "json"),
            ("[[], [1]]", "list<i64>"),
            ("[[]]", "list<json>"),
            ("[[1, 2], [3, 4]]", "list<i64>"),
            ("[(1, 2), (3, 4)]", "tuple<i64, i64>"),
            ("[[1, 'a'], [2, 'b']]", "tuple<i64, string>"),
            ("[[0, .5], [1, .5], [2, .5]]", "list<f64>"),
            ("[[0, .5], [1, .5], [2, .5], [3, .5]]", "tuple<i64, f64>"),
            ("[[0, .5], [1, .5], [2, .5], [3, 1]]", "list<f64>"),
        ] {
            assert_eq!(inferred(values).to_string(), ty, "{values}");
        }
    }

    #[test]
    fn results_of_one_length_are_named_unless_an_argument_could_have_set_it() {
        assert_eq!(result_names(&one_call("0.5", "[1, 2]"), ""), ["r0", "r1"]);
        let follows_argument = one_call("[5, 6, 7]", "[1, 2]");
        assert_eq!(signature(&follows_argument, "").result_type().to_string(), "list<i64>");
        assert_eq!(result_names(&follows_argument, "Return [low, high]."), ["low", "high"]);
    }

    #[test]
    fn the_statement_names_a_result_before_the_code_does() {
        let mut usage = one_call("0.5", "[1, 2]");
        usage.returned_names = Some(vec![Some("a".into()), Some("b".into())]);
        assert_eq!(result_names(&usage, "Return [x, 2*x]."), ["x", "b"]);
    }

    #[test]
    fn only_lists_that_became_tuples_give_a_wider_signature() {
        let lists = one_call("[[1, 'a']]", "0");
        let wider = signature_keeping_lists(&lists, &signature(&lists, ""));
        assert_eq!(wider.unwrap().args[0].ty, Type::Json);
        let tuples = one_call("[(1, 'a')]", "0");
        assert_eq!(signature_keeping_lists(&tuples, &signature(&tuples, "")), None);
    }

    #[test]
    fn every_value_fits_the_type_that_was_inferred_from_it() {
        let mut random = Random::new(1, "infer");
        for _ in 0..500 {
            let literals: Vec<Literal> = (0..2).map(|_| random_literal(&mut random, 3)).collect();
            let ty = type_of(&literals.iter().collect::<Vec<_>>(), 0);
            assert_eq!(ty.to_string().parse(), Ok(ty.clone()));
            for literal in &literals {
                assert!(ty.read("", literal.to_value()).is_ok(), "{literal:?} is no {ty}");
            }
        }
    }

    fn random_literal(random: &mut Random, depth: usize) -> Literal {
        if depth == 0 || random.one_in(4) {
            let scalars = [Value::Null, Value::Int(1), Value::Float(0.5), Value::Str("a".into())];
            return Literal::Scalar(random.pick(&scalars).clone());
        }
        let items = (0..random.below(3)).map(|_| random_literal(random, depth - 1)).collect();
        if random.one_in(2) { Literal::List(items) } else { Literal::Tuple(items) }
    }
}
