//! Times a one-word write: `cargo run --release -p markdoc --example timing`.

use std::error::Error;
use std::time::{Duration, Instant};

use markdoc::{Markdown, merge};
use yrs::{Doc, OffsetKind, Options, Text, Transact, XmlFragment};

const ROUNDS: usize = 31;

fn main() -> Result<(), Box<dyn Error>> {
    println!("document     import  write  write after typing  cold read  update");
    for (name, section) in [("prose", prose as fn(usize) -> String), ("lists", lists)] {
        for size in [100_000, 1_000_000] {
            let mut text = "First paragraph.\n\n".to_owned();
            while text.len() < size {
                text += &section(text.len());
            }
            text.insert_str(text[..size / 2].rfind("## ").unwrap_or(0), "Change word0 here.\n\n");
            measure(&format!("{name} {:>4}k", size / 1000), text)?;
        }
    }
    Ok(())
}

fn prose(n: usize) -> String {
    let sentence =
        "The team reads the **weekly** brief, and `notes` what [changed](https://example.com). ";
    format!("## Section {n}\n\n{}{n}.\n\n{}{n}!\n\n", sentence.repeat(4), sentence.repeat(3))
}

/// Many small nodes, which is the most work for a given size.
fn lists(n: usize) -> String {
    let items: String = (0..8).map(|item| format!("- Check item {n}.{item} twice\n")).collect();
    format!("## Section {n}\n\n{items}\n")
}

fn measure(name: &str, mut text: String) -> Result<(), Box<dyn Error>> {
    let doc = Doc::with_options(Options { offset_kind: OffsetKind::Utf16, ..Options::default() });
    let mut view = Markdown::new("");
    let start = Instant::now();
    view.write(&doc, &text)?;
    let import = start.elapsed().as_secs_f64() * 1000.0;

    let first = doc.get_or_insert_xml_fragment("default").first_child();
    let first = first.and_then(|block| block.into_xml_element()?.first_child()?.into_xml_text());
    let first = first.ok_or("the document starts with a paragraph")?;
    let (mut quiet, mut busy, mut cold, mut bytes) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for round in 0..2 * ROUNDS {
        let is_busy = round >= ROUNDS;
        if is_busy {
            first.insert(&mut doc.transact_mut(), 1, "i");
        }
        let sent = text.replacen(&format!("word{round} "), &format!("word{} ", round + 1), 1);
        let start = Instant::now();
        text = merge(&text, &view.read(&doc), &sent)?;
        let update = view.write(&doc, &text)?.update.ok_or("the write changed nothing")?;
        if is_busy { &mut busy } else { &mut quiet }.push(start.elapsed());
        bytes = bytes.max(update.len());
    }
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let mut restarted = Markdown::new(&text);
        let read = restarted.read(&doc);
        cold.push(start.elapsed());
        assert_eq!(read, text);
    }
    let [quiet, busy, cold] = [quiet, busy, cold].map(median_ms);
    println!("{name} {import:>7.1} {quiet:>6.2} {busy:>19.2} {cold:>10.1} {bytes:>5} B");
    Ok(())
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}
