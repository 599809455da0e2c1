//! Writes lists in the style of the kept list: its bullet, its numbering, its indentation.

use super::blocks::{Pair, Printer, Spacing};
use crate::tree::{Kind, Node};

/// A list marker has at most nine digits.
pub const MAX_NUMBER: u32 = 999_999_999;

/// The start of an item as it was written, such as `12`, `.` and a space.
struct Marker<'a> {
    number: &'a str,
    sign: char,
    space: &'a str,
}

impl<'a> Printer<'a> {
    /// Returns the list's sign. Lists that touch are told apart only by theirs.
    pub fn list(&mut self, list: Pair, prefix: &str, neighbours: [Option<char>; 2]) -> char {
        let Kind::List { start, loose } = list.new.kind else { return '-' };
        let sign = list.old.and_then(|old| self.list_marker(old)).unwrap_or_else(|| {
            // Three bullets alone on a line would be a rule.
            let parent = self.out.trim_end_matches(' ').chars().next_back();
            let signs = if start.is_some() { ".)" } else { "-*+" };
            let free = |sign: &char| !neighbours.contains(&Some(*sign));
            let best =
                signs.chars().filter(free).find(|sign| start.is_some() || parent != Some(*sign));
            best.or(signs.chars().find(|sign| neighbours[0] != Some(*sign))).unwrap_or('-')
        });
        if let Some(old) = list.unchanged() {
            self.copy(old);
            return sign;
        }
        let was_tight =
            list.old.is_some_and(|old| matches!(old.kind, Kind::List { loose: false, .. }));
        let spacing = match (loose, was_tight) {
            (false, _) => Spacing::Tight,
            (true, true) => Spacing::AsKept,
            (true, false) => Spacing::Loose,
        };
        let step = match list.old.map(|old| old.children.as_slice()) {
            Some([a, b, ..]) if self.marker(a).number == self.marker(b).number => 0,
            _ => 1,
        };
        let same_items = list.old.is_some_and(|old| old.children.len() == list.new.children.len());

        let mut items = self.children(list);
        for index in 0..items.len() {
            let number =
                start.map(|start| (start + step * index as u32).min(MAX_NUMBER).to_string());
            let mut number = number.unwrap_or_default();
            let item = &mut items[index];
            if let Some(old) = item.old.map(|old| self.marker(old).number) {
                if same_items && item.old_index == Some(index) && index > 0 {
                    old.clone_into(&mut number);
                }
                // A wider number moves the item's content, so its further lines no longer fit.
                let has_lines = item.old.is_some_and(|old| self.bytes(old).contains('\n'));
                if old.len() != number.len() && has_lines {
                    item.forget_old();
                }
            }
            if index > 0 {
                self.gap(items[index - 1], items[index], prefix, spacing);
            }
            self.item(items[index], &number, sign, prefix, spacing);
        }
        sign
    }

    fn item(&mut self, item: Pair, number: &str, sign: char, prefix: &str, spacing: Spacing) {
        self.out.push_str(number);
        if let Some(old) = item.unchanged() {
            return self.out.push_str(&self.bytes(old)[self.marker(old).number.len()..]);
        }
        self.out.push(sign);
        let space = item.old.map_or(" ", |old| self.marker(old).space);
        let prefix = [prefix, &" ".repeat(number.len() + 1), space].concat();
        let children = self.children(item);
        match (&item.new.kind, children.first()) {
            (Kind::Item(Some(ticked)), first) => {
                self.out.push_str(space);
                self.out.push_str(if *ticked { "[x] " } else { "[ ] " });
                if first.is_some_and(|first| first.new.kind != Kind::Paragraph) {
                    self.newline(&prefix);
                }
            }
            (_, Some(_)) => self.out.push_str(space),
            (_, None) => {}
        }
        self.siblings(&children, &prefix, spacing);
    }

    pub fn list_marker(&self, old: &Node) -> Option<char> {
        matches!(old.kind, Kind::List { .. }).then(|| self.marker(old).sign)
    }

    fn marker(&self, old: &Node) -> Marker<'a> {
        let text = self.bytes(old);
        let mut rest = text.trim_start_matches(|c: char| c.is_ascii_digit()).chars();
        let number = &text[..text.len() - rest.as_str().len()];
        let sign = rest.next().unwrap_or('-');
        let content = rest.as_str().trim_start_matches([' ', '\t']);
        let space = &rest.as_str()[..rest.as_str().len() - content.len()];
        // More than four spaces are one space and some indented code.
        let counts = (1..=4).contains(&space.len()) && !content.starts_with(['\r', '\n']);
        Marker { number, sign, space: if counts { space } else { " " } }
    }
}
