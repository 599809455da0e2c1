//! What stands between a client's bytes and yrs.
//!
//! yrs trusts its input: it allocates whatever a count declares, recurses as deep as the data
//! goes, parks what it cannot place, and links items into whichever list they name. So an update
//! is read twice before yrs sees it. [`Scan`] checks that the bytes are an update, and one that
//! Yjs and yrs read alike. [`Lineage`] checks that it fits the document. Neither touches the
//! document, so a refusal leaves nothing behind. What passes goes to yrs through a [`Feed`].

mod block;
mod deletions;
mod effort;
mod feed;
mod foresight;
mod lineage;
mod mend;
mod piece;
mod reader;
mod scale;
mod scan;
mod shares;
mod spans;
mod streak;
#[cfg(test)]
mod tests;
mod typed;
mod upheaval;
mod weight;

pub(crate) use deletions::Deletions;
pub(crate) use effort::patience;
pub(crate) use feed::Feed;
pub(crate) use foresight::Foresight;
pub(crate) use lineage::{Lineage, Source};
pub(crate) use reader::Reader;
pub use scale::weight_of;
pub use scan::state_vector_of;
pub(crate) use scan::{Scan, scan_state_vector};
pub(crate) use shares::Shares;
pub(crate) use streak::{Keystroke, Streaks};
pub(crate) use typed::Transcript;
pub use typed::typed_text;
pub(crate) use upheaval::{check_shreds, is_upheaval};

/// How deep shared types may nest in a document, and plain values in an update.
const MAX_DEPTH: u8 = 100;

/// Bytes that no Yjs client would send, and what is wrong with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed message: {0}")]
pub struct Malformed(pub(crate) &'static str);

/// Why an update was not applied. Unless [`Self::is_fatal`], the replica is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejected {
    /// Worth trying again once other updates have arrived.
    #[error("the update depends on changes that have not arrived")]
    Gap,
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error("the update nests deeper than {MAX_DEPTH} levels")]
    TooDeep,
    #[error("too many of the update's blocks name one place, or neighbours that are far apart")]
    TooTangled,
    #[error("the update would leave the document in too many pieces")]
    TooShredded,
    #[error("the update takes too long to apply")]
    TooSlow,
    #[error("the document failed in the middle of an update and must be loaded again")]
    Poisoned,
}

impl Rejected {
    /// Whether the replica holds part of the update. If so, drop it unread and load another.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::TooSlow | Self::Poisoned)
    }
}
