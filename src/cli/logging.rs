//! The log that `-v` turns on.

use tracing::Level;

/// Sends every `tracing` event of the `debug` level or above to standard error.
///
/// An event gives a user's text as a string or with `?`, never with `%`, so that control characters
/// are spelled out.
pub fn start() {
    tracing_subscriber::fmt()
        .with_max_level(Level::DEBUG)
        .with_writer(std::io::stderr)
        .with_target(false)
        .without_time()
        .init();
}
