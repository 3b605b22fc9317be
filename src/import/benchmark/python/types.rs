//! Choosing the type of an argument, so that the function gets the very values of the benchmark.

use crate::value::{Type, Value};

/// The narrowest type that holds each of these values unchanged. `python` holds any.
pub fn exact_type(values: &[&Value]) -> Type {
    let Some(first) = values.first() else { return Type::Python };
    if values.iter().all(|value| matches!(value, Value::List(_))) {
        let items: Vec<&Value> = values.iter().flat_map(|value| value.items()).collect();
        return match exact_type(&items) {
            Type::Python => Type::Python,
            item => Type::List(Box::new(item)),
        };
    }
    let ty = scalar_type(first);
    if values.iter().all(|value| scalar_type(value) == ty) { ty } else { Type::Python }
}

fn scalar_type(value: &Value) -> Type {
    match value {
        Value::Bool(_) => Type::Bool,
        Value::Int(n) if i64::try_from(*n).is_ok() => Type::I64,
        Value::Float(_) => Type::F64,
        Value::Str(text) if !text.contains('\0') => Type::String,
        _ => Type::Python,
    }
}

/// A plain Python value, as a value of a type that holds it unchanged.
pub fn typed(value: Value, ty: &Type) -> Value {
    if *ty == Type::Python { Value::Python(Box::new(value)) } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::literal;

    #[test]
    fn only_values_of_one_kind_get_a_narrow_type() {
        for (values, ty) in [
            ("[1, -2]", "i64"),
            ("[[], [[1.5], []]]", "list<list<f64>>"),
            ("['a', '']", "string"),
            ("[1, 2.0]", "python"),
            ("[1, True]", "python"),
            ("[1, 9223372036854775808]", "python"),
            ("[[1], (2,)]", "python"),
            ("[[], []]", "python"),
        ] {
            let parsed = literal::parse(values).unwrap();
            let all: Vec<&Value> = parsed.items().iter().collect();
            assert_eq!(exact_type(&all).to_string(), ty, "{values}");
        }
    }
}
