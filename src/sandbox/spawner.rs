//! Starts long-lived children from one long-lived thread.
//!
//! The kernel sends the parent-death signal when the *thread* that forked ends, so a fork server
//! that a short-lived thread started would die with it.

use std::io;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Sender};

type Request = (Command, Sender<io::Result<Child>>);

pub struct Spawner(Sender<Request>);

impl Spawner {
    pub fn start() -> io::Result<Spawner> {
        let (requests, inbox) = mpsc::channel::<Request>();
        std::thread::Builder::new().spawn(move || {
            for (mut command, answer) in inbox {
                let child = command.spawn();
                // The command holds the child's ends of its pipes, which must close first.
                drop(command);
                let _ = answer.send(child);
            }
        })?;
        Ok(Spawner(requests))
    }

    pub fn spawn(&self, command: Command) -> io::Result<Child> {
        let (answer, child) = mpsc::channel();
        let _ = self.0.send((command, answer));
        child.recv().map_err(io::Error::other)?
    }
}
