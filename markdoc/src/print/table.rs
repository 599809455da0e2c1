//! Writes tables, copying the rows that have not changed.

use super::blocks::{Pair, Printer};
use super::leaf::{Place, leaf};
use crate::tree::{Align, Kind, Node};

impl Printer<'_> {
    pub fn table(&mut self, table: Pair, prefix: &str) {
        for (index, row) in self.children(table).into_iter().enumerate() {
            if index > 0 {
                self.newline(prefix);
            }
            match row.unchanged() {
                Some(old) => self.copy(old),
                None => self.out.push_str(&line(row.new, |cell| match cell.children.first() {
                    Some(text) => leaf(text, Place::Cell, self.labels),
                    None => String::new(),
                })),
            }
            if index == 0 {
                let fresh = line(row.new, dashes);
                let same_columns = |old: &&Node| {
                    old.children.first().is_some_and(|head| line(head, dashes) == fresh)
                };
                let kept = table.old.filter(same_columns).map(|old| self.own_text(old, prefix));
                self.newline(prefix);
                self.out
                    .push_str(kept.as_ref().and_then(|text| text.lines().nth(1)).unwrap_or(&fresh));
            }
        }
    }
}

fn line(row: &Node, text: impl Fn(&Node) -> String) -> String {
    format!("| {} |", row.children.iter().map(text).collect::<Vec<_>>().join(" | "))
}

fn dashes(cell: &Node) -> String {
    let dashes = match cell.kind {
        Kind::Cell { align: Some(Align::Left), .. } => ":--",
        Kind::Cell { align: Some(Align::Center), .. } => ":-:",
        Kind::Cell { align: Some(Align::Right), .. } => "--:",
        _ => "---",
    };
    dashes.to_owned()
}
