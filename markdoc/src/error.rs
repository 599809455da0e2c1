//! Why a text was not accepted.

/// The deepest nesting that a document may have, counted in levels of its CRDT.
pub(crate) const MAX_DEPTH: usize = 100;

/// More cells than fit in 32 MiB of CRDT.
pub(crate) const MOST_MISSING_CELLS: usize = 500_000;

/// A text that cannot become a document. Nothing was changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the Markdown is nested more than {MAX_DEPTH} levels deep (a list counts as two)")]
    TooDeep,
    #[error("the rows of the Markdown's tables lack more than {MOST_MISSING_CELLS} cells")]
    TooSparse,
    #[error("the Markdown's CRDT would be larger than the room that it was given")]
    TooLarge,
}

/// Why [`Replica::write`](crate::Replica::write) did not.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unwritten {
    #[error(transparent)]
    Text(#[from] Error),
    /// The replica and its view must be thrown away.
    #[error(transparent)]
    Failed(#[from] crate::Rejected),
}

/// Both sides of a merge changed the same words in different ways.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("someone else has changed the same words, on line {line} of the current text")]
pub struct Conflict {
    /// Counted from 1.
    pub line: usize,
}
