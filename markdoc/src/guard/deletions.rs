//! Deleted clocks, as ordered ranges that do not touch.

use std::ops::Range;

use yrs::encoding::write::Write;
use yrs::{ClientID, ID, IdSet};

use super::Malformed;
use super::reader::{REPEATED_CLIENT, Reader, clock};

#[derive(Default)]
pub(crate) struct Deletions(Vec<(ClientID, Range<u32>)>);

impl Deletions {
    pub fn of(deleted: &IdSet) -> Self {
        deleted
            .iter()
            .flat_map(|(client, ranges)| ranges.iter().map(|range| (*client, range.clone())))
            .collect()
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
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

    /// Writes some of the ranges, in their order, as an update's delete set.
    pub(super) fn write(ranges: &[(ClientID, Range<u32>)], out: &mut Vec<u8>) {
        let clients = || ranges.chunk_by(|a, b| a.0 == b.0);
        out.write_var(clients().count());
        for ranges in clients() {
            out.write_var(ranges[0].0.get());
            out.write_var(ranges.len());
            for (_, range) in ranges {
                out.write_var(range.start);
                out.write_var(range.len());
            }
        }
    }

    pub fn ranges(&self) -> &[(ClientID, Range<u32>)] {
        &self.0
    }

    pub fn clocks(&self) -> usize {
        self.0.iter().map(|(_, range)| range.len()).sum()
    }

    pub fn count_of(&self, client: ClientID) -> usize {
        self.0.partition_point(|it| it.0 <= client) - self.0.partition_point(|it| it.0 < client)
    }

    /// The range that holds `id`, or else the next one of its client.
    pub fn next_from(&self, id: ID) -> Option<&Range<u32>> {
        let at = self.0.partition_point(|(c, range)| (*c, range.end) <= (id.client, id.clock));
        self.0.get(at).filter(|(client, _)| *client == id.client).map(|(_, range)| range)
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for (client, Range { mut start, end }) in self.0.iter().cloned() {
            while start < end {
                let taken = other.next_from(ID::new(client, start)).cloned().unwrap_or(end..end);
                left.extend((start < taken.start).then_some((client, start..taken.start.min(end))));
                start = taken.end;
            }
        }
        Self(left)
    }

    pub fn covers(&self, client: ClientID, clocks: Range<u32>) -> bool {
        let at = self.0.partition_point(|(c, range)| (*c, range.end) < (client, clocks.end));
        self.0.get(at).is_some_and(|(c, range)| *c == client && range.start <= clocks.start)
    }

    pub fn is_within(&self, deleted: &IdSet) -> bool {
        let known = Self::of(deleted);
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
