//! What the grader and a worker say to each other. The Python worker speaks this protocol too.
//!
//! A frame is a little-endian 32-bit length and then that many bytes. The grader sends a [`Setup`],
//! and then a tuple of arguments for each call. The worker sends a [`Response`] once it has loaded
//! the code, and one for each call. [`codec`] gives the encoding of values and types.
//!
//! Waking the grader for each response would cost more than most calls do, so responses gather in a
//! pipe that the grader is not watching. The worker *notifies* the grader of them by writing one byte
//! to the socket of its requests. It does so before it waits for more requests, and once it has begun
//! a frame that might fill the pipe.
//!
//! A worker's first notification means that it is confined, and nothing that it says after that is
//! trusted. The pipe would not do for this message, since submitted code could open the pipe through
//! `/proc` and take the message back out.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::value::codec::{self, Decoder, Malformed};
use crate::value::{self, Type, Value};

/// A worker's descriptor for the pipe that it writes its responses to.
pub const REPLIES: i32 = 3;
/// A worker's descriptor for the socket that it reads requests from, and notifies the grader on.
pub const REQUESTS: i32 = 4;
/// A worker's descriptor for the file that holds the code to load.
pub const CODE: i32 = 5;

/// The status by which a generated entry point says that a value does not fit the solver's own type.
///
/// The first word of `*out` is then the address of a sentence that says so, with a NUL after it. This is
/// no error of the solver's, so it is never one that a fixture expects.
pub const MISFIT_STATUS: i32 = 0x4d69_7366;

/// The most bytes of responses that a worker writes without notifying the grader.
pub const MAX_UNANNOUNCED_BYTES: usize = 16 << 10;

/// The most frames of a crashed solver's stack that a traced worker reports.
pub const MOST_CALL_SITES: usize = 64;

/// The size of the length that starts a frame.
pub const FRAME_HEADER_BYTES: usize = size_of::<u32>();
/// The most bytes of a worker's message that are kept, so that a record can hold the message.
const MAX_MESSAGE_BYTES: usize = 8192;
/// The most bytes of a statement's place, which is its file's name, its line and its column.
const MAX_PLACE_BYTES: usize = 512;

/// Appends a frame to `out`. `write_body` appends the frame's body.
pub fn frame(out: &mut Vec<u8>, write_body: impl FnOnce(&mut Vec<u8>)) {
    let header = out.len()..out.len() + FRAME_HEADER_BYTES;
    out.extend([0; FRAME_HEADER_BYTES]);
    write_body(out);
    let length = (out.len() - header.end) as u32;
    out[header].copy_from_slice(&length.to_le_bytes());
}

/// The body of the first frame in `bytes`, if they hold a whole frame.
pub fn first_frame(bytes: &[u8]) -> Result<Option<&[u8]>, Malformed> {
    let Some((header, rest)) = bytes.split_first_chunk() else {
        return Ok(None);
    };
    let length = u32::from_le_bytes(*header) as usize;
    if length == 0 || length > value::MAX_BYTES {
        return Err(Malformed);
    }
    Ok(rest.get(..length))
}

/// The grader's first message: how a worker is to confine itself, and how to call the code.
#[derive(Debug, PartialEq)]
pub struct Setup {
    /// The limit on memory, in bytes.
    pub memory: u64,
    /// The size that the main stack may grow to, in bytes.
    pub stack: u64,
    /// The limit on CPU time for one call.
    ///
    /// The grader enforces it. A worker checks it too, for calls that end between the grader's checks.
    pub cpu_ms: u64,
    /// The hash of the contract's signature, which a library's `solve_signature` must equal.
    pub signature: u64,
    /// The value for `fesetround` during each call.
    pub rounding: i32,
    /// Whether to leave standard output unbuffered, and to report the call sites of a fatal signal.
    pub is_traced: bool,
    /// The last seccomp filter, which the worker installs itself.
    pub filter: Vec<u8>,
    /// The name of the function to call.
    pub symbol: String,
    /// What [`LoadPlan::to_json`] gives.
    pub plan: String,
    /// The types of the arguments, as one tuple.
    pub args: Type,
    pub result: Type,
}

/// What the grader has learnt from a script's earlier workers of how to load it.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct LoadPlan {
    /// Whether to send a [`Response::Step`] for each statement, and to skip those that raise.
    pub is_stepwise: bool,
    /// The places of the statements that are not to be run, each with the reason for a note.
    pub skips: BTreeMap<String, String>,
    /// The installed modules to import before any call.
    pub preloads: Vec<String>,
    /// Whether to keep the recursion limit low.
    pub caps_recursion: bool,
}

impl LoadPlan {
    /// The plan as JSON. The default plan is empty, so that most workers have nothing to parse.
    pub fn to_json(&self) -> String {
        if *self == LoadPlan::default() {
            return String::new();
        }
        serde_json::json!(self).to_string()
    }
}

impl Setup {
    /// Appends the fields to `out`, in their order.
    ///
    /// This is not JSON, since a worker pays a page fault for each piece of code that it runs.
    pub fn encode(&self, out: &mut Vec<u8>) {
        for number in [self.memory, self.stack, self.cpu_ms, self.signature] {
            out.extend(number.to_le_bytes());
        }
        out.extend(self.rounding.to_le_bytes());
        out.push(u8::from(self.is_traced));
        codec::encode_bytes(&self.filter, out);
        codec::encode_bytes(self.symbol.as_bytes(), out);
        codec::encode_bytes(self.plan.as_bytes(), out);
        codec::encode_type(&self.args, out);
        codec::encode_type(&self.result, out);
    }

    pub fn decode(body: &[u8]) -> Result<Setup, Malformed> {
        let mut decoder = Decoder::trusting(body);
        Ok(Setup {
            memory: u64::from_le_bytes(decoder.array()?),
            stack: u64::from_le_bytes(decoder.array()?),
            cpu_ms: u64::from_le_bytes(decoder.array()?),
            signature: u64::from_le_bytes(decoder.array()?),
            rounding: i32::from_le_bytes(decoder.array()?),
            is_traced: decoder.array()? == [1],
            filter: decoder.bytes()?.to_vec(),
            symbol: decoder.text()?,
            plan: decoder.text()?,
            args: decoder.ty()?,
            result: decoder.ty()?,
        })
    }
}

/// A message from a worker. It is encoded as one byte for its variant, and then its value or text.
#[derive(Debug, PartialEq)]
pub enum Response {
    /// The worker has confined itself. The grader puts this in place of the first notification.
    Confined,
    /// A script that is loaded step by step has come to the statement at this place.
    Step(String),
    /// The code is loaded, and ready to be called.
    Loaded,
    /// A call gave this result.
    Returned(Value),
    /// A call raised a Python exception. The worker goes on to the next call.
    Raised {
        /// The names of its class and of that class's bases. They are sent first, on one line.
        classes: Vec<String>,
        traceback: String,
    },
    /// A call ended with [`MISFIT_STATUS`] and this sentence. The worker goes on to the next call.
    Misfit(String),
    /// The worker cannot go on, and ends after this. The text has the details, if there are any.
    Trouble(Trouble, String),
}

/// What a worker may say before any response. Its frame is the variant's number, and text.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Aside {
    /// A sentence for the submitter.
    Note = b'n',
    /// A sentence for whoever runs the grader.
    ForAPerson = b'p',
    /// As `ForAPerson`, but only of use if the code does not pass.
    IfItFails = b'f',
    /// It begins to import the installed module of this name.
    Importing = b'i',
    /// The code may recurse deeply.
    Recursive = b'r',
    /// A frame of a crashed solver's stack is at this address in its library, in hexadecimal.
    CallSite = b'c',
}

impl Aside {
    /// Decodes the body of a frame, if it is an aside.
    pub fn decode(body: &[u8]) -> Option<(Aside, String)> {
        use Aside::*;
        let (&tag, text) = body.split_first()?;
        let all = [Note, ForAPerson, IfItFails, Importing, Recursive, CallSite];
        let aside = all.into_iter().find(|&aside| aside as u8 == tag)?;
        Some((aside, bounded_message(text)))
    }
}

/// Why a worker cannot go on. Each variant's number is the first byte of its response.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Trouble {
    /// The code failed in a way that the worker could still report.
    Crash = b'C',
    /// A call returned a status other than 0, as it also does after a panic or a C++ exception.
    ErrorStatus = b'F',
    /// The code ran out of memory.
    Memory = b'M',
    /// A call returned, but was over the limit on CPU time.
    Slow = b'T',
    /// The code defines no function of that name that can be called.
    NoSolve = b'N',
    /// The library was built for another signature.
    OtherContract = b'O',
    /// The code cannot be loaded.
    Unloadable = b'U',
    /// The script has a syntax error.
    Unparsable = b'P',
    /// The script lacks the function. The text has the names of those that it has.
    Undefined = b'D',
    /// The script was run whole, and may have something to skip.
    NeedsSteps = b'G',
    /// A statement will never end. The text says what it does.
    Stuck = b'K',
    /// The statement that was skipped at this place is the one that defines the function.
    Indispensable = b'I',
}

impl Trouble {
    const ALL: [Trouble; 12] = [
        Trouble::Undefined,
        Trouble::NeedsSteps,
        Trouble::Stuck,
        Trouble::Indispensable,
        Trouble::ErrorStatus,
        Trouble::Crash,
        Trouble::Memory,
        Trouble::Slow,
        Trouble::NoSolve,
        Trouble::OtherContract,
        Trouble::Unloadable,
        Trouble::Unparsable,
    ];

    fn from_tag(tag: u8) -> Option<Trouble> {
        Trouble::ALL.into_iter().find(|&trouble| trouble as u8 == tag)
    }
}

impl Response {
    /// Appends the body of this response's frame to `out`.
    pub fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Response::Confined => out.push(b'R'),
            Response::Step(place) => out.extend(format!("S{place}").bytes()),
            Response::Loaded => out.push(b'L'),
            Response::Returned(value) => {
                out.push(b'V');
                codec::encode(value, out);
            }
            Response::Raised { classes, traceback } => {
                out.extend(format!("E{}\n{traceback}", classes.join(" ")).bytes());
            }
            Response::Misfit(sentence) => out.extend(format!("W{sentence}").bytes()),
            Response::Trouble(trouble, details) => {
                out.push(*trouble as u8);
                out.extend_from_slice(details.as_bytes());
            }
        }
    }

    /// Decodes the body of a frame, which submitted code may have written.
    pub fn decode(body: &[u8]) -> Result<Response, Malformed> {
        match body {
            [b'R'] => Ok(Response::Confined),
            [b'S', place @ ..] if place.len() <= MAX_PLACE_BYTES => {
                let place = str::from_utf8(place).map_err(|_| Malformed)?;
                Ok(Response::Step(place.to_owned()))
            }
            [b'L'] => Ok(Response::Loaded),
            [b'V', result @ ..] => {
                Ok(Response::Returned(codec::decode(result, value::MAX_VALUES)?))
            }
            [b'E', text @ ..] => {
                let text = bounded_message(text);
                let (classes, traceback) = text.split_once('\n').ok_or(Malformed)?;
                let classes = classes.split(' ').map(str::to_owned).collect();
                Ok(Response::Raised { classes, traceback: traceback.to_owned() })
            }
            [b'W', sentence @ ..] => Ok(Response::Misfit(bounded_message(sentence))),
            [tag, details @ ..] => {
                let trouble = Trouble::from_tag(*tag).ok_or(Malformed)?;
                Ok(Response::Trouble(trouble, bounded_message(details)))
            }
            [] => Err(Malformed),
        }
    }
}

/// The start of a worker's message, as text.
fn bounded_message(bytes: &[u8]) -> String {
    let kept = &bytes[..bytes.len().min(MAX_MESSAGE_BYTES)];
    String::from_utf8_lossy(kept).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::arbitrary::{any_value, seeded};

    fn framed(response: &Response) -> Vec<u8> {
        let mut bytes = Vec::new();
        frame(&mut bytes, |out| response.encode(out));
        bytes
    }

    #[test]
    fn frames_follow_each_other() {
        let mut bytes = framed(&Response::Loaded);
        frame(&mut bytes, |out| Response::Misfit("oh".into()).encode(out));
        assert_eq!(bytes, b"\x01\0\0\0L\x03\0\0\0Woh");
        assert_eq!(first_frame(&bytes), Ok(Some(&b"L"[..])));
    }

    #[test]
    fn an_empty_frame_a_huge_frame_and_an_unknown_tag_are_malformed() {
        assert_eq!(first_frame(&[0; 8]), Err(Malformed));
        assert_eq!(first_frame(&[0xff; 8]), Err(Malformed));
        assert_eq!(Response::decode(b"Z"), Err(Malformed));
        assert_eq!(Response::decode(b"Lextra"), Err(Malformed));
    }

    #[test]
    fn a_place_that_is_not_text_is_malformed() {
        assert_eq!(Response::decode("Sé.py:1:0".as_bytes()), Ok(Response::Step("é.py:1:0".into())));
        assert_eq!(Response::decode(b"S\xa8.py:1:0"), Err(Malformed));
    }

    #[test]
    fn a_long_message_is_cut() {
        let expected = Response::Trouble(Trouble::Crash, "C".repeat(8192));
        assert_eq!(Response::decode(&[b'C'; 10_000]), Ok(expected));
    }

    #[test]
    fn a_setup_comes_back_as_it_was_sent() {
        let setup = Setup {
            memory: 1 << 40,
            stack: 2,
            cpu_ms: 3,
            signature: u64::MAX,
            rounding: 0x800,
            is_traced: true,
            filter: vec![0, 255, 1],
            args: "tuple<f64, list<tuple<i64, option<string>>>, json>".parse().unwrap(),
            result: Type::Bool,
            symbol: "solve".into(),
            plan: "{}".into(),
        };
        let mut bytes = Vec::new();
        setup.encode(&mut bytes);
        assert_eq!(Setup::decode(&bytes), Ok(setup));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_result_comes_back_as_it_was_sent(value in any_value()) {
            let response = Response::Returned(value);
            let bytes = framed(&response);
            let body = first_frame(&bytes).unwrap().unwrap();
            prop_assert_eq!(Response::decode(body), Ok(response));
        }

        #[test]
        fn part_of_a_frame_is_never_a_response(value in any_value(), cut in any::<prop::sample::Index>()) {
            let bytes = framed(&Response::Returned(value));
            let part = &bytes[..cut.index(bytes.len())];
            prop_assert_eq!(first_frame(part), Ok(None));
            let body = part.get(FRAME_HEADER_BYTES..).unwrap_or_default();
            prop_assert_eq!(Response::decode(body), Err(Malformed));
        }
    }
}
