//! Large texts whose blocks are shared out among clients.

use yrs::{Map, ReadTxn, StickyIndex, Transact};

use super::support::{AS_SENT, loaded};
use crate::{Markdown, Replica};

const PART: &str = "# Plan\n\n- [x] A **bold** [link](/to) 🙂\n\na|b\n-|-\n1|2\n\n";

fn clients(replica: &Replica) -> usize {
    replica.doc().transact().state_vector().len()
}

fn offset(cursor: &Option<serde_json::Value>, replica: &Replica) -> u32 {
    let cursor: StickyIndex = serde_json::from_value(cursor.clone().unwrap()).unwrap();
    cursor.get_offset(&replica.doc().transact()).unwrap().index
}

fn caret_of_a_plain_write(replica: &Replica, old: &str, new: &str) -> u32 {
    let copy = loaded(&[replica.state()]);
    offset(&Markdown::new(old).write(copy.doc(), new).unwrap().cursor, &copy)
}

#[test]
fn a_long_seed_says_the_same_with_few_blocks_for_each_client() {
    for (parts, expected) in [(1, 1..2), (400, 3..6)] {
        let (markdown, replica) = (PART.repeat(parts), Replica::new());
        Markdown::new("").write(replica.doc(), &markdown).unwrap();
        let (seed, mut copy) = (replica.into_seed(), Replica::new());
        assert_eq!(copy.apply(&seed), Ok(AS_SENT));
        assert_eq!(Markdown::new(&markdown).read(copy.doc()), markdown);
        assert!(expected.contains(&clients(&copy)));
    }
}

#[test]
fn a_long_write_is_shared_out_for_its_writer_and_its_readers_alike() {
    let (mut view, mut writer, mut reader) = (Markdown::new(""), Replica::new(), Replica::new());
    let long = PART.repeat(600);
    let reworded = long.replace("A **bold**", "*The* plain").replace("Plan", "The **new** plan");
    let mut log = Vec::new();
    for (text, new_clients) in [
        (format!("{PART}End\n"), 1..2),
        (format!("{long}The end\n"), 4..9),
        (format!("{reworded}{long}The very end\n"), 4..11),
        (format!("{reworded}{long}The very last\n"), 1..2),
    ] {
        let before = clients(&reader);
        let caret = caret_of_a_plain_write(&writer, &view.read(writer.doc()), &text);
        let edit = writer.write(&mut view, &text, usize::MAX).unwrap();
        log.extend(edit.update);
        assert_eq!(reader.apply(log.last().unwrap()), Ok(AS_SENT));

        assert!(new_clients.contains(&(clients(&reader) - before)), "{new_clients:?}");
        assert_eq!(offset(&edit.cursor, &reader), caret);
        assert_eq!(view.read(writer.doc()), text);
        for copy in [&reader, &loaded(&log)] {
            assert_eq!(Markdown::new(&text).read(copy.doc()), text);
            assert_eq!(copy.doc().transact().snapshot(), writer.doc().transact().snapshot());
        }
    }
}

#[test]
fn rewording_two_long_pastes_keeps_their_ids_and_what_was_typed_meanwhile() {
    let notes = |name: &str| -> String {
        (0..9000).map(|n| format!("{name} {n} has the old word\n\n")).collect()
    };
    let (first, old) = (notes("Note"), notes("Note") + &notes("Line"));
    let mut log = Vec::new();
    for (before, after) in [("", &first), (&first, &old)] {
        log.extend(Markdown::new(before).write(loaded(&log).doc(), after).unwrap().update);
    }
    let (mut writer, mut typist, mut view) = (loaded(&log), loaded(&log), Markdown::new(&old));
    let own = writer.write(&mut view, &format!("{old}End\n"), usize::MAX).unwrap();
    typist.restore(&own.update.unwrap()).unwrap();
    let old = format!("{old}End\n");
    let typing = |text: &str| text.replace("Line 5999 has", "Line 5999 still has");
    let typed = Markdown::new(&old).write(typist.doc(), &typing(&old)).unwrap().update.unwrap();

    let new = old.replace("0 has the old", "0 has the **new**").replace("1 has the", "1 had a");
    assert_eq!((writer.prolific_authors().len(), view.lines_lost_to(&new)), (2, 3600));
    let caret = caret_of_a_plain_write(&writer, &old, &new);
    let edit = writer.write(&mut view, &new, usize::MAX).unwrap();
    assert_eq!(view.read(writer.doc()), new);
    assert_eq!(typist.apply(&edit.update.unwrap()), Ok(AS_SENT));
    assert_eq!(offset(&edit.cursor, &typist), caret);

    writer.restore(&typed).unwrap();
    assert_eq!(view.read(writer.doc()), typing(&new));
    assert_eq!(Markdown::new(&new).read(typist.doc()), typing(&new));
    assert_eq!(typist.doc().transact().snapshot(), writer.doc().transact().snapshot());
}

#[test]
fn a_long_write_is_not_shared_out_to_an_id_that_a_client_has() {
    let (mut writer, mut view) = (Replica::new(), Markdown::new(""));
    let neighbour = yrs::Doc::with_client_id(writer.doc().client_id().get() - 1);
    neighbour.get_or_insert_map("other").insert(&mut neighbour.transact_mut(), "key", 1);
    let mut log = vec![neighbour.transact().encode_diff_v1(&Default::default())];
    writer.restore(&log[0]).unwrap();

    let long = PART.repeat(600);
    log.extend(writer.write(&mut view, &long, usize::MAX).unwrap().update);
    assert_eq!(clients(&writer), 2);
    assert_eq!(Markdown::new(&long).read(loaded(&log).doc()), long);
}
