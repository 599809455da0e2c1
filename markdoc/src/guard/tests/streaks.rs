use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use yrs::{Text, Transact, WriteTxn, XmlElementPrelim, XmlFragment, XmlTextPrelim};

use super::support::{AS_SENT, Client, contents, loaded};
use crate::{Applied, Replica, state_vector_of};

#[test]
fn people_who_type_in_one_spot_end_as_if_each_keystroke_was_applied_at_once() {
    for seed in 0..200 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let (clients, witness) = ([1, 2, 3].map(Client::new), Client::new(4));
        let (mut replica, mut log, mut cursors) = (Replica::new(), Vec::<Vec<u8>>::new(), [0; 3]);
        for _ in 0..60 {
            let who = rng.random_range(0..3);
            let (client, cursor) = (&clients[who], &mut cursors[who]);
            let update = match rng.random_range(0..16) {
                0 => {
                    client.receive(&replica.state());
                    *cursor = 0;
                    continue;
                }
                1 if *cursor > 0 => client.delete(0, std::mem::take(cursor)),
                2 if !log.is_empty() => {
                    assert_eq!(replica.apply(log.choose(rng).unwrap()), Ok(Applied::Nothing));
                    continue;
                }
                _ => {
                    let (letters, at) =
                        (["a", "é", "漢", "🙂", "xy"].choose(rng).unwrap(), *cursor);
                    *cursor += letters.encode_utf16().count() as u32;
                    client.insert(at, letters)
                }
            };
            replica.apply(&update).unwrap();
            witness.receive(&update);
            log.push(update);
        }
        assert_eq!(contents(replica.doc()), contents(&witness.0), "seed {seed}");
        assert_eq!(contents(loaded(&log).doc()), contents(&witness.0), "seed {seed}");

        let vector = state_vector_of(log.iter().map(Vec::as_slice)).unwrap();
        let vector: yrs::StateVector = yrs::updates::decoder::Decode::decode_v1(&vector).unwrap();
        assert_eq!(vector, yrs::ReadTxn::state_vector(&witness.0.transact()), "seed {seed}");
    }
}

#[test]
fn a_streak_that_goes_on_in_a_deleted_node_is_seen_to_be_lost() {
    let (ada, bob, mut replica) = (Client::new(1), Client::new(2), Replica::new());
    let mut line = None;
    let made = ada.edit(|txn| {
        let root = txn.get_or_insert_xml_fragment("xml");
        let paragraph = root.push_back(txn, XmlElementPrelim::empty("p"));
        line = Some(paragraph.push_back(txn, XmlTextPrelim::new("")));
    });
    let types = |letter| ada.edit(|txn| line.as_ref().unwrap().push(txn, letter));
    for update in [made.clone(), types("a"), types("b")] {
        assert_eq!(replica.apply(&update), Ok(AS_SENT));
    }
    bob.receive(&made);
    replica.apply(&bob.edit(|txn| txn.get_or_insert_xml_fragment("xml").remove(txn, 0))).unwrap();

    let mut one_by_one = loaded(&[replica.state()]);
    for update in [types("c"), types("d")] {
        assert_eq!(replica.apply(&update), one_by_one.apply(&update));
        one_by_one = loaded(&[one_by_one.state()]);
    }
}

#[test]
fn text_under_a_key_never_makes_a_streak() {
    // Client 1 sets the key "k" of the root "map" to a character, then replaces that twice.
    let first = [1, 1, 1, 0, 0x24, 1, 3, b'm', b'a', b'p', 1, b'k', 1, b'a', 0];
    let next = |clock: u8| [1, 1, 1, clock, 0xa4, 1, clock - 1, 1, b'b', 0];
    let mut replica = loaded(&[first]);
    for clock in [1, 2] {
        replica.apply(&next(clock)).unwrap();
    }
    let deleted = yrs::ReadTxn::snapshot(&replica.doc().transact()).delete_set;
    assert!(deleted.contains(&yrs::ID::new(yrs::ClientID::new(1), 1)));
}
