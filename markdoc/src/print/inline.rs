//! Turns runs of marked text into properly nested Markdown tokens, and spells them.

use super::escape::{self, Class, Token};
use crate::tree::{Image, Link, Marks, Run, Wrapper};

/// Ways to write emphasis.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    /// Italic with `_`, which cannot run together with bold.
    Underscore,
    /// As `Plain` and `Underscore`, with a letter that would disable a delimiter written as a
    /// character reference.
    PlainGuarded,
    UnderscoreGuarded,
}

impl Style {
    /// In the order to try them. `***` always puts the italic outside.
    pub fn for_runs(runs: &[Run]) -> [Self; 4] {
        let bold_outside = |run: &Run| matches!(run, Run::Text(_, marks) if marks.nesting.order().contains("bold italic"));
        let mut styles =
            [Self::Plain, Self::Underscore, Self::PlainGuarded, Self::UnderscoreGuarded];
        if runs.iter().any(bold_outside) {
            styles.swap(0, 1);
        }
        styles
    }

    fn delimiter(self, wrapper: &Wrapper) -> &'static str {
        match (wrapper, self) {
            (Wrapper::Italic, Self::Plain | Self::PlainGuarded) => "*",
            (Wrapper::Italic, _) => "_",
            (Wrapper::Bold, _) => "**",
            _ => "~~",
        }
    }
}

pub struct Tokens {
    tokens: Vec<Token>,
    classes: Vec<Option<Class>>,
}

impl Tokens {
    /// `runs` must be tidy.
    pub fn new(runs: &[Run]) -> Self {
        let mut nester = Nester { runs, tokens: Vec::new(), open: Vec::new() };
        (0..runs.len()).for_each(|index| nester.run(index));
        nester.close_to(0, runs.len());
        let tokens = nester.tokens;
        Self {
            classes: (0..tokens.len()).map(|at| escape::classify(&tokens, at)).collect(),
            tokens,
        }
    }

    /// The kinds of character here that might be read as Markdown, the least likely first.
    pub fn classes(&self, in_cell: bool) -> Vec<Class> {
        let mut classes: Vec<_> = self.classes.iter().flatten().copied().collect();
        classes.sort_by_key(|class| (class.sign != ']', *class));
        classes.dedup();
        classes.retain(|class| !(in_cell && class.sign == '|'));
        classes
    }

    pub fn spell(&self, style: Style, escaped: &[Class]) -> String {
        let guarded = self.guarded(style);
        let mut out = String::new();
        for (at, token) in self.tokens.iter().enumerate() {
            let escape =
                self.classes[at].is_some_and(|class| class.is_forced() || escaped.contains(&class));
            match token {
                Token::Char(c) if guarded[at] => out.push_str(&format!("&#{};", u32::from(*c))),
                Token::Char(c) if escape => out.extend(['\\', *c]),
                Token::Char(c) => out.push(*c),
                // Indented, a tag at the start of a line does not start a block.
                Token::Source(text) if escape => out.extend(["    ", text]),
                Token::Source(text) => out.push_str(text),
                Token::Open(wrapper) | Token::Close(wrapper) => {
                    out.push_str(style.delimiter(wrapper))
                }
            }
        }
        out
    }

    /// A delimiter with punctuation on its inner side, and any `_`, works only if there is no letter
    /// on its outer side. Marks those letters.
    fn guarded(&self, style: Style) -> Vec<bool> {
        let mut guarded = vec![false; self.tokens.len()];
        let mut again = matches!(style, Style::PlainGuarded | Style::UnderscoreGuarded);
        while std::mem::take(&mut again) {
            for (at, token) in self.tokens.iter().enumerate() {
                let (wrapper, inner, outer) = match token {
                    Token::Open(wrapper) => (wrapper, at + 1, at.wrapping_sub(1)),
                    Token::Close(wrapper) => (wrapper, at - 1, at + 1),
                    _ => continue,
                };
                let bare = |at: usize| match self.tokens.get(at) {
                    Some(Token::Char(c)) if !guarded[at] => Some(*c),
                    _ => None,
                };
                let is_safe = style.delimiter(wrapper) != "_"
                    && bare(inner).is_some_and(char::is_alphanumeric);
                if !is_safe
                    && bare(outer).is_some_and(|c| !c.is_whitespace() && !c.is_ascii_punctuation())
                {
                    guarded[outer] = true;
                    again = true;
                }
            }
        }
        guarded
    }
}

struct Nester<'a> {
    runs: &'a [Run],
    tokens: Vec<Token>,
    /// Outermost first, each with the index of its first run.
    open: Vec<(Wrapper, usize)>,
}

impl Nester<'_> {
    fn run(&mut self, index: usize) {
        let runs = self.runs;
        let run = &runs[index];
        let blank = run.is_blank();
        let next_solid = || runs[index..].iter().find(|run| !run.is_blank());
        let goes_on = |wrapper: &Wrapper| {
            carries(run, wrapper)
                && (!blank || next_solid().is_some_and(|next| carries(next, wrapper)))
        };
        let mut keep = self.open.iter().take_while(|(wrapper, _)| goes_on(wrapper)).count();
        // Unlike emphasis, a link may end with white space.
        if let (Some((link @ Wrapper::Link(_), _)), Run::Text(_, marks)) =
            (self.open.get(keep), run)
        {
            keep += usize::from(marks.has(link));
        }
        self.close_to(keep, index);

        match run {
            Run::Break => self.tokens.push(Token::Source("\\\n".to_owned())),
            Run::Image(image) => self.tokens.push(Token::Source(spell_image(image))),
            Run::Text(text, marks) => {
                for wrapper in self.to_open(index, marks) {
                    if !blank || matches!(wrapper, Wrapper::Link(_)) && goes_on(&wrapper) {
                        self.start(wrapper, index);
                    }
                }
                if marks.code {
                    self.tokens.push(Token::Source(escape::code_span(text)));
                } else if marks.raw {
                    self.tokens.push(Token::Source(text.clone()));
                } else {
                    self.tokens.extend(text.chars().map(Token::Char));
                }
            }
        }
    }

    /// What lasts longest goes outside.
    fn to_open(&self, index: usize, marks: &Marks) -> Vec<Wrapper> {
        let is_open = |wrapper: &Wrapper| self.open.iter().any(|(open, _)| open == wrapper);
        let mut wrappers: Vec<_> = marks.wrappers().filter(|wrapper| !is_open(wrapper)).collect();
        let order = marks.nesting.order();
        wrappers.sort_by_cached_key(|wrapper| {
            let length = self.runs[index..].iter().take_while(|run| carries(run, wrapper)).count();
            (std::cmp::Reverse(length), order.find(wrapper.name()))
        });
        wrappers
    }

    fn start(&mut self, wrapper: Wrapper, index: usize) {
        self.tokens.push(match wrapper {
            Wrapper::Link(_) => Token::Source("[".to_owned()),
            _ => Token::Open(wrapper.clone()),
        });
        self.open.push((wrapper, index));
    }

    fn close_to(&mut self, keep: usize, next: usize) {
        for (wrapper, first) in self.open.split_off(keep).into_iter().rev() {
            match wrapper {
                Wrapper::Link(link) => self.end_link(&link, first, next),
                _ => self.tokens.push(Token::Close(wrapper)),
            }
        }
    }

    fn end_link(&mut self, link: &Link, first: usize, next: usize) {
        // The link's text, if that is all there is after the bracket.
        let chars =
            self.tokens.iter().rev().take_while(|token| matches!(token, Token::Char(_))).count();
        let bracket = self.tokens.len() - chars - 1;
        let is_bare = matches!(&self.tokens[bracket], Token::Source(source) if source == "[");
        let text = Some(self.runs[first].text()).filter(|_| is_bare && first + 1 == next);
        let runs_on = self.runs.get(next).is_some_and(|run| match run {
            Run::Text(text, marks) => marks.link.is_some() || text.starts_with(['(', '[', ':']),
            Run::Break | Run::Image(_) => *run != Run::Break,
        });
        let short = text.and_then(|text| match link {
            Link::Inline { href, title } => {
                (title.is_empty() && escape::is_autolink(text, href)).then(|| format!("<{text}>"))
            }
            Link::Reference(label) => (label == text && !runs_on).then(|| format!("[{text}]")),
        });
        if short.is_some() {
            self.tokens.truncate(bracket);
        }
        self.tokens.push(Token::Source(short.unwrap_or_else(|| match link {
            Link::Inline { href, title } => format!("]{}", escape::target(href, title)),
            Link::Reference(label) => format!("][{label}]"),
        })));
    }
}

/// A break has no marks of its own, and lets those around it pass.
fn carries(run: &Run, wrapper: &Wrapper) -> bool {
    match run {
        Run::Text(_, marks) => marks.has(wrapper),
        Run::Break => true,
        Run::Image(_) => false,
    }
}

fn spell_image(Image { src, alt, title, href }: &Image) -> String {
    let image = format!(
        "![{}]{}",
        escape::literal(&alt.replace(['\n', '\r'], " "), "[]`*_~<"),
        escape::target(src, title)
    );
    match href {
        Some(href) => format!("[{image}]{}", escape::target(href, "")),
        None => image,
    }
}
