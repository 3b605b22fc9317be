//! How a solver is to be run.

use super::calls::Calls;
use crate::code::GivenFile;
use crate::limits::Limits;
use crate::suite::Contract;
use crate::value::Signature;

#[derive(Clone, Copy)]
pub struct RunSettings<'a> {
    pub signature: &'a Signature,
    /// The case's preludes, in every language.
    pub preludes: &'a [GivenFile],
    pub limits: Limits,
    pub rounding: Rounding,
    /// Whether to make no more calls after a failure that native code did not report itself.
    pub stop_at_failure: bool,
    /// Whether the code is built and run so that a crash loses no output, and shows where it was.
    ///
    /// Printing is then slower, so no verdict may come from such a run.
    pub is_traced: bool,
    /// The calls that will be made first, if they may be sent before the code is loaded.
    pub first_calls: Option<&'a Calls>,
}

impl<'a> RunSettings<'a> {
    /// The settings for grading a solver of this contract.
    pub fn of(contract: &'a Contract) -> RunSettings<'a> {
        let settings = RunSettings::new(&contract.signature, contract.limits);
        RunSettings { preludes: &contract.preludes, ..settings }
    }

    /// The settings for a function that has no prelude.
    pub fn new(signature: &'a Signature, limits: Limits) -> RunSettings<'a> {
        RunSettings {
            signature,
            preludes: &[],
            limits,
            rounding: Rounding::Nearest,
            stop_at_failure: false,
            is_traced: false,
            first_calls: None,
        }
    }
}

/// How the processor rounds each operation.
///
/// Grading is always to the nearest. The other two show how much a result owes to rounding.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Nearest,
    Up,
    Down,
}

impl Rounding {
    /// Its constant in `fenv.h`, on x86-64 or else on aarch64.
    pub(super) fn fenv_mode(self) -> i32 {
        let is_x86 = cfg!(target_arch = "x86_64");
        match self {
            Rounding::Nearest => 0,
            Rounding::Up if is_x86 => 0x800,
            Rounding::Down if is_x86 => 0x400,
            Rounding::Up => 0x40_0000,
            Rounding::Down => 0x80_0000,
        }
    }
}
