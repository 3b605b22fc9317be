//! Confining a process. All that is specific to Linux lives here; `docs/security.md` is the promise.

mod calls;
mod compiler;
mod confine;
mod fork_server;
mod grants;
mod image;
mod meter;
mod protections;
pub mod reaper;
mod spawner;
mod user;

use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

pub use calls::OWN_ID;
pub use compiler::Ending;
pub use confine::{THREAD_STACK, confine_worker, worker_stack};
pub use fork_server::ForkServer;
pub use grants::{Grants, system_libraries};
pub use image::sealed;
pub use meter::Meter;
pub use protections::Protections;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tempfile::TempDir;
use user::User;

use crate::error::{Doing, MachineError};

pub struct Sandbox {
    protections: Protections,
    /// Whom compilers and workers run as, if not as the grader does.
    user: Option<User>,
    /// What no grant may cover, even if it sits inside a toolchain's folder.
    secrets: Vec<PathBuf>,
    /// The bytes of this binary that no worker may have.
    answers: &'static [u8],
    image: OnceLock<Result<OwnedFd, MachineError>>,
    server_filters: Arc<[calls::Filter]>,
    compiler_filters: Arc<[calls::Filter]>,
    worker_filter: Vec<u8>,
    spawner: spawner::Spawner,
    scratch: TempDir,
    reaper: reaper::Reaper,
}

impl Sandbox {
    pub fn new(
        protections: Protections,
        secrets: &[PathBuf],
        answers: &'static [u8],
    ) -> Result<Sandbox, MachineError> {
        confine::keep_descriptors_from_children().doing("read /proc, which must be mounted")?;
        // Every mutant's library is held open at once.
        let most = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
        let temporary = std::env::temp_dir();
        let scratch = temporary
            .canonicalize()
            .and_then(|folder| tempfile::Builder::new().prefix("mutagrade-").tempdir_in(folder))
            .doing(&format!("make scratch space in {} (set TMPDIR)", temporary.display()))?;
        let binary = std::env::current_exe().doing("find the grader's own binary")?;
        let secrets = secrets.iter().map(PathBuf::as_path).chain([&*binary, scratch.path()]);
        let filters = |build: fn() -> calls::Filters| match protections.seccomp {
            true => build().map(Arc::from).doing("build the system call filter"),
            false => Ok(Arc::from([])),
        };
        Ok(Sandbox {
            protections,
            user: User::asked_for(protections.seccomp)?,
            secrets: secrets
                .filter_map(|path| Path::new(".").join(path).canonicalize().ok())
                .collect(),
            answers,
            image: OnceLock::new(),
            server_filters: filters(calls::for_server)?,
            compiler_filters: filters(calls::for_compiler)?,
            worker_filter: match protections.seccomp {
                true => calls::for_worker(protections).doing("build the system call filter")?,
                false => Vec::new(),
            },
            spawner: spawner::Spawner::start().doing("start a thread")?,
            reaper: reaper::Reaper::start(scratch.path()).doing("start the clean-up process")?,
            scratch,
        })
    }

    /// A new empty folder that nothing confined can see unless it is granted.
    pub fn scratch(&self) -> Result<TempDir, MachineError> {
        tempfile::tempdir_in(self.scratch.path()).doing("make a scratch folder")
    }

    /// A command that runs this binary under another name, from a copy without the answers.
    pub fn own_command(&self, role: &str) -> Result<Command, MachineError> {
        let copy = || image::without(self.answers).doing("copy the grader's binary into memory");
        let image = self.image.get_or_init(copy).as_ref().map_err(Clone::clone)?;
        let mut command = Command::new(image::path_of(image));
        command.arg0(role).env_clear();
        Ok(command)
    }

    /// Starts a fork server. Each of its children goes on with [`confine_worker`] or the like.
    pub fn start_server(&self, mut command: Command) -> Result<ForkServer, MachineError> {
        let cpu = getrlimit(Resource::Cpu).maximum.unwrap_or(libc::RLIM_INFINITY);
        let limits = vec![
            // An inherited soft limit would end a correct solver with SIGXCPU.
            (Resource::Cpu, cpu, None),
            (Resource::Nofile, confine::WORKER_FILES, Some(confine::WORKER_FILES)),
            // It is set before the server starts, since Python 3.14 and gVisor read it only then.
            (Resource::Stack, worker_stack(), None),
        ];
        // A signal meant for the whole job must not end a worker and so look like its crash.
        let ignored = &[libc::SIGTERM, libc::SIGHUP, libc::SIGPIPE];
        let filters = self.server_filters.clone();
        confine::fix_addresses(&mut command);
        confine::before_exec(command.current_dir("/"), limits, ignored, self.user, None, filters);
        let program = command.get_program().display().to_string();
        command.stderr(Stdio::piped());
        match (ForkServer::start(command, &self.spawner), self.user) {
            (Err(cause), Some(user)) => Err(user.explain(&program, cause)),
            (started, _) => started.doing("start a worker"),
        }
    }

    /// A worker's last filter, as the kernel takes it but for [`OWN_ID`]. Empty without seccomp.
    pub fn worker_filter(&self) -> &[u8] {
        &self.worker_filter
    }
}

/// Makes a closed pipe or a file size limit an error from `write`, rather than the grader's end.
pub fn ignore_write_signals() {
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        // SAFETY: ignoring a signal installs no handler.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    // A parent that ignores SIGCHLD passes that on, and then no child could be waited for.
    // SAFETY: the default action installs no handler either.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}
