//! The Sources form's changes to a playbook's text. Each touches one block, and no other byte.

use std::ops::Range;

use super::{
    Block, Draft, Outline,
    outline::{Keyword, tidy},
};
use crate::{id::DocumentId, path::fold};

/// A playbook's text, with its outline.
pub struct Editor<'a> {
    pub markdown: &'a str,
    pub outline: &'a Outline,
    /// What to call an agent in a reference.
    pub name: &'a dyn Fn(DocumentId) -> String,
}

impl Editor<'_> {
    /// Puts the block last in its stage, which is added if there is none.
    pub fn add(&self, block: &Block) -> String {
        let (at, text) = self.insertion(block);
        self.splice(self.markdown, at..at, &text)
    }

    pub fn replace(&self, draft: &Draft, block: &Block) -> String {
        let (section, span) = (&self.outline.sections[draft.section], self.span(draft));
        if draft.stage != block.stage {
            let (at, text) = self.insertion(block);
            return match at <= span.start {
                true => self.splice(&self.splice(self.markdown, span, ""), at..at, &text),
                false => self.splice(&self.splice(self.markdown, at..at, &text), span, ""),
            };
        }
        if (&draft.prose, &draft.agents) != (&block.prose, &block.agents) {
            return self.splice(self.markdown, span, &self.render(block));
        }
        let body = tidy(&self.markdown[section.body.clone()]);
        self.splice(self.markdown, span, &format!("## When: {}\n\n{body}", block.trigger))
    }

    pub fn remove(&self, draft: &Draft) -> String {
        self.splice(self.markdown, self.span(draft), "")
    }

    fn span(&self, draft: &Draft) -> Range<usize> {
        let section = &self.outline.sections[draft.section];
        section.start..section.body.end
    }

    fn insertion(&self, block: &Block) -> (usize, String) {
        let mut stages = self.outline.sections.iter().filter(|it| it.keyword == Keyword::Stage);
        let heading = match &block.stage {
            Some(name) if !stages.any(|it| fold(&it.title.replace('`', "")) == fold(name)) => {
                format!("# Stage: {name}\n\n")
            }
            _ => String::new(),
        };
        let at = stages.next().map_or(self.markdown.len(), |next| next.start);
        (at, heading + &self.render(block))
    }

    fn render(&self, Block { trigger, prose, agents, .. }: &Block) -> String {
        let link = |agent: &DocumentId| {
            let name = (self.name)(*agent).replace(['[', ']', '\\', '\n', '\r'], " ");
            format!("[{}](agent:{agent})", name.trim())
        };
        let links = agents.iter().map(link).collect::<Vec<_>>().join(" then ");
        let gap = if prose.is_empty() { "" } else { "\n\n" };
        format!("## When: {trigger}\n\n{prose}{gap}{links}")
    }

    /// Keeps a blank line on each side of `text`, in the document's own line endings.
    fn splice(&self, markdown: &str, span: Range<usize>, text: &str) -> String {
        let newline = if self.markdown.contains("\r\n") { "\r\n" } else { "\n" };
        let (before, after) = (&markdown[..span.start], &markdown[span.end..]);
        if text.is_empty() {
            let blank = before.ends_with(&newline.repeat(2)) && after.is_empty();
            return before[..before.len() - usize::from(blank) * newline.len()].to_owned() + after;
        }
        let ended = [2, 1, 0].into_iter().find(|n| before.ends_with(&newline.repeat(*n)));
        let lead = if before.is_empty() { 0 } else { 2 - ended.unwrap_or(0) };
        let trail = if after.is_empty() { 1 } else { 2 };
        let text = ["\n".repeat(lead), text.to_owned(), "\n".repeat(trail)].concat();
        [before, &text.replace('\n', newline), after].concat()
    }
}
