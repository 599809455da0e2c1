//! Edits what is inside a leaf.

use yrs::{XmlElementPrelim, XmlElementRef, XmlFragmentRef, XmlOut, XmlTextPrelim};

use super::runs::child_runs;
use super::splice::Splice;
use super::{Editor, children, schema};
use crate::diff;
use crate::print::SPACE;
use crate::tree::{Marks, Run};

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
