//! Reads what is inside a leaf: its `XmlText`s, and the images and breaks between them.

use yrs::types::text::YChange;
use yrs::{Any, Out, ReadTxn, Text, XmlFragmentRef, XmlOut, XmlTextRef};

use super::children;
use super::schema::{self, Element};
use crate::tree::Run;

pub fn inline_runs(leaf: &XmlFragmentRef, txn: &impl ReadTxn) -> Vec<Run> {
    let mut runs = Vec::new();
    for (_, child) in children(leaf, txn) {
        let more = child_runs(&child, txn);
        if runs.is_empty() { runs = more } else { runs.extend(more) }
    }
    runs
}

/// All the text at and below a node, however deep, with `separator` between its parts.
pub fn plain_text(node: &XmlOut, separator: &str, txn: &impl ReadTxn) -> String {
    let mut parts = Vec::new();
    let mut stack = vec![node.clone()];
    while let Some(node) = stack.pop() {
        let inside = match &node {
            XmlOut::Text(text) => {
                parts.push(text_runs(text, txn).iter().map(Run::text).collect::<String>());
                continue;
            }
            XmlOut::Element(element) => element.as_ref(),
            XmlOut::Fragment(fragment) => fragment,
        };
        let first = stack.len();
        stack.extend(children(inside, txn).map(|(_, child)| child));
        stack[first..].reverse();
    }
    parts.join(separator)
}

pub fn child_runs(child: &XmlOut, txn: &impl ReadTxn) -> Vec<Run> {
    match child {
        XmlOut::Text(text) => text_runs(text, txn),
        XmlOut::Element(element) if let Some(run) = Element(element, txn).inline() => vec![run],
        _ => vec![Run::plain(plain_text(child, " ", txn))],
    }
}

/// An embedded value shows as the character that stands for one, which has the same length.
fn text_runs(text: &XmlTextRef, txn: &impl ReadTxn) -> Vec<Run> {
    let run = |chunk: yrs::types::text::Diff<YChange>| {
        let marks = chunk.attributes.map(|formats| schema::marks(&formats)).unwrap_or_default();
        match chunk.insert {
            Out::Any(Any::String(text)) => Run::Text(text.as_ref().to_owned(), marks),
            _ => Run::Text("\u{fffc}".to_owned(), marks),
        }
    };
    text.diff(txn, YChange::identity).into_iter().map(run).collect()
}
