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

    /// Undoes [`Self::moved`].
    pub fn returned(&self, id: ID) -> ID {
        self.start_of(id.client).map_or(id, |start| ID::new(self.author, start + id.clock))
    }

    /// Whether `client` is one of those that take over from the author.
    pub fn takes(&self, client: ClientID) -> bool {
        self.start_of(client).is_some()
    }

    fn start_of(&self, client: ClientID) -> Option<u32> {
        let place = self.author.get().checked_sub(client.get() + 1)?;
        self.starts.get(usize::try_from(place).ok()?).copied()
    }

    /// The state, or the update that ended it, with every id moved.
    pub fn rewrite(&self, update: &Scan<'_>) -> Vec<u8> {
        renumber(update, |id| self.moved(id), &self.deletions(&update.deletions))
    }

    /// Another client's edit of a rewritten state, as an edit of the original.
    pub fn rewrite_back(&self, update: &Scan<'_>) -> Vec<u8> {
        let returned = update.deletions.ranges().iter().map(|(client, range)| {
            let first = self.returned(ID::new(*client, range.start));
            (first.client, first.clock..first.clock + (range.end - range.start))
        });
        renumber(update, |id| self.returned(id), &returned.collect())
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

fn renumber(update: &Scan<'_>, new_id: impl Fn(ID) -> ID, deletions: &Deletions) -> Vec<u8> {
    // For each client: its first id, its count of blocks, and their bytes.
    let mut sections: Vec<(ID, usize, Vec<u8>)> = Vec::new();
    for block in update.sections.iter().rev().copied().flatten() {
        let id = new_id(block.id);
        if sections.last().is_none_or(|(first, ..)| first.client != id.client) {
            sections.push((id, 0, Vec::new()));
        }
        if let Some((_, count, bytes)) = sections.last_mut() {
            *count += 1;
            write_block(block, &new_id, bytes);
        }
    }
    let mut renumbered = Vec::new();
    renumbered.write_var(sections.len());
    for (first, count, bytes) in sections {
        renumbered.write_var(count);
        write_id(first, &mut renumbered);
        renumbered.extend(bytes);
    }
    Deletions::write(deletions.ranges(), &mut renumbered);
    renumbered
}

fn write_block(block: Block<'_>, new_id: &impl Fn(ID) -> ID, out: &mut Vec<u8>) {
    let home = block.home.map(|home| match home {
        (Parent::Node(id), key) => (Parent::Node(new_id(id)), key),
        root => root,
    });
    let (origin, right_origin) = (block.origin.map(new_id), block.right_origin.map(new_id));
    Block { origin, right_origin, home, ..block }.write_head(out);
    out.extend(block.payload);
}
