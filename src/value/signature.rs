//! What `solve` takes and returns.

use std::borrow::Cow;

use super::Type;
use crate::digest;

/// An argument, or one of several named results.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

/// What `solve` returns.
#[derive(Clone, Debug, PartialEq)]
pub enum Returns {
    /// One result, which has no name.
    Single(Type),
    /// Results with names, which come as a tuple in this order.
    Named(Vec<Field>),
}

/// The arguments and the results of `solve`, as a contract gives them.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub args: Vec<Field>,
    pub returns: Returns,
}

impl Signature {
    /// The fields of `solve_result`. A single result is the field `value`.
    pub fn results(&self) -> Cow<'_, [Field]> {
        match &self.returns {
            Returns::Single(ty) => Cow::Owned(vec![Field { name: "value".into(), ty: ty.clone() }]),
            Returns::Named(fields) => Cow::Borrowed(fields),
        }
    }

    /// The arguments as one tuple, which has the layout of `solve_args`.
    pub fn args_type(&self) -> Type {
        tuple_of(&self.args)
    }

    /// The whole result as one type, which has the layout of `solve_result`.
    pub fn result_type(&self) -> Type {
        match &self.returns {
            Returns::Single(ty) => ty.clone(),
            Returns::Named(fields) => tuple_of(fields),
        }
    }

    /// The value of `solve_signature`, which is a hash of the types and not of the names.
    ///
    /// It is part of the C ABI: prebuilt libraries carry it.
    pub fn hash(&self) -> u64 {
        let spelled = format!("{} -> {}", self.args_type(), tuple_of(&self.results()));
        digest::short(spelled.as_bytes())
    }
}

fn tuple_of(fields: &[Field]) -> Type {
    Type::Tuple(fields.iter().map(|field| field.ty.clone()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(name: &str, ty: &str) -> Field {
        Field { name: name.into(), ty: ty.parse().unwrap() }
    }

    #[test]
    fn the_hash_is_the_one_that_prebuilt_libraries_carry() {
        for returns in [Returns::Single(Type::Bool), Returns::Named(vec![field("ok", "bool")])] {
            let args = vec![field("x", "f64"), field("counts", "list<i64>")];
            assert_eq!(Signature { args, returns }.hash(), 0x51bb_49a7_d7ba_2f73);
        }
    }
}
