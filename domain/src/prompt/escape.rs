//! Keeps data from opening or closing a section of the prompt. Other tags, such as `<example>`, are
//! left alone. The escape can be undone exactly, so a document survives a model's read and write.

use super::TAGS;

pub fn inert(text: &str) -> String {
    let text = replace_before(text, "&", "&amp;", is_escaped_tag);
    replace_before(&text, "<", "&lt;", is_tag)
}

/// Undoes [`inert`], for text that a model hands back.
pub fn revived(text: &str) -> String {
    let text = replace_before(text, "&lt;", "<", is_tag);
    replace_before(&text, "&amp;", "&", is_escaped_tag)
}

/// Replaces each `from` that is followed by text of which `applies` holds.
fn replace_before(text: &str, from: &str, to: &str, applies: fn(&str) -> bool) -> String {
    let mut pieces = text.split(from);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |out, piece| out + if applies(piece) { to } else { from } + piece)
}

fn is_tag(after_bracket: &str) -> bool {
    let rest = after_bracket.trim_start_matches(|c: char| c == '/' || c.is_whitespace());
    let tag = rest.split(|c: char| !c.is_ascii_alphabetic() && c != '_').next();
    let tag = tag.unwrap_or_default().to_ascii_lowercase();
    tag.starts_with("your_") || TAGS.contains(&&*tag)
}

fn is_escaped_tag(after_ampersand: &str) -> bool {
    after_ampersand.trim_start_matches("amp;").strip_prefix("lt;").is_some_and(is_tag)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_section_tag_is_left_and_nothing_is_lost(text in "(<|</|&|amp;|lt;|&lt;|your_x>|example>| ){0,24}") {
            let escaped = inert(&text);
            prop_assert!(!escaped.contains("<your_") && !escaped.contains("</your_"));
            prop_assert_eq!(revived(&escaped), text);
        }
    }
}
