//! What an update would take in memory, judged before it is spent.
//!
//! A block takes some hundreds of bytes once decoded, and can be encoded in two. So each part of an
//! update has a least weight of about a 32nd of its memory. An editor's blocks, with their longer
//! ids and names, encode to more than that.

use super::block::Block;
use super::{Reader, Rejected};

pub(super) const BLOCK: usize = 10;
/// On top of its block, for a shared type or for a root that the block names.
pub(super) const BRANCH: usize = 5;
pub(super) const SUBDOCUMENT: usize = 64;
pub(super) const VALUE: usize = 1;
/// On top of a value, for an array or an object.
pub(super) const CONTAINER: usize = 7;

/// The size that an update counts as against a limit on a document's state: its length, or more if
/// it is made of many tiny parts. This allocates nothing.
pub fn weight_of(update: &[u8]) -> usize {
    let mut weight = 0;
    // What is malformed is refused later, by a scan that gets no further than this did.
    let _ = add_parts(Reader::new(update), &mut weight);
    weight.max(update.len())
}

fn add_parts(mut reader: Reader<'_>, weight: &mut usize) -> Result<(), Rejected> {
    for _ in 0..reader.count()? {
        *weight += BLOCK;
        let (blocks, first) = (reader.count()?, reader.id()?);
        for _ in 0..blocks {
            *weight += Block::read(&mut reader, first)?.weight;
        }
    }
    for _ in 0..reader.count()? {
        // A deleted range cuts a block in two.
        for _ in 0..reader.client().and_then(|_| reader.count())? {
            *weight += BLOCK;
            reader.uint().and_then(|_| reader.uint())?;
        }
    }
    Ok(())
}

/// Errs high for punctuation in strings.
pub(super) fn of_json(json: &str) -> usize {
    let weigh = |byte| match byte {
        b'[' | b'{' => VALUE + CONTAINER,
        b',' => VALUE,
        _ => 0,
    };
    json.bytes().map(weigh).sum()
}
