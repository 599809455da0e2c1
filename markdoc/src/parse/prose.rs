//! Markdown as it would be read aloud.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::GFM;

/// The words without their markup, with a line for each block.
pub fn prose(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    for event in Parser::new_ext(markdown, GFM) {
        match event {
            Event::Text(words) | Event::Code(words) => text += &words,
            Event::Html(words) | Event::InlineHtml(words) => text += &words,
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough) => {}
            Event::End(TagEnd::Link | TagEnd::Image) => {}
            // A list or a block of code can begin in the middle of an item.
            Event::Start(Tag::List(_) | Tag::CodeBlock(_))
            | Event::End(_)
            | Event::SoftBreak
            | Event::HardBreak
                if !text.is_empty() && !text.ends_with('\n') =>
            {
                text.push('\n')
            }
            _ => {}
        }
    }
    text
}
