//! A write edits inside the nodes that are there, so that what people do meanwhile survives.

use markdoc::Error;
use yrs::{Assoc, IndexedSequence, StickyIndex, Transact};

use crate::support::Page;

#[test]
fn offline_typing_survives_a_rewording_of_its_block() {
    for (before, leaf, after) in [
        ("Ship it soon\n", &[0][..], "Intro\n\nWe **ship** it soon\n\nOutro\n"),
        ("# Ship it soon\n", &[0], "### Send it soon\n"),
        ("- a\n- Ship it soon\n", &[0, 1, 0], "- a\n- new\n- [x] Send it soon\n"),
        ("- [ ] Ship it soon\n", &[0, 0, 0], "- [x] Ship it soon\n- plain\n"),
        ("|a|\n|-|\n|Ship it soon|\n", &[0, 1, 0, 0], "|n|a|\n|-|-:|\n|1|Send it soon|\n"),
        ("```\nShip it soon\n```\n", &[0], "```sh\nfirst\nSend it soon\n```\n"),
    ] {
        let mut page = Page::new(before);
        let offline = page.tab();
        offline.type_in(leaf, 7, " very");
        page.write(after);
        page.receive(&offline);
        assert!(page.read().contains("it very soon"), "{}", page.read());
    }
}

#[test]
fn hundreds_of_changes_in_one_paragraph_leave_the_words_between_them() {
    let text = |word| format!("{}end\n", format!("é🙂 **bold** {word} stays ").repeat(200));
    let mut page = Page::new(&text("old"));
    let offline = page.tab();
    offline.type_in(&[0], 19 * 150 + 15, "!");
    page.write(&text("new"));
    assert_eq!(page.tree(), Page::new(&text("new")).tree());
    page.receive(&offline);
    assert_eq!(page.read().matches("new st!ays").count(), 1);
}

#[test]
fn a_caret_stays_where_it_was() {
    let mut page = Page::new("One two three\n");
    let caret = page.text_of(&[0]).sticky_index(&page.doc.transact(), 9, Assoc::After).unwrap();
    page.write("First, two three\n");
    assert_eq!(caret.get_offset(&page.doc.transact()).unwrap().index, 12);
}

#[test]
fn the_writers_cursor_is_at_the_end_of_its_last_change() {
    let mut page = Page::new("One\n\n😀 two three\n");
    let cursor = page.write("Uno\n\n😀 dos three\n").cursor.unwrap();
    let cursor: StickyIndex = serde_json::from_value(cursor).unwrap();
    assert_eq!(cursor.get_offset(&page.doc.transact()).unwrap().index, 6);
}

#[test]
fn what_markdown_cannot_show_stays() {
    let mut page = Page::new("One\n\nTwo\n\n<a>\n\n- x\n");
    page.type_in(&[0], 3, " ");
    page.type_in(&[1], 3, " ");
    page.type_in(&[2], 3, "\n\nnot html");
    page.add(&[3, 0, 1], &["paragraph"], "");
    page.add(&[1], &["paragraph"], "");
    let (text, tree) = (page.read(), page.tree());
    assert_eq!(page.write(&text).update, None);

    page.write(&text.replace("Two", "Deux").replace("- x", "- y"));
    assert_eq!(page.tree(), tree.replace("Two", "Deux").replace("\"x\"", "\"y\""));
}

#[test]
fn a_change_of_spelling_alone_is_kept_without_an_update() {
    assert_eq!(Page::new("- *a*\n").write("* _a_").update, None);
}

#[test]
fn one_word_in_a_long_document_is_a_small_update() {
    let text: String = (0..2000).map(|n| format!("- Item number {n} of a long list\n")).collect();
    let mut page = Page::new(&text);
    let mut tab = page.tab();
    let text = text.replace("number 1000 ", "no. 1000 ");
    let update = page.write(&text).update.unwrap();
    assert!(update.len() < 100, "{} bytes", update.len());
    tab.apply(&update);
    assert_eq!(tab.read(), text);
}

#[test]
fn nesting_past_the_limit_is_refused_and_changes_nothing() {
    let mut page = Page::new(&format!("{}deep\n", "> ".repeat(98)));
    let before = page.read();
    for text in [
        "> ".repeat(99),
        ">".repeat(100_000),
        "- ".repeat(50_000),
        "*a ".repeat(5000) + &"a* ".repeat(5000),
    ] {
        assert_eq!(page.view.write(&page.doc, &format!("{text}x")).unwrap_err(), Error::TooDeep);
        assert_eq!(page.read(), before);
    }
}

#[test]
fn a_task_with_no_text_is_a_task() {
    for end in ["", " ", "\n", " \n", " \n\n\n", "  \r\n\r\n"] {
        let tree = Page::new(&format!("- [x]{end}")).tree();
        assert_eq!(tree, "taskList(taskItem[checked=true](paragraph()))", "{end:?}");
    }
}

#[test]
fn a_tag_that_was_a_paragraph_only_where_it_stood_keeps_its_node() {
    let mut page = Page::new("[x]: /y\n<b>\n");
    page.add(&[1], &["blockquote", "paragraph"], "Between");
    let (text, tree) = (page.read(), page.tree());
    assert_eq!(text, "[x]: /y\n\n> Between\n\n<b>\n");
    page.write(&text);
    assert_eq!(page.tree(), tree);
}
