//! Markdown as a view of a Yrs document.

mod guard;
mod replica;
pub mod wire;

pub use guard::{Malformed, Rejected, typed_text};
pub use replica::{Applied, Replica};
