//! What `solve` takes and returns.

use std::borrow::Cow;

use super::Type;
use crate::digest;

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Returns {
    Single(Type),
    Named(Vec<Field>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub args: Vec<Field>,
    pub returns: Returns,
}

impl Signature {
    /// The fields of `solve_result`.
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

    /// The value of `solve_signature`. It is part of the C ABI: prebuilt libraries carry it.
    pub fn hash(&self) -> u64 {
        digest::short(format!("{} -> {}", self.args_type(), tuple_of(&self.results())).as_bytes())
    }
}

fn tuple_of(fields: &[Field]) -> Type {
    Type::Tuple(fields.iter().map(|field| field.ty.clone()).collect())
}
