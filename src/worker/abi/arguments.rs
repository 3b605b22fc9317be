//! Laying out the arguments of a call.

use super::layout::{StructLayout, WORD, layout_of, option_value_offset};
use crate::value::{Type, Value};

/// A `solve_args` and all that it points to.
pub struct ArgumentBuffer {
    /// A block for each list and each text. The last block is the struct itself.
    blocks: Vec<Vec<u64>>,
}

impl ArgumentBuffer {
    /// Lays out `value`, which must be of the type `ty`.
    pub fn new(ty: &Type, value: &Value) -> ArgumentBuffer {
        let mut arguments = ArgumentBuffer { blocks: Vec::new() };
        arguments.store_array(ty, std::slice::from_ref(value));
        arguments
    }

    pub fn as_ptr(&self) -> *const u8 {
        match self.blocks.last() {
            Some(block) => block.as_ptr().cast(),
            None => std::ptr::null(),
        }
    }

    /// Keeps an aligned copy of `bytes`, followed by at least one zero, and gives its address.
    fn store(&mut self, bytes: &[u8]) -> u64 {
        let mut block = vec![0; bytes.len() / WORD + 1];
        for (word, chunk) in block.iter_mut().zip(bytes.chunks(WORD)) {
            let mut padded = [0; WORD];
            padded[..chunk.len()].copy_from_slice(chunk);
            *word = u64::from_ne_bytes(padded);
        }
        let address = block.as_mut_ptr().expose_provenance() as u64;
        self.blocks.push(block);
        address
    }

    /// Keeps these items as a C array, and gives its address.
    fn store_array(&mut self, item_type: &Type, items: &[Value]) -> u64 {
        let item_size = layout_of(item_type).size();
        let mut bytes = vec![0; item_size * items.len()];
        for (index, item) in items.iter().enumerate() {
            self.write(item_type, item, &mut bytes[index * item_size..]);
        }
        self.store(&bytes)
    }

    /// Writes a value at the start of `place`, which holds zeros, and keeps what the value points to.
    fn write(&mut self, ty: &Type, value: &Value, place: &mut [u8]) {
        match ty {
            Type::F64 | Type::I64 | Type::Bool | Type::String => self.write_scalar(value, place),
            Type::Json => write_word(self.store(value.to_string().as_bytes()), place),
            Type::Option(inner) => {
                if *value != Value::Null {
                    place[0] = 1;
                    self.write(inner, value, &mut place[option_value_offset(inner)..]);
                }
            }
            Type::List(item_type) => {
                let items = value.lowered_items();
                write_word(self.store_array(item_type, &items), place);
                write_word(items.len() as u64, &mut place[WORD..]);
            }
            Type::Set(_) | Type::Map(_) | Type::Python => self.write(&ty.lowered(), value, place),
            Type::Tuple(parts) => {
                let offsets = StructLayout::of(parts).offsets;
                for ((part, item), offset) in parts.iter().zip(value.items()).zip(offsets) {
                    self.write(part, item, &mut place[offset..]);
                }
            }
        }
    }

    fn write_scalar(&mut self, value: &Value, place: &mut [u8]) {
        if let Value::Float(x) = value {
            write_word(x.to_bits(), place);
        } else if let Value::Int(n) = value {
            write_word(*n as u64, place);
        } else if let Value::Bool(flag) = value {
            place[0] = u8::from(*flag);
        } else if let Value::Str(text) = value {
            write_word(self.store(text.as_bytes()), place);
        }
    }
}

fn write_word(word: u64, place: &mut [u8]) {
    place[..WORD].copy_from_slice(&word.to_ne_bytes());
}
