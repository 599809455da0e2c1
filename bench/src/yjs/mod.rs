//! The scenarios that any Yjs server can run.

pub mod busy_document;
pub mod crash;
pub mod idle_sockets;
pub mod joining;
pub mod many_documents;
pub mod replay;
pub mod script;
pub mod several_nodes;

use std::time::Duration;

/// Long enough for work that a server puts off, such as a debounced save, to be counted.
const SETTLING: Duration = Duration::from_millis(2500);

pub fn ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
