//! Paused compilers. Starting gcc takes longer than compiling a small solver does.
//!
//! A plugin, `templates/gcc_plugin.c`, stops gcc once it has read some standard headers and set up its
//! back end, and makes it a fork server. Each child confines itself, reads one solver, and goes on to
//! `as` and `ld`. The server never sees a solver, so no two share anything that either has touched.
//! Unless a child succeeds or runs out of CPU time, the code is then compiled as usual.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use super::precompiled::{self, Prelude};
use super::workshop::{Workshop, bare_link};
use super::{BuildError, c, fill};
use crate::error::MachineError;
use crate::sandbox::ForkServer;
use crate::submission::Language;

const PLUGIN: &str = "mutagrade.so";
const LOAD_PLUGIN: &str = "-fplugin=./mutagrade.so";
const MAIN: &str = "mutagrade-main";
const PAUSE: &str = "mutagrade-pause.h";
const REST: &str = "mutagrade-rest.h";
/// Each has about 5 MB of memory of its own.
const MOST_IDLE: usize = 32;
/// Words by which code can tell that it is an included file, or can reset the back end.
const TELLING: [&str; 5] =
    ["pragma", "_Pragma", "include_next", "__INCLUDE_LEVEL__", "__BASE_FILE__"];

#[derive(Default)]
pub struct Paused {
    /// For C and for C++, which may be of different versions.
    plugins: [OnceLock<Option<Vec<u8>>>; 2],
    /// By their headers' folder, and the longest unused first.
    idle: Mutex<VecDeque<(PathBuf, ForkServer)>>,
}

pub fn suits(words: &[&str]) -> bool {
    !words.iter().any(|word| TELLING.contains(word))
}

impl Paused {
    /// Writes all that a compiler needs in order to pause after `includes`. Gives the flag for that.
    pub fn equip(
        &self,
        shop: &Workshop,
        language: Language,
        includes: &str,
    ) -> Option<&'static str> {
        let plugin =
            self.plugins[usize::from(language == Language::Cpp)].get_or_init(|| plugin(shop));
        shop.write(PLUGIN, plugin.as_ref()?).ok()?;
        shop.write(PAUSE, "").ok()?;
        shop.write(MAIN, &format!("{includes}#include \"{PAUSE}\"\n#include \"{REST}\"\n")).ok()?;
        Some(LOAD_PLUGIN)
    }

    /// The library of these files in `shop`, read in turn after the prelude, if there is no trouble.
    pub fn build(
        &self,
        shop: &Workshop,
        prelude: &Prelude,
        files: &[&str],
    ) -> Result<Option<Vec<u8>>, BuildError> {
        let includes = files.iter().map(|file| format!("#include \"{file}\"\n"));
        shop.write(REST, &includes.collect::<String>())?;
        let Ok(mut server) = self.take(prelude.folder()).map_or_else(|| start(shop, prelude), Ok)
        else {
            return Ok(None);
        };
        let took = match shop.resume(&mut server) {
            // If it is the machine that is in trouble, the usual compile will say so.
            Err(BuildError::Machine(_)) => return Ok(None),
            other => other?,
        };
        self.give_back(prelude.folder(), server);
        Ok(took.then(|| shop.read("solver.so")).transpose()?)
    }

    /// Whether it can build an empty library in `shop`.
    pub fn works(&self, shop: &Workshop, prelude: &Prelude) -> bool {
        c::write_exports(shop).is_ok() && matches!(self.build(shop, prelude, &[]), Ok(Some(_)))
    }

    fn take(&self, folder: &Path) -> Option<ForkServer> {
        let mut idle = self.idle.lock().ok()?;
        let place = idle.iter().rposition(|(other, _)| other == folder)?;
        idle.remove(place).map(|(_, server)| server)
    }

    fn give_back(&self, folder: &Path, server: ForkServer) {
        let oldest = self.idle.lock().ok().and_then(|mut idle| {
            idle.push_back((folder.to_owned(), server));
            (idle.len() > MOST_IDLE).then(|| idle.pop_front())
        });
        // Ending it takes a while, so that is done outside the lock.
        drop(oldest);
    }
}

fn plugin(shop: &Workshop) -> Option<Vec<u8>> {
    let link: String = bare_link(c::BARE_LINK).iter().map(|word| format!("{word:?},")).collect();
    let values = [("link", &*link), ("pause", PAUSE)];
    let shop = shop.annex().ok()?;
    shop.write("plugin.c", &fill(include_str!("templates/gcc_plugin.c"), &values)).ok()?;
    let mut command = shop.command(&shop.toolchain.program);
    command.args(["-xc", "-shared", "-fPIC", "-nostdlib", "-pipe", "plugin.c", "-o", PLUGIN]);
    shop.run(command).ok()?.is_none().then(|| shop.read(PLUGIN).ok())?
}

fn start(shop: &Workshop, prelude: &Prelude) -> Result<ForkServer, MachineError> {
    let mut command = shop.command(&shop.toolchain.program);
    command.current_dir(prelude.folder()).args(&prelude.flags).arg(LOAD_PLUGIN);
    // C is parsed as it is read, so the server's own reading will do, and costs a child fewer page
    // faults. C++ is parsed only once all of it has been read.
    match prelude.language {
        Language::C => command.arg("-xc"),
        _ => command.args(["-include", precompiled::FILE, "-xc++"]),
    };
    command.args(["-S", MAIN, "-o", "-"]);
    shop.pause(command)
}
