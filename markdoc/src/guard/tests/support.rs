use std::collections::BTreeMap;

use yrs::encoding::write::Write;
use yrs::types::text::YChange;
use yrs::updates::decoder::Decode;
use yrs::{
    Any, ClientID, Doc, GetString, OffsetKind, Options, ReadTxn, Text, Transact, TransactionMut,
    Update, WriteTxn,
};

use crate::Replica;
pub(crate) use crate::replica::AS_SENT;

/// An honest client.
pub struct Client(pub Doc);

impl Client {
    pub fn new(id: u64) -> Self {
        Self(Doc::with_options(Options {
            client_id: ClientID::new(id),
            offset_kind: OffsetKind::Utf16,
            cleanup_formatting: false,
            ..Options::default()
        }))
    }

    pub fn edit(&self, change: impl FnOnce(&mut TransactionMut<'_>)) -> Vec<u8> {
        let mut txn = self.0.transact_mut();
        change(&mut txn);
        txn.commit();
        txn.encode_update_v1()
    }

    pub fn insert(&self, at: u32, text: &str) -> Vec<u8> {
        self.edit(|txn| txn.get_or_insert_text("text").insert(txn, at, text))
    }

    pub fn delete(&self, at: u32, len: u32) -> Vec<u8> {
        self.edit(|txn| txn.get_or_insert_text("text").remove_range(txn, at, len))
    }

    pub fn receive(&self, update: &[u8]) {
        self.0.transact_mut().apply_update(Update::decode_v1(update).unwrap()).unwrap();
    }

    pub fn state(&self) -> Vec<u8> {
        self.0.transact().encode_diff_v1(&Default::default())
    }
}

pub fn text(replica: &Replica) -> String {
    replica.doc().get_or_insert_text("text").get_string(&replica.doc().transact())
}

pub fn loaded(updates: &[impl AsRef<[u8]>]) -> Replica {
    Replica::load(updates.iter().map(AsRef::as_ref)).unwrap()
}

/// Client 9's blocks from `clock` on, with no deletions.
pub fn update(clock: u32, blocks: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut bytes = vec![1];
    bytes.write_var(blocks.len());
    bytes.push(9);
    bytes.write_var(clock);
    blocks.iter().for_each(|block| bytes.extend(block.as_ref()));
    bytes.push(0);
    bytes
}

/// What a reader sees in the roots that the tests write to, in a form that can be compared.
pub fn contents(doc: &Doc) -> String {
    let (text, map) = (doc.get_or_insert_text("text"), doc.get_or_insert_map("map"));
    let xml = doc.get_or_insert_xml_fragment("xml");
    let txn = doc.transact();
    let mut seen = String::new();
    describe(yrs::Out::YText(text), &txn, &mut seen);
    describe(yrs::Out::YMap(map), &txn, &mut seen);
    describe(yrs::Out::YXmlFragment(xml), &txn, &mut seen);
    seen
}

fn describe(value: yrs::Out, txn: &impl ReadTxn, seen: &mut String) {
    use yrs::{Map, MapRef, Out, TextRef};
    let Some(branch) = value.try_branch() else {
        return match value {
            Out::Any(any) => seen.push_str(&sorted(&any)),
            _ => seen.push_str("subdocument"),
        };
    };
    let branch = yrs::branch::BranchPtr::from(branch);
    seen.push_str(&format!("<{:?} {}", branch.id(), branch.len()));
    let map = MapRef::from(branch);
    for (key, value) in map.iter(txn).collect::<BTreeMap<_, _>>() {
        seen.push_str(&format!(" {key}="));
        describe(value, txn, seen);
    }
    // Read as text, a list of any kind gives its characters, embeds and shared types.
    let mut format = String::new();
    for chunk in TextRef::from(branch).diff(txn, YChange::identity) {
        let attributes = chunk.attributes.iter().flat_map(|attributes| attributes.iter());
        let next =
            format!("{:?}", attributes.map(|(k, v)| (k, sorted(v))).collect::<BTreeMap<_, _>>());
        if next != format {
            seen.push_str(&next);
            format = next;
        }
        describe(chunk.insert, txn, seen);
    }
    seen.push('>');
}

fn sorted(value: &Any) -> String {
    match value {
        Any::Map(map) => {
            format!("{:?}", map.iter().map(|(k, v)| (k, sorted(v))).collect::<BTreeMap<_, _>>())
        }
        Any::Array(values) => format!("{:?}", values.iter().map(sorted).collect::<Vec<_>>()),
        other => other.to_string(),
    }
}
