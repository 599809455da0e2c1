//! What stands between a client's bytes and yrs.
//!
//! yrs trusts its input: it allocates whatever a count declares, recurses as deep as the data
//! goes, parks what it cannot place, and links items into whichever list they name. So an update
//! is read twice before yrs sees it. [`Scan`] checks that the bytes are an update, and one that
//! Yjs and yrs read alike. [`Lineage`] checks that it fits the document. Neither touches the
//! document, so a refusal leaves nothing behind.

mod block;
mod lineage;
mod mend;
mod reader;
mod scan;
mod streak;
#[cfg(test)]
mod tests;
mod typed;

pub(crate) use lineage::{Admission, Lineage, Source};
pub(crate) use mend::mend;
pub(crate) use reader::Reader;
pub use scan::state_vector_of;
pub(crate) use scan::{Scan, scan_state_vector};
pub(crate) use streak::{Keystroke, Streaks};
pub(crate) use typed::Transcript;
pub use typed::typed_text;

/// How deep shared types may nest in a document, and plain values in an update.
const MAX_DEPTH: u8 = 100;

/// Bytes that no Yjs client would send, and what is wrong with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed message: {0}")]
pub struct Malformed(pub(crate) &'static str);

/// Why an update was not applied. Except after `Poisoned`, the replica is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejected {
    /// Worth trying again once other updates have arrived.
    #[error("the update depends on changes that have not arrived")]
    Gap,
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error("the update nests deeper than {MAX_DEPTH} levels")]
    TooDeep,
    /// Drop the replica unread and load another.
    #[error("the document failed in the middle of an update and must be loaded again")]
    Poisoned,
}
