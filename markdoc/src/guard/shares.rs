//! Blocks that nobody else has seen, shared out among many clients.
//!
//! Yjs and yrs keep each client's blocks in one array, and an edit inside a block shifts all those
//! after it. With one author for a whole import, a write that touches every paragraph would take
//! quadratic time, on the server and in each browser.

use yrs::encoding::write::Write;
use yrs::{ClientID, ID};

use super::block::{Block, Parent, write_id};
use super::deletions::Deletions;
use super::scan::Scan;

const BLOCKS_A_CLIENT: usize = 4096;

pub(crate) struct Shares {
    author: ClientID,
    /// The author's clock at which each further client takes over.
    starts: Vec<u32>,
}

impl Shares {
    /// Shares for a state's blocks from `first` on. `None` if one client can keep them all.
    pub fn of(state: &Scan<'_>, first: ID) -> Option<Self> {
        let section = state.sections.iter().find(|it| it.next.client == first.client)?;
        let blocks = section.filter(|block| block.end > first.clock);
        let starts: Vec<_> =
            blocks.step_by(BLOCKS_A_CLIENT).skip(1).map(|it| it.id.clock).collect();
        let fits = (1..=first.client.get()).contains(&(starts.len() as u64));
        fits.then_some(Self { author: first.client, starts })
    }

    pub fn moved(&self, id: ID) -> ID {
        match self.starts.partition_point(|start| id.client == self.author && *start <= id.clock) {
            0 => id,
            // Higher clients are read first, so theirs are the blocks that the others need.
            share => ID::new(
                ClientID::new(self.author.get() - share as u64),
                id.clock - self.starts[share - 1],
            ),
        }
    }

    /// The state, or the update that ended it, with every id moved.
    pub fn rewrite(&self, update: &Scan<'_>) -> Vec<u8> {
        // For each client: its first id, its count of blocks, and their bytes.
        let mut sections: Vec<(ID, usize, Vec<u8>)> = Vec::new();
        for block in update.sections.iter().rev().copied().flatten() {
            let id = self.moved(block.id);
            if sections.last().is_none_or(|(first, ..)| first.client != id.client) {
                sections.push((id, 0, Vec::new()));
            }
            if let Some((_, count, bytes)) = sections.last_mut() {
                *count += 1;
                self.write_block(block, bytes);
            }
        }
        let mut shared = Vec::new();
        shared.write_var(sections.len());
        for (first, count, bytes) in sections {
            shared.write_var(count);
            write_id(first, &mut shared);
            shared.extend(bytes);
        }
        Deletions::write(self.deletions(&update.deletions).ranges(), &mut shared);
        shared
    }

    fn write_block(&self, block: Block<'_>, out: &mut Vec<u8>) {
        let moved = |id| self.moved(id);
        let home = block.home.map(|home| match home {
            (Parent::Node(id), key) => (Parent::Node(moved(id)), key),
            root => root,
        });
        let (origin, right_origin) = (block.origin.map(moved), block.right_origin.map(moved));
        Block { origin, right_origin, home, ..block }.write_head(out);
        out.extend(block.payload);
    }

    fn deletions(&self, deletions: &Deletions) -> Deletions {
        let mut moved = Vec::new();
        for (client, range) in deletions.ranges() {
            let after = &self.starts[self.starts.partition_point(|start| *start <= range.start)..];
            let inside = after.iter().take_while(|at| *client == self.author && **at < range.end);
            let mut from = range.start;
            for &to in inside.chain([&range.end]) {
                let first = self.moved(ID::new(*client, from));
                moved.push((first.client, first.clock..first.clock + (to - from)));
                from = to;
            }
        }
        moved.into_iter().collect()
    }
}
