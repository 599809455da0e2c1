//! A block, or a part of one, in the form in which it can be cut and joined.

use yrs::ID;
use yrs::block::{self as tag, HAS_ORIGIN};

use super::block::{Block, CONTENT_BITS, Content, skip_value};
use super::{Reader, Rejected};

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    /// Its payload and content are those of the whole block.
    pub head: Block<'a>,
    /// The kinds of content that merge are all a count, of bytes, values or clocks, and then what
    /// it counts.
    pub counted: Option<(u64, &'a [u8])>,
}

impl<'a> Piece<'a> {
    pub fn whole(head: Block<'a>) -> Result<Self, Rejected> {
        let counted = match head.kind() {
            tag::BLOCK_GC_REF_NUMBER
            | tag::BLOCK_ITEM_DELETED_REF_NUMBER
            | tag::BLOCK_ITEM_STRING_REF_NUMBER
            | tag::BLOCK_ITEM_ANY_REF_NUMBER => {
                let mut reader = Reader::new(head.payload);
                Some((reader.uint()?, reader.rest()))
            }
            _ => None,
        };
        Ok(Self { head, counted })
    }

    /// Cuts off and returns what lies from `clock` on. A surrogate pair is left whole, for yrs to cut.
    pub fn split_off(&mut self, clock: u32) -> Result<Option<Self>, Rejected> {
        let Self { head, counted: Some((count, body)) } = *self else { return Ok(None) };
        if clock >= head.end {
            return Ok(None);
        }
        let mut clocks = clock - head.id.clock;
        let (counted, bytes) = match head.kind() {
            tag::BLOCK_ITEM_STRING_REF_NUMBER => {
                let bytes;
                (clocks, bytes) = text_prefix(body, clocks);
                (bytes as u64, bytes)
            }
            tag::BLOCK_ITEM_ANY_REF_NUMBER => {
                let mut reader = Reader::new(body);
                (0..clocks).try_for_each(|_| skip_value(&mut reader, 0, &mut 0).map(drop))?;
                (clocks.into(), body.len() - reader.rest().len())
            }
            tag::BLOCK_ITEM_DELETED_REF_NUMBER => (clocks.into(), 0),
            _ => return Ok(None),
        };
        let id = ID::new(head.id.client, head.id.clock + clocks);
        if id.clock == head.end {
            return Ok(None);
        }
        (self.head.end, self.counted) = (id.clock, Some((counted, &body[..bytes])));
        let origin = Some(ID::new(id.client, id.clock - 1));
        Ok(Some(Self {
            head: Block { id, origin, home: None, info: head.info | HAS_ORIGIN, ..head },
            counted: Some((count - counted, &body[bytes..])),
        }))
    }

    /// What is left of it once it is deleted.
    pub fn tombstone(self) -> Self {
        let info = self.head.info & !CONTENT_BITS | tag::BLOCK_ITEM_DELETED_REF_NUMBER;
        Self::empty(Block { info, content: Content::Tombstone, ..self.head })
    }

    /// What is left of it once its parent is deleted.
    pub fn collected(self) -> Self {
        let (info, content) = (tag::BLOCK_GC_REF_NUMBER, Content::Collected);
        let (origin, right_origin, home) = (None, None, None);
        Self::empty(Block { info, content, origin, right_origin, home, ..self.head })
    }

    fn empty(head: Block<'a>) -> Self {
        Self { head, counted: Some(((head.end - head.id.clock).into(), &[])) }
    }
}

/// The UTF-16 units and the bytes of the fewest whole characters that have `units` units.
fn text_prefix(utf8: &[u8], units: u32) -> (u32, usize) {
    let (mut taken, mut bytes) = (0, 0);
    while taken < units {
        let len = utf8[bytes].leading_ones().max(1) as usize;
        (taken, bytes) = (taken + if len == 4 { 2 } else { 1 }, bytes + len);
    }
    (taken, bytes)
}
