//! One client's clocks from 0, in stretches that each have a value.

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
