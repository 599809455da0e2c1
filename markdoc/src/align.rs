//! Decides which old sibling each new sibling is: the same one, a reworded one, or none.

use std::hash::BuildHasher;
use std::time::Instant;

use crate::diff;
use crate::tree::{Node, walk};

/// Longer stretches of changed siblings are halved first, which keeps the cost linear.
const MAX_STRETCH: usize = 48;

/// For each new node, the index of its old twin. The indices only rise.
pub fn twins(old: &[Node], new: &[Node], deadline: Instant) -> Vec<Option<usize>> {
    let mut twins = Vec::with_capacity(new.len());
    let mut next_old = 0;
    for change in diff::items(&hashes(old), &hashes(new), deadline) {
        twins.extend((next_old..change.old.start).map(Some));
        next_old = change.old.end;
        pair(&old[change.old.clone()], &new[change.new], change.old.start, &mut twins);
    }
    twins.extend((next_old..old.len()).map(Some));
    twins
}

pub fn hashes(nodes: &[Node]) -> Vec<u64> {
    nodes.iter().map(|node| node.hash).collect()
}

/// Pairs changed nodes in order, so that the pairs have as many words in common as possible.
fn pair(old: &[Node], new: &[Node], offset: usize, twins: &mut Vec<Option<usize>>) {
    match (old, new) {
        ([], _) | (_, []) => return twins.extend(new.iter().map(|_| None)),
        ([old], [new]) => return twins.push(old.kind.can_become(&new.kind).then_some(offset)),
        _ if old.len().min(new.len()) > MAX_STRETCH => {
            let (old_half, new_half) = (old.len() / 2, new.len() / 2);
            pair(&old[..old_half], &new[..new_half], offset, twins);
            return pair(&old[old_half..], &new[new_half..], offset + old_half, twins);
        }
        _ => {}
    }
    let old_words: Vec<_> = old.iter().map(Sketch::of).collect();
    let new_words: Vec<_> = new.iter().map(Sketch::of).collect();
    // best[i][j] is the highest total for old[i..] and new[j..].
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    let paired = |best: &[Vec<u32>], i: usize, j: usize| {
        let fits = old[i].kind.can_become(&new[j].kind);
        if fits { best[i + 1][j + 1] + 1 + old_words[i].likeness(&new_words[j]) } else { 0 }
    };
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            best[i][j] = paired(&best, i, j).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let mut i = 0;
    for j in 0..new.len() {
        while i < old.len() && best[i][j] > paired(&best, i, j).max(best[i][j + 1]) {
            i += 1;
        }
        let is_pair = i < old.len() && best[i][j] > 0 && best[i][j] == paired(&best, i, j);
        twins.push(is_pair.then_some(offset + i));
        i += usize::from(is_pair);
    }
}

/// The words of a node, each hashed to one bit.
struct Sketch([u64; 16]);

impl Sketch {
    fn of(node: &Node) -> Self {
        let mut bits = [0; 16];
        walk(std::slice::from_ref(node), &mut |node| {
            let words = node.runs.iter().flat_map(|run| diff::split_words(run.text()));
            for word in words.filter(|word| word.starts_with(char::is_alphanumeric)) {
                let hash = foldhash::quality::FixedState::default().hash_one(word);
                bits[(hash / 64 % 16) as usize] |= 1 << (hash % 64);
            }
        });
        Self(bits)
    }

    /// From 0 to 1,000. It is squared, so that one close pair outweighs several distant ones.
    fn likeness(&self, other: &Self) -> u32 {
        let words = || self.0.iter().zip(&other.0);
        let shared: u32 = words().map(|(a, b)| (a & b).count_ones()).sum();
        let all: u32 = words().map(|(a, b)| (a | b).count_ones()).sum();
        1000 * shared.pow(2) / all.pow(2).max(1)
    }
}
