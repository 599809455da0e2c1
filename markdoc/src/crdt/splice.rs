//! Adds and removes any number of one parent's children in a single pass.
//!
//! Yrs finds a child by walking from the first, so one call for each would take quadratic time.
//! A text delta keeps its place, and works on any sequence.

use yrs::branch::{Branch, BranchPtr};
use yrs::types::Delta;
use yrs::types::xml::XmlIn;
use yrs::{Text, TextRef, TransactionMut, XmlFragmentRef, XmlOut};

use super::children;

/// Changes to children in order, with a `T` of work for some of those that will then be there.
pub struct Splice<T> {
    delta: Vec<Delta<XmlIn>>,
    /// Old children that the delta has dealt with, and children that it has left.
    read: u32,
    written: u32,
    /// Old children since then that stay.
    kept: u32,
    work: Vec<(u32, T)>,
}

impl<T> Splice<T> {
    pub fn new() -> Self {
        Self { delta: Vec::new(), read: 0, written: 0, kept: 0, work: Vec::new() }
    }

    /// Moves on to an old slot, keeping the children before it.
    pub fn skip_to(&mut self, slot: u32) {
        self.kept = slot - self.read;
    }

    pub fn keep(&mut self, work: Option<T>) {
        self.work.extend(work.map(|work| (self.written + self.kept, work)));
        self.kept += 1;
    }

    pub fn remove(&mut self) {
        self.push(Delta::Deleted(1));
        self.read += 1;
    }

    pub fn add(&mut self, child: impl Into<XmlIn>, work: T) {
        self.push(Delta::Inserted(child.into(), None));
        self.work.push((self.written, work));
        self.written += 1;
    }

    fn push(&mut self, step: Delta<XmlIn>) {
        let kept = std::mem::take(&mut self.kept);
        self.delta.extend((kept > 0).then_some(Delta::Retain(kept, None)));
        (self.read, self.written) = (self.read + kept, self.written + kept);
        match (self.delta.last_mut(), step) {
            (Some(Delta::Deleted(count)), Delta::Deleted(more)) => *count += more,
            (_, step) => self.delta.push(step),
        }
    }

    /// Returns each piece of work with its child.
    pub fn apply(self, parent: &XmlFragmentRef, txn: &mut TransactionMut) -> Vec<(XmlOut, T)> {
        TextRef::from(BranchPtr::from(AsRef::<Branch>::as_ref(parent)))
            .apply_delta(txn, self.delta);
        let mut children = children(parent, txn);
        let find = |(slot, work)| Some((children.find(|(at, _)| *at == slot)?.1, work));
        self.work.into_iter().filter_map(find).collect()
    }
}
