//! Changes one key, and leaves every other line byte for byte as it was.

use std::ops::Range;

use serde_json::{Value as Json, json};

use super::{
    buried,
    entries::{self, Entry},
    value::{read, yaml},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Text(String),
    Flag(bool),
    List(Vec<String>),
}

/// Rewrites the key where it first stands, and drops any repeats. A new key goes after the last.
pub fn set(text: &str, key: &str, value: &Value) -> String {
    let entries = entries::split(text);
    let mut named = entries.iter().filter(|entry| entry.is_named(key));
    let Some(first) = named.next() else { return append(text, &entries, key, value) };

    let mut patched = without(text, named);
    if read::<Json>(first) != Some(value.as_json()) {
        let line = format!("{}{}", first.label, value.in_place_of(first, line_ending(text)));
        patched.replace_range(own_span(first), &line);
    }
    patched
}

pub fn remove(text: &str, key: &str) -> String {
    without(text, entries::split(text).iter().filter(|entry| entry.is_named(key)))
}

fn append(text: &str, entries: &[Entry], key: &str, value: &Value) -> String {
    let ending = line_ending(text);
    let at = entries.last().map_or(text.trim_end_matches(['\r', '\n']).len(), |last| last.span.end);
    let breaks = if is_spaced(text, entries) { 2 } else { usize::from(at > 0) };
    let (before, after) = text.split_at(at);
    let lead = format!("{before}{}{}", ending.repeat(breaks), entries::margin(text));
    let with_key = |key: &str| format!("{lead}{key}: {}{after}", value.inline());

    // Without quotes, an unusual key would not be one, or would read as more of a description.
    let plain = with_key(key);
    let stands = entries::split(&plain).last().is_some_and(|last| last.name == Some(key));
    if stands { plain } else { with_key(&quoted(key)) }
}

/// Whether the header keeps a blank line between all its keys.
fn is_spaced(text: &str, entries: &[Entry]) -> bool {
    let has_blank_line =
        |pair: &[Entry]| text[pair[0].span.end..pair[1].span.start].lines().skip(1).any(is_blank);
    entries.len() > 1 && entries.windows(2).all(has_blank_line)
}

fn without<'a>(text: &str, entries: impl DoubleEndedIterator<Item = &'a Entry<'a>>) -> String {
    let mut text = text.to_owned();
    for entry in entries.rev() {
        text.replace_range(with_separator(&text, own_span(entry)), "");
    }
    text
}

fn own_span(entry: &Entry) -> Range<usize> {
    entry.span.start..buried::grant_in(entry).map_or(entry.span.end, |grant| grant.after)
}

/// Widens an entry's span by one line ending, and by a blank line that would be left separating
/// nothing.
fn with_separator(text: &str, span: Range<usize>) -> Range<usize> {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let mut following = after.split_inclusive('\n');
    let ending = following.next().unwrap_or_default();
    let next = following.next().unwrap_or_default();
    let Some(before) = strip_ending(before) else {
        return 0..span.end + ending.len() + if is_blank(next) { next.len() } else { 0 };
    };
    let before_blank = strip_ending(before.trim_end_matches([' ', '\t']));
    before_blank.filter(|_| is_blank(next)).unwrap_or(before).len()..span.end
}

fn strip_ending(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n'))
}

fn line_ending(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

impl Value {
    fn as_json(&self) -> Json {
        match self {
            Self::Text(text) => json!(text),
            Self::Flag(flag) => json!(flag),
            Self::List(items) => json!(items),
        }
    }

    fn inline(&self) -> String {
        match self {
            Self::Text(text) => scalar(text, yaml(text) == Some(json!(text))),
            Self::Flag(flag) => flag.to_string(),
            Self::List(items) => {
                format!("[{}]", items.iter().map(|text| item(text)).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// What follows the colon, keeping the old value's comment and its way of writing a list.
    fn in_place_of(&self, old: &Entry, ending: &str) -> String {
        let mut lines = old.value.lines();
        let comment = comment_in(lines.next().unwrap_or_default());
        let bullet = lines.find(|line| line.trim_start().starts_with("- "));
        match (self, bullet.map(entries::indent)) {
            (Self::List(items), Some(indent)) if !items.is_empty() => {
                let bullets = items.iter().map(|text| format!("{ending}{indent}- {}", item(text)));
                format!("{comment}{}", bullets.collect::<String>())
            }
            _ => format!(" {}{comment}", self.inline()),
        }
    }
}

/// The comment that ends a line, with the spaces before it.
fn comment_in(line: &str) -> &str {
    let Some((value, _)) = line.split_once(" # ") else { return "" };
    // If the `#` is inside quotes, what precedes it is not YAML.
    if yaml::<Json>(value).is_some() { &line[value.trim_end().len()..] } else { "" }
}

fn item(text: &str) -> String {
    scalar(text, yaml(&format!("[{text}]")) == Some(json!([text])))
}

fn scalar(text: &str, reads_back: bool) -> String {
    if reads_back && !text.contains(needs_escape) { text.to_owned() } else { quoted(text) }
}

/// Always one line, so no value can add a key or close the fence. JSON's strings are YAML's too.
fn quoted(text: &str) -> String {
    let escape = |c| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    json!(text).to_string().chars().map(escape).collect()
}

/// What YAML forbids in a file, or takes for the end of a line.
fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
