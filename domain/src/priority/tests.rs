use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn with_items(revision: i32, count: usize) -> PriorityEdit {
    let checklist = Some(vec![ChecklistItem { text: "Step".into(), done: false }; count]);
    let outcome = Some("Ship".into());
    PriorityEdit { expected_revision: revision, outcome, checklist, ..PriorityEdit::default() }
}

#[test]
fn a_checklist_over_a_lowered_limit_can_shrink_but_not_grow() {
    let blank = Priority::blank(PriorityId::generate(), NOW);
    let five = blank.edited(with_items(0, 5), &Limits::DEFAULT, NOW).unwrap();
    let lowered = Limits { checklist_items: 2, ..Limits::DEFAULT };
    let four = five.edited(with_items(1, 4), &lowered, NOW).unwrap();
    let refusal = four.edited(with_items(2, 5), &lowered, NOW).unwrap_err();
    assert_eq!(refusal.code(), "priority_limit_reached");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn an_order_is_taken_exactly_when_it_names_each_priority_once(
        picks in prop::collection::vec(0..4_usize, 2..5),
    ) {
        let known: Vec<_> = (0..4).map(|_| PriorityId::generate()).collect();
        let order = Order { ids: known[..3].to_vec(), revision: 3 };
        let ids: Vec<_> = picks.iter().map(|it| known[*it]).collect();
        let expected = match picks.len() == 3 && (0..3).all(|it| picks.contains(&it)) {
            true => Ok(Order { ids: ids.clone(), revision: 4 }),
            false => Err(Refusal::PriorityOrderInvalid),
        };
        prop_assert_eq!(order.clone().rearranged(3, ids.clone()), expected);
        prop_assert_eq!(order.rearranged(2, ids), Err(Refusal::PriorityOrderConflict));
    }
}
