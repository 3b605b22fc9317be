//! The size and alignment of each type in C.
//!
//! A string and a `json` value are a pointer to text that ends in a NUL. A list is a pointer and then
//! a length. A tuple is a struct of its parts. An option is a struct of a `bool` and a value.

use std::alloc::Layout;

use crate::value::Type;

/// The size of a number, a pointer and a length.
pub const WORD: usize = size_of::<u64>();

pub fn layout_of(ty: &Type) -> Layout {
    match ty {
        Type::Bool => Layout::new::<bool>(),
        Type::F64 | Type::I64 | Type::String | Type::Json => Layout::new::<u64>(),
        Type::List(_) => Layout::new::<[u64; 2]>(),
        Type::Tuple(parts) => StructLayout::of(parts).whole,
        Type::Option(inner) => StructLayout::of([&Type::Bool, inner]).whole,
        Type::Set(_) | Type::Map(_) | Type::Python => layout_of(&ty.lowered()),
    }
}

/// Where the value starts in an option of `inner`: at the first aligned place after the `bool`.
pub fn option_value_offset(inner: &Type) -> usize {
    layout_of(inner).align()
}

/// The layout of a C struct.
pub struct StructLayout {
    /// Where each field starts.
    pub offsets: Vec<usize>,
    pub whole: Layout,
}

impl StructLayout {
    pub fn of<'a>(fields: impl IntoIterator<Item = &'a Type>) -> StructLayout {
        let mut offsets = Vec::new();
        let mut so_far = Layout::new::<()>();
        for field in fields {
            let (extended, offset) =
                so_far.extend(layout_of(field)).expect("a contract's structs are small");
            so_far = extended;
            offsets.push(offset);
        }
        StructLayout { offsets, whole: so_far.pad_to_align() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_struct_is_padded_as_in_c() {
        let ty: Type = "tuple<bool, option<bool>, list<f64>, option<i64>, bool>".parse().unwrap();
        let layout = StructLayout::of(ty.parts());
        assert_eq!(layout.offsets, [0, 1, 8, 24, 40]);
        assert_eq!(layout.whole.size(), 48);
    }
}
