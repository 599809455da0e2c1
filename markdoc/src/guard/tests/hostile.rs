//! Updates made by hand, each of which harms yrs or a Yjs peer if it gets through.

use yrs::encoding::write::Write;

use super::support::{AS_SENT, Client, loaded, text, update};
use crate::{Applied, Malformed, Rejected, Replica};

/// An array inside the one made at the clock before.
fn nested_array(clock: u32) -> Vec<u8> {
    let Some(parent) = clock.checked_sub(1) else { return b"\x07\x01\x01r\0".to_vec() };
    let mut block = vec![7, 0, 9];
    block.write_var(parent);
    block.push(0);
    block
}

#[test]
fn deep_nesting_in_one_update_is_refused() {
    let arrays: Vec<_> = (0..10_000).map(nested_array).collect();
    let types = update(0, &arrays);
    let values = update(0, &[&[b"\x08\x01\x01r\x01", &*[117, 1].repeat(10_000), &[126]].concat()]);
    for deep in [types, values] {
        let mut replica = Replica::new();
        assert_eq!(replica.apply(&deep), Err(Rejected::TooDeep));
        assert_eq!(replica.state(), [0, 0]);
    }

    let mut embed = b"\x05\x01\x01r".to_vec();
    embed.write_string(&("[".repeat(10_000) + &"]".repeat(10_000)));
    assert!(matches!(Replica::new().apply(&update(0, &[&embed])), Err(Rejected::Malformed(_))));
}

#[test]
fn depth_is_counted_across_updates_and_reloads() {
    let mut live = Replica::new();
    for clock in 0..100 {
        assert_eq!(live.apply(&update(clock, &[&nested_array(clock)])), Ok(AS_SENT));
    }
    for mut replica in [loaded(&[live.state()]), live] {
        assert_eq!(replica.apply(&update(100, &[&nested_array(100)])), Err(Rejected::TooDeep));
        // The same place, named only through a neighbour.
        let (letter, array_after_it) = (b"\x04\0\x09\x63\x01x", b"\x87\x09\x64\0");
        assert_eq!(replica.apply(&update(100, &[letter])), Ok(AS_SENT));
        assert_eq!(replica.apply(&update(101, &[array_after_it])), Err(Rejected::TooDeep));
    }
}

#[test]
fn a_huge_count_is_refused_before_anything_is_allocated() {
    let huge = [0x80, 0x80, 0x80, 0x40];
    let refusal = Rejected::from(Malformed("a count is larger than the bytes that follow it"));
    let before: [&[u8]; 5] = [b"", b"\x01", b"\0", b"\0\x01\x09", b"\x01\x01\x09\0\x08\x01\x01r"];
    for start in before {
        assert_eq!(Replica::new().apply(&[start, &huge].concat()), Err(refusal));
    }
    assert_eq!(Replica::new().diff(&huge), Err(refusal));
}

#[test]
fn each_refusal_names_its_cause_and_changes_nothing() {
    let cases: [(&[&[u8]], &str); 11] = [
        (&[b"\x04\x01\x01r\x01\xff"], "a string is not UTF-8"),
        (&[b"\x04\x01\x01r\0"], "a block is empty"),
        (&[b"\0\xff\xff\xff\xff\x0f"], "a clock is too large"),
        (&[b"\x14\x01\x01r\x01x"], "a block has an unknown kind of content"),
        (&[b"\x05\x01\x01r\x01{"], "an embed or a format is not JSON"),
        (&[b"\x09\x01\x01r\x01g\x7e"], "a subdocument's options are not an object"),
        (&[b"\x84\x09\0\x01x"], "a block depends on itself"),
        (&[b"\x04\0\x01\0\x01x"], "a parent is not a shared type"),
        (&[b"\x24\x01\x01r\x01k\x02xy"], "a key has several values at once"),
        (
            &[b"\x04\x01\x01r\x01x", b"\xc4\x09\0\x01\x01\x01y"],
            "a block's neighbours have different parents",
        ),
        (&[b"\0\x01", b"\xc4\x09\0\x01\x01\x01y"], "a block's neighbours have different parents"),
    ];
    for (blocks, cause) in cases {
        let mut replica = loaded(&[Client::new(1).insert(0, "abc")]);
        assert_eq!(replica.apply(&update(0, blocks)), Err(Malformed(cause).into()));
        assert_eq!(replica.apply(&update(0, &[b"\x84\x01\x02\x01d"])), Ok(AS_SENT), "{cause}");
        assert_eq!(text(&replica), "abcd");
    }
}

#[test]
fn a_block_with_backwards_neighbours_follows_the_left_one_for_everyone() {
    let first = Client::new(20).insert(0, "abcd");
    let mut replica = loaded(&[&first]);
    let after_c_before_b = update(0, &[b"\xc4\x14\x02\x14\x01\x01x"]);
    let Ok(Applied::Changed { trimmed: Some(mended), .. }) = replica.apply(&after_c_before_b)
    else {
        panic!("not mended");
    };
    for replica in [loaded(&[first, mended]), loaded(&[replica.state()]), replica] {
        assert_eq!(text(&replica), "abcxd");
    }
}

#[test]
fn json_that_only_javascript_reads_is_mended_and_stored_so() {
    let mut embed = b"\x05\x01\x04text".to_vec();
    embed.write_string(r#"["\ud83d",10000000000000000000]"#);
    let mut replica = Replica::new();
    let Ok(Applied::Changed { trimmed: Some(mended), .. }) = replica.apply(&update(0, &[&embed]))
    else {
        panic!("not mended");
    };
    assert_eq!(loaded(&[mended]).state(), replica.state());
}

#[test]
fn what_a_replica_accepts_after_compaction_is_replayed_by_one_that_remembers_more() {
    let ada = Client::new(1);
    let mut elder = loaded(&[ada.insert(0, "ab"), ada.delete(0, 1)]);
    let mut compacted = loaded(&[elder.state()]);
    let child_of_a_letter = update(0, &[b"\x04\x00\x01\x00\x01x"]);
    assert!(compacted.apply(&child_of_a_letter).is_ok());
    assert!(elder.replay(&child_of_a_letter).is_ok());
    assert_eq!(elder.state(), compacted.state());
}
