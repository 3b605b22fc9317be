//! Values in plain C layout.

use std::alloc::Layout;
use std::hash::{DefaultHasher, Hasher};

use crate::value::{self, Type, Value};

const WORD: usize = size_of::<u64>();

fn layout(ty: &Type) -> Layout {
    match ty {
        Type::Bool => Layout::new::<bool>(),
        Type::F64 | Type::I64 | Type::String | Type::Json => Layout::new::<u64>(),
        Type::List(_) => Layout::new::<[u64; 2]>(),
        Type::Tuple(parts) => offsets(parts).1,
        Type::Option(inner) => offsets([&Type::Bool, inner]).1,
    }
}

/// Where each field of a struct starts, and the struct's own layout.
fn offsets<'a>(fields: impl IntoIterator<Item = &'a Type>) -> (Vec<usize>, Layout) {
    let mut whole = Layout::new::<()>();
    let place = |field| {
        let offset;
        (whole, offset) = whole.extend(layout(field)).expect("a contract's structs are small");
        offset
    };
    let offsets = fields.into_iter().map(place).collect();
    (offsets, whole.pad_to_align())
}

/// A `solve_args` and all that it points to.
pub struct Arguments {
    blocks: Vec<Vec<u64>>,
}

impl Arguments {
    pub fn new(ty: &Type, value: &Value) -> Arguments {
        let mut arguments = Arguments { blocks: Vec::new() };
        arguments.array(ty, std::slice::from_ref(value));
        arguments
    }

    pub fn as_ptr(&self) -> *const u8 {
        self.blocks.last().map_or(std::ptr::null(), |block| block.as_ptr().cast())
    }

    /// Keeps an aligned copy of `bytes`, followed by at least one zero, and gives its address.
    fn keep(&mut self, bytes: &[u8]) -> u64 {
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

    fn array(&mut self, ty: &Type, items: &[Value]) -> u64 {
        let size = layout(ty).size();
        let mut bytes = vec![0; size * items.len()];
        for (i, item) in items.iter().enumerate() {
            self.write(ty, item, &mut bytes[i * size..]);
        }
        self.keep(&bytes)
    }

    fn write(&mut self, ty: &Type, value: &Value, to: &mut [u8]) {
        let mut word =
            |at: usize, bits: u64| to[at..at + WORD].copy_from_slice(&bits.to_ne_bytes());
        match (ty, value) {
            (Type::Json, _) => word(0, self.keep(value.to_string().as_bytes())),
            (Type::Option(_), Value::Null) => {}
            (Type::Option(inner), _) => {
                to[0] = 1;
                self.write(inner, value, &mut to[layout(inner).align()..]);
            }
            (Type::List(item), _) => {
                word(0, self.array(item, value.items()));
                word(WORD, value.items().len() as u64);
            }
            (Type::Tuple(parts), _) => {
                for ((part, item), at) in parts.iter().zip(value.items()).zip(offsets(parts).0) {
                    self.write(part, item, &mut to[at..]);
                }
            }
            (_, Value::Float(x)) => word(0, x.to_bits()),
            (_, Value::Int(n)) => word(0, *n as u64),
            (_, Value::Str(text)) => word(0, self.keep(text.as_bytes())),
            (_, flag) => to[0] = u8::from(*flag == Value::Bool(true)),
        }
    }
}

/// A `solve_result`.
pub struct Out<'a> {
    ty: &'a Type,
    /// What every word holds until the solver writes it.
    unwritten: u64,
    words: Vec<u64>,
}

/// The word that `out` is filled with for the call that has this request.
///
/// It is no `bool` and no address, and it is about 1e306 as a double, where most patterns would round
/// to zero and so could pass. Any one word is also an honest integer, so the word varies with the call.
fn unwritten_word(request: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(request);
    0x7f70_7070_7070_7070 | (hasher.finish() & 0x000f_0f0f_0f0f_0f0e)
}

impl<'a> Out<'a> {
    pub fn new(ty: &'a Type, request: &[u8]) -> Out<'a> {
        let unwritten = unwritten_word(request);
        // The slack keeps a solver that writes one field too many from corrupting the heap.
        Out { ty, unwritten, words: vec![unwritten; layout(ty).size() / WORD + 16] }
    }

    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.words.as_mut_ptr().cast()
    }

    /// # Safety
    /// It follows the solver's pointers, so it belongs only in a process that may crash.
    pub unsafe fn read(&self) -> Value {
        let mut reader = Reader {
            values: value::MAX_VALUES - 1,
            bytes: value::MAX_BYTES,
            unwritten: self.unwritten,
        };
        // SAFETY: `words` has room for the type, and the rest is the caller's promise.
        unsafe { reader.read(self.ty, self.words.as_ptr().cast()) }.unwrap_or_else(too_large)
    }
}

pub fn too_large() -> Value {
    let (values, mib) = (value::MAX_VALUES, value::MAX_BYTES >> 20);
    Value::Unfit(format!("over the result size limit of {values} values or {mib} MiB"))
}

/// How much more a result may hold. Its methods give `None` past that.
struct Reader {
    values: usize,
    bytes: usize,
    unwritten: u64,
}

impl Reader {
    unsafe fn read(&mut self, ty: &Type, at: *const u8) -> Option<Value> {
        let unfit = |what: &str| Some(Value::Unfit(what.to_owned()));
        // SAFETY: see `Out::read`.
        unsafe {
            let word = |offset| at.add(offset).cast::<u64>().read_unaligned();
            let pointer = |address| std::ptr::with_exposed_provenance::<u8>(address as usize);
            match ty {
                Type::Bool | Type::Option(_) => match (at.read(), ty) {
                    (0, Type::Option(_)) => Some(Value::Null),
                    (1, Type::Option(inner)) => self.read(inner, at.add(layout(inner).align())),
                    (byte @ (0 | 1), _) => Some(Value::Bool(byte == 1)),
                    (0x70..=0x7f, _) => unfit("never written"),
                    (byte, _) => unfit(&format!("the byte {byte}, which is no bool")),
                },
                Type::Tuple(parts) => {
                    self.values = self.values.checked_sub(parts.len())?;
                    let fields = parts.iter().zip(offsets(parts).0);
                    let items = fields.map(|(part, offset)| self.read(part, at.add(offset)));
                    items.collect::<Option<_>>().map(Value::List)
                }
                Type::List(_) if word(WORD) == 0 => Some(Value::List(Vec::new())),
                Type::List(_) if word(WORD) == self.unwritten => unfit("never written"),
                _ if word(0) == self.unwritten => unfit("never written"),
                Type::F64 => Some(Value::Float(f64::from_bits(word(0)))),
                Type::I64 => Some(Value::Int((word(0) as i64).into())),
                Type::List(_) if word(0) == 0 => unfit("a null pointer"),
                _ if word(0) == 0 => unfit("a null pointer, or a string with a NUL in it"),
                Type::List(item) => {
                    let (items, length) = (pointer(word(0)), word(WORD) as usize);
                    self.values = self.values.checked_sub(length)?;
                    let size = layout(item).size();
                    let items = (0..length).map(|i| self.read(item, items.add(i * size)));
                    items.collect::<Option<_>>().map(Value::List)
                }
                Type::String | Type::Json => {
                    let length = libc::strnlen(pointer(word(0)).cast(), self.bytes + 1);
                    self.bytes = self.bytes.checked_sub(length)?;
                    match str::from_utf8(std::slice::from_raw_parts(pointer(word(0)), length)) {
                        Ok(text) if *ty == Type::Json => self.parse(text),
                        Ok(text) => Some(Value::Str(text.to_owned())),
                        Err(_) => unfit("text that is not UTF-8"),
                    }
                }
            }
        }
    }

    fn parse(&mut self, json: &str) -> Option<Value> {
        let value = serde_json::from_str(json)
            .unwrap_or_else(|cause| Value::Unfit(format!("text that is not JSON ({cause})")));
        self.values = self.values.checked_sub(value.size().0 - 1)?;
        Some(value)
    }
}
