//! Large texts whose blocks are shared out among clients.

use yrs::{ReadTxn, StickyIndex, Transact};

use super::support::{AS_SENT, loaded};
use crate::{Markdown, Replica};

const PART: &str = "# Plan\n\n- [x] A **bold** [link](/to) 🙂\n\na|b\n-|-\n1|2\n\n";

fn clients(replica: &Replica) -> usize {
    replica.doc().transact().state_vector().len()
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
        let edit = view.write(writer.doc(), &text).unwrap();
        let offset = |cursor: &Option<_>, replica: &Replica| {
            let cursor: StickyIndex = serde_json::from_value(cursor.clone().unwrap()).unwrap();
            cursor.get_offset(&replica.doc().transact()).unwrap().index
        };
        let caret = offset(&edit.cursor, &writer);
        let edit = writer.share_out(edit).unwrap();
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
