//! The few words around what a search found.

use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::document::SnippetPart;

const WORDS: usize = 24;
/// How many of them come before the first match.
const LEAD: usize = 6;
/// How many bytes on each side of that match are enough to find them in.
const REACH: usize = 600;

/// `prose` takes the markup out of a passage. A match that it would hide, such as one in a link's
/// address, is shown as it is written.
pub fn snippet(markdown: &str, query: &str, prose: fn(&str) -> String) -> Vec<SnippetPart> {
    let terms: Vec<String> = words(query).map(|word| plain(&query[word]).collect()).collect();
    let first = |text: &str| words(text).find(|word| matches(&text[word.clone()], &terms));
    let found = first(markdown);
    let at = found.as_ref().map_or(0, |word| word.start);
    let earliest = markdown.floor_char_boundary(at.saturating_sub(REACH));
    let line = markdown[earliest..at].find('\n').filter(|_| earliest > 0);
    let start = earliest + line.map_or(0, |end| end + 1);
    let passage = &markdown[start..markdown.ceil_char_boundary(at + REACH)];
    let read = prose(passage);
    marked(if found.is_some() && first(&read).is_none() { passage } else { &read }, &terms)
}

/// As in the index, a term matches any word that starts with it, whatever its case or accents.
fn matches(word: &str, terms: &[String]) -> bool {
    terms.iter().any(|term| {
        let mut letters = plain(word);
        term.chars().all(|wanted| letters.next() == Some(wanted))
    })
}

fn marked(text: &str, terms: &[String]) -> Vec<SnippetPart> {
    let matches = |word: &Range<usize>| matches(&text[word.clone()], terms);
    let skipped = words(text).position(|word| matches(&word)).unwrap_or(0).saturating_sub(LEAD);
    let mut rest = words(text).skip(skipped);
    let shown: Vec<_> = rest.by_ref().take(WORDS).collect();

    let mut parts = Vec::new();
    let mut add = |text: String, matched| {
        parts.extend((!text.is_empty()).then_some(SnippetPart { text, matched }));
    };
    let (mut lead, mut at) = match shown.first() {
        Some(first) if skipped > 0 => ("…", first.start),
        _ => ("", 0),
    };
    for word in shown.iter().filter(|word| matches(word)) {
        add(format!("{lead}{}", &text[at..word.start]), false);
        add(text[word.clone()].to_owned(), true);
        (lead, at) = ("", word.end);
    }
    match rest.next().and(shown.last()) {
        Some(last) => add(format!("{}…", &text[at..last.end]), false),
        None => add(text[at..].to_owned(), false),
    }
    parts
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    words.filter(|word| !word.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

fn plain(word: &str) -> impl Iterator<Item = char> {
    word.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).flat_map(char::to_lowercase)
}

#[cfg(test)]
mod tests {
    fn marked(text: &str, query: &str) -> String {
        let parts = super::snippet(text, query, str::to_owned).into_iter();
        parts.map(|it| if it.matched { format!("[{}]", it.text) } else { it.text }).collect()
    }

    #[test]
    fn matches_are_marked_whatever_their_case_or_accents() {
        assert_eq!(marked("# Meet at the Café.\n", "cafe MEE"), "# [Meet] at the [Café].\n");
        assert_eq!(marked("Cafe\u{301}s", "CAFÉ"), "[Cafe\u{301}s]");
        assert_eq!(marked("Only its name matched", "plan"), "Only its name matched");
    }

    #[test]
    fn a_long_text_is_cut_around_its_first_match() {
        let text = format!("{}needle{}", "a ".repeat(500), " b".repeat(500));
        let around = format!("…{}[needle]{}…", "a ".repeat(6), " b".repeat(17));
        assert_eq!(marked(&text, "need"), around);
    }
}
