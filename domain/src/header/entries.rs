//! Decides which lines belong to which key, in one pass and without parsing any value.
//!
//! A key owns its line and what is indented under it. A description also owns the unindented lines
//! that it runs on to. Some of those look like keys (`user: "Review this"`), and telling them apart
//! is a guess, so the guess is kept to where it is harmless: a key that Crewroom uses is always a key.

use std::ops::Range;

use super::{HeaderProblem, key::Key};

/// The opening fence is line 1.
const FIRST_LINE: u32 = 2;
const SPEAKERS: [&str; 3] = ["user", "assistant", "human"];
const HEADINGS: [&str; 4] = ["Context", "Example", "Examples", "Commentary"];

pub(super) struct Entry<'a> {
    /// The key without its quotes. `None` for a line that belongs to no key.
    pub name: Option<&'a str>,
    pub line: u32,
    /// Its bytes in the header, without the last line ending, or blank lines and comments after it.
    pub span: Range<usize>,
    /// The first line up to and including the colon.
    pub label: &'a str,
    /// Everything after the colon.
    pub value: &'a str,
    /// Some of the value's further lines are not indented.
    pub runs_on: bool,
    in_example: bool,
}

struct Line<'a> {
    number: u32,
    start: usize,
    text: &'a str,
}

struct Label<'a> {
    name: &'a str,
    quoted: bool,
    rest: &'a str,
}

pub(super) fn split(header: &str) -> Vec<Entry<'_>> {
    let margin = margin(header).len();
    let mut entries: Vec<Entry> = Vec::new();
    for line in lines(header) {
        let indented = indent(line.text).len() > margin;
        let content = line.text.trim_start();
        if content.is_empty() || (content.starts_with('#') && (!indented || entries.is_empty())) {
            continue;
        }
        let label = Label::of(content);
        let end = line.start + line.text.len();
        match entries.last_mut() {
            Some(entry) if indented || entry.runs_on_to(content, label.as_ref()) => {
                entry.span.end = end;
                entry.value = &header[entry.span.start + entry.label.len()..end];
                entry.runs_on |= !indented;
                entry.follow_examples(content);
            }
            _ => entries.push(Entry::starting_at(&line, label)),
        }
    }
    entries
}

/// The indentation that the whole header shares. It is nearly always none.
pub(super) fn margin(header: &str) -> &str {
    let is_content = |line: &&str| line.trim_start().starts_with(|first| first != '#');
    header.lines().filter(is_content).map(indent).min_by_key(|indent| indent.len()).unwrap_or("")
}

pub(super) fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn lines(header: &str) -> impl Iterator<Item = Line<'_>> {
    header.split_inclusive('\n').zip(FIRST_LINE..).scan(0, |next, (text, number)| {
        let start = *next;
        *next += text.len();
        Some(Line { number, start, text: text.trim_end_matches(['\r', '\n']) })
    })
}

impl<'a> Entry<'a> {
    fn starting_at(line: &Line<'a>, label: Option<Label<'a>>) -> Self {
        let value = label.as_ref().map_or(line.text, |label| label.rest);
        let mut entry = Self {
            name: label.map(|label| label.name),
            line: line.number,
            span: line.start..line.start + line.text.len(),
            label: &line.text[..line.text.len() - value.len()],
            value,
            runs_on: false,
            in_example: false,
        };
        entry.follow_examples(value);
        entry
    }

    pub fn problem(&self, message: impl Into<String>) -> HeaderProblem {
        HeaderProblem { line: self.line, message: message.into() }
    }

    pub fn is_named(&self, wanted: &str) -> bool {
        self.name.is_some_and(|name| match Key::named(wanted) {
            Some(key) => Key::named(name) == Some(key),
            None => name.eq_ignore_ascii_case(wanted),
        })
    }

    /// Whether an unindented line is more of this entry's value.
    fn runs_on_to(&self, line: &str, label: Option<&Label>) -> bool {
        let takes_paragraphs = self.name.and_then(Key::named).is_some_and(Key::takes_paragraphs);
        match label {
            Some(label) => takes_paragraphs && self.reads_as_prose(label),
            None => takes_paragraphs || self.list_goes_on(line),
        }
    }

    fn reads_as_prose(&self, label: &Label) -> bool {
        // Someone who quotes a value, or opens a block, knows where YAML ends it.
        let delimited = !self.runs_on && self.value.trim_start().starts_with(['"', '\'', '|', '>']);
        if delimited || label.quoted || Key::named(label.name).is_some() {
            return false;
        }
        let is_speech = SPEAKERS.iter().any(|speaker| speaker.eq_ignore_ascii_case(label.name))
            && label.rest.trim().contains([' ', '"']);
        // A capital says nothing in a header whose keys all have one.
        let is_heading = is_capitalised(label.name)
            && !self.name.is_some_and(is_capitalised)
            && (self.runs_on || HEADINGS.contains(&label.name));
        is_speech || is_heading || label.name.contains(' ') || (self.runs_on && self.in_example)
    }

    fn list_goes_on(&self, line: &str) -> bool {
        let beside_key = self.value.trim_start_matches([' ', '\t']).chars().next();
        (line.starts_with('-') && matches!(beside_key, None | Some('\r' | '\n' | '#')))
            || line.starts_with([']', '}'])
            || self.value.trim_end().ends_with(['[', '{', ','])
    }

    fn follow_examples(&mut self, line: &str) {
        let (opened, closed) = (line.rfind("<example"), line.rfind("</example"));
        if opened != closed {
            self.in_example = opened > closed;
        }
    }
}

impl<'a> Label<'a> {
    fn of(line: &'a str) -> Option<Self> {
        if let Some(quote) = line.chars().next().filter(|first| matches!(first, '"' | '\'')) {
            let (name, rest) = line[1..].split_once(quote)?;
            return Some(Self { name, quoted: true, rest: rest.trim_start().strip_prefix(':')? });
        }
        let (name, rest) = line.split_once(':')?;
        let name = name.trim_end();
        let is_word = name.starts_with(|c: char| c.is_alphanumeric() || "_$@".contains(c))
            && name.chars().all(|c| c.is_alphanumeric() || "_$@-./ ".contains(c));
        // The space after the colon is what tells `https://…` from a key.
        let is_key = is_word && (rest.is_empty() || rest.starts_with(char::is_whitespace));
        let is_known = !name.starts_with('-') && Key::named(name).is_some();
        (is_key || is_known).then_some(Self { name, quoted: false, rest })
    }
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}
