//! Adds up the [weights](super::weight) of an update's parts.

use super::block::Block;
use super::weight::BLOCK;
use super::{Reader, Rejected};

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
