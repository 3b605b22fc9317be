//! The fork servers for workers. Each runtime has its own, and at most one for each job.

use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

use rustix::process::Pid;

use crate::build::{Runtime, ServerCommand};
use crate::error::{Doing, MachineError};
use crate::sandbox::{self, ForkServer, Sandbox};
use crate::worker;

/// What the standard libraries of honest solvers read.
const HARMLESS: [&str; 5] =
    ["/dev/zero", "/dev/random", "/dev/urandom", "/sys/devices/system/cpu", "/usr/share/zoneinfo"];

/// The pool of fork servers.
pub struct Servers {
    pub sandbox: Arc<Sandbox>,
    /// The canonical paths of the run's answers, submissions and results.
    private: Vec<PathBuf>,
    /// The servers that have no worker just now, with the longest idle first.
    idle: Mutex<Vec<Server>>,
}

pub(super) struct Server {
    runtime: Arc<Runtime>,
    /// The Landlock ruleset that each of its workers takes on.
    ruleset: Option<OwnedFd>,
    pub process: ForkServer,
}

impl Server {
    fn fork(&mut self, descriptors: [BorrowedFd; 5]) -> Result<Pid, MachineError> {
        let mut descriptors = descriptors.to_vec();
        if let Some(ruleset) = &self.ruleset {
            descriptors.push(ruleset.as_fd());
        }
        self.process
            .fork(&descriptors)
            .map_err(|cause| format!("{cause}{}", self.process.kill_and_read_stderr()))
            .doing("start a worker")
    }

    /// Forks a worker that finds no request, and so ends at once.
    ///
    /// An interpreter's first fork leaves objects on its heap. Without this, the first solver's objects
    /// would have other addresses than every later solver's, and so another order in a set.
    fn rehearse(&mut self) -> Result<(), MachineError> {
        let empty = File::open("/dev/null").doing("open /dev/null")?;
        self.fork([empty.as_fd(); 5])?;
        self.process.wait().doing("wait for a worker")?;
        Ok(())
    }
}

/// A worker that has just been forked, and its server, which is busy until the worker ends.
pub(super) struct Forked {
    pub server: Server,
    pub pid: Pid,
}

impl Servers {
    pub fn new(sandbox: Arc<Sandbox>, private: &[PathBuf]) -> Servers {
        let private = private.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Servers { sandbox, private, idle: Mutex::default() }
    }

    /// Forks a worker with these as its descriptors 1 to 5.
    pub(super) fn fork(
        &self,
        runtime: &Arc<Runtime>,
        descriptors: [BorrowedFd; 5],
    ) -> Result<Forked, MachineError> {
        let mut server = match self.take_idle(runtime) {
            Some(server) => server,
            None => self.start(runtime)?,
        };
        let pid = server.fork(descriptors)?;
        Ok(Forked { server, pid })
    }

    pub(super) fn give_back(&self, server: Server) {
        if let Ok(mut idle) = self.idle.lock() {
            idle.push(server);
        }
    }

    fn take_idle(&self, runtime: &Arc<Runtime>) -> Option<Server> {
        let mut idle = self.idle.lock().ok()?;
        let place = idle.iter().position(|server| Arc::ptr_eq(&server.runtime, runtime))?;
        Some(idle.remove(place))
    }

    fn start(&self, runtime: &Arc<Runtime>) -> Result<Server, MachineError> {
        let mut command = match &runtime.server {
            Some(interpreter) => interpreter_command(interpreter),
            None => self.sandbox.own_command(worker::PROCESS_NAME)?,
        };
        command.args(&runtime.preload);
        let mut readable = sandbox::system_libraries();
        readable.extend(HARMLESS.map(Into::into));
        readable.extend_from_slice(&runtime.readable);
        readable.extend(self.not_private(&runtime.users_modules));
        let mut grants = self.sandbox.readable(&readable);
        grants.add_listable(&self.not_private(&runtime.listable));
        let mut server = Server {
            runtime: runtime.clone(),
            ruleset: self.sandbox.ruleset(&grants, None)?,
            process: self.sandbox.start_server(command)?,
        };
        if runtime.server.is_some() {
            server.rehearse()?;
        }
        Ok(server)
    }

    /// Those of the paths that do not lead into anything private.
    fn not_private(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let mut real: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        real.retain(|path| !self.private.iter().any(|private| path.starts_with(private)));
        real
    }
}

/// The command for an interpreter's fork server, with nothing of the grader's environment.
fn interpreter_command(server: &ServerCommand) -> Command {
    let mut command = Command::new(&server.program);
    command.args(&server.args).env_clear().envs(server.environment.iter().cloned());
    command
}
