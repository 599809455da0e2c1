//! A new document's state, shared out among many clients.
//!
//! Yjs and yrs keep each client's blocks in one array, and an edit inside a block shifts all those
//! after it. With one author for a whole import, a write that touches every paragraph would take
//! quadratic time, on the server and in each browser.

use yrs::encoding::write::Write;
use yrs::{ClientID, ID};

use super::block::{Block, Parent, write_id};
use super::scan::Scan;

const BLOCKS_A_CLIENT: usize = 4096;

/// `None` unless the state is a long one by one client that has deleted nothing.
pub(crate) fn share_out(state: &[u8]) -> Option<Vec<u8>> {
    const NO_DELETIONS: u8 = 0;
    let scan = Scan::new(state).ok().filter(|scan| scan.deletions.ranges().is_empty())?;
    let [section] = scan.sections[..] else { return None };
    let starts: Vec<u32> = section.step_by(BLOCKS_A_CLIENT).map(|block| block.id.clock).collect();
    // Higher clients are read first, so theirs are the blocks that the others need.
    let first = section.next.client.get();
    if starts.len() < 2 || first < starts.len() as u64 {
        return None;
    }
    let moved = |id: ID| {
        let share = starts.partition_point(|start| *start <= id.clock) - 1;
        ID::new(ClientID::new(first - share as u64), id.clock - starts[share])
    };

    let mut shared = Vec::with_capacity(state.len());
    shared.write_var(starts.len());
    for (index, block) in section.enumerate() {
        if index % BLOCKS_A_CLIENT == 0 {
            shared.write_var(BLOCKS_A_CLIENT.min(section.remaining - index));
            write_id(moved(block.id), &mut shared);
        }
        let home = block.home.map(|home| match home {
            (Parent::Node(id), key) => (Parent::Node(moved(id)), key),
            root => root,
        });
        let (origin, right_origin) = (block.origin.map(moved), block.right_origin.map(moved));
        Block { origin, right_origin, home, ..block }.write_head(&mut shared);
        shared.extend(block.payload);
    }
    shared.push(NO_DELETIONS);
    Some(shared)
}
