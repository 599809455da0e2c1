//! Updates that are well formed, and cost far more than their size suggests.

use std::time::Duration;

use yrs::encoding::write::Write;
use yrs::{Text, WriteTxn};

use super::support::{AS_SENT, Client, loaded, text, update};
use crate::guard::{Feed, Lineage, Scan, Source};
use crate::{Markdown, Rejected, Replica, weight_of};

const FIRST: &[u8] = b"\x04\x01\x04text\x01x";

/// A letter between those clocks of its own client.
fn letter(left: u32, right: Option<u32>) -> Vec<u8> {
    let mut block = vec![if right.is_some() { 0xc4 } else { 0x84 }];
    for clock in [left].into_iter().chain(right) {
        block.push(9);
        block.write_var(clock);
    }
    block.write_string("x");
    block
}

fn after_the_first(blocks: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    update(0, &[FIRST.to_vec()].into_iter().chain(blocks).collect::<Vec<_>>())
}

fn slices(updates: &[Vec<u8>]) -> usize {
    let (mut lineage, mut feed) = (Lineage::default(), Feed::default());
    for update in updates {
        lineage.admit(&Scan::new(update).unwrap(), Source::Trusted, Some(&mut feed)).unwrap();
    }
    feed.finish(&Default::default()).len()
}

#[track_caller]
fn is_refused_as_tangled(tangle: &[u8]) {
    let mut replica = Replica::new();
    assert_eq!(replica.apply(tangle), Err(Rejected::TooTangled));
    assert_eq!(replica.apply(&update(0, &[FIRST])), Ok(AS_SENT));
    assert_eq!(text(&replica), "x");
}

#[test]
fn thousands_of_blocks_for_one_place_are_refused() {
    is_refused_as_tangled(&after_the_first((0..5000).map(|_| letter(0, None))));
    is_refused_as_tangled(&update(0, &[FIRST; 5000]));
    is_refused_as_tangled(&update(0, &[b"\x28\x01\x03map\x01k\x01\x7e"; 5000]));
}

#[test]
fn thousands_of_neighbours_that_are_far_apart_are_refused() {
    // Each pair of letters hangs from the first of the pair before, in a run of its own.
    let ladder = (0..4000).flat_map(|rung| [letter(2 * rung, None), letter(2 * rung, None)]);
    let across = (0..4000).map(|rung| letter(2 * rung, Some(8000)));
    is_refused_as_tangled(&after_the_first(ladder.chain(across)));
}

#[test]
fn thousands_of_insertions_at_one_spot_by_a_person_are_taken() {
    let ada = Client::new(1);
    ada.insert(0, "[]");
    ada.edit(|txn| (0..5000).for_each(|_| txn.get_or_insert_text("text").insert(txn, 1, "x")));
    assert_eq!(Replica::new().apply(&ada.state()), Ok(AS_SENT));
}

#[test]
fn an_update_that_outlasts_the_patience_costs_the_replica() {
    let (ada, mut replica) = (Client::new(1), Replica::new());
    (0..200).for_each(|_| drop(ada.insert(0, "x")));
    let refusal = replica.apply_within(&ada.state(), Duration::ZERO).unwrap_err();
    assert!(refusal == Rejected::TooSlow && refusal.is_fatal());
    assert_eq!(replica.apply(&ada.state()), Err(Rejected::Poisoned));
}

#[test]
fn what_was_once_accepted_is_replayed_whatever_it_costs() {
    let crowd = update(0, &[FIRST; 5000]);
    assert_eq!(Replica::new().replay(&crowd), Ok(AS_SENT));
    assert_eq!(text(&loaded(&[crowd])).len(), 5000);
}

#[test]
fn keystrokes_that_yrs_would_merge_reach_it_as_one_block() {
    let merged = [after_the_first((0..9999).map(|clock| letter(clock, None)))];
    assert_eq!(slices(&merged), 1);
    assert_eq!(text(&loaded(&merged)), "x".repeat(10_000));

    let (ada, bob) = (Client::new(1), Client::new(2));
    let log: Vec<_> = (0..500).flat_map(|at| [ada.insert(at, "a"), bob.insert(at, "b")]).collect();
    assert_eq!(slices(&log), 2);
    assert_eq!(text(&loaded(&log)), "a".repeat(500) + &"b".repeat(500));
}

#[test]
fn tiny_parts_weigh_more_than_their_bytes() {
    let mut objects = b"\x08\x01\x01r".to_vec();
    objects.write_var(1000_u32);
    objects.extend([118, 0].repeat(1000));
    let mut embed = b"\x05\x01\x01r".to_vec();
    embed.write_string(&format!("[{}0]", "[],".repeat(1000)));
    let mut clients = Vec::new();
    clients.write_var(1000_u32);
    clients.extend([0; 3001]);
    let mut deletions = vec![0, 1, 9];
    deletions.write_var(1000_u32);
    deletions.extend([1; 2000]);
    let blocks: [&[u8]; 4] = [b"\0\x01", b"\x87\x09\0\0", b"\x89\x09\0\0\x76\0", b"\x07\x01\0\0"];
    let blocks = blocks.map(|block| update(0, &[block; 1000]));
    let others = [update(0, &[objects]), update(0, &[embed]), clients, deletions];
    for (case, tiny) in blocks.iter().chain(&others).enumerate() {
        assert!(weight_of(tiny) > 2 * tiny.len(), "case {case}");
    }
}

#[test]
fn what_an_editor_makes_weighs_its_bytes() {
    for part in ["- a\n", "-\n", "a\n\n", "*a* [b](c) ", "a|b\n-|-\n1|2\n\n"] {
        // Yjs's ids are random numbers of 32 bits.
        let editor = Client::new(3_000_000_000);
        Markdown::new("").write(&editor.0, &part.repeat(500)).unwrap();
        let state = editor.state();
        assert!(weight_of(&state) <= state.len() * 21 / 20, "{part:?}");
    }
}
