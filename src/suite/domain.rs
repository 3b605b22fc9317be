//! Where an argument's inputs may be drawn from.

use super::toml_file::Item;
use crate::value::{Type, Value};

/// How many choices of one list are refused. Each costs a walk through the whole type.
const MOST_MISFITS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Domain {
    /// The ends, both included, of every number in the argument.
    pub range: Option<(Value, Value)>,
    /// Values for the whole argument, or else for the items that it is made of.
    pub choices: Vec<(Type, Value)>,
    /// The fewest and the most items of a list, or characters of a string.
    pub length: Option<(usize, usize)>,
    /// A domain for each part of a tuple, or one for a list's items.
    pub items: Vec<Domain>,
}

impl Domain {
    pub(super) const KEYS: [&str; 4] = ["range", "choices", "length", "items"];

    pub(super) fn read(table: Item, ty: &Type) -> Domain {
        Domain {
            range: table.get("range").and_then(|item| range(item, ty)),
            choices: table.get("choices").and_then(|item| choices(item, ty)).unwrap_or_default(),
            length: table.get("length").and_then(|item| length(item, ty)),
            items: table.get("items").and_then(|item| items(item, ty)).unwrap_or_default(),
        }
    }
}

fn range(item: Item, ty: &Type) -> Option<(Value, Value)> {
    let number = [Type::F64, Type::Json, Type::I64].into_iter().find(|leaf| ty.contains(leaf));
    let number = match number {
        Some(Type::I64) => Type::I64,
        Some(_) => Type::F64,
        None => {
            return item.fault(format!("`range` is for numbers, and {ty} has none; use `choices`"));
        }
    };
    let ends = match Type::Tuple(vec![number; 2]).read("`range`", item.value()) {
        Ok(ends) => ends,
        Err(why) => return item.fault(format!("{why}; write it as [lowest, highest]")),
    };
    let [low, high] = ends.items() else { return None };
    match (low.as_f64()?, high.as_f64()?) {
        (a, b) if a <= b && a.is_finite() && b.is_finite() => Some((low.clone(), high.clone())),
        _ => item.fault(format!("`range` is {ends}; write two finite ends, the lower one first")),
    }
}

fn choices(item: Item, ty: &Type) -> Option<Vec<(Type, Value)>> {
    /// The value as the outermost type in `ty` that it fits.
    fn fit(ty: &Type, value: &Value) -> Option<(Type, Value)> {
        let whole = ty.read("", value.clone()).ok().map(|value| (ty.clone(), value));
        whole.or_else(|| ty.parts().iter().find_map(|part| fit(part, value)))
    }
    let listed = item.array()?;
    if listed.is_empty() {
        return item.fault("`choices` is empty; add one, or drop the key");
    }
    let (mut all, mut misfits) = (Vec::new(), 0);
    for choice in listed {
        if misfits == MOST_MISFITS {
            return choice.fault("the rest of `choices` is unchecked; mend those before it first");
        }
        match fit(ty, &choice.value()) {
            Some(fitted) => all.push(fitted),
            None => {
                choice.fault::<()>(format!("the choice {} is not of type {ty}", choice.quoted()));
                misfits += 1;
            }
        }
    }
    if misfits == 0 { Some(all) } else { None }
}

fn length(item: Item, ty: &Type) -> Option<(usize, usize)> {
    if matches!(ty, Type::F64 | Type::I64 | Type::Bool) {
        return item.fault(format!("`length` is for lists and strings, not {ty}; use `range`"));
    }
    match item.each(|end| end.integer(0, 100_000))?[..] {
        [low, high] if low <= high => Some((low as usize, high as usize)),
        _ => item.fault("write `length` as [fewest, most]"),
    }
}

fn items(item: Item, ty: &Type) -> Option<Vec<Domain>> {
    let parts = match ty {
        Type::Option(inner) => inner.parts(),
        _ => ty.parts(),
    };
    let tables = item.array()?;
    if tables.len() != parts.len() {
        let wanted = crate::text::count(parts.len(), "table");
        return item.fault(format!("`items` needs {wanted} for {ty}, one for each type inside it"));
    }
    let read = |(table, part): (Item, &Type)| Some(Domain::read(table.table(&Domain::KEYS)?, part));
    tables.into_iter().zip(parts).map(read).collect()
}
