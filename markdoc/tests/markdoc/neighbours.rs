//! Blocks that name any two neighbours, whether or not those were ever side by side. Undo makes
//! some of these, and a mutated update finds a harmful one about once in 300,000 tries.

use markdoc::{Applied, Replica};
use rand::RngExt;
use rand::seq::IndexedRandom;
use yrs::encoding::write::Write;
use yrs::{GetString, Transact};

use crate::random::for_seeds;

/// A client and a clock.
type Id = (u8, u8);

fn typed((client, clock): Id, left: Option<Id>, right: Option<Id>, text: &str) -> Vec<u8> {
    let info = 4 | left.map_or(0, |_| 0x80) | right.map_or(0, |_| 0x40);
    let mut update = vec![1, 1, client, clock, info];
    update.extend([left, right].into_iter().flatten().flat_map(<[u8; 2]>::from));
    if left.or(right).is_none() {
        update.extend(b"\x01\x04text");
    }
    update.write_string(text);
    update.push(0);
    update
}

fn shown(replica: &Replica) -> String {
    replica.doc().get_or_insert_text("text").get_string(&replica.doc().transact())
}

/// The text as the replica has it, as its log gives it back, and as its state does.
fn three_ways(updates: Vec<Vec<u8>>) -> [String; 3] {
    let [mut live, mut from_log, mut from_state] = [(); 3].map(|()| Replica::new());
    for update in updates {
        let Ok(Applied::Changed { trimmed, .. }) = live.apply(&update) else { panic!("refused") };
        from_log.restore(&trimmed.unwrap_or(update)).unwrap();
    }
    from_state.restore(&live.state()).unwrap();
    [&live, &from_log, &from_state].map(shown)
}

#[test]
fn a_block_never_lands_inside_what_was_typed_after_its_left_neighbour() {
    let first = typed((1, 0), None, None, "abc");
    let between_a_and_c = typed((2, 0), Some((1, 0)), Some((1, 2)), "X");
    let after_b = typed((3, 0), Some((1, 1)), None, "Y");
    let one_way = three_ways(vec![first.clone(), between_a_and_c.clone(), after_b.clone()]);
    assert_eq!(one_way, ["aXbcY"; 3]);
    assert_eq!(three_ways(vec![first, after_b, between_a_and_c]), one_way);
}

#[test]
fn any_neighbours_give_the_same_order_at_each_load() {
    for_seeds(2000, |rng| {
        let (mut ids, mut clocks, mut letters) = (Vec::<Id>::new(), [0; 4], 'A'..);
        let mut updates = Vec::new();
        for _ in 0..rng.random_range(3..16) {
            let client = rng.random_range(0..4_u8);
            let [left, right] =
                [(); 2].map(|()| ids.choose(rng).copied().filter(|_| rng.random_ratio(4, 5)));
            let text: String = letters.by_ref().take(rng.random_range(1..4)).collect();
            let clock = &mut clocks[usize::from(client)];
            updates.push(typed((client, *clock), left, right, &text));
            for _ in text.chars() {
                ids.push((client, *clock));
                *clock += 1;
            }
        }
        let [live, from_log, from_state] = three_ways(updates.clone());
        assert_eq!([&from_log, &from_state], [&live; 2], "{updates:?}");
    });
}
