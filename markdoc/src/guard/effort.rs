//! Bounds on the searching that an update causes.
//!
//! A block whose neighbours are side by side has its place at once. Any other is searched for,
//! which people cause now and then and a crafted update can cause for every block. [`Effort`]
//! counts the searches that show beforehand. The rest depend on how yrs has laid out the document,
//! which it does not reveal, so [`patience`] bounds those by time.

use std::hash::{BuildHasher, Hash};
use std::time::Duration;

use foldhash::HashMap;

use super::Rejected;

/// As many as 2,900 blocks take that all name one place.
const MOST_STEPS: u64 = 1 << 22;
/// Blocks that are not compared with others, so that a keystroke allocates nothing here.
const FEW: u32 = 64;

#[derive(Default)]
pub(super) struct Effort {
    steps: u64,
    blocks: u32,
    /// How many blocks have gone to each place, by its hash.
    crowds: HashMap<u64, u32>,
}

impl Effort {
    pub fn spend(&mut self, steps: u32) -> Result<(), Rejected> {
        self.steps += u64::from(steps);
        if self.steps > MOST_STEPS { Err(Rejected::TooTangled) } else { Ok(()) }
    }

    /// A block may have to pass all that went to the same place before it.
    pub fn crowd(&mut self, place: impl Hash) -> Result<(), Rejected> {
        self.blocks += 1;
        if self.blocks <= FEW {
            return Ok(());
        }
        let crowd = self.crowds.entry(self.crowds.hasher().hash_one(place)).or_default();
        let rivals = std::mem::replace(crowd, *crowd + 1);
        self.spend(rivals)
    }
}

/// How long yrs may take over a client's update: many times what the largest honest one needs.
pub(crate) fn patience(update: &[u8]) -> Duration {
    const BYTES_A_SECOND: usize = 4 << 20;
    Duration::from_secs(10 + (update.len() / BYTES_A_SECOND) as u64)
}
