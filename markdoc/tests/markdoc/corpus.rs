//! Whole files come back as they were, and mean the same without their kept text.

use std::path::{Path, PathBuf};

use markdoc::Markdown;
use yrs::{Text, Transact, XmlFragment, XmlOut};

use crate::support::{Page, SAMPLE, html};

fn corpus() -> PathBuf {
    std::env::var_os("CREWROOM_CORPUS").expect("CREWROOM_CORPUS names the corpus").into()
}

fn spec_examples() -> Vec<String> {
    let spec = std::fs::read_to_string(corpus().join("gfm-spec.json")).unwrap();
    let examples: Vec<serde_json::Value> = serde_json::from_str(&spec).unwrap();
    examples.iter().map(|example| example["markdown"].as_str().unwrap().to_owned()).collect()
}

fn files_in(folder: &Path) -> Vec<String> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let texts = |path: PathBuf| match path.is_dir() {
        true => files_in(&path),
        false => vec![std::fs::read_to_string(path).unwrap()],
    };
    paths.flat_map(texts).collect()
}

fn check(text: &str) {
    let mut page = Page::new(text);
    let alone = page.read_from_crdt_alone();
    assert_eq!(html(&alone), html(text), "{text:?} became {alone:?}");
    assert_eq!(Markdown::new(text).write(&page.doc, text).unwrap().update, None, "{text:?}");
    assert_eq!(Page::new(&alone).tree(), page.tree(), "{text:?} became {alone:?}");

    let windows = format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"));
    assert_eq!(Page::new(&windows).tree(), page.tree(), "{windows:?}");

    let unfinished = text.strip_suffix('\n').filter(|text| !text.ends_with('\n')).unwrap_or(text);
    assert_eq!(Page::new(unfinished).tree(), page.tree(), "{unfinished:?}");

    // Coming back unchanged is easy. This makes every block be copied from its own bytes.
    let top = u32::from(markdoc::split(text).header.is_some());
    page.add(&[top], &["paragraph"], "Added");
    assert!(
        page.read().contains(markdoc::split(text).body.trim()),
        "{text:?} became {:?}",
        page.read()
    );
    page.delete(&[top]);
    assert_eq!(page.read().trim(), text.trim());
}

/// Checks them all, so that one run shows every text that fails.
fn check_all(texts: &[String]) {
    let failures = texts.iter().filter(|text| std::panic::catch_unwind(|| check(text)).is_err());
    assert_eq!(failures.count(), 0);
}

#[test]
#[ignore = "needs CREWROOM_CORPUS"]
fn every_example_of_the_gfm_spec_is_exact() {
    let examples = spec_examples();
    assert_eq!(examples.len(), 673);
    check_all(&examples);
}

#[test]
#[ignore = "needs CREWROOM_CORPUS"]
fn every_agent_file_is_exact() {
    let agents = files_in(&corpus().join("agents"));
    assert!(!agents.is_empty());
    check_all(&agents);
}

#[test]
#[ignore = "needs CREWROOM_CORPUS"]
fn typing_all_over_an_agent_file_changes_nothing_else() {
    for text in files_in(&corpus().join("agents")) {
        let mut page = Page::new(&text);
        let texts: Vec<_> = page
            .at(&[])
            .successors(&page.doc.transact())
            .filter_map(XmlOut::into_xml_text)
            .collect();
        texts.iter().step_by(3).for_each(|text| text.push(&mut page.doc.transact_mut(), "§"));
        let read = page.read();
        assert_eq!(read.matches('§').count(), texts.len().div_ceil(3));
        let read = read.replace('§', "");
        assert_eq!(read.lines().count(), text.lines().count());
        // An edited row of a table loses its padding.
        read.lines()
            .zip(text.lines())
            .filter(|(line, _)| !line.starts_with('|'))
            .for_each(|(read, written)| assert_eq!(read, written));
    }
}

#[test]
fn the_sample_is_exact() {
    check(SAMPLE);
}
