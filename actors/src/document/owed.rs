//! The acknowledgements that one client is owed.

use std::collections::VecDeque;

/// Messages that wait for the same save share an entry. So this grows only with a document's
/// unsaved updates, which are bounded, and not with messages that change nothing, which are not.
#[derive(Default)]
pub(super) struct Owed(VecDeque<Group>);

struct Group {
    /// How many updates must be saved first.
    needed: u64,
    messages: usize,
}

impl Owed {
    pub fn add(&mut self, needed: u64) {
        match self.0.back_mut() {
            Some(last) if last.needed == needed => last.messages += 1,
            _ => self.0.push_back(Group { needed, messages: 1 }),
        }
    }

    /// How many can be sent, now that so many updates are saved.
    pub fn take_due(&mut self, saved: u64) -> usize {
        let due = std::iter::from_fn(|| self.0.pop_front_if(|group| group.needed <= saved));
        due.map(|group| group.messages).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::Owed;

    #[test]
    fn messages_that_change_nothing_take_no_room_and_are_each_answered() {
        let mut owed = Owed::default();
        (0..10_000).for_each(|_| owed.add(1));
        owed.add(2);
        assert_eq!(owed.0.len(), 2);
        assert_eq!([0, 1, 1, 2].map(|saved| owed.take_due(saved)), [0, 10_000, 0, 1]);
    }
}
