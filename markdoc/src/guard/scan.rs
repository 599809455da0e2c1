//! The outline of an update whose every byte has been checked. Blocks are not kept but read again
//! when they are needed, so a scan takes memory only for clients and deleted ranges.

use std::ops::Range;

use yrs::updates::encoder::Encode;
use yrs::{ClientID, ID, IdSet, StateVector};

use super::block::{Block, Content};
use super::reader::{Reader, clock};
use super::{Malformed, Rejected};

const REPEATED_CLIENT: Malformed = Malformed("a client is listed twice");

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

/// Deleted clocks, as ordered ranges that do not touch.
#[derive(Default)]
pub(crate) struct Deletions(Vec<(ClientID, Range<u32>)>);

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

impl Deletions {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (mut clients, mut ranges) = (Vec::new(), Vec::new());
        for _ in 0..reader.count()? {
            let client = reader.client()?;
            clients.push(client);
            for _ in 0..reader.count()? {
                let start = reader.clock()?;
                ranges.push((client, start..clock(u64::from(start) + reader.uint()?)?));
            }
        }
        // Of two lists for one client, Yjs applies both and yrs only the last.
        clients.sort_unstable();
        if clients.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(REPEATED_CLIENT);
        }
        if ranges.iter().any(|(_, range)| range.is_empty()) {
            return Err(Malformed("a deletion is empty"));
        }
        Ok(ranges.into_iter().collect())
    }

    pub fn ranges(&self) -> &[(ClientID, Range<u32>)] {
        &self.0
    }

    pub fn covers(&self, client: ClientID, clocks: Range<u32>) -> bool {
        let at = self.0.partition_point(|(c, range)| (*c, range.end) < (client, clocks.end));
        self.0.get(at).is_some_and(|(c, range)| *c == client && range.start <= clocks.start)
    }

    pub fn is_within(&self, deleted: &IdSet) -> bool {
        let known: Self = deleted
            .iter()
            .flat_map(|(client, ranges)| ranges.iter().map(|range| (*client, range.clone())))
            .collect();
        self.0.iter().all(|(client, range)| known.covers(*client, range.clone()))
    }

    pub fn contains(&self, id: ID) -> bool {
        self.covers(id.client, id.clock..id.clock + 1)
    }
}

impl FromIterator<(ClientID, Range<u32>)> for Deletions {
    fn from_iter<I: IntoIterator<Item = (ClientID, Range<u32>)>>(ranges: I) -> Self {
        let mut ranges = Vec::from_iter(ranges);
        ranges.sort_unstable_by_key(|(client, range)| (*client, range.start));
        ranges.dedup_by(|(client, range), (kept_client, kept)| {
            let touches = client == kept_client && range.start <= kept.end;
            if touches {
                kept.end = kept.end.max(range.end);
            }
            touches
        });
        Self(ranges)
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
