//! The `mutagrade` binary.

// Rust's usual entry point catches every unwind. A worker must have no such handler above
// `solve`, so that the C++ runtime names an uncaught exception before it ends the process.
#![no_main]

#[unsafe(no_mangle)]
extern "C-unwind" fn main() -> ! {
    std::process::exit(mutagrade::run())
}
