//! Admitted blocks, written again as the small updates that yrs is given.
//!
//! Each slice needs only those before it, so yrs never searches for a dependency, and can be
//! stopped between any two. Blocks that yrs would merge are joined here, because it merges from the
//! right and keeps every partial result: 100,000 keystrokes in one transaction would take 5 GB.

use std::borrow::Cow;
use std::collections::BTreeMap;

use yrs::encoding::write::Write;
use yrs::{ClientID, ID};

use super::block::{Block, Content, write_id};
use super::mend::readable_json;
use super::piece::Piece;
use super::{Deletions, Foresight, Malformed, Rejected};

/// Blocks, or deleted ranges, in a slice. Few, since each can cost a pass over the document.
const SLICE: u8 = 8;
/// Where a slice has its count of blocks.
const COUNT: usize = 1;

#[derive(Default)]
pub(crate) struct Feed<'a> {
    slices: Vec<Vec<u8>>,
    /// The block that could follow in the last slice.
    next: Option<ID>,
    tails: BTreeMap<ClientID, Tail<'a>>,
    foresight: Foresight,
    /// Some block is not as it was sent.
    pub mended: bool,
}

/// A client's last block, whose content is written once nothing more can join it.
struct Tail<'a> {
    slice: usize,
    kind: u8,
    end: u32,
    right_origin: Option<ID>,
    /// Of bytes, values or clocks, as its kind has it.
    count: u64,
    body: Cow<'a, [u8]>,
}

impl<'a> Feed<'a> {
    /// A feed for an empty document, which gives it each block as that will end up.
    pub fn with(foresight: Foresight) -> Self {
        Self { foresight, ..Self::default() }
    }

    /// Adds a block, with that right neighbour. Under a key, each block replaces the one before.
    pub(super) fn add(
        &mut self,
        block: &Block<'a>,
        right_origin: Option<ID>,
        parent: Option<ID>,
        is_keyed: bool,
    ) -> Result<(), Rejected> {
        if right_origin != block.right_origin {
            block.origin.or(right_origin).ok_or(Malformed("a block depends on itself"))?;
            self.mended = true;
        }
        let whole = Piece::whole(Block { right_origin, ..*block })?;
        if block.content == Content::Collected || self.foresight.collects(block, parent) {
            self.push(whole.collected(), true);
            return Ok(());
        }
        let mut rest = Some(whole);
        while let Some(mut piece) = rest {
            let id = piece.head.id;
            rest = piece.split_off(self.foresight.next_cut(id))?;
            if self.foresight.deletions.covers(id.client, id.clock..piece.head.end) {
                piece = piece.tombstone();
            }
            self.push(piece, !is_keyed && !self.foresight.is_cut(id));
        }
        Ok(())
    }

    fn push(&mut self, Piece { head: ref block, counted }: Piece<'a>, may_join: bool) {
        if let Some(tail) = self.tails.get_mut(&block.id.client)
            && let Some((count, body)) = counted
            && may_join
            && tail.goes_on_with(block)
        {
            (tail.end, tail.count) = (block.end, tail.count + count);
            tail.body.to_mut().extend(body);
            return;
        }
        if let Some(tail) = self.tails.remove(&block.id.client) {
            if tail.slice + 1 == self.slices.len() {
                self.next = Some(ID::new(block.id.client, tail.end));
            }
            tail.write(&mut self.slices);
        }

        let slice = self.slice_for(block);
        let bytes = &mut self.slices[slice];
        block.write_head(bytes);
        if let Some((count, body)) = counted {
            let (kind, end, body) = (block.kind(), block.end, body.into());
            let right_origin = block.right_origin;
            self.tails
                .insert(block.id.client, Tail { slice, kind, end, right_origin, count, body });
        } else if let Content::Json { key, json } = block.content
            && let Some(readable) = readable_json(json)
        {
            key.into_iter().chain([&*readable]).for_each(|text| bytes.write_string(text));
            self.mended = true;
        } else {
            bytes.extend(block.payload);
        }
    }

    fn slice_for(&mut self, block: &Block<'_>) -> usize {
        let follows = self.next.replace(ID::new(block.id.client, block.end)) == Some(block.id);
        match self.slices.last_mut() {
            Some(slice) if follows && slice[COUNT] < SLICE => slice[COUNT] += 1,
            _ => {
                let mut slice = Vec::with_capacity(64);
                slice.extend([1, 1]);
                write_id(block.id, &mut slice);
                self.slices.push(slice);
            }
        }
        self.slices.len() - 1
    }

    /// What was foreseen is deleted once more, for the sake of halves of surrogate pairs.
    pub fn finish_foreseen(mut self) -> Vec<Vec<u8>> {
        let deletions = std::mem::take(&mut self.foresight).deletions;
        self.finish(&deletions)
    }

    /// The updates to apply in order: the blocks, and then the deletions.
    pub fn finish(self, deletions: &Deletions) -> Vec<Vec<u8>> {
        const NO_DELETIONS: u8 = 0;
        const NO_BLOCKS: u8 = 0;
        let Self { mut slices, tails, .. } = self;
        tails.into_values().for_each(|tail| tail.write(&mut slices));
        slices.iter_mut().for_each(|slice| slice.push(NO_DELETIONS));
        for ranges in deletions.ranges().chunks(SLICE.into()) {
            let mut slice = vec![NO_BLOCKS];
            Deletions::write(ranges, &mut slice);
            slices.push(slice);
        }
        slices
    }
}

impl Tail<'_> {
    fn goes_on_with(&self, block: &Block<'_>) -> bool {
        let is_beside = block.origin == Some(ID::new(block.id.client, self.end - 1))
            && block.right_origin == self.right_origin;
        (self.kind, self.end) == (block.kind(), block.id.clock)
            && (is_beside || block.content == Content::Collected)
    }

    fn write(self, slices: &mut [Vec<u8>]) {
        slices[self.slice].write_var(self.count);
        slices[self.slice].extend(&*self.body);
    }
}
