//! Updates that cut or delete in a great many places.

use yrs::encoding::write::Write;
use yrs::{
    GetString, ReadTxn, Text, Transact, WriteTxn, XmlElementPrelim, XmlFragment, XmlTextPrelim,
};

use super::support::{AS_SENT, Client, contents, loaded, text};
use crate::{Applied, Rejected, Replica};

/// Deletes that many of client 1's clocks, each with one left between it and the next.
fn shreds(count: u32) -> Vec<u8> {
    let mut update = vec![0, 1, 1];
    update.write_var(count);
    for range in 0..count {
        update.write_var(2 * range);
        update.push(1);
    }
    update
}

/// Applies the update, and says whether that made the document afresh.
#[track_caller]
fn reloads(replica: &mut Replica, update: &[u8], expected: Applied) -> bool {
    let before = replica.doc().guid();
    assert_eq!(replica.apply(update), Ok(expected));
    replica.doc().guid() != before
}

#[test]
fn many_deletions_in_one_long_block_reload_the_document_and_a_few_do_not() {
    let ada = Client::new(1);
    let mut replica = loaded(&[ada.insert(0, &"ab".repeat(50_000))]);
    assert!(!reloads(&mut replica, &shreds(40), AS_SENT));
    assert!(reloads(&mut replica, &shreds(20_000), AS_SENT));
    assert_eq!(text(&replica), "b".repeat(20_000) + &"ab".repeat(30_000));

    // A client that reconnects lists them all again.
    assert!(!reloads(&mut replica, &shreds(20_000), Applied::Nothing));
    ada.receive(&shreds(20_000));
    assert!(reloads(&mut replica, &ada.delete(0, 80_000), AS_SENT));
    assert_eq!(text(&replica), "");
}

#[test]
fn many_insertions_in_one_long_block_reload_the_document() {
    let (ada, bob) = (Client::new(1), Client::new(2));
    let long = ada.insert(0, &"ab".repeat(100_000));
    bob.receive(&long);
    let marks = bob.edit(|txn| {
        let text = txn.get_or_insert_text("text");
        (0..1000).rev().for_each(|at| text.insert(txn, 2 * at + 1, "-"));
    });
    let mut replica = loaded(&[long]);
    assert!(reloads(&mut replica, &marks, AS_SENT));
    assert_eq!(text(&replica), "a-b".repeat(1000) + &"ab".repeat(99_000));
}

#[test]
fn all_of_a_long_paste_can_be_deleted() {
    let ada = Client::new(1);
    let root = ada.0.get_or_insert_xml_fragment("xml");
    let paragraph = || XmlElementPrelim::new("p", [XmlTextPrelim::new("line").into()]);
    let paste = ada.edit(|txn| (0..20_000).for_each(|_| _ = root.insert(txn, 0, paragraph())));
    let mut replica = loaded(&[paste]);
    let clear = ada.edit(|txn| root.remove_range(txn, 1, 19_999));
    assert!(reloads(&mut replica, &clear, AS_SENT));
    let (doc, theirs) = (replica.doc(), ada.0.transact().snapshot());
    assert_eq!(doc.get_or_insert_xml_fragment("xml").get_string(&doc.transact()), "<p>line</p>");
    assert_eq!(doc.transact().snapshot(), theirs);
}

#[test]
fn deleting_a_long_node_without_listing_its_content_reloads_the_document() {
    for (length, is_long) in [(100, false), (100_000, true)] {
        let ada = Client::new(1);
        let root = ada.0.get_or_insert_xml_fragment("xml");
        root.push_back(&mut ada.0.transact_mut(), XmlTextPrelim::new("a".repeat(length)));
        let mut replica = loaded(&[ada.state()]);
        assert_eq!(reloads(&mut replica, &shreds(1), AS_SENT), is_long);
        ada.receive(&shreds(1));
        assert_eq!(replica.state(), ada.state());
    }
}

#[test]
fn deletions_that_would_make_millions_of_pieces_are_refused() {
    let (ada, count) = (Client::new(1), (1 << 21) + 1);
    let mut replica = loaded(&[ada.insert(0, &"ab".repeat(count as usize))]);
    assert_eq!(replica.apply(&shreds(count)), Err(Rejected::TooShredded));
    assert_eq!(text(&replica).len(), 2 * count as usize);
    assert_eq!(replica.apply(&ada.delete(0, 2 * count)), Ok(AS_SENT));
}

#[test]
fn a_reload_finds_the_text_that_went_into_a_deleted_node() {
    let (ada, bob) = (Client::new(1), Client::new(2));
    let root = ada.0.get_or_insert_xml_fragment("xml");
    let line = root.push_back(&mut ada.0.transact_mut(), XmlTextPrelim::new("line"));
    bob.receive(&ada.state());
    bob.edit(|txn| txn.get_or_insert_xml_fragment("xml").remove(txn, 0));
    let mut replica = loaded(&[bob.state()]);
    replica.reloads_for = |_, _, _| true;
    let typing = ada.edit(|txn| line.insert(txn, 2, "lost"));
    let lost = Applied::Changed { trimmed: None, lost_text: Some("lost".into()) };
    assert!(reloads(&mut replica, &typing, lost));
    assert!(reloads(&mut replica, &typing, Applied::Nothing));
}

#[test]
fn a_load_cuts_surrogate_pairs_as_each_update_did() {
    for (from, len) in (0..8).flat_map(|from| (1..=8 - from).map(move |len| (from, len))) {
        let first = Client::new(1).insert(0, "é🙂🙂漢🙂");
        let deletion = vec![0, 1, 1, 1, from, len];
        let insertion = vec![1, 1, 2, 0, 0x84, 1, 8 - len, 1, b'x', 0];
        let log = [first, insertion, deletion];
        let mut follower = Replica::new();
        log.iter().for_each(|update| follower.restore(update).unwrap());
        assert_eq!(contents(loaded(&log).doc()), contents(follower.doc()), "{from}, {len}");
    }
}
