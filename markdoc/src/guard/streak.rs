//! Typing that carries on where it left off, held back from yrs until something needs it.
//!
//! A keystroke directly to the right of its author's last one is a block that Yjs would merge with
//! that one. It passes the guard like any update, but a transaction for each would cost several
//! times more than all the rest, so yrs gets the whole streak as one block.

use std::collections::BTreeMap;

use yrs::block::{BLOCK_ITEM_STRING_REF_NUMBER, HAS_ORIGIN, HAS_RIGHT_ORIGIN};
use yrs::encoding::write::Write;
use yrs::{ClientID, ID};

use super::block::{Content, write_id};
use super::scan::Scan;

/// Every update that is no part of a streak looks at each of them.
const MOST_STREAKS: usize = 64;

/// An update that inserts one piece of text and does nothing else.
#[derive(Clone, Copy)]
pub(crate) struct Keystroke<'a> {
    pub id: ID,
    end: u32,
    origin: Option<ID>,
    right_origin: Option<ID>,
    text: &'a str,
}

impl<'a> Keystroke<'a> {
    pub fn of(scan: &Scan<'a>) -> Option<Self> {
        let mut blocks = scan.blocks();
        let block = blocks.next().filter(|_| scan.deletions.ranges().is_empty())?;
        let (Content::Text(text), None) = (block.content, blocks.next()) else { return None };
        let (origin, right_origin) = (block.origin, block.right_origin);
        Some(Self { id: block.id, end: block.end, origin, right_origin, text })
    }
}

#[derive(Default)]
pub(crate) struct Streaks(BTreeMap<ClientID, Streak>);

struct Streak {
    /// yrs has the clocks before `start`, and `held` is the text from there to `end`.
    start: u32,
    end: u32,
    held: String,
    right_origin: Option<ID>,
}

impl Streaks {
    /// Starts a streak after a keystroke that yrs has taken. No text may be held.
    pub fn begin(&mut self, Keystroke { id, end, right_origin, .. }: Keystroke<'_>) {
        if self.0.len() >= MOST_STREAKS {
            self.0.clear();
        }
        self.0.insert(id.client, Streak { start: end, end, held: String::new(), right_origin });
    }

    /// Holds the keystroke if it continues a streak and is then `admitted`.
    pub fn hold(&mut self, keystroke: Keystroke<'_>, admitted: impl FnOnce() -> bool) -> bool {
        let Keystroke { id, end, origin, right_origin, text } = keystroke;
        let Some(streak) = self.0.get_mut(&id.client) else { return false };
        let held = id.clock == streak.end
            && origin == Some(ID::new(id.client, streak.end - 1))
            && right_origin == streak.right_origin
            && admitted();
        if held {
            streak.held.push_str(text);
            streak.end = end;
        }
        held
    }

    /// Hands over the held text, as an update for each streak. The streaks go on.
    pub fn release(&mut self) -> impl Iterator<Item = Vec<u8>> {
        let holding = self.0.iter_mut().filter(|(_, streak)| !streak.held.is_empty());
        holding.map(|(client, streak)| streak.release(*client))
    }

    /// For when something may have been deleted, such as the node that a streak is in. No text may
    /// be held.
    pub fn end_all(&mut self) {
        self.0.clear();
    }
}

impl Streak {
    fn release(&mut self, client: ClientID) -> Vec<u8> {
        const ONE_CLIENT_WITH_ONE_BLOCK: [u8; 2] = [1, 1];
        const NO_DELETIONS: u8 = 0;
        let right = if self.right_origin.is_some() { HAS_RIGHT_ORIGIN } else { 0 };
        let mut update = Vec::from(ONE_CLIENT_WITH_ONE_BLOCK);
        write_id(ID::new(client, self.start), &mut update);
        update.push(BLOCK_ITEM_STRING_REF_NUMBER | HAS_ORIGIN | right);
        write_id(ID::new(client, self.start - 1), &mut update);
        self.right_origin.into_iter().for_each(|id| write_id(id, &mut update));
        update.write_string(&std::mem::take(&mut self.held));
        update.push(NO_DELETIONS);
        self.start = self.end;
        update
    }
}
