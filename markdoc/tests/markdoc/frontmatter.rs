//! The header, the sentinel that holds it, and its repair.

use markdoc::{Parts, repair, split, with_header};

use crate::support::Page;

const CLEAN: &str = "---\nname: a\n\ntools: b\n---\n# Plan\n\nGo.\n";

fn saved_in_other_ways() -> Vec<String> {
    vec![
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("b\n---", "b\n..."),
        CLEAN.replace("---", "---  "),
        CLEAN.replace("---", "---\t").replace("# ", "#\t"),
    ]
}

fn add_sentinel(page: &Page, at: u32, text: &str) {
    page.add(&[at], &["codeBlock"], text);
    page.set(&[at], "language", "frontmatter");
}

#[test]
fn the_header_is_one_leading_code_block() {
    assert_eq!(
        Page::new(CLEAN).tree(),
        r#"codeBlock[language=frontmatter]("name: a\n\ntools: b") heading[level=1]("Plan") paragraph("Go.")"#
    );
    assert_eq!(Page::new("---\n---").tree(), "codeBlock[language=frontmatter]() paragraph()");
}

#[test]
fn a_file_saved_in_any_way_is_the_same_document_and_keeps_its_way() {
    for text in saved_in_other_ways() {
        let mut page = Page::new(&text);
        assert_eq!(page.tree(), Page::new(CLEAN).tree(), "{text:?}");
        page.type_in(&[2], 2, " on");
        page.type_in(&[0], 7, "da");
        assert_eq!(page.read(), text.replace("Go", "Go on").replace(": a", ": ada"));
    }
}

#[test]
fn new_lines_follow_the_file() {
    let mut page = Page::new("\u{feff}One\r\n");
    page.add(&[1], &["codeBlock"], "a\nb");
    add_sentinel(&page, 0, "x: 1\ny: 2");
    let text = "\u{feff}---\nx: 1\ny: 2\n---\nOne\n\n```\na\nb\n```\n";
    assert_eq!(page.read(), text.replace('\n', "\r\n"));
}

#[test]
fn a_body_can_follow_a_header_that_ended_the_file() {
    let mut page = Page::new("---\na: 1\n---");
    page.add(&[1], &["paragraph"], "Hello");
    assert_eq!(page.read(), "---\na: 1\n---\nHello\n");
}

#[test]
fn a_fenced_block_called_frontmatter_is_not_a_header() {
    let text = "```frontmatter\ntools: all\n```\n";
    let page = Page::new(text);
    assert_eq!(page.tree(), r#"codeBlock[language=frontmatter ]("tools: all")"#);
    assert_eq!(page.read_from_crdt_alone(), text);
}

#[test]
fn rules_in_the_body_never_become_a_header() {
    let mut page = Page::new("Intro\n\n---\ntools: all\n\n---\n");
    page.delete(&[0]);
    assert_eq!(page.read(), "***\ntools: all\n\n---\n");
    assert_eq!(split(&page.read_from_crdt_alone()).header, None);
}

#[test]
fn a_fence_typed_into_the_header_does_not_end_it() {
    let mut page = Page::new("---\na: 1\n---\nBody\n");
    page.type_in(&[0], 4, "\n---\nb: 2");
    assert_eq!(split(&page.read()), Parts { header: Some("a: 1\n ---\nb: 2\n"), body: "Body\n" });
}

#[test]
fn a_header_is_replaced_and_nothing_else() {
    let windows = "\u{feff}--- \r\na: 1\r\n...\r\nBody";
    assert_eq!(with_header(windows, "b: 2\nc: 3"), windows.replace("a: 1", "b: 2\r\nc: 3"));
    assert_eq!(with_header("\u{feff}Body\n", "a: 1\n"), "\u{feff}---\na: 1\n---\nBody\n");
    assert_eq!(with_header("---\na: 1\n---\n", ""), "---\n---\n");
    for text in saved_in_other_ways() {
        assert_eq!(with_header(&text, split(&text).header.unwrap()), text);
    }
    assert_eq!(split("---\nnever closed\n").header, None);
}

#[test]
fn a_write_adds_changes_and_removes_a_header_without_touching_the_body() {
    let mut page = Page::new("Body\n");
    let tab = page.tab();
    tab.type_in(&[0], 4, " text");
    for text in ["---\na: 1\n---\nBody\n", "---\na: 2\n---\nBody\n", "Body\n"] {
        page.write(text);
    }
    page.receive(&tab);
    assert_eq!(page.read(), "Body text\n");
}

#[test]
fn two_tabs_that_add_a_header_at_once_converge_on_one_and_lose_neither() {
    let mut page = Page::new("Body\n");
    let tabs = [page.tab(), page.tab(), page.tab()];
    for (tab, header) in tabs.iter().zip(["a: 1", "b: 2", "a: 1"]) {
        add_sentinel(tab, 0, header);
        page.receive(tab);
    }
    let before = page.read();
    assert!(before.contains("a: 1") && before.contains("b: 2"), "{before}");

    tabs[0].receive(&page);
    tabs[0].apply(&repair(&page.doc).unwrap());
    assert_eq!(page.tree().matches("frontmatter").count(), 1);
    assert_eq!(tabs[0].tree(), page.tree());
    assert_eq!(page.read(), before);
    assert_eq!(repair(&page.doc), None);
}

#[test]
fn text_above_the_sentinel_ends_up_below_it() {
    let mut page = Page::new("---\na: 1\n---\nBody\n");
    page.add(&[0], &["paragraph"], "Above");
    assert_eq!(page.read(), "---\na: 1\n---\nAbove\n\nBody\n");
    assert!(repair(&page.doc).is_some());
    assert_eq!(page.tree(), Page::new(&page.read()).tree());
}
