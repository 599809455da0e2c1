//! A write from an old version keeps what was typed since, or says that it cannot.

use markdoc::{Conflict, merge};

#[test]
fn changes_to_different_words_are_both_kept() {
    for (base, current, sent, merged) in [
        ("the quick fox", "the slow fox", "the quick dog", "the slow dog"),
        ("a cat\n", "a cat sat\n", "a dog\n", "a dog sat\n"),
        ("one\n", "one more\n", "one\n\nTwo\n", "one more\n\nTwo\n"),
        ("one", "one\n\nTwo", "one more", "one more\n\nTwo"),
        ("- a\n", "- a\n- b\n", "- a\n- c\n", "- a\n- b\n- c\n"),
        ("- a\n- b\n", "- b\n", "- a\n- c\n", "- c\n"),
        ("Go now.\n", "Go right now.\n", "Go **now**.\n", "Go right **now**.\n"),
        ("今日は晴れです。", "明日は晴れです。", "今日は雨です。", "明日は雨です。"),
        (
            "Alpha one two.\n\nBeta three four.\n",
            "Alpha one two.\n\nBeta three more four.\n",
            "New.\n\nAlpha 1 two.\n\nB three four.\n",
            "New.\n\nAlpha 1 two.\n\nB three more four.\n",
        ),
    ] {
        assert_eq!(merge(base, current, sent).as_deref(), Ok(merged));
    }
}

#[test]
fn a_change_that_both_made_is_made_once() {
    assert_eq!(merge("a b c", "a X c", "a X d").unwrap(), "a X d");
    assert_eq!(merge("a\n", "a\nb\nc\n", "a\nb\n").unwrap(), "a\nb\nc\n");
    assert_eq!(merge("a b c", "a c", "a c").unwrap(), "a c");
}

#[test]
fn a_true_overlap_is_a_conflict() {
    for (base, current, sent) in [
        ("on Monday", "on Tuesday", "on Friday"),
        ("colour", "Colour", "color"),
        ("don't", "Don't", "don'ts"),
        ("go .", "go x.", "go y."),
        ("a\n\nold\n\nb\n", "a\n\nold news\n\nb\n", "a\n\nb\n"),
        ("a\n\nold\n\nb\n", "a\n\nVery old\n\nb\n", "a\n\nb\n"),
        ("👩‍👩‍👧", "👨‍👩‍👧", "👩‍👩‍👦"),
        ("🇩🇪", "🇧🇪", "🇩🇰"),
        ("Body", "---\na: 1\n---\nBody", "---\nb: 2\n---\nBody"),
    ] {
        assert!(merge(base, current, sent).is_err(), "{:?}", merge(base, current, sent));
        assert!(merge(base, sent, current).is_err(), "{:?}", merge(base, sent, current));
    }
    assert_eq!(merge("a\nb\n", "new\na\nx\n", "a\ny\n"), Err(Conflict { line: 3 }));
}

#[test]
fn a_writer_that_drops_crlf_and_the_bom_has_changed_neither() {
    let base = "\u{feff}one\r\ntwo\r\n";
    assert_eq!(merge(base, base, "one\ntwo\n").unwrap(), base);
    let merged = merge(base, "\u{feff}one!\r\ntwo\r\n", "one\n2\nthree\n").unwrap();
    assert_eq!(merged, "\u{feff}one!\r\n2\r\nthree\r\n");
    assert_eq!(merge("one\n", "one\n", base).unwrap(), base);
}
