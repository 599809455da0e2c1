//! The text that updates insert, read from their bytes alone: it may be in no document any more.

use std::collections::BTreeMap;

use yrs::{ClientID, ID};

use super::block::Content;
use super::deletions::Deletions;
use super::scan::Scan;

/// The text that these updates insert, in the order typed, less what they themselves delete.
/// A line break marks each place where the author moved elsewhere.
pub fn typed_text<'a>(updates: impl IntoIterator<Item = &'a [u8]>) -> String {
    let scans: Vec<_> = updates.into_iter().filter_map(|update| Scan::new(update).ok()).collect();
    let deleted: Deletions =
        scans.iter().flat_map(|scan| scan.deletions.ranges()).cloned().collect();
    let mut transcript = Transcript::default();
    for scan in &scans {
        transcript.add(scan, |id| !deleted.contains(id));
    }
    transcript.text
}

#[derive(Default)]
pub(crate) struct Transcript {
    pub text: String,
    /// How far each client has been read, since updates may overlap.
    read: BTreeMap<ClientID, u32>,
    /// Typing goes on after the last block, or after the last character if a backspace or the end
    /// of a format lies between them.
    last_block: Option<ID>,
    last_character: Option<ID>,
    moved: bool,
}

impl Transcript {
    pub fn add(&mut self, scan: &Scan<'_>, keep: impl Fn(ID) -> bool) {
        for block in scan.blocks() {
            let read = self.read.entry(block.id.client).or_default();
            let unread = *read;
            if block.end <= unread {
                continue;
            }
            *read = block.end;

            let goes_on = block.id.clock < unread
                || block.origin.is_some()
                    && [self.last_block, self.last_character].contains(&block.origin);
            self.moved |= !goes_on;
            self.last_block = Some(ID::new(block.id.client, block.end - 1));

            let Content::Text(text) = block.content else { continue };
            let mut id = block.id;
            for character in text.chars() {
                let units = character.len_utf16() as u32;
                if id.clock >= unread && keep(id) {
                    self.push(character, ID::new(id.client, id.clock + units - 1));
                }
                id.clock += units;
            }
        }
    }

    fn push(&mut self, character: char, id: ID) {
        if std::mem::take(&mut self.moved) && !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text.push(character);
        self.last_character = Some(id);
    }
}
