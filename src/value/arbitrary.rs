//! Random values and types, for property tests.

use num_bigint::BigInt;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Equality, Type, Value};

/// Settings under which a property test tries the same cases in every run.
pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Any value that equals itself, which is any without a NaN.
pub fn any_value() -> impl Strategy<Value = Value> {
    nested(prop_oneof![
        5 => json_scalar(),
        1 => any::<i128>().prop_map(Value::Int),
        1 => any::<String>().prop_map(Value::Unfit),
        2 => python_value().prop_map(|value| Value::Python(Box::new(value))),
    ])
}

/// Any value that JSON can spell.
pub fn json_value() -> impl Strategy<Value = Value> {
    nested(json_scalar())
}

fn json_scalar() -> impl Strategy<Value = Value> {
    prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::Bool),
        any::<i64>().prop_map(|n| Value::Int(n.into())),
        any::<u64>().prop_map(|n| Value::Int(n.into())),
        any::<f64>().prop_map(Value::Float),
        vec(any::<char>(), 0..8).prop_map(|text| Value::Str(text.into_iter().collect())),
    ]
}

/// Any value that a Python literal can spell, apart from NaN.
pub fn python_value() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        5 => json_scalar(),
        1 => vec(any::<u8>(), 0..4).prop_map(Value::Bytes),
        1 => (any::<f64>(), any::<f64>()).prop_map(|(real, imaginary)| Value::Complex(real, imaginary)),
        1 => vec(any::<u8>(), 0..30).prop_map(|bytes| Value::integer(BigInt::from_signed_bytes_le(&bytes))),
    ];
    scalar.prop_recursive(3, 20, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::List),
            vec(inner.clone(), 0..4).prop_map(Value::Tuple),
            distinct(json_scalar().boxed()).prop_map(Value::Set),
            entries(json_scalar().boxed(), inner).prop_map(Value::Dict),
        ]
    })
}

/// A few values, of which no two are the same.
fn distinct(value: BoxedStrategy<Value>) -> impl Strategy<Value = Vec<Value>> {
    vec(value, 0..4).prop_map(|values| {
        let firsts = Equality::Python.first_places(values.iter());
        (0..values.len()).filter(|&i| firsts[i] == i).map(|i| values[i].clone()).collect()
    })
}

fn entries(
    key: BoxedStrategy<Value>,
    value: BoxedStrategy<Value>,
) -> impl Strategy<Value = Vec<(Value, Value)>> {
    (distinct(key), vec(value, 4)).prop_map(|(keys, values)| keys.into_iter().zip(values).collect())
}

/// These scalars, and lists and objects of them.
fn nested(scalar: impl Strategy<Value = Value> + 'static) -> impl Strategy<Value = Value> {
    scalar.prop_recursive(4, 30, 5, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(Value::List),
            vec((any::<char>().prop_map(String::from), inner), 0..5).prop_map(Value::Map),
        ]
    })
}

/// Any type that a contract may give.
pub fn any_type() -> impl Strategy<Value = Type> {
    let scalars = vec![Type::F64, Type::I64, Type::Bool, Type::String, Type::Json, Type::Python];
    prop::sample::select(scalars).prop_recursive(4, 20, 4, |inner| {
        prop_oneof![
            inner.clone().prop_map(|item| Type::List(Box::new(item))),
            inner.clone().prop_map(optional),
            key_type().prop_map(|item| Type::Set(Box::new(item))),
            (key_type(), inner.clone()).prop_map(|parts| Type::Map(Box::new(parts.into()))),
            vec(inner, 1..4).prop_map(Type::Tuple),
        ]
    })
}

fn key_type() -> impl Strategy<Value = Type> {
    let spellings = vec!["i64", "f64", "string", "tuple<i64, bool>", "set<i64>", "list<string>"];
    prop::sample::select(spellings).prop_map(|spelling| spelling.parse().unwrap())
}

/// An option of `ty`, unless `ty` is one already: options cannot nest directly.
fn optional(ty: Type) -> Type {
    // An absent option and Python's `None` are one value to a solver.
    if matches!(ty, Type::Option(_) | Type::Python) { ty } else { Type::Option(Box::new(ty)) }
}

/// Any type, with a value of it.
pub fn typed_value() -> impl Strategy<Value = (Type, Value)> {
    any_type().prop_flat_map(|ty| (Just(ty.clone()), value_of(&ty)))
}

#[warn(clippy::wildcard_enum_match_arm)]
fn value_of(ty: &Type) -> BoxedStrategy<Value> {
    match ty {
        Type::F64 => any::<f64>().prop_map(Value::Float).boxed(),
        Type::I64 => any::<i64>().prop_map(|n| Value::Int(n.into())).boxed(),
        Type::Bool => any::<bool>().prop_map(Value::Bool).boxed(),
        Type::String => "[a-zé\"\n]{0,12}".prop_map(Value::Str).boxed(),
        Type::Json => json_value().boxed(),
        Type::List(item) => vec(value_of(item), 0..4).prop_map(Value::List).boxed(),
        Type::Python => python_value().prop_map(|value| Value::Python(Box::new(value))).boxed(),
        Type::Set(item) => distinct(value_of(item)).prop_map(Value::Set).boxed(),
        Type::Map(parts) if parts[0] == Type::String => {
            let named = prop::collection::btree_map("[a-z]{0,3}", value_of(&parts[1]), 0..4);
            named.prop_map(|entries| Value::Map(entries.into_iter().collect())).boxed()
        }
        Type::Map(parts) => {
            entries(value_of(&parts[0]), value_of(&parts[1])).prop_map(Value::Dict).boxed()
        }
        Type::Option(inner) => prop_oneof![Just(Value::Null), value_of(inner)].boxed(),
        Type::Tuple(parts) => {
            let items: Vec<_> = parts.iter().map(value_of).collect();
            items.prop_map(Value::List).boxed()
        }
    }
}
