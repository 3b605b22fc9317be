//! The sandbox of one run: all that its confined processes share, and the starting of fork servers.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tempfile::TempDir;

use super::confine::{self, Confinement, ResourceLimit};
use super::fork_server::ForkServer;
use super::grants::Grants;
use super::protections::Protections;
use super::reaper::Reaper;
use super::seccomp::SeccompFilters;
use super::spawner::Spawner;
use super::user::User;
use super::{memory_file, own_binary};
use crate::error::{Doing, MachineError};

/// The most files that a worker may have open.
const WORKER_FILES: u64 = 64;

/// Starts confined compilers and fork servers, and owns their scratch space.
pub struct Sandbox {
    protections: Protections,
    /// The user that compilers and workers run as, if that is not the grader's.
    pub(super) user: Option<User>,
    /// The paths that no grant may cover, even if they sit inside a toolchain's folder.
    secrets: Vec<PathBuf>,
    /// The bytes of this binary that no worker may have.
    answers: &'static [u8],
    /// The copy of this binary that lacks the answers. It is made when it is first needed.
    binary_copy: OnceLock<Result<OwnedFd, MachineError>>,
    pub(super) filters: SeccompFilters,
    spawner: Spawner,
    pub(super) scratch: TempDir,
    pub(super) reaper: Reaper,
}

impl Sandbox {
    /// Sets up a sandbox that hides the paths `secrets`, and the static `answers`, from all it runs.
    pub fn new(
        protections: Protections,
        secrets: &[PathBuf],
        answers: &'static [u8],
    ) -> Result<Sandbox, MachineError> {
        confine::keep_descriptors_from_children().doing("read /proc, which must be mounted")?;
        raise_open_file_limit();
        let temporary = std::env::temp_dir();
        let scratch = create_scratch_space(&temporary)
            .doing(&format!("make scratch space in {} (set TMPDIR)", temporary.display()))?;
        tracing::debug!(folder = ?scratch.path(), "made scratch space");

        let mut secrets = secrets.to_vec();
        secrets.push(std::env::current_exe().doing("find the grader's own binary")?);
        secrets.push(scratch.path().to_owned());

        let user = User::asked_for(protections.seccomp)?;
        let filters = if protections.seccomp {
            SeccompFilters::build(protections.landlock > 0).doing("build the system call filter")?
        } else {
            SeccompFilters::default()
        };
        Ok(Sandbox {
            protections,
            user,
            secrets: canonical_paths(&secrets),
            answers,
            binary_copy: OnceLock::new(),
            filters,
            spawner: Spawner::start().doing("start a thread")?,
            reaper: Reaper::start(scratch.path()).doing("start the clean-up process")?,
            scratch,
        })
    }

    /// A new empty folder that nothing confined can see unless it is granted.
    pub fn scratch(&self) -> Result<TempDir, MachineError> {
        tempfile::tempdir_in(self.scratch.path()).doing("make a scratch folder")
    }

    /// Grants reading of `roots`, less any secret that sits inside one.
    pub fn readable(&self, roots: &[PathBuf]) -> Grants {
        Grants::reading(roots, &self.secrets)
    }

    /// The ruleset that a process restricts itself with. There is none where Landlock is missing.
    pub fn ruleset(
        &self,
        grants: &Grants,
        writable: Option<&Path>,
    ) -> Result<Option<OwnedFd>, MachineError> {
        if self.protections.landlock == 0 {
            return Ok(None);
        }
        Ok(Some(grants.ruleset(self.protections.landlock, writable)?))
    }

    /// A command that runs this binary under another name, from a copy without the answers.
    pub fn own_command(&self, name: &str) -> Result<Command, MachineError> {
        let copy = self.binary_copy.get_or_init(|| {
            own_binary::copy_without(self.answers).doing("copy the grader's binary into memory")
        });
        let copy = copy.as_ref().map_err(MachineError::clone)?;
        let mut command = Command::new(memory_file::path_of(copy));
        command.arg0(name).env_clear();
        Ok(command)
    }

    /// Starts a fork server. Each of its children must go on as [`confine::confine_worker`] does.
    pub fn start_server(&self, mut command: Command) -> Result<ForkServer, MachineError> {
        let confinement = Confinement {
            limits: server_limits(),
            // A signal meant for the whole job must not end a worker and so look like its crash.
            ignored_signals: &[libc::SIGTERM, libc::SIGHUP, libc::SIGPIPE],
            user: self.user,
            ruleset: None,
            filters: self.filters.server.clone(),
        };
        command.current_dir("/").stderr(Stdio::piped());
        confine::fix_addresses(&mut command);
        confinement.apply_to(&mut command);

        let program = command.get_program().display().to_string();
        tracing::debug!(program, "starting a fork server");
        match (ForkServer::start(command, &self.spawner), self.user) {
            (Ok(server), _) => Ok(server),
            (Err(cause), Some(user)) => Err(user.failure_to_start(&program, cause)),
            (Err(cause), None) => Err(cause).doing("start a worker"),
        }
    }

    /// A worker's last seccomp filter, for [`confine::confine_worker`]. It is empty without seccomp.
    pub fn worker_filter(&self) -> &[u8] {
        &self.filters.worker
    }
}

/// Lets the grader open as many files as it may, since every mutant's library is held open at once.
fn raise_open_file_limit() {
    let most = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
}

fn create_scratch_space(parent: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("mutagrade-").tempdir_in(parent.canonicalize()?)
}

/// The canonical form of each path that exists. An empty path stands for the current folder.
fn canonical_paths(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter_map(|path| Path::new(".").join(path).canonicalize().ok()).collect()
}

/// The limits that a fork server starts with, and that its workers inherit.
fn server_limits() -> Vec<ResourceLimit> {
    let most_cpu = getrlimit(Resource::Cpu).maximum.unwrap_or(libc::RLIM_INFINITY);
    vec![
        // An inherited soft limit would end a correct solver with SIGXCPU.
        ResourceLimit::soft(Resource::Cpu, most_cpu),
        ResourceLimit::hard(Resource::Nofile, WORKER_FILES),
        // This is set before the server starts, since Python 3.14 and gVisor read it only then.
        ResourceLimit::soft(Resource::Stack, confine::worker_stack()),
    ]
}
