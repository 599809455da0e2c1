//! The Markdown view of one document.
//!
//! The CRDT is the truth, and the kept text only lends its spelling. Both are turned into the same
//! kind of tree. Reading prints the CRDT's tree with the kept bytes of every block that is equal;
//! writing edits the CRDT wherever its tree differs from that of the new text.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use yrs::{BranchID, Doc, ReadTxn, Transact, TransactionMut, WriteTxn, XmlFragmentRef};

use crate::crdt::{self, Editor, FRAGMENT, Live, Watch};
use crate::header::sentinel_text;
use crate::source::{Revision, Source};
use crate::{Error, align, diff, print, split};

/// How often a text is corrected before it is taken as it is. Once is nearly always enough.
const ATTEMPTS: usize = 4;

/// The Markdown view of one document, which must count offsets in UTF-16.
#[derive(Debug, Default)]
pub struct Markdown {
    kept: Source,
    live: Live,
    watch: Watch,
    /// The elements that have changed since `live` was refreshed.
    changed: HashSet<BranchID>,
    /// The kept text says what the document says.
    is_current: bool,
}

/// What a write did to the document.
#[derive(Debug, Clone, Default)]
pub struct Edit {
    /// The v1 update of this write alone. None if the CRDT did not change.
    pub update: Option<Vec<u8>>,
    /// A Yjs relative position, as JSON, at the end of the last change to any text.
    pub cursor: Option<serde_json::Value>,
}

impl Markdown {
    /// `kept` is the last text that `read` returned or `write` was given, or "" if there is none.
    pub fn new(kept: &str) -> Self {
        let mut view = Self::default();
        view.keep(kept.to_owned());
        view
    }

    /// The document as Markdown. Blocks that have not changed keep their bytes.
    pub fn read(&mut self, doc: &Doc) -> String {
        let mut txn = doc.transact_mut();
        let root = txn.get_or_insert_xml_fragment(FRAGMENT);
        self.note_changes(&mut txn);
        // Which brackets are links depends on the definitions, so new ones need another look.
        for _ in 0..ATTEMPTS {
            if self.is_current || !self.catch_up(&txn, &root) {
                break;
            }
        }
        self.is_current = true;
        self.kept.text.clone()
    }

    /// Makes the document say `text`, by the smallest edits inside the nodes that it has.
    pub fn write(&mut self, doc: &Doc, text: &str) -> Result<Edit, Error> {
        let revision = self.kept.revise(text, None)?;
        Ok(self.edit(doc, text, revision))
    }

    /// Like [`Self::write`], for a text that may be too much to build. It is refused if the part
    /// that differs would alone encode to over `room` bytes, by an estimate that errs a little low.
    pub fn write_within(&mut self, doc: &Doc, text: &str, room: usize) -> Result<Edit, Error> {
        let revision = self.kept.revise(text, Some(room))?;
        Ok(self.edit(doc, text, revision))
    }

    /// How many lines of the kept text are not in `text`.
    pub(crate) fn lines_lost_to(&self, text: &str) -> usize {
        let mut surplus = HashMap::<&str, isize>::default();
        self.kept.text.lines().for_each(|line| *surplus.entry(line).or_default() += 1);
        text.lines().for_each(|line| *surplus.entry(line).or_default() -= 1);
        surplus.into_values().filter_map(|count| usize::try_from(count).ok()).sum()
    }

    fn edit(&mut self, doc: &Doc, text: &str, revision: Revision) -> Edit {
        let mut txn = doc.transact_mut();
        let root = txn.get_or_insert_xml_fragment(FRAGMENT);
        self.note_changes(&mut txn);
        self.refresh(&txn, &root);
        if self.live.needs_repair && crdt::repair_in(&mut txn) {
            self.live = Live::default();
            self.refresh(&txn, &root);
        }
        let relabels = self.kept.apply(text.to_owned(), revision);

        let header = split(text).header.map(sentinel_text);
        let mut editor = Editor::new(&mut txn);
        editor.document(&root, &self.live, header.as_deref(), &self.kept.blocks);
        let cursor = editor.cursor().and_then(|cursor| serde_json::to_value(cursor).ok());
        let changed = !txn.insert_set().is_empty() || !txn.delete_set().is_empty();
        let update = changed.then(|| txn.encode_update_v1());

        txn.commit();
        self.note_changes(&mut txn);
        self.is_current = true;
        if relabels {
            self.live = Live::default();
        }
        Edit { update, cursor }
    }

    fn note_changes(&mut self, txn: &mut TransactionMut) {
        match self.watch.take(txn) {
            Some(changed) => {
                self.is_current &= changed.is_empty();
                self.changed.extend(changed);
            }
            None => (self.live, self.is_current) = (Live::default(), false),
        }
    }

    fn refresh(&mut self, txn: &impl ReadTxn, root: &XmlFragmentRef) {
        self.live.refresh(txn, root, &self.kept, &std::mem::take(&mut self.changed));
    }

    /// Brings the kept text up to date, and says whether the document needs another look.
    fn catch_up(&mut self, txn: &impl ReadTxn, root: &XmlFragmentRef) -> bool {
        self.refresh(txn, root);
        let wanted = align::hashes(&self.live.blocks);
        let header = split(&self.kept.text).header.map(sentinel_text);
        let is_same = header == self.live.header && wanted == align::hashes(&self.kept.blocks);
        if is_same {
            return false;
        }
        let relabels = self.keep(self.spell(&wanted));
        // A tag alone is a paragraph under a definition, beside a box or in a cell, and elsewhere
        // is HTML. So a leaf that the parser once returned may have to be settled after all.
        let again = relabels
            || wanted != align::hashes(&self.kept.blocks) && self.kept.doubt(&self.live.blocks);
        if again {
            self.live = Live::default();
        }
        again
    }

    /// Kept bytes can mean something else among new neighbours: an unclosed fence, two lists that
    /// now touch. So the text is parsed, and blocks that came out wrong are written afresh.
    fn spell(&self, wanted: &[u64]) -> String {
        let live = &self.live;
        let mut respell = BTreeSet::new();
        let print = |respell: &_| {
            print::document(live.header.as_deref(), &live.blocks, &self.kept, respell)
        };
        let first = print(&respell);
        let mut text = first.clone();
        for attempt in 1..=ATTEMPTS {
            let Ok(revision) = self.kept.revise(&text, None) else { break };
            let wrong = diff::items(wanted, &self.kept.hashes_after(&revision), diff::deadline());
            if wrong.is_empty() || revision.relabels(&self.kept) {
                return text;
            }
            for blocks in wrong.into_iter().map(|change| change.old) {
                // The first wrong block is usually the cause of the rest.
                let suspects = match attempt {
                    1 => blocks.start..blocks.start + 1,
                    2 => blocks,
                    _ => blocks.start.saturating_sub(1)..blocks.end + 1,
                };
                respell.extend(suspects.filter(|index| *index < wanted.len()));
            }
            text = print(&respell);
        }
        first
    }

    fn keep(&mut self, text: String) -> bool {
        match self.kept.revise(&text, None) {
            Ok(revision) => self.kept.apply(text, revision),
            Err(_) => {
                self.kept = Source::unparsed(text);
                false
            }
        }
    }
}
