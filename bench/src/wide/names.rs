//! How much is seeded, and what it is called.

use std::collections::BTreeMap;

/// In tenths of the full size.
#[derive(Clone, Copy)]
pub struct Size(pub usize);

impl Size {
    pub const TENTH: Self = Self(1);
    pub const FULL: Self = Self(10);

    pub fn of(self, full: usize) -> usize {
        full * self.0 / 10
    }
}

/// What was seeded, under the names that paths and SQL give it in braces.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.0.insert(format!("{{{name}}}"), value.to_string());
    }

    pub fn fill(&self, template: &str) -> String {
        self.0.iter().fold(template.into(), |text, (name, value)| text.replace(name, value))
    }
}
