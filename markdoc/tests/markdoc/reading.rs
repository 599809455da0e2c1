//! What people do in the editor, as Markdown.

use markdoc::Markdown;
use yrs::{Any, Array, Text, Transact};

use crate::support::{Page, SAMPLE};

fn typed(text: &str) -> String {
    let mut page = Page::new("");
    page.add(&[0], &["paragraph"], text);
    let markdown = page.read();
    assert_eq!(Page::new(&markdown).tree(), page.tree(), "{markdown:?}");
    markdown.trim_end().to_owned()
}

#[test]
fn typed_text_that_looks_like_markdown_stays_text() {
    for (text, markdown) in [
        ("# one", r"\# one"),
        ("1. one", r"1\. one"),
        ("---", r"\---"),
        ("- one", r"\- one"),
        ("> one", r"\> one"),
        ("one\n===", "one\n\\==="),
        ("*one* snake_case", r"\*one\* snake_case"),
        ("[one](two)", r"\[one](two)"),
        ("[ ] one", r"\[ ] one"),
        ("&amp; & more", r"\&amp; & more"),
    ] {
        assert_eq!(typed(text), markdown);
    }
}

#[test]
fn text_that_cannot_be_mistaken_is_not_escaped() {
    for text in [
        "snake_case_name",
        "2 * 3 * 4",
        "a < b > c",
        "[note] #1 (x)!",
        r"C:\temp",
        "R&D ~5",
        "a | b",
        "*.rs",
    ] {
        assert_eq!(typed(text), text);
    }
}

#[test]
fn an_edit_changes_only_its_own_words() {
    for (leaf, at, before, after) in [
        (&[1][..], 0, "Release notes\n", "X Release notes\n"),
        (&[2], 0, "You write", "X You write"),
        (&[3], 10, "Be brief", "X Be brief"),
        (&[4], 0, "Put the", "X Put the"),
        (&[6, 0, 1, 0, 0], 0, "Nested", "X Nested"),
        (&[7, 1, 1], 0, "echo", "X echo"),
        (&[8, 0, 0], 0, "Open", "X Open"),
        (&[10, 1, 0, 0], 0, "with a list", "X with a list"),
        (&[11, 1, 1, 0], 0, "|     1 |", "| X 1 |"),
        (&[12], 0, "tools: every", "X tools: every"),
        (&[13], 9, "with a tab", "X with a tab"),
        (&[16, 0], 0, "A footnote", "X A footnote"),
    ] {
        let mut page = Page::new(SAMPLE);
        page.type_in(leaf, at, "X ");
        assert_eq!(page.read(), SAMPLE.replacen(before, after, 1));
    }
}

#[test]
fn a_pipe_in_a_cell_stays_in_its_cell() {
    let mut page = Page::new("a|b\n-|-\n1|2\nshort\n3|4\n");
    page.type_in(&[0, 1, 0, 0], 1, "|x");
    page.add(&[0, 1, 1, 1], &["paragraph"], "more");
    assert_eq!(page.read(), "a|b\n-|-\n| 1\\|x | 2<br>more |\nshort\n3|4\n");
}

#[test]
fn marks_are_written_so_that_they_work() {
    for (text, (at, length), mark, markdown) in [
        ("one two three", (3, 5), "bold", "one **two** three"),
        ("one two", (3, 1), "italic", "one two"),
        ("unbelievable", (2, 6), "italic", "un*believ*able"),
        ("a(b)c", (1, 3), "bold", "&#97;**(b)**&#99;"),
        (r"a \`b\` c", (2, 3), "code", "a `` `b` `` c"),
        ("Hi!there", (3, 5), "link", r"Hi\![there](/to)"),
    ] {
        let mut page = Page::new(text);
        page.mark(&[0], at, length, mark);
        assert_eq!(page.read(), markdown);
    }
}

#[test]
fn a_new_item_follows_its_list() {
    let mut page = Page::new("+   one\n+   two\n\n7) a\n8) b\n");
    page.add(&[0, 1], &["listItem", "paragraph"], "new");
    page.add(&[1, 1], &["listItem", "paragraph"], "new");
    assert_eq!(page.read(), "+   one\n+ new\n+   two\n\n7) a\n8) new\n9) b\n");
}

#[test]
fn a_list_is_as_it_was_once_a_new_nested_item_has_text() {
    let mut page = Page::new("* one\n* two\n");
    page.add(&[0, 0, 1], &["bulletList", "listItem", "paragraph"], "");
    assert_eq!(page.read(), "* one\n\n  -\n* two\n");
    page.add(&[0, 0, 1, 0, 0, 0], &[], "new");
    assert_eq!(page.read(), "* one\n  - new\n* two\n");
}

#[test]
fn blocks_keep_their_meaning_among_new_neighbours() {
    let mut page =
        Page::new("- a\n\nbetween\n\n- b\n\nbetween\n\n    code\n\n__end__\n\n```\nopen");
    page.delete(&[3]);
    page.delete(&[1]);
    page.add(&[5], &["paragraph"], "after");
    let text = page.read();
    assert_eq!(Page::new(&text).tree(), page.tree(), "{text}");
    assert!(text.contains("__end__"), "{text}");
}

#[test]
fn a_comment_left_open_swallows_nothing() {
    let mut page = Page::new("<!-- a -->\n\n__b__\n");
    page.text_of(&[0]).remove_range(&mut page.doc.transact_mut(), 6, 4);
    assert_eq!(page.read(), "\\<!-- a\n\n__b__\n");
}

#[test]
fn a_reference_link_follows_its_definition() {
    let mut page = Page::new("See [it] and [that].\n\n[it]: /a\n");
    page.type_in(&[1], 8, "b\n[that]: /c");
    assert_eq!(page.read(), "See [it] and \\[that].\n\n[it]: /ab\n[that]: /c\n");
}

#[test]
fn any_tree_can_be_read_and_keeps_its_words() {
    let deep = vec!["blockquote"; 500];
    let shapes: [&[&str]; 8] = [
        &[],
        &["video", "caption"],
        &["listItem"],
        &["bulletList", "paragraph"],
        &["table", "paragraph"],
        &["table", "tableRow", "heading"],
        &["paragraph", "bulletList", "listItem"],
        &deep,
    ];
    for tags in shapes {
        let mut page = Page::new("First\n");
        page.add(&[1], tags, "words");
        let text = page.read();
        assert!(text.starts_with("First\n") && text.contains("words"), "{text}");
        page.write(&text.replace("words", "other words"));
    }
}

#[test]
fn values_of_other_types_do_no_harm() {
    let mut page = Page::new("# One\n");
    page.set(&[0], "level", Any::from_json("[99]").unwrap());
    page.text_of(&[0]).insert_embed(&mut page.doc.transact_mut(), 1, Any::from(7));
    let (as_text, as_array) =
        (page.doc.get_or_insert_text("default"), page.doc.get_or_insert_array("default"));
    as_text.insert(&mut page.doc.transact_mut(), 0, "a😀b");
    as_array.insert(&mut page.doc.transact_mut(), 0, 7);
    assert_eq!(page.read(), "# O\u{fffc}ne\n");
    page.write("Zero\n\n# One\n\nTwo\n");
}

#[test]
fn the_crdt_wins_over_a_kept_text_that_is_out_of_date() {
    let page = Page::new("# New\n\n*same*\n");
    assert_eq!(Markdown::new("Old\n\n_same_\n").read(&page.doc), "# New\n\n_same_\n");
}

#[test]
fn a_view_notices_a_second_view_and_a_reloaded_document() {
    let mut page = Page::new("One\n");
    Markdown::new("").read(&page.doc);
    page.type_in(&[0], 3, " two");
    assert_eq!(page.read(), "One two\n");

    let reloaded = page.tab();
    reloaded.type_in(&[0], 7, " three");
    assert_eq!(page.view.read(&reloaded.doc), "One two three\n");
}
