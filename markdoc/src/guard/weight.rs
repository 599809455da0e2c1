//! What an update would take in memory, judged before it is spent.
//!
//! A block takes some hundreds of bytes once decoded, and can be encoded in two. So each part of an
//! update has a least weight of about a 32nd of its memory. An editor's blocks, with their longer
//! ids and names, encode to more than that.

pub(super) const BLOCK: usize = 10;
/// On top of its block, for a shared type or for a root that the block names.
pub(super) const BRANCH: usize = 5;
pub(super) const SUBDOCUMENT: usize = 64;
pub(super) const VALUE: usize = 1;
/// On top of a value, for an array or an object.
pub(super) const CONTAINER: usize = 7;

/// Errs high for punctuation in strings.
pub(super) fn of_json(json: &str) -> usize {
    let weigh = |byte| match byte {
        b'[' | b'{' => VALUE + CONTAINER,
        b',' => VALUE,
        _ => 0,
    };
    json.bytes().map(weigh).sum()
}
