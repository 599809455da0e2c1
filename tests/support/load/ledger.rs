//! What clients sent, and which of it a server confirmed. Each act is a word that is used once.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

#[derive(Default)]
pub struct Ledger(RefCell<Vec<Entry>>);

struct Entry {
    /// What kind of act it was, such as `keystroke`.
    kind: &'static str,
    confirmed: bool,
}

impl Ledger {
    /// Notes that something is about to be sent, and gives the word that stands for it.
    pub fn send(&self, kind: &'static str) -> String {
        let mut entries = self.0.borrow_mut();
        entries.push(Entry { kind, confirmed: false });
        format!("w{}", entries.len() - 1)
    }

    pub fn confirm(&self, word: &str) {
        self.0.borrow_mut()[number(word).unwrap()].confirmed = true;
    }

    pub fn is_confirmed(&self, word: &str) -> bool {
        self.0.borrow()[number(word).unwrap()].confirmed
    }

    /// Fails unless `stored` holds each confirmed word once, and no word twice. A word that was
    /// never confirmed may be there or not, but once a server has shown it, it must stay.
    pub fn check(&self, stored: &str) {
        let mut entries = self.0.borrow_mut();
        let mut found = BTreeSet::new();
        for number in stored.split_whitespace().filter_map(number) {
            assert!(found.insert(number), "the {} w{number} was repeated", entries[number].kind);
        }
        for (number, Entry { kind, confirmed }) in entries.iter_mut().enumerate() {
            assert!(found.contains(&number) || !*confirmed, "the {kind} w{number} was lost");
            *confirmed = found.contains(&number);
        }
    }

    /// Adds what is confirmed to `totals`, by kind.
    pub fn count(&self, totals: &mut BTreeMap<&'static str, usize>) {
        for entry in self.0.borrow().iter().filter(|entry| entry.confirmed) {
            *totals.entry(entry.kind).or_default() += 1;
        }
    }
}

fn number(word: &str) -> Option<usize> {
    word.strip_prefix('w')?.parse().ok()
}

#[test]
#[should_panic = "the edit w1 was lost"]
fn the_ledger_notices_a_loss() {
    let ledger = Ledger::default();
    ledger.send("edit");
    ledger.confirm(&ledger.send("edit"));
    ledger.check("w0");
}

#[test]
#[should_panic = "the edit w0 was repeated"]
fn the_ledger_notices_a_repeat() {
    let ledger = Ledger::default();
    ledger.send("edit");
    ledger.check("w0 w0");
}
