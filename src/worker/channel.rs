//! A native worker's end of the [`protocol`].

use std::fs::File;
use std::io::{self, BufReader, Read, Write};

use super::abi;
use crate::protocol::{self, Response};
use crate::value;

/// A worker's connection to the grader.
pub struct Channel {
    /// The socket that requests come from, and that notifications go to.
    requests: BufReader<File>,
    /// The pipe that responses go to.
    responses: File,
    /// How many bytes of responses the grader has not been notified of.
    unannounced_bytes: usize,
}

impl Channel {
    pub fn new(requests: File, responses: File) -> Channel {
        Channel { requests: BufReader::new(requests), responses, unannounced_bytes: 0 }
    }

    /// Waits for the next request, and gives its body.
    pub fn receive(&mut self) -> io::Result<Vec<u8>> {
        // The grader may send no more until it has seen the responses so far.
        if self.unannounced_bytes > 0 && self.requests.buffer().is_empty() {
            self.notify()?;
        }
        let mut header = [0; protocol::FRAME_HEADER_BYTES];
        self.requests.read_exact(&mut header)?;
        let mut body = vec![0; u32::from_le_bytes(header) as usize];
        self.requests.read_exact(&mut body)?;
        Ok(body)
    }

    /// Sends a response. A result that is over the size limit is replaced with one that says so.
    pub fn send(&mut self, response: &Response) -> io::Result<()> {
        let mut frame = Vec::with_capacity(128);
        protocol::frame(&mut frame, |out| response.encode(out));
        if frame.len() > value::MAX_BYTES {
            return self.send(&Response::Returned(abi::too_large()));
        }
        self.unannounced_bytes += frame.len();
        if self.unannounced_bytes <= protocol::MAX_UNANNOUNCED_BYTES {
            return self.responses.write_all(&frame);
        }
        // This frame might fill the pipe. Once the grader has seen a frame begin, it watches the
        // pipe for the rest.
        self.responses.write_all(&frame[..1])?;
        self.notify()?;
        self.responses.write_all(&frame[1..])
    }

    /// Wakes the grader, so that it reads the responses that have gathered.
    pub fn notify(&mut self) -> io::Result<()> {
        self.unannounced_bytes = 0;
        self.requests.get_mut().write_all(b"!")
    }
}
