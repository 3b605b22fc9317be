//! The narrowest types that fit all of a record's fixtures.

use super::literal::Literal;
use super::naming;
use super::script::{Call, Script};
use crate::value::{Field, Returns, Signature, Type, Value, whole};

/// Below the limit of a contract's types.
const MAX_NESTING: usize = 12;
/// A longer sequence of one type is a list, even if its length never changes.
const MAX_NAMED: usize = 16;
/// Fewer rows than this may keep integers and floats in their own columns by chance.
const TELLING_ROWS: usize = 4;

pub fn signature(script: &Script, contract: &str) -> Signature {
    let names = naming::fields(script.parameters.iter().cloned().map(Some), "arg");
    let field = |(at, name)| Field { name, ty: type_of(&argument(&script.calls, at), 0) };
    let args = names.into_iter().enumerate().map(field).collect();
    Signature { args, returns: returns(script, contract) }
}

/// What each call gives as one argument.
pub fn argument(calls: &[Call], at: usize) -> Vec<&Literal> {
    calls.iter().map(|call| &call.args[at]).collect()
}

fn returns(script: &Script, contract: &str) -> Returns {
    let all: Vec<&Literal> = script.calls.iter().map(|call| &call.expected).collect();
    let ty = type_of(&all, 0);
    let Some(columns) = columns(&all) else { return Returns::Single(ty) };
    let count = columns.len();
    let returned = script.returned.as_ref().filter(|items| items.len() == count);
    let follows = |at| script.calls.iter().all(|call| could_set_a_length(&call.args[at], count));
    let by_chance = !(2..=MAX_NAMED).contains(&count) || (0..script.parameters.len()).any(follows);
    let stated = naming::in_contract(contract, count);
    let item = type_of(&columns.concat(), 1);
    let of_one_type = matches!(ty, Type::List(_)) || !item.contains(&Type::Json);
    if returned.is_none() && stated.is_none() && by_chance && of_one_type {
        return Returns::Single(Type::List(Box::new(item)));
    }
    let name = |at: usize| [stated.as_ref(), returned].iter().find_map(|&from| from?[at].clone());
    let names = naming::fields((0..count).map(name), "r");
    let field = |(name, column): (String, Vec<_>)| Field { name, ty: type_of(&column, 1) };
    Returns::Named(names.into_iter().zip(columns).map(field).collect())
}

/// Differences are one shorter than their list, and running sums may be one longer.
fn could_set_a_length(argument: &Literal, length: usize) -> bool {
    match argument {
        Literal::Scalar(Value::Int(n)) => (0..=1).contains(&(length as i128 - n)),
        Literal::Scalar(Value::Str(text)) => text.chars().count() == length,
        other => other.items().is_some_and(|items| items.len().abs_diff(length) <= 1),
    }
}

/// The values at each place, if all are sequences of one length above 0.
fn columns<'a>(all: &[&'a Literal]) -> Option<Vec<Vec<&'a Literal>>> {
    let length = all.first()?.items()?.len();
    let rows = all.iter().map(|row| row.items().filter(|row| row.len() == length));
    let rows: Vec<_> = rows.collect::<Option<_>>().filter(|_| length > 0)?;
    Some((0..length).map(|at| rows.iter().map(|row| &row[at]).collect()).collect())
}

fn type_of(all: &[&Literal], depth: usize) -> Type {
    let some: Vec<&Literal> =
        all.iter().copied().filter(|value| **value != Literal::Scalar(Value::Null)).collect();
    if some.is_empty() || depth > MAX_NESTING {
        return Type::Json;
    }
    if some.len() < all.len() {
        return match type_of(&some, depth + 1) {
            Type::Json => Type::Json,
            ty => Type::Option(Box::new(ty)),
        };
    }
    if all.iter().all(|value| value.items().is_some()) {
        return sequence(all, depth + 1);
    }
    let fits = |ty: &Type| all.iter().all(|value| is(ty, value));
    [Type::Bool, Type::I64, Type::F64, Type::String].into_iter().find(fits).unwrap_or(Type::Json)
}

fn is(ty: &Type, literal: &Literal) -> bool {
    let Literal::Scalar(value) = literal else { return false };
    match (ty, value) {
        (Type::Bool, Value::Bool(_)) | (Type::F64, Value::Float(_)) => true,
        (Type::I64, Value::Int(n)) => i64::try_from(*n).is_ok(),
        (Type::F64, Value::Int(n)) => i64::try_from(*n).is_ok() && whole(*n as f64) == Some(*n),
        (Type::String, Value::Str(text)) => !text.contains('\0'),
        _ => false,
    }
}

fn sequence(all: &[&Literal], depth: usize) -> Type {
    let items: Vec<&Literal> = all.iter().flat_map(|row| row.items().unwrap_or_default()).collect();
    let item = type_of(&items, depth);
    if let Some(columns) = columns(all).filter(|columns| columns.len() <= MAX_NAMED) {
        let parts: Vec<Type> = columns.iter().map(|column| type_of(column, depth)).collect();
        let written_so = all.iter().all(|row| matches!(row, Literal::Tuple(_)));
        let narrower = item.contains(&Type::Json) && parts.iter().any(|part| *part != item);
        // As in `[index, weight]`, whose index must stay an integer.
        let pure = |column: &Vec<&Literal>| {
            column.iter().all(|value| is(&Type::I64, value) == is(&Type::I64, column[0]))
        };
        let indexed = item == Type::F64
            && parts.contains(&Type::I64)
            && all.len() >= TELLING_ROWS
            && columns.iter().all(pure);
        if written_so || narrower || indexed {
            return Type::Tuple(parts);
        }
    }
    Type::List(Box::new(item))
}

/// Whether `ty` would hand Python a tuple where the record has a list.
pub fn changes_a_list(ty: &Type, literal: &Literal) -> bool {
    let items = literal.items().unwrap_or_default();
    match (ty, literal) {
        (Type::Tuple(_), Literal::List(_)) => true,
        (Type::Option(inner), _) => changes_a_list(inner, literal),
        _ => ty.parts().iter().cycle().zip(items).any(|(ty, item)| changes_a_list(ty, item)),
    }
}
