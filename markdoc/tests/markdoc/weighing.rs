//! Refusing a text for what it would cost, before that is spent.

use markdoc::{Error, Markdown, Replica};

use crate::support::{Page, SAMPLE};

#[test]
fn the_estimate_lets_through_what_fits_and_refuses_what_clearly_does_not() {
    let link = format!("[{}](/{})\n\n", "a *b* ".repeat(20), "x".repeat(500));
    let table = format!("a|b|c\n-|-|-\n{}\n", "1|2\n".repeat(20));
    for part in ["- a\n", "-\n", "> a\n\n", "# a\n", "*a* `b` ", "a\\\n", &link, &table, SAMPLE] {
        let (text, replica) = (part.repeat(3000 / part.len() + 1), Replica::new());
        let edit = Markdown::new("").write(replica.doc(), &text).unwrap();
        let size = edit.update.unwrap().len();
        let within = |room| Markdown::new("").write_within(Replica::new().doc(), &text, room).err();
        // Ids are shorter in a small document than the estimate has them, and some are by chance.
        assert_eq!(within(size * 5 / 4), None, "{part:?}");
        assert_eq!(within(size / 2), Some(Error::TooLarge), "{part:?}");
    }
}

#[test]
fn a_small_edit_that_turns_code_into_a_long_list_is_weighed_and_changes_nothing() {
    let (list, mut page) = ("- a\n".repeat(1000), Page::new("Intro\n"));
    let fenced = format!("Intro\n\n```\n{list}");
    page.view.write_within(&page.doc, &fenced, 10_000).unwrap();
    let refusal = page.view.write_within(&page.doc, &fenced.replace("```\n", ""), 10_000);
    assert_eq!(refusal.err(), Some(Error::TooLarge));
    assert_eq!(page.read(), fenced);
}

#[test]
fn tables_of_missing_cells_are_refused_and_shown_as_text_if_they_are_typed() {
    let table = format!("{}\n{}\n{}\n", "|a".repeat(500), "|-".repeat(500), "b\n".repeat(500));
    let mut page = Page::new("");
    assert_eq!(page.view.write(&page.doc, &table.repeat(3)).err(), Some(Error::TooSparse));
    page.add(&[0], &["htmlBlock"], &table.repeat(3));
    assert!(page.view.read(&page.doc).len() < 10 * table.len());
}
