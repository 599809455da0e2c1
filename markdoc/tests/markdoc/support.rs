//! A document with its view, and the things that a person does to it in an editor.

use std::collections::BTreeMap;

use markdoc::{Edit, Markdown};
use pulldown_cmark::{Options as Syntax, Parser, html};
use yrs::types::Attrs;
use yrs::types::text::YChange;
use yrs::updates::decoder::Decode;
use yrs::{
    Any, Doc, OffsetKind, Options, ReadTxn, StateVector, Text, Transact, Update, Xml,
    XmlElementPrelim, XmlFragment, XmlFragmentRef, XmlOut, XmlTextPrelim, XmlTextRef,
};

/// Every kind of block and mark, in unusual spellings.
pub const SAMPLE: &str = include_str!("sample.md");

pub struct Page {
    pub doc: Doc,
    pub view: Markdown,
}

impl Page {
    pub fn new(text: &str) -> Self {
        let mut page = Self::empty();
        page.write(text);
        page
    }

    fn empty() -> Self {
        let options = Options { offset_kind: OffsetKind::Utf16, ..Options::default() };
        Self { doc: Doc::with_options(options), view: Markdown::new("") }
    }

    /// Also checks that the text is in the CRDT, and not only in the view.
    pub fn write(&mut self, text: &str) -> Edit {
        let edit = self.view.write(&self.doc, text).unwrap();
        assert_eq!(self.read(), text);
        edit
    }

    /// Also checks that a restart would change nothing.
    pub fn read(&mut self) -> String {
        let text = self.view.read(&self.doc);
        assert_eq!(Markdown::new(&text).read(&self.tab().doc), text, "after a restart");
        text
    }

    pub fn read_from_crdt_alone(&self) -> String {
        Markdown::new("").read(&self.tab().doc)
    }

    /// A copy, as another tab has it.
    pub fn tab(&self) -> Self {
        let tab = Self::empty();
        tab.receive(self);
        tab
    }

    pub fn receive(&self, from: &Self) {
        self.apply(&from.doc.transact().encode_state_as_update_v1(&StateVector::default()));
    }

    pub fn apply(&self, update: &[u8]) {
        self.doc.transact_mut().apply_update(Update::decode_v1(update).unwrap()).unwrap();
    }

    /// The element at a path of child indices.
    pub fn at(&self, path: &[u32]) -> XmlFragmentRef {
        let root = self.doc.get_or_insert_xml_fragment("default");
        path.iter().fold(root, |parent, index| {
            let child =
                parent.get(&self.doc.transact(), *index).unwrap().into_xml_element().unwrap();
            AsRef::<XmlFragmentRef>::as_ref(&child).clone()
        })
    }

    /// The root has none.
    pub fn tag(&self, path: &[u32]) -> String {
        let Some((index, parent)) = path.split_last() else { return String::new() };
        let element = self.at(parent).get(&self.doc.transact(), *index).unwrap();
        element.into_xml_element().unwrap().tag().to_string()
    }

    pub fn text_of(&self, leaf: &[u32]) -> XmlTextRef {
        let leaf = self.at(leaf);
        leaf.get(&self.doc.transact(), 0).unwrap().into_xml_text().unwrap()
    }

    pub fn type_in(&self, leaf: &[u32], at: u32, words: &str) {
        self.text_of(leaf).insert(&mut self.doc.transact_mut(), at, words);
    }

    pub fn mark(&self, leaf: &[u32], at: u32, length: u32, name: &str) {
        let value = match name {
            "link" => Any::from_json(r#"{"href": "/to"}"#),
            _ => Any::from_json("{}"),
        };
        let formats = Attrs::from([(name.into(), value.unwrap())]);
        self.text_of(leaf).format(&mut self.doc.transact_mut(), at, length, formats);
    }

    /// Adds elements, each inside the one before, with `text` in the last.
    pub fn add(&self, path: &[u32], tags: &[&str], text: &str) {
        let (mut index, mut parent) = (path[path.len() - 1], self.at(&path[..path.len() - 1]));
        let mut txn = self.doc.transact_mut();
        for tag in tags {
            let element = parent.insert(&mut txn, index, XmlElementPrelim::empty(*tag));
            (index, parent) = (0, AsRef::<XmlFragmentRef>::as_ref(&element).clone());
        }
        if !text.is_empty() {
            parent.insert(&mut txn, index, XmlTextPrelim::new(text));
        }
    }

    pub fn set(&self, path: &[u32], name: &str, value: impl Into<Any>) {
        let parent = self.at(&path[..path.len() - 1]);
        let mut txn = self.doc.transact_mut();
        let element = parent.get(&txn, path[path.len() - 1]).unwrap().into_xml_element().unwrap();
        element.insert_attribute(&mut txn, name, value.into());
    }

    pub fn delete(&self, path: &[u32]) {
        self.at(&path[..path.len() - 1]).remove(&mut self.doc.transact_mut(), path[path.len() - 1]);
    }

    /// The whole CRDT, as in `heading[level=1]("Plan") paragraph(bold"Now" ".")`.
    pub fn tree(&self) -> String {
        describe(&self.at(&[]), &self.doc.transact())
    }
}

fn describe(parent: &XmlFragmentRef, txn: &impl ReadTxn) -> String {
    let child = |child| match child {
        XmlOut::Element(element) => {
            let attributes: BTreeMap<_, _> = element.attributes(txn).collect();
            let attributes = attributes
                .into_iter()
                .map(|(name, value)| format!("[{name}={}]", value.to_string(txn)));
            format!(
                "{}{}({})",
                element.tag(),
                attributes.collect::<String>(),
                describe(element.as_ref(), txn)
            )
        }
        XmlOut::Text(text) => {
            let runs = text.diff(txn, YChange::identity).into_iter().map(|run| {
                let mut marks: Vec<_> = run
                    .attributes
                    .iter()
                    .flat_map(|marks| marks.keys().map(|name| &**name))
                    .collect();
                marks.sort_unstable();
                format!("{}{:?}", marks.join("+"), run.insert.to_string(txn))
            });
            runs.collect::<Vec<_>>().join(" ")
        }
        XmlOut::Fragment(fragment) => describe(&fragment, txn),
    };
    parent.children(txn).map(child).collect::<Vec<_>>().join(" ")
}

/// The HTML of a whole file, frontmatter and all.
pub fn html(text: &str) -> String {
    let syntax = Syntax::ENABLE_TABLES
        | Syntax::ENABLE_TASKLISTS
        | Syntax::ENABLE_STRIKETHROUGH
        | Syntax::ENABLE_FOOTNOTES;
    let mut out = String::new();
    html::push_html(&mut out, Parser::new_ext(text, syntax));
    out
}
