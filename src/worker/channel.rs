//! A native worker's end of what `run::wire` describes.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};

use super::abi;
use crate::protocol::Response;
use crate::{protocol, value};

pub struct Channel {
    requests: BufReader<File>,
    replies: File,
    /// How many bytes of replies the grader has not been told of.
    unrung: usize,
}

impl Channel {
    pub fn new(requests: File, replies: File) -> Channel {
        Channel { requests: BufReader::new(requests), replies, unrung: 0 }
    }

    /// The body of the next request.
    pub fn receive(&mut self) -> io::Result<Vec<u8>> {
        if self.unrung > 0 && self.requests.buffer().is_empty() {
            self.ring()?;
        }
        let mut length = [0; 4];
        self.requests.read_exact(&mut length)?;
        let mut body = vec![0; u32::from_le_bytes(length) as usize];
        self.requests.read_exact(&mut body)?;
        Ok(body)
    }

    pub fn send(&mut self, reply: &Response) -> io::Result<()> {
        let mut frame = Vec::with_capacity(128);
        protocol::frame(&mut frame, |out| reply.encode(out));
        if frame.len() > value::MAX_BYTES {
            return self.send(&Response::Returned(abi::too_large()));
        }
        self.unrung += frame.len();
        if self.unrung <= protocol::UNRUNG {
            return self.replies.write_all(&frame);
        }
        self.replies.write_all(&frame[..1])?;
        self.ring()?;
        self.replies.write_all(&frame[1..])
    }

    pub fn ring(&mut self) -> io::Result<()> {
        self.unrung = 0;
        self.requests.get_mut().write_all(b"!")
    }
}
