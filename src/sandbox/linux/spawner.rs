//! Starts long-lived children from one long-lived thread.
//!
//! The kernel sends the parent-death signal when the *thread* that forked ends, so a fork server
//! that a short-lived thread started would die with that thread.

use std::io;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, Sender};

/// A handle on the thread that starts children. The thread ends when this is dropped.
pub struct Spawner {
    requests: Sender<SpawnRequest>,
}

struct SpawnRequest {
    command: Command,
    reply_to: Sender<io::Result<Child>>,
}

impl Spawner {
    pub fn start() -> io::Result<Spawner> {
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || spawn_on_request(receiver))?;
        Ok(Spawner { requests: sender })
    }

    /// Does what [`Command::spawn`] does, on the long-lived thread.
    pub fn spawn(&self, command: Command) -> io::Result<Child> {
        let (reply_to, reply) = mpsc::channel();
        // If the thread has gone, waiting for its reply reports that.
        let _ = self.requests.send(SpawnRequest { command, reply_to });
        reply.recv().map_err(io::Error::other)?
    }
}

fn spawn_on_request(requests: Receiver<SpawnRequest>) {
    for SpawnRequest { mut command, reply_to } in requests {
        let child = command.spawn();
        // The command holds the child's ends of its pipes, which must close before the reply.
        drop(command);
        let _ = reply_to.send(child);
    }
}
