//! Seeded histories of three clients, shuffled and mutated. `CREWROOM_MUTATIONS` sets how many
//! mutated updates are tried.

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use yrs::types::Attrs;
use yrs::{
    Any, Array, ArrayPrelim, Doc, Map, MapPrelim, Out, ReadTxn, Text, Transact, TransactionMut,
    WriteTxn, Xml, XmlElementPrelim, XmlFragment, XmlOut, XmlTextPrelim, any,
};

use super::support::{Client, contents, loaded};
use crate::{Applied, Rejected, Replica};

fn edit_text(text: &impl Text, txn: &mut TransactionMut<'_>, rng: &mut StdRng) {
    let len = text.len(txn);
    let at = rng.random_range(0..=len);
    let span = rng.random_range(0..=(len - at).min(3));
    match rng.random_range(0..8) {
        0 | 1 => text.remove_range(txn, at, span),
        2 => text.format(txn, at, span, Attrs::from([("bold".into(), any!({}))])),
        3 => drop(text.insert_embed(txn, at, any!({ "image": [1, "two"] }))),
        _ => text.insert(txn, at, ["a", "word ", "é漢", "xy"].choose(rng).unwrap()),
    }
}

fn edit(txn: &mut TransactionMut<'_>, rng: &mut StdRng) {
    let (map, xml) = (txn.get_or_insert_map("map"), txn.get_or_insert_xml_fragment("xml"));
    let key = *["a", "b"].choose(rng).unwrap();
    let at = rng.random_range(0..xml.len(txn).max(1));
    match (rng.random_range(0..14), map.get(txn, key), xml.get(txn, at)) {
        (0, ..) => drop(map.insert(txn, key, any!({ "n": [1.5, -70000, null, true] }))),
        (1, ..) => drop(map.insert(txn, key, ArrayPrelim::from([1, 2, 3]))),
        (2, Some(Out::YArray(list)), _) => drop(list.insert(txn, 1, MapPrelim::from([("k", 1)]))),
        (2, ..) => drop(map.insert(txn, key, Any::from(vec![1_u8, 2]))),
        (3, Some(_), _) => drop(map.remove(txn, key)),
        (3, ..) => {
            let options = yrs::Options::with_guid_and_client_id("g".into(), txn.doc().client_id());
            map.insert(txn, key, Doc::with_options(options));
        }
        (4 | 5, ..) => {
            let paragraph = xml.insert(txn, at, XmlElementPrelim::empty("p"));
            paragraph.push_back(txn, XmlTextPrelim::new("line"));
        }
        (6, _, Some(_)) => xml.remove(txn, at),
        (7, _, Some(XmlOut::Element(paragraph))) => drop(paragraph.insert_attribute(txn, key, "v")),
        (8..=10, _, Some(XmlOut::Element(paragraph))) => {
            if let Some(XmlOut::Text(line)) = paragraph.get(txn, 0) {
                edit_text(&line, txn, rng);
            }
        }
        _ => edit_text(&txn.get_or_insert_text("text"), txn, rng),
    }
}

/// Edits and whole states in the order made, and what they all come to.
fn history(rng: &mut StdRng) -> (Vec<Vec<u8>>, String) {
    let clients = [1, 2, 3].map(Client::new);
    let mut updates = Vec::new();
    for _ in 0..40 {
        let client = clients.choose(rng).unwrap();
        if rng.random_ratio(1, 4) {
            let state = client.state();
            clients.choose(rng).unwrap().receive(&state);
            updates.push(state);
        } else {
            updates.push(client.edit(|txn| edit(txn, rng)));
        }
    }
    let witness = Client::new(4);
    clients.iter().for_each(|client| witness.receive(&client.state()));
    (updates, contents(&witness.0))
}

/// Applies the update and logs it as the server does.
fn accept(replica: &mut Replica, log: &mut Vec<Vec<u8>>, update: &[u8]) -> Result<(), Rejected> {
    if let Applied::Changed { trimmed, .. } = replica.apply(update)? {
        log.push(trimmed.unwrap_or_else(|| update.to_vec()));
    }
    Ok(())
}

#[test]
fn every_order_converges_when_early_updates_are_tried_again() {
    for seed in 0..200 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let (mut waiting, expected) = history(rng);
        waiting.shuffle(rng);
        let (mut replica, mut log) = (Replica::new(), Vec::new());
        while !waiting.is_empty() {
            let before = waiting.len();
            waiting.retain(|update| match accept(&mut replica, &mut log, update) {
                Ok(()) => false,
                Err(Rejected::Gap) => true,
                Err(other) => panic!("seed {seed}: {other}"),
            });
            assert!(waiting.len() < before, "seed {seed} is stuck");
            if rng.random() {
                replica = loaded(&[replica.state()]);
            }
        }
        assert_eq!(contents(replica.doc()), expected, "seed {seed}");
        assert_eq!(contents(loaded(&log).doc()), expected, "seed {seed}");
    }
}

fn live_clocks(replica: &Replica) -> yrs::Snapshot {
    replica.doc().transact().snapshot()
}

fn mutate(update: &mut Vec<u8>, rng: &mut StdRng) {
    for _ in 0..rng.random_range(1..=2) {
        let at = rng.random_range(0..update.len());
        match rng.random_range(0..8) {
            0 => update[at] = rng.random(),
            1 => update[at] ^= 1 << rng.random_range(0..8),
            2 => update.insert(at, rng.random()),
            3 if update.len() > 1 => drop(update.remove(at)),
            // Small numbers are the clients, clocks and lengths, so these often stay well-formed.
            4 | 5 => update[at] = rng.random_range(0..12),
            _ => update[at] = update[at].wrapping_add_signed(rng.random_range(-2..=2)),
        }
    }
}

#[test]
fn whatever_is_accepted_can_be_reloaded() {
    let wanted = std::env::var("CREWROOM_MUTATIONS").map_or(4_000, |count| count.parse().unwrap());
    let (mut tried, mut accepted) = (0, 0);
    for seed in 0.. {
        let rng = &mut StdRng::seed_from_u64(seed);
        let (mut replica, mut log) = (Replica::new(), Vec::new());
        // No history here is large enough to be applied that way by itself.
        if seed % 4 == 0 {
            replica.reloads_for = |_, _, _| true;
        }
        for honest in history(rng).0 {
            let mut mutant = honest.clone();
            mutate(&mut mutant, rng);
            tried += 1;
            for update in [mutant, honest] {
                let before = live_clocks(&replica);
                match accept(&mut replica, &mut log, &update) {
                    Ok(()) => accepted += 1,
                    Err(Rejected::Poisoned) => panic!("seed {seed} poisoned the replica"),
                    Err(_) => {
                        assert_eq!(live_clocks(&replica), before, "seed {seed}")
                    }
                }
            }
        }
        let expected = contents(replica.doc());
        assert_eq!(contents(loaded(&log).doc()), expected, "seed {seed}, from the log");
        let mut follower = Replica::new();
        log.iter().for_each(|update| follower.restore(update).unwrap());
        assert_eq!(contents(follower.doc()), expected, "seed {seed}, entry by entry");
        let reloaded = loaded(&[replica.state()]);
        assert_eq!(live_clocks(&reloaded), live_clocks(&replica), "seed {seed}, from its state");
        assert_eq!(contents(reloaded.doc()), expected, "seed {seed}, from its state");
        if tried >= wanted {
            break;
        }
    }
    println!("{tried} mutations, each followed by its original, and {accepted} updates accepted");
    assert!(accepted > tried / 2, "only {accepted} updates got as far as yrs");
}
