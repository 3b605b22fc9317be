//! What a case's function is called, and what it takes and returns.

use std::borrow::Cow;

use super::Type;
use crate::digest;

/// The name of the function, unless the contract gives another. It is also the C entry point.
pub const DEFAULT_ENTRY: &str = "solve";

/// An argument, or one of several named results.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

/// What the function returns.
#[derive(Clone, Debug, PartialEq)]
pub enum Returns {
    /// One result, which has no name.
    Single(Type),
    /// Results with names, which come as a tuple in this order.
    Named(Vec<Field>),
}

impl Returns {
    /// All that is returned, as one type.
    pub fn whole_type(&self) -> Type {
        match self {
            Returns::Single(ty) => ty.clone(),
            Returns::Named(fields) => tuple_of(fields),
        }
    }
}

/// The name, the arguments and the results of a case's function, as its contract gives them.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// The name of the function that a solver defines.
    pub entry: String,
    pub args: Vec<Field>,
    pub returns: Returns,
    /// Whether the case expects an error of some calls.
    pub may_fail: bool,
}

impl Signature {
    /// The signature of a function that is called `solve`.
    pub fn new(args: Vec<Field>, returns: Returns) -> Signature {
        Signature { entry: DEFAULT_ENTRY.to_owned(), args, returns, may_fail: false }
    }

    /// The signature as the C ABI has it, with every type [`lowered`](Type::lowered).
    pub fn lowered(&self) -> Signature {
        let returns = match &self.returns {
            Returns::Single(ty) => Returns::Single(ty.lowered()),
            Returns::Named(fields) => Returns::Named(lowered_fields(fields)),
        };
        Signature {
            entry: self.entry.clone(),
            args: lowered_fields(&self.args),
            returns,
            may_fail: self.may_fail,
        }
    }

    /// Whether an argument or a result is of this type, or has it inside.
    pub fn uses(&self, ty: &Type) -> bool {
        self.args_type().contains(ty) || self.result_type().contains(ty)
    }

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
        self.returns.whole_type()
    }

    /// The value of `solve_signature`, which is a hash of the types and not of the names.
    ///
    /// It is part of the C ABI: prebuilt libraries carry it.
    pub fn hash(&self) -> u64 {
        let spelled =
            format!("{} -> {}", self.args_type().lowered(), tuple_of(&self.results()).lowered());
        digest::short(spelled.as_bytes())
    }
}

fn lowered_fields(fields: &[Field]) -> Vec<Field> {
    fields.iter().map(|field| Field { name: field.name.clone(), ty: field.ty.lowered() }).collect()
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
            assert_eq!(Signature::new(args, returns).hash(), 0x51bb_49a7_d7ba_2f73);
        }
    }
}
