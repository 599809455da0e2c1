//! What clients type, encoded beforehand so that the generator costs less than the server.

use anyhow::{Result, ensure};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use yrs::{
    ClientID, Doc, GetString, OffsetKind, Options, ReadTxn, StateVector, Text, Transact,
    TransactionMut, Update, XmlElementPrelim, XmlFragment, XmlTextPrelim, XmlTextRef,
};

use crate::client::{Room, shown};

/// One client's updates. The first makes its paragraphs.
pub struct Script {
    pub updates: Vec<Vec<u8>>,
    /// The client's clock after each update.
    clocks: Vec<u32>,
    doc: Doc,
    paragraphs: Vec<XmlTextRef>,
}

impl Script {
    pub fn new(client: u64, paragraphs: usize) -> Self {
        let options = Options::with_client_id(ClientID::new(client));
        let doc = Doc::with_options(Options { offset_kind: OffsetKind::Utf16, ..options });
        let root = doc.get_or_insert_xml_fragment("default");
        let mut txn = doc.transact_mut();
        let add = |_| {
            let paragraph = root.push_back(&mut txn, XmlElementPrelim::empty("paragraph"));
            paragraph.push_back(&mut txn, XmlTextPrelim::new(""))
        };
        let paragraphs = (0..paragraphs).map(add).collect();
        let (updates, clocks) = (vec![txn.encode_update_v1()], vec![txn.store().get_local_state()]);
        drop(txn);
        Self { updates, clocks, doc, paragraphs }
    }

    /// One character at a time, at the end of a paragraph of the typist's own.
    pub fn typist(typist: usize, keystrokes: usize) -> Self {
        // As long on the wire as the random 32-bit ids of Yjs.
        let mut script = Self::new(3_000_000_000 + typist as u64, 1);
        let sentence = format!("Typist {typist} has a few more words to add. ");
        for letter in sentence.chars().cycle().take(keystrokes) {
            script.edit(|txn, lines| lines[0].push(txn, &letter.to_string()));
        }
        script
    }

    /// 100,000 keystrokes, each at a random place in 1,000 paragraphs, so that none can be merged.
    pub fn scattered() -> Self {
        let (mut script, mut rng) = (Self::new(200_000_000, 1000), StdRng::seed_from_u64(1));
        for letter in "a quick brown fox jumps over the lazy dog ".chars().cycle().take(100_000) {
            script.edit(|txn, lines| {
                let line = &lines[rng.random_range(0..lines.len())];
                let at = rng.random_range(0..=line.len(txn));
                line.insert(txn, at, &letter.to_string());
            });
        }
        script
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut TransactionMut<'_>, &[XmlTextRef])) {
        let mut txn = self.doc.transact_mut();
        change(&mut txn, &self.paragraphs);
        self.updates.push(txn.encode_update_v1());
        self.clocks.push(txn.store().get_local_state());
    }

    pub fn client(&self) -> ClientID {
        self.doc.client_id()
    }

    /// All of the updates as one.
    pub fn state(&self) -> Vec<u8> {
        self.doc.transact().encode_diff_v1(&StateVector::default())
    }

    pub fn lines(&self) -> Vec<String> {
        self.paragraphs.iter().map(|line| line.get_string(&self.doc.transact())).collect()
    }

    /// Whether that update takes a clock, which one that only deletes does not.
    pub fn is_seen_to_arrive(&self, update: usize) -> bool {
        update == 0 || self.clocks[update] > self.clocks[update - 1]
    }

    /// How many of its updates a client has had, once it has this one. That is read from clocks,
    /// so a server may merge updates or echo them.
    pub fn reached_by(&self, update: &Update) -> usize {
        let inserted = update.insertions(true);
        let end = inserted.get(&self.client()).and_then(|clocks| clocks.clock_end());
        self.clocks.partition_point(|clock| Some(*clock) <= end)
    }
}

/// Fails unless these updates hold every paragraph of every script, whole and in order.
pub fn check<'a>(
    updates: Vec<Update>,
    scripts: impl IntoIterator<Item = &'a Script>,
) -> Result<()> {
    let text = shown(updates)?;
    for script in scripts {
        let expected = script.lines().join("</paragraph><paragraph>");
        ensure!(text.contains(&format!(">{expected}<")), "text was lost");
    }
    Ok(())
}

pub async fn check_newcomer<'a>(
    room: &Room,
    scripts: impl IntoIterator<Item = &'a Script>,
) -> Result<()> {
    check(room.join().await?.1, scripts)
}
