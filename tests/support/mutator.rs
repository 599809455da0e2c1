//! Seeded damage to good input. `CREWROOM_MUTATIONS` sets how many inputs a test tries.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

/// What parsers of text tend to trip on, divided by `¦`.
const AWKWARD: &str = "\n¦\r\n¦\r¦\n  ¦\t¦ ¦\u{a0}¦\u{2028}¦\u{feff}¦\0¦İ¦🦊¦:¦: ¦ # ¦#¦- ¦---\n¦\"¦'¦`¦```\n¦\
    \\¦[¦]¦{¦}¦(¦)¦|¦>¦,¦*¦/¦&a ¦*a¦!!¦0¦-1¦99999999999999999999";

pub struct Mutator(StdRng);

impl Mutator {
    /// One for each seed, so that a failure can be replayed alone.
    pub fn all(usually: u64) -> impl Iterator<Item = Self> {
        let count = std::env::var("CREWROOM_MUTATIONS").map_or(usually, |it| it.parse().unwrap());
        (0..count).map(|seed| Self(StdRng::seed_from_u64(seed)))
    }

    pub fn bytes(&mut self, samples: &[impl AsRef<[u8]>]) -> Vec<u8> {
        let rng = &mut self.0;
        let mut bytes = samples.choose(rng).unwrap().as_ref().to_vec();
        for _ in 0..rng.random_range(1..=3) {
            let start = rng.random_range(0..=bytes.len());
            let end = (start + [0, 1, 1, 8].choose(rng).unwrap()).min(bytes.len());
            let new = match rng.random_range(0..5) {
                0 => Vec::new(),
                1 => vec![rng.random()],
                2 => vec![0xff; rng.random_range(1..10)],
                // Kinds, lengths and clocks are small numbers, so these often stay well-formed.
                _ => vec![rng.random_range(0..12)],
            };
            bytes.splice(start..end, new);
        }
        bytes
    }

    /// Pieces are replaced by nothing, by something awkward, or by a piece of another sample.
    pub fn text(&mut self, samples: &[&str]) -> String {
        let awkward: Vec<_> = AWKWARD.split('¦').collect();
        let mut text = samples.choose(&mut self.0).unwrap().to_string();
        for _ in 0..self.0.random_range(1..=4) {
            let donor = samples.choose(&mut self.0).unwrap();
            let new = match self.0.random_range(0..4) {
                0 => "",
                1 => &donor[self.piece_of(donor)],
                _ => awkward.choose(&mut self.0).unwrap(),
            };
            text.replace_range(self.piece_of(&text), new);
        }
        text
    }

    fn piece_of(&mut self, text: &str) -> std::ops::Range<usize> {
        let start = text.floor_char_boundary(self.0.random_range(0..=text.len()));
        start..text.floor_char_boundary(start + [0, 1, 4, 30].choose(&mut self.0).unwrap())
    }
}
