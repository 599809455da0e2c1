//! One client's clocks from 0, in stretches that each have a value.

use std::ops::Range;

pub(super) struct Spans<T> {
    /// Apart from the values, so that a search stays in the processor's cache.
    ends: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for Spans<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), values: Vec::new() }
    }
}

impl<T> Spans<T> {
    pub fn end(&self) -> u32 {
        self.ends.last().copied().unwrap_or(0)
    }

    pub fn at(&self, clock: u32) -> Option<&T> {
        self.values.get(self.ends.partition_point(|end| *end <= clock))
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The whole of each span that has any of those clocks.
    pub fn over(&self, clocks: Range<u32>) -> impl Iterator<Item = (Range<u32>, &T)> {
        let first = self.ends.partition_point(|end| *end <= clocks.start);
        let start = |index: usize| index.checked_sub(1).map_or(0, |before| self.ends[before]);
        (first..self.ends.len())
            .map(move |index| (start(index)..self.ends[index], &self.values[index]))
            .take_while(move |(span, _)| span.start < clocks.end)
    }

    pub fn last(&self) -> Option<&T> {
        self.values.last()
    }

    pub fn push(&mut self, end: u32, value: T) {
        self.ends.push(end);
        self.values.push(value);
    }

    /// Moves the end of the last span.
    pub fn stretch(&mut self, end: u32) {
        self.ends.last_mut().into_iter().for_each(|last| *last = end);
    }

    /// Forgets the clocks from `end` on, which is above 0.
    pub fn truncate(&mut self, end: u32) {
        let kept = self.ends.partition_point(|it| *it < end) + 1;
        self.ends.truncate(kept);
        self.values.truncate(kept);
        self.stretch(end);
    }
}
