//! The fork servers for workers, of which each runtime has its own.

use std::collections::{HashMap, VecDeque};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex};

use rustix::process::Pid;

use crate::build::Runtime;
use crate::error::{Doing, MachineError};
use crate::sandbox::{self, ForkServer, Sandbox};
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
    ruleset: Option<OwnedFd>,
    pub process: ForkServer,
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
        let ruleset = server.ruleset.as_ref().map(AsFd::as_fd);
        match server.process.fork(&Vec::from_iter(descriptors.into_iter().chain(ruleset))) {
            Ok(pid) => Ok((server, pid)),
            Err(cause) => {
                Err(format!("{cause}{}", server.process.last_words())).doing("start a worker")
            }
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
            None => self.sandbox.own_command(worker::PROCESS_NAME)?,
        };
        command.args(&runtime.preload);
        let mut readable = sandbox::system_libraries();
        readable.extend(HARMLESS.map(Into::into));
        readable.extend(runtime.readable.iter().cloned());
        let mut grants = self.sandbox.readable(&readable);
        grants.add_listable(&runtime.listable);
        let ruleset = self.sandbox.ruleset(&grants, None)?;
        Ok(Server {
            runtime: runtime.clone(),
            ruleset,
            process: self.sandbox.start_server(command)?,
        })
    }
}
