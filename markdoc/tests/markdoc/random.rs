//! Seeded properties. A failure names its seed. `CREWROOM_SEEDS` sets how many are tried, and
//! `CREWROOM_FIRST_SEED` where they start.

use markdoc::{merge, repair};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use yrs::types::text::YChange;
use yrs::{Text, Transact, XmlFragment, XmlOut};

use crate::support::{Page, SAMPLE};

const TEXT: &[&str] = &[
    "a",
    "word",
    "two words",
    " ",
    " ",
    "\n",
    "*",
    "**",
    "_",
    "`",
    "``",
    "~",
    "#",
    "1.",
    "-",
    "---",
    "=",
    "+",
    ">",
    "<b>",
    "[",
    "]",
    "(",
    ")",
    "!",
    "|",
    "\\",
    "&amp;",
    "\"",
    ":",
    "日本",
    "。",
    "👩‍👩‍👧",
    "é",
    "\u{a0}",
    "\t",
];

const MARKDOWN: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "  ",
    "    ",
    "# ",
    "```",
    "- [ ] ",
    "| a | b |\n|-|-|\n",
    "[guide]",
    "[x]: /y\n",
    "<example>",
    "![i](s)",
    "\\\n",
    "[^1]",
    "*it*",
    "**bo**",
    "[t](u)",
];

const BLOCKS: &[&[&str]] = &[
    &["paragraph"],
    &["heading"],
    &["codeBlock"],
    &["htmlBlock"],
    &["blockquote", "paragraph"],
    &["bulletList", "listItem", "paragraph"],
    &["orderedList", "listItem", "paragraph"],
    &["taskList", "taskItem", "paragraph"],
    &["table", "tableRow", "tableHeader", "paragraph"],
];

pub fn for_seeds(count: u64, property: fn(&mut StdRng)) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |n| n.parse().unwrap());
    let (first, count) = (setting("CREWROOM_FIRST_SEED", 0), setting("CREWROOM_SEEDS", count));
    let fails = |seed: &u64| {
        std::panic::catch_unwind(|| property(&mut StdRng::seed_from_u64(*seed))).is_err()
    };
    let failed: Vec<_> = (first..first + count).filter(fails).take(8).collect();
    assert!(failed.is_empty(), "failed with seeds {failed:?}");
}

fn pick<T: Copy>(rng: &mut StdRng, from: &[T]) -> T {
    *from.choose(rng).unwrap()
}

fn words(rng: &mut StdRng, from: &[&str], most: usize) -> String {
    (0..rng.random_range(1..=most)).map(|_| pick(rng, from)).collect()
}

/// A UTF-16 offset between two characters.
fn offset(rng: &mut StdRng, text: &str) -> u32 {
    text[..text.floor_char_boundary(rng.random_range(0..=text.len()))].encode_utf16().count() as u32
}

fn mark_something(rng: &mut StdRng, page: &Page, leaf: &[u32], text: &str) {
    let (a, b) = (offset(rng, text), offset(rng, text));
    page.mark(
        leaf,
        a.min(b),
        a.abs_diff(b),
        pick(rng, &["bold", "italic", "strike", "code", "link"]),
    );
}

/// Each character of a leaf that can be seen, with its marks.
fn visible(page: &Page, leaf: &[u32]) -> Vec<(char, Vec<String>)> {
    let runs = page.text_of(leaf).diff(&page.doc.transact(), YChange::identity);
    let characters = runs.into_iter().flat_map(|run| {
        let mut marks: Vec<_> = run
            .attributes
            .iter()
            .flat_map(|marks| marks.keys().map(|name| name.to_string()))
            .collect();
        marks.retain(|name| name != "nesting");
        marks.sort();
        let text = run.insert.to_string(&page.doc.transact());
        text.chars().map(|c| (c, marks.clone())).collect::<Vec<_>>()
    });
    characters.filter(|(c, _)| !c.is_whitespace()).collect()
}

#[test]
fn marked_text_survives_a_round_trip() {
    for_seeds(1500, |rng| {
        let tags = pick(rng, &[BLOCKS[0], BLOCKS[1], BLOCKS[4], BLOCKS[5], BLOCKS[7], BLOCKS[8]]);
        let (text, leaf) = (words(rng, TEXT, 10), vec![0; tags.len()]);
        if text.trim().is_empty() {
            return;
        }
        let mut page = Page::new("");
        page.add(&[0], tags, &text);
        (0..rng.random_range(0..4)).for_each(|_| mark_something(rng, &page, &leaf, &text));
        let markdown = page.read();
        let again = Page::new(&markdown);
        assert_eq!(
            visible(&again, &leaf),
            visible(&page, &leaf),
            "{} as {markdown:?}",
            page.tree()
        );
    });
}

fn rewrite(rng: &mut StdRng, text: &str) -> String {
    let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
    let length = pick(rng, &[0, 0, 3, 20, 200]);
    let from = pick(rng, &[TEXT, MARKDOWN]);
    [&text[..start], &words(rng, from, 3), &text[text.floor_char_boundary(start + length)..]]
        .concat()
}

/// Walks down to some element, and types, marks, adds or deletes there.
fn edit_as_a_person(rng: &mut StdRng, page: &Page) {
    let mut path = Vec::new();
    loop {
        let parent = page.at(&path);
        let tag = page.tag(&path);
        let count = parent.len(&page.doc.transact());
        let index = rng.random_range(0..count.max(1));
        let child = parent.get(&page.doc.transact(), index);
        if let Some(XmlOut::Text(_)) = child {
            if index > 0 {
                return;
            }
            let runs = page.text_of(&path).diff(&page.doc.transact(), YChange::identity);
            let text: String =
                runs.into_iter().map(|run| run.insert.to_string(&page.doc.transact())).collect();
            return match tag == "paragraph" && rng.random_bool(0.3) {
                true => mark_something(rng, page, &path, &text),
                false => page.type_in(&path, offset(rng, &text), &words(rng, TEXT, 3)),
            };
        }
        path.push(index);
        let tags = match tag.as_str() {
            "" | "blockquote" | "listItem" | "taskItem" => pick(rng, BLOCKS),
            "bulletList" | "orderedList" => &BLOCKS[5][1..],
            "table" => &BLOCKS[8][1..],
            _ => &[],
        };
        match rng.random_range(0..8) {
            0 if !tags.is_empty() => return page.add(&path, tags, words(rng, TEXT, 3).trim()),
            1 if count > 1 => return page.delete(&path),
            _ if child.is_none() => return,
            _ => {}
        }
    }
}

#[test]
fn whatever_is_written_is_read_back() {
    for_seeds(60, |rng| {
        let mut text = SAMPLE.replace('\n', pick(rng, &["\n", "\r\n"]));
        let mut page = Page::new(&text);
        for _ in 0..8 {
            text = rewrite(rng, &text);
            page.write(&text);
            assert_eq!(
                page.read_from_crdt_alone(),
                Page::new(&text).read_from_crdt_alone(),
                "{text:?}"
            );
        }
    });
}

/// Markdown that nobody would write.
fn jumble(rng: &mut StdRng) -> String {
    let line = |rng: &mut StdRng| words(rng, MARKDOWN, 3) + &words(rng, TEXT, 3);
    (0..rng.random_range(1..5)).map(|_| line(rng) + pick(rng, &["", "\n", "\n\n"])).collect()
}

#[test]
fn any_text_can_replace_any_other() {
    for_seeds(500, |rng| {
        let mut page = Page::new(&jumble(rng));
        page.write(&jumble(rng));
    });
}

#[test]
fn people_and_writers_can_take_turns() {
    for_seeds(200, |rng| {
        let text = if rng.random_bool(0.2) { SAMPLE.to_owned() } else { jumble(rng) };
        let mut page = Page::new(&text);
        for _ in 0..8 {
            edit_as_a_person(rng, &page);
            repair(&page.doc);
            let text = page.read();
            let tree = page.tree();
            page.write(&text);
            assert_eq!(page.tree(), tree, "{text:?}");
            if rng.random_bool(0.3) {
                page.write(&rewrite(rng, &text));
            }
        }
    });
}

#[test]
fn a_merge_of_changes_to_different_words_has_them_all() {
    for_seeds(1000, |rng| {
        let [mut base, mut current, mut sent, mut both] = [const { String::new() }; 4];
        for n in 0..rng.random_range(1..30) {
            let (word, gap) = (format!("w{n}"), pick(rng, &[" ", " ", " ", ", ", "\n", "\n\n"]));
            let new = pick(rng, &["X", "X Y", "X W", "W X"])
                .replace('W', &word)
                .replace('X', &format!("x{n}"));
            let (ours, theirs) =
                pick(rng, &[(true, false), (false, true), (false, false), (false, false)]);
            for (text, changed) in [
                (&mut base, false),
                (&mut current, ours),
                (&mut sent, theirs),
                (&mut both, ours || theirs),
            ] {
                *text += &format!("{}{gap}k{n} ", if changed { &new } else { &word });
            }
        }
        assert_eq!(merge(&base, &current, &sent), Ok(both), "{base:?} {current:?} {sent:?}");
    });
}

#[test]
fn a_merge_with_one_side_unchanged_is_the_other_side() {
    for_seeds(500, |rng| {
        let changed = (0..4).fold(SAMPLE.to_owned(), |text, _| rewrite(rng, &text));
        let windows = |text: &str| text.replace('\n', "\r\n");
        assert_eq!(merge(SAMPLE, &changed, SAMPLE).unwrap(), changed);
        assert_eq!(merge(SAMPLE, &changed, &changed).unwrap(), changed);
        assert_eq!(merge(SAMPLE, &windows(SAMPLE), &changed).unwrap(), windows(&changed));
    });
}
