//! Fork servers, which turn starting a worker into one `fork`.
//!
//! A server gets one byte and a worker's descriptors, and answers with the child's id and, later, its
//! wait status. It reads none of those descriptors, so it never holds code, arguments or results. It
//! reaps a child only at the next request, so that until then the id cannot pass to another process.

use std::collections::{HashMap, VecDeque};
use std::io::{self, IoSlice, Read};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::Pid;

use crate::build::Runtime;
use crate::error::{Doing, MachineError};
use crate::sandbox::{self, Sandbox};
use crate::worker;

/// What the standard libraries of honest solvers read.
const HARMLESS: [&str; 5] =
    ["/dev/zero", "/dev/random", "/dev/urandom", "/sys/devices/system/cpu", "/usr/share/zoneinfo"];

/// The servers that are not in use just now, by runtime.
pub struct Servers {
    pub(super) sandbox: Arc<Sandbox>,
    idle: Mutex<HashMap<Runtime, VecDeque<Server>>>,
}

pub(super) struct Server {
    runtime: Runtime,
    process: Child,
    control: UnixStream,
    ruleset: Option<OwnedFd>,
    /// It has forked a worker whose end has not been heard of yet.
    has_worker: bool,
}

impl Servers {
    pub fn new(sandbox: Arc<Sandbox>) -> Servers {
        Servers { sandbox, idle: Mutex::default() }
    }

    /// Forks a worker with these as its descriptors 1 to 5.
    pub(super) fn fork(
        &self,
        runtime: &Runtime,
        descriptors: [BorrowedFd; 5],
    ) -> Result<(Server, Pid), MachineError> {
        let idle = self.idle.lock().ok().and_then(|mut idle| idle.get_mut(runtime)?.pop_front());
        let mut server = idle.map_or_else(|| self.start(runtime), Ok)?;
        match server.fork(descriptors) {
            Ok(pid) => Ok((server, pid)),
            Err(cause) => Err(format!("{cause}{}", server.last_words())).doing("start a worker"),
        }
    }

    pub(super) fn give_back(&self, server: Server) {
        if let Ok(mut idle) = self.idle.lock() {
            idle.entry(server.runtime.clone()).or_default().push_back(server);
        }
    }

    fn start(&self, runtime: &Runtime) -> Result<Server, MachineError> {
        let mut command = match &runtime.interpreter {
            Some(python) => worker::python_command(python),
            None => self.sandbox.own_command(worker::ROLE)?,
        };
        command.args(&runtime.preload);
        let mut readable = sandbox::system_libraries();
        readable.extend(HARMLESS.map(Into::into));
        readable.extend(runtime.readable.iter().cloned());
        let ruleset = self.sandbox.ruleset(&self.sandbox.readable(&readable), None)?;
        let (control, theirs) = UnixStream::pair().doing("open a channel to a worker")?;
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::piped());
        let process = self.sandbox.start_server(command)?;
        Ok(Server { runtime: runtime.clone(), process, control, ruleset, has_worker: false })
    }
}

impl Server {
    fn fork(&mut self, descriptors: [BorrowedFd; 5]) -> io::Result<Pid> {
        let ruleset = self.ruleset.as_ref().map(AsFd::as_fd);
        let descriptors: Vec<BorrowedFd> = descriptors.into_iter().chain(ruleset).collect();
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(6))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&descriptors));
        rustix::io::retry_on_intr(|| {
            sendmsg(&self.control, &[IoSlice::new(b"F")], &mut attached, SendFlags::NOSIGNAL)
        })?;
        if std::mem::replace(&mut self.has_worker, true) {
            self.number()?;
        }
        match self.number()? {
            failed @ ..0 => Err(io::Error::from_raw_os_error(-failed)),
            pid => Pid::from_raw(pid).ok_or(io::ErrorKind::InvalidData.into()),
        }
    }

    /// Waits for the worker's end.
    pub fn wait(&mut self) -> Result<ExitStatus, MachineError> {
        self.has_worker = false;
        self.number().map(ExitStatus::from_raw).doing("hear from a worker's fork server")
    }

    fn number(&mut self) -> io::Result<i32> {
        let mut bytes = [0; 4];
        self.control.read_exact(&mut bytes)?;
        Ok(i32::from_le_bytes(bytes))
    }

    fn last_words(&mut self) -> String {
        let _ = self.process.kill();
        let mut said = String::new();
        let _ = self.process.stderr.take().map(|pipe| pipe.take(4096).read_to_string(&mut said));
        format!("\n{said}").trim_end().to_owned()
    }
}

/// Readable once the worker has ended.
impl AsFd for Server {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.control.as_fd()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // At the end of its input it reaps its worker, which has been killed by now, and exits.
        if self.control.shutdown(Shutdown::Write).is_err() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}
