//! Times edits that touch all of a large text, by how the text arrived:
//! `cargo run --release -p markdoc --example growth -- 1000 10000`.
//!
//! The numbers are counts of paragraphs, of about 40 bytes each. Any other argument picks cases by name.

use std::error::Error;
use std::time::Instant;

use markdoc::{Markdown, Replica};
use yrs::branch::{Branch, BranchPtr};
use yrs::encoding::write::Write;
use yrs::types::Delta;
use yrs::types::xml::XmlIn;
use yrs::{Text, TextRef, Transact, XmlElementPrelim, XmlTextPrelim};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
/// Makes the first update of a document with that text.
type Arrival = fn(&str) -> Outcome<Vec<u8>>;

fn main() -> Outcome {
    let (sizes, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|it| it.parse::<usize>().is_ok());
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|it| name.contains(it));
    println!("case                   size   write ms   apply ms");
    for size in sizes {
        let size: usize = size.parse()?;
        let report = |name: &str, [write, apply]: [f64; 2]| {
            println!("{name:<18} {size:>8} {write:>10.1} {apply:>10.1}");
        };
        let old = lines(size, "\n\n", |_| "old");
        for (how, arrive) in
            [("seeded", seeded as Arrival), ("written", written), ("pasted", pasted)]
        {
            for (what, new) in [("reword", lines(size, "\n\n", |_| "new")), ("clear", "".into())] {
                let name = format!("{how}-{what}");
                if is_wanted(&name) {
                    report(&name, rewrite(&arrive(&old)?, &old, &new)?);
                }
            }
        }
        let long = lines(size, "\n", |_| "old");
        if is_wanted("long-reword") {
            let new = lines(size, "\n", |n| if n % 50 == 0 { "new" } else { "old" });
            report("long-reword", rewrite(&seeded(&long)?, &long, &new)?);
        }
        if is_wanted("long-shred") {
            let [shred, drop] = shred(&long, size)?;
            report("long-shred", [0.0, shred]);
            report("long-shred-drop", [0.0, drop]);
        }
    }
    Ok(())
}

fn lines(count: usize, gap: &str, word: fn(usize) -> &'static str) -> String {
    (0..count).map(|n| format!("Note {n:06} has the {} word in it too{gap}", word(n))).collect()
}

fn seeded(text: &str) -> Outcome<Vec<u8>> {
    let replica = Replica::new();
    Markdown::new("").write(replica.doc(), text)?;
    Ok(replica.into_seed())
}

fn written(text: &str) -> Outcome<Vec<u8>> {
    Ok(Replica::new().write(&mut Markdown::new(""), text, usize::MAX)?.update.unwrap_or_default())
}

/// As the editor does it: one client, and each paragraph with its text before the next.
fn pasted(text: &str) -> Outcome<Vec<u8>> {
    let replica = Replica::new();
    let root = replica.doc().get_or_insert_xml_fragment("default");
    let paragraphs = text.split_terminator("\n\n").map(|line| {
        let paragraph = XmlElementPrelim::new("paragraph", [XmlTextPrelim::new(line).into()]);
        Delta::Inserted(XmlIn::from(paragraph), None)
    });
    let root = TextRef::from(BranchPtr::from(AsRef::<Branch>::as_ref(&root)));
    root.apply_delta(&mut replica.doc().transact_mut(), paragraphs);
    Ok(replica.state())
}

/// How long the write takes, and how long another replica takes to apply its update.
fn rewrite(state: &[u8], old: &str, new: &str) -> Outcome<[f64; 2]> {
    let (mut writer, mut reader) = (Replica::load([state])?, Replica::load([state])?);
    let mut view = Markdown::new(old);
    view.read(writer.doc());
    let start = Instant::now();
    let edit = writer.write(&mut view, new, usize::MAX)?;
    let write = ms_since(start);
    let start = Instant::now();
    reader.restore(&edit.update.ok_or("the write changed nothing")?)?;
    let apply = ms_since(start);
    assert_eq!(Markdown::new(new).read(reader.doc()), new);
    Ok([write, apply])
}

/// How long it takes to delete a letter in each line of two long paragraphs, and then to delete the
/// first paragraph by its id alone.
fn shred(text: &str, lines: usize) -> Outcome<[f64; 2]> {
    let (first, second) = text.split_at(text.len() / 2);
    let mut replica = Replica::new();
    Markdown::new("").write(replica.doc(), &format!("{first}\n{second}"))?;
    let client = replica.doc().client_id().get();
    let mut delete = |clocks: Vec<usize>| -> Outcome<f64> {
        let mut update = vec![0, 1];
        update.write_var(client);
        update.write_var(clocks.len());
        for clock in clocks {
            update.write_var(clock);
            update.push(1);
        }
        let start = Instant::now();
        replica.apply(&update)?;
        Ok(ms_since(start))
    };
    let letters = (0..lines).map(|line| 10 + line * (text.len() / lines));
    Ok([delete(letters.collect())?, delete(vec![0])?])
}

fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}
