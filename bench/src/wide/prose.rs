//! Made-up text whose words are as unevenly common as a language's.

use rand::{RngExt, SeedableRng, rngs::StdRng};

const VOCABULARY: f64 = 20_000.0;
const COMMONEST: [&str; 16] = [
    "the", "and", "to", "of", "in", "for", "is", "that", "with", "plan", "this", "their", "review",
    "team", "plans", "planning",
];

/// The word that is `rank`th in how common it is.
pub fn word(rank: usize) -> String {
    if let Some(word) = COMMONEST.get(rank) {
        return (*word).into();
    }
    let digits = std::iter::successors(Some(rank), |rest| Some(rest / 70).filter(|it| *it > 0));
    let letters = digits.flat_map(|it| [b"bdfgklmnprstvz"[it % 14], b"aeiou"[it / 14 % 5]]);
    letters.map(char::from).chain(['n']).collect()
}

pub struct Prose(StdRng);

impl Prose {
    pub fn new() -> Self {
        Self(StdRng::seed_from_u64(1))
    }

    /// Zipf's law: a word's share is inverse to its rank.
    pub fn words(&mut self, count: usize) -> String {
        let mut next = || word(VOCABULARY.powf(self.0.random()) as usize - 1);
        (0..count).map(|_| next()).collect::<Vec<_>>().join(" ")
    }

    pub fn paragraph(&mut self) -> String {
        let count = self.0.random_range(10..60);
        self.words(count) + "."
    }

    pub fn markdown(&mut self, bytes: usize) -> String {
        let mut text = format!("# {}\n", self.words(4));
        while text.len() < bytes {
            text += &format!("\n{}\n\n- **{}**\n", self.paragraph(), self.words(3));
        }
        text
    }

    /// Mostly short, and a few are ten times as long.
    pub fn document(&mut self) -> String {
        let share: f64 = self.0.random_range(0.05..1.0);
        self.markdown((500.0 / share) as usize - 300)
    }
}
