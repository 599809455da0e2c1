//! Reads and edits what is inside a leaf: its `XmlText`s, and the images and breaks between them.

use yrs::types::text::YChange;
use yrs::{
    Any, Out, ReadTxn, Text, XmlElementPrelim, XmlElementRef, XmlFragmentRef, XmlOut,
    XmlTextPrelim, XmlTextRef,
};

use super::schema::{self, Element};
use super::splice::Splice;
use super::{Editor, children};
use crate::diff;
use crate::print::SPACE;
use crate::tree::{Marks, Run};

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

fn child_runs(child: &XmlOut, txn: &impl ReadTxn) -> Vec<Run> {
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

fn is_text(run: &Run) -> bool {
    matches!(run, Run::Text(..))
}

impl Editor<'_, '_> {
    /// Edits a leaf's content. In prose, the white space and breaks at its ends are not part of
    /// the Markdown: someone is about to type after them, so they stay.
    pub(super) fn inline(&mut self, leaf: &XmlElementRef, new: &[Run], is_prose: bool) {
        let leaf: &XmlFragmentRef = leaf.as_ref();
        self.clear_unless_xml(leaf);
        let read = |(_, child)| (child_runs(&child, self.txn), matches!(child, XmlOut::Text(_)));
        let mut old: Vec<_> = children(leaf, self.txn).map(read).collect();
        let mut new = new.to_vec();
        if is_prose {
            while old.pop_if(|(runs, _)| runs.iter().all(is_invisible)).is_some() {}
            let first = old.first().and_then(|(runs, _)| runs.first());
            keep_margins(first, old.last().and_then(|(runs, _)| runs.last()), &mut new);
        }
        // The runs that each child is to hold.
        let new: Vec<_> = new.chunk_by(|a, b| is_text(a) && is_text(b)).collect();

        let mut splice = Splice::new();
        let old_runs: Vec<_> = old.iter().map(|(runs, _)| runs.as_slice()).collect();
        for change in diff::items(&old_runs, &new, self.deadline) {
            splice.skip_to(change.old.start as u32);
            let mut old = old[change.old].iter().peekable();
            for &piece in &new[change.new] {
                let is_text = is_text(&piece[0]);
                match old.next_if(|(_, was_text)| is_text && *was_text) {
                    Some((runs, _)) => splice.keep(Some((runs.as_slice(), piece))),
                    None if is_text => splice.add(XmlTextPrelim::new(""), (&[], piece)),
                    None => {
                        if old.next_if(|(_, was_text)| !was_text).is_some() {
                            splice.remove();
                        }
                        let (tag, _) = schema::inline_element(&piece[0]);
                        splice.add(XmlElementPrelim::empty(tag), (&[], piece));
                    }
                }
            }
            old.for_each(|_| splice.remove());
        }
        for (child, (old, new)) in splice.apply(leaf, self.txn) {
            match child {
                XmlOut::Text(text) => self.reword(&text, old, new),
                XmlOut::Element(element) => {
                    self.set_attributes(&element, schema::inline_element(&new[0]).1)
                }
                XmlOut::Fragment(_) => {}
            }
        }
    }
}

fn is_invisible(run: &Run) -> bool {
    match run {
        Run::Text(text, marks) => !marks.code && text.trim_matches(SPACE).is_empty(),
        Run::Break => true,
        Run::Image(_) => false,
    }
}

/// Adds to `new` the white space that the old text starts and ends with.
fn keep_margins(first: Option<&Run>, last: Option<&Run>, new: &mut Vec<Run>) {
    let margin = |text: &str, marks: &Marks| {
        (!text.is_empty() && !marks.code).then(|| Run::Text(text.to_owned(), marks.clone()))
    };
    let has_edges = new.first().is_some_and(|run| !run.text().starts_with(SPACE))
        && new.last().is_some_and(|run| !run.text().ends_with(SPACE));
    if !has_edges {
        return;
    }
    if let Some(Run::Text(text, marks)) = last {
        new.extend(margin(&text[text.trim_end_matches(SPACE).len()..], marks));
    }
    if let Some(Run::Text(text, marks)) = first {
        new.splice(..0, margin(&text[..text.len() - text.trim_start_matches(SPACE).len()], marks));
    }
}
