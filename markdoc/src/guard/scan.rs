//! The outline of an update whose every byte has been checked. Blocks are not kept but read again
//! when they are needed, so a scan takes memory only for clients and deleted ranges.

use yrs::updates::encoder::Encode;
use yrs::{ID, StateVector};

use super::block::{Block, Content};
use super::reader::REPEATED_CLIENT;
use super::{Deletions, Malformed, Reader, Rejected};

pub(crate) struct Scan<'a> {
    /// Ordered by client.
    pub(super) sections: Vec<Section<'a>>,
    pub deletions: Deletions,
}

/// One client's blocks, in clock order.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    pub next: ID,
    /// The clock after its last block.
    end: u32,
    pub remaining: usize,
    reader: Reader<'a>,
}

impl<'a> Scan<'a> {
    pub fn new(update: &'a [u8]) -> Result<Self, Rejected> {
        let mut reader = Reader::new(update);
        let mut sections = Vec::new();
        for _ in 0..reader.count()? {
            let (remaining, next) = (reader.count()?, reader.id()?);
            let mut section = Section { next, end: 0, remaining, reader };
            let mut rest = section;
            while let Some(block) = rest.read()? {
                section.end = block.end;
            }
            sections.push(section);
            reader = rest.reader;
        }
        sections.sort_unstable_by_key(|section| section.next.client);
        if sections.windows(2).any(|pair| pair[0].next.client == pair[1].next.client) {
            return Err(REPEATED_CLIENT.into());
        }
        let deletions = Deletions::read(&mut reader)?;
        reader.finish()?;
        Ok(Self { sections, deletions })
    }

    /// Whether a document in that state has every block of this update.
    pub fn is_within(&self, state: &StateVector) -> bool {
        self.blocks().all(|block| block.end <= state.get(&block.id.client))
    }

    pub fn clients(&self) -> impl Iterator<Item = yrs::ClientID> {
        self.sections.iter().map(|section| section.next.client)
    }

    pub fn block_count(&self) -> usize {
        self.sections.iter().map(|section| section.remaining).sum()
    }

    pub fn first_id(&self) -> Option<ID> {
        self.blocks().next().map(|block| block.id)
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = Block<'a>> {
        self.sections.iter().copied().flatten()
    }
}

impl<'a> Section<'a> {
    fn read(&mut self) -> Result<Option<Block<'a>>, Rejected> {
        while self.remaining > 0 {
            let block = Block::read(&mut self.reader, self.next)?;
            self.remaining -= 1;
            self.next.clock = block.end;
            if block.content != Content::Skip {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }
}

impl<'a> Iterator for Section<'a> {
    type Item = Block<'a>;

    fn next(&mut self) -> Option<Block<'a>> {
        // The scan has read these bytes once without an error.
        self.read().ok().flatten()
    }
}

/// The state vector of a document made of these updates, which must leave no gap, read from their
/// bytes alone.
pub fn state_vector_of<'a>(updates: impl Iterator<Item = &'a [u8]>) -> Result<Vec<u8>, Rejected> {
    let mut state = StateVector::default();
    for update in updates {
        for section in Scan::new(update)?.sections.iter().filter(|section| section.end > 0) {
            state.set_max(section.next.client, section.end);
        }
    }
    Ok(state.encode_v1())
}

pub(crate) fn scan_state_vector(bytes: &[u8]) -> Result<(), Malformed> {
    let mut reader = Reader::new(bytes);
    for _ in 0..reader.count()? {
        reader.id()?;
    }
    reader.finish()
}
