//! Reading the result of a call, which the solver may have left unwritten or filled with anything.

use std::hash::{DefaultHasher, Hasher};

use super::layout::{StructLayout, WORD, layout_of, option_value_offset};
use crate::value::{self, Type, Value};

/// Spare words after the result, so that a solver that writes one field too many spoils no heap.
const SPARE_WORDS: usize = 16;
const NEVER_WRITTEN: &str = "never written";

/// A `solve_result`.
pub struct ResultBuffer<'a> {
    ty: &'a Type,
    /// What every word holds until the solver writes it.
    unwritten: u64,
    words: Vec<u64>,
}

impl<'a> ResultBuffer<'a> {
    /// Makes room for a result of the type `ty`, for the call that has this request.
    pub fn new(ty: &'a Type, request: &[u8]) -> ResultBuffer<'a> {
        let unwritten = unwritten_word(request);
        let length = layout_of(ty).size() / WORD + SPARE_WORDS;
        ResultBuffer { ty, unwritten, words: vec![unwritten; length] }
    }

    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.words.as_mut_ptr().cast()
    }

    /// The value that the solver left. Each part that is no value becomes [`Value::Unfit`].
    ///
    /// # Safety
    /// It follows the solver's pointers, so it belongs only in a process that may crash.
    pub unsafe fn read(&self) -> Value {
        // SAFETY: that is the caller's promise.
        unsafe { self.read_as(self.ty) }
    }

    /// The sentence that was left in place of a result, as for `protocol::MISFIT_STATUS`.
    ///
    /// # Safety
    /// As for [`ResultBuffer::read`].
    pub unsafe fn read_sentence(&self) -> String {
        // SAFETY: that is the caller's promise.
        let text = unsafe { self.read_as(&Type::String) };
        if let Value::Str(sentence) = text { sentence } else { text.to_string() }
    }

    unsafe fn read_as(&self, ty: &Type) -> Value {
        let mut reader = ResultReader {
            values_left: value::MAX_VALUES - 1,
            text_bytes_left: value::MAX_BYTES,
            unwritten: self.unwritten,
        };
        // SAFETY: `words` has room for the type, and the rest is the caller's promise.
        match unsafe { reader.read(ty, self.words.as_ptr().cast()) } {
            Ok(value) => value,
            Err(OverSizeLimit) => too_large(),
        }
    }
}

/// What stands in for a result that is over the size limit.
pub fn too_large() -> Value {
    let values = value::MAX_VALUES;
    let mib = value::MAX_BYTES >> 20;
    Value::Unfit(format!("over the result size limit of {values} values or {mib} MiB"))
}

/// The word that the result is filled with before the call that has this request.
///
/// It is no `bool` and no address, and it is about 1e306 as a double, where most patterns would round
/// to zero and so could pass. Any one word is also an honest integer, so the word varies with the call.
/// Each of its bytes is from 0x70 to 0x7f.
fn unwritten_word(request: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(request);
    0x7f70_7070_7070_7070 | (hasher.finish() & 0x000f_0f0f_0f0f_0f0e)
}

/// The error for a result that has too many values, or too much text.
struct OverSizeLimit;

/// Walks a result, and counts how much more it may hold.
///
/// Each unsafe method reads one value that starts at `at`, on the terms of [`ResultBuffer::read`].
struct ResultReader {
    values_left: usize,
    text_bytes_left: usize,
    unwritten: u64,
}

impl ResultReader {
    unsafe fn read(&mut self, ty: &Type, at: *const u8) -> Result<Value, OverSizeLimit> {
        // SAFETY: see `ResultBuffer::read`.
        unsafe {
            match ty {
                Type::F64 | Type::I64 | Type::String | Type::Json
                    if read_word(at) == self.unwritten =>
                {
                    Ok(unfit(NEVER_WRITTEN))
                }
                Type::F64 => Ok(Value::Float(f64::from_bits(read_word(at)))),
                Type::I64 => Ok(Value::Int((read_word(at) as i64).into())),
                Type::String | Type::Json => self.read_text(ty, at),
                Type::Bool => Ok(bool_from_byte(at.read())),
                Type::Option(inner) => match at.read() {
                    0 => Ok(Value::Null),
                    1 => self.read(inner, at.add(option_value_offset(inner))),
                    other => Ok(bool_from_byte(other)),
                },
                Type::Tuple(parts) => self.read_tuple(parts, at),
                Type::List(item_type) => self.read_list(item_type, at),
                Type::Set(_) | Type::Map(_) | Type::Python => self.read(&ty.lowered(), at),
            }
        }
    }

    unsafe fn read_tuple(&mut self, parts: &[Type], at: *const u8) -> Result<Value, OverSizeLimit> {
        self.count_values(parts.len())?;
        let mut items = Vec::new();
        for (part, offset) in parts.iter().zip(StructLayout::of(parts).offsets) {
            // SAFETY: see `ResultBuffer::read`.
            items.push(unsafe { self.read(part, at.add(offset)) }?);
        }
        Ok(Value::List(items))
    }

    unsafe fn read_list(
        &mut self,
        item_type: &Type,
        at: *const u8,
    ) -> Result<Value, OverSizeLimit> {
        // SAFETY: see `ResultBuffer::read`.
        let length = unsafe { read_word(at.add(WORD)) };
        if length == 0 {
            return Ok(Value::List(Vec::new()));
        }
        // SAFETY: as above.
        let address = unsafe { read_word(at) };
        if length == self.unwritten || address == self.unwritten {
            return Ok(unfit(NEVER_WRITTEN));
        }
        if address == 0 {
            return Ok(unfit("a null pointer"));
        }
        self.count_values(length as usize)?;
        let item_size = layout_of(item_type).size();
        let mut items = Vec::new();
        for index in 0..length as usize {
            // SAFETY: as above.
            items.push(unsafe { self.read(item_type, pointer(address).add(index * item_size)) }?);
        }
        Ok(Value::List(items))
    }

    /// Reads a string or a `json` value.
    unsafe fn read_text(&mut self, ty: &Type, at: *const u8) -> Result<Value, OverSizeLimit> {
        // SAFETY: see `ResultBuffer::read`.
        let start = pointer(unsafe { read_word(at) });
        if start.is_null() {
            return Ok(unfit("a null pointer, or a string with a NUL in it"));
        }
        // SAFETY: as above.
        let bytes = unsafe {
            let length = libc::strnlen(start.cast(), self.text_bytes_left + 1);
            std::slice::from_raw_parts(start, length)
        };
        self.text_bytes_left =
            self.text_bytes_left.checked_sub(bytes.len()).ok_or(OverSizeLimit)?;
        let Ok(text) = str::from_utf8(bytes) else {
            return Ok(unfit("text that is not UTF-8"));
        };
        if *ty == Type::Json { self.parse_json(text) } else { Ok(Value::Str(text.to_owned())) }
    }

    fn parse_json(&mut self, json: &str) -> Result<Value, OverSizeLimit> {
        let value: Value = match serde_json::from_str(json) {
            Ok(value) => value,
            Err(cause) => return Ok(Value::Unfit(format!("text that is not JSON ({cause})"))),
        };
        // The value itself has been counted already.
        self.count_values(value.measure().values - 1)?;
        Ok(value)
    }

    fn count_values(&mut self, count: usize) -> Result<(), OverSizeLimit> {
        self.values_left = self.values_left.checked_sub(count).ok_or(OverSizeLimit)?;
        Ok(())
    }
}

/// The `bool` that a byte holds, or else what is wrong with the byte.
fn bool_from_byte(byte: u8) -> Value {
    match byte {
        0 => Value::Bool(false),
        1 => Value::Bool(true),
        0x70..=0x7f => unfit(NEVER_WRITTEN),
        _ => Value::Unfit(format!("the byte {byte}, which is no bool")),
    }
}

fn unfit(description: &str) -> Value {
    Value::Unfit(description.to_owned())
}

/// # Safety
/// A word at `at` must be readable.
unsafe fn read_word(at: *const u8) -> u64 {
    // SAFETY: that is the caller's promise.
    unsafe { at.cast::<u64>().read_unaligned() }
}

fn pointer(address: u64) -> *const u8 {
    std::ptr::with_exposed_provenance(address as usize)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::arbitrary::{seeded, typed_value};
    use crate::value::{Returns, Signature, ValueSource};
    use crate::worker::abi::arguments::ArgumentBuffer;

    /// Shows the result of a solver that wrote only these first words.
    fn shown(ty: &str, written: &[u64]) -> String {
        let ty = ty.parse().unwrap();
        let mut result = ResultBuffer::new(&ty, b"request");
        result.words[..written.len()].copy_from_slice(written);
        // SAFETY: no test gives a pointer that is followed, unless it is valid.
        unsafe { result.read() }.to_string()
    }

    #[test]
    fn what_the_solver_did_not_write_is_no_value() {
        for ty in ["f64", "i64", "bool", "string", "json", "list<f64>", "option<f64>"] {
            assert_eq!(shown(ty, &[]), "never written", "{ty}");
        }
        assert_eq!(shown("tuple<i64, i64>", &[7]), "[7, never written]");
    }

    #[test]
    fn what_the_solver_wrote_badly_is_described() {
        assert_eq!(shown("bool", &[2]), "the byte 2, which is no bool");
        assert_eq!(shown("list<f64>", &[0, 3]), "a null pointer");
        assert_eq!(shown("list<f64>", &[0, 0]), "[]");
        assert_eq!(shown("list<f64>", &[8, 2_000_000]), too_large().to_string());
        let latin = c"caf\xe9".as_ptr().expose_provenance() as u64;
        assert_eq!(shown("string", &[latin]), "text that is not UTF-8");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_solver_that_copies_its_argument_returns_it((ty, value) in typed_value()) {
            let arguments = ArgumentBuffer::new(&ty, &value);
            let mut result = ResultBuffer::new(&ty, b"request");
            // SAFETY: both buffers have the layout of `ty`, and `arguments` outlives the reading.
            let returned = unsafe {
                result.as_mut_ptr().copy_from(arguments.as_ptr(), layout_of(&ty).size());
                result.read()
            };
            prop_assume!(!ty.contains(&Type::Python));
            let signature = Signature::new(Vec::new(), Returns::Single(ty.clone()));
            prop_assert_eq!(signature.conform_result(returned, ValueSource::CAbi), value);
        }
    }
}
