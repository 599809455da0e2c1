//! What honest clients do.

use yrs::{Text, Transact, WriteTxn, XmlElementPrelim, XmlFragment, XmlTextPrelim};

use super::support::{AS_SENT, Client, loaded, text};
use crate::{Applied, Rejected, Replica, typed_text};

#[test]
fn a_keystroke_is_passed_on_as_sent_and_only_once() {
    let (ada, mut replica) = (Client::new(1), Replica::new());
    for update in [ada.insert(0, "hi"), ada.delete(0, 1)] {
        assert_eq!(replica.adds_nothing(&update), Ok(false));
        assert_eq!(replica.apply(&update), Ok(AS_SENT));
        assert_eq!(replica.adds_nothing(&update), Ok(true));
        assert_eq!(replica.apply(&update), Ok(Applied::Nothing));
    }
    assert_eq!(text(&replica), "i");
}

#[test]
fn a_whole_state_is_trimmed_to_what_is_new() {
    let ada = Client::new(1);
    let first = ada.insert(0, &"long ".repeat(100));
    let mut replica = loaded(&[&first]);
    ada.insert(500, "end");

    let Ok(Applied::Changed { trimmed: Some(trimmed), .. }) = replica.apply(&ada.state()) else {
        panic!("not trimmed");
    };
    assert!(trimmed.len() < 20);
    assert_eq!(text(&loaded(&[first, trimmed])), "long ".repeat(100) + "end");
}

#[test]
fn an_early_update_leaves_no_trace_and_applies_later() {
    let (ada, bob, mut replica) = (Client::new(1), Client::new(2), Replica::new());
    let first = ada.insert(0, "ab");
    bob.receive(&first);
    let early = [ada.insert(2, "c"), bob.insert(1, "-"), bob.delete(0, 1)];
    for update in &early {
        assert_eq!(replica.apply(update), Err(Rejected::Gap));
    }
    replica.apply(&first).unwrap();
    assert_eq!(text(&replica), "ab");
    for update in &early {
        assert_eq!(replica.apply(update), Ok(AS_SENT));
    }
    assert_eq!(text(&replica), "-bc");
}

#[test]
fn a_merged_update_may_skip_what_is_already_here() {
    let ada = Client::new(1);
    let [a, b, c] = [ada.insert(0, "a"), ada.insert(1, "b"), ada.insert(2, "c")];
    let merged = yrs::merge_updates_v1([&a, &c]).unwrap();
    assert_eq!(Replica::new().apply(&merged), Err(Rejected::Gap));
    let mut replica = loaded(&[a, b]);
    replica.apply(&merged).unwrap();
    assert_eq!(text(&replica), "abc");
}

#[test]
fn clients_can_build_on_an_edit_made_in_the_replicas_own_doc() {
    let (ada, mut replica) = (Client::new(1), Replica::new());
    replica.doc().get_or_insert_text("text").push(&mut replica.doc().transact_mut(), "seed");
    ada.receive(&replica.state());
    assert_eq!(replica.apply(&ada.insert(4, "!")), Ok(AS_SENT));
    assert_eq!(text(&replica), "seed!");
}

#[test]
fn typing_into_a_deleted_node_is_reported_also_after_a_reload() {
    let (ada, bob) = (Client::new(1), Client::new(2));
    let root = ada.0.get_or_insert_xml_fragment("xml");
    let mut line = None;
    let created = ada.edit(|txn| {
        let paragraph = root.push_back(txn, XmlElementPrelim::empty("paragraph"));
        line = Some(paragraph.push_back(txn, XmlTextPrelim::new("old")));
    });
    bob.receive(&created);
    let deleted = bob.edit(|txn| txn.get_or_insert_xml_fragment("xml").remove(txn, 0));
    let typed = ada.edit(|txn| {
        let line = line.unwrap();
        line.push(txn, "new 🙂 words?");
        line.remove_range(txn, 15, 1);
    });

    let live = loaded(&[created, deleted]);
    for mut replica in [loaded(&[live.state()]), live] {
        let lost_text = Some("new 🙂 words".to_owned());
        assert!(
            matches!(replica.apply(&typed), Ok(Applied::Changed { lost_text: lost, .. }) if lost == lost_text)
        );
    }
}

#[test]
fn typed_text_follows_the_author() {
    let (ada, bob) = (Client::new(1), Client::new(2));
    ada.receive(&bob.insert(0, "[]"));
    let mut updates = vec![
        ada.insert(1, "he"),
        ada.insert(3, "lx"),
        ada.delete(4, 1),
        ada.insert(4, "lo 🙂"),
        ada.insert(0, "top"),
    ];
    updates.push(updates[0].clone());
    assert_eq!(typed_text(updates.iter().map(Vec::as_slice)), "hello 🙂\ntop");
}
