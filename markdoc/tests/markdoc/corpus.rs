//! Whole files come back as they were, and mean the same without their kept text.

use std::path::{Path, PathBuf};

use markdoc::Markdown;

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
    assert_eq!(
        html(&alone),
        html(&format!("{}\n", text.strip_suffix('\n').unwrap_or(text))),
        "{text:?} became {alone:?}"
    );
    assert_eq!(Markdown::new(text).write(&page.doc, text).unwrap().update, None, "{text:?}");
    assert_eq!(Page::new(&alone).tree(), page.tree(), "{text:?} became {alone:?}");

    let windows = format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"));
    assert_eq!(Page::new(&windows).tree(), page.tree(), "{windows:?}");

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
fn the_sample_is_exact() {
    check(SAMPLE);
}
