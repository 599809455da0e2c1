//! Which characters could be read as Markdown, and how to write the parts that take no marks.

use crate::tree::Wrapper;

pub enum Token {
    Char(char),
    /// Markdown that is written as it is.
    Source(String),
    Open(Wrapper),
    Close(Wrapper),
}

/// Characters that are escaped together or not at all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    pub sign: char,
    spot: Spot,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spot {
    /// The bracket of a footnote reference, which should keep working.
    Footnote,
    Inline,
    LineStart,
    /// Harmless in a paragraph that stands alone, but not straight after a bullet.
    AfterBullet,
}

impl Class {
    pub fn is_forced(self) -> bool {
        self.spot == Spot::AfterBullet
    }
}

pub fn classify(tokens: &[Token], at: usize) -> Option<Class> {
    let char_at = |at: usize| match tokens.get(at) {
        Some(Token::Char(c)) => Some(*c),
        _ => None,
    };
    let starts_line = |at: usize| match tokens.get(at.wrapping_sub(1)) {
        Some(Token::Source(text)) => text.ends_with('\n'),
        previous => matches!(previous, None | Some(Token::Char('\n'))),
    };
    let Some(sign) = char_at(at) else {
        let is_tag = matches!(&tokens[at], Token::Source(text) if text.starts_with('<'));
        return (is_tag && at > 0 && starts_line(at))
            .then_some(Class { sign: ' ', spot: Spot::LineStart });
    };
    let (before, after) = (char_at(at.wrapping_sub(1)), char_at(at + 1));
    let both = |test: fn(char) -> bool| before.is_some_and(test) && after.is_some_and(test);
    let after_number = || {
        let digits =
            (0..at).rev().take_while(|at| char_at(*at).is_some_and(|c| c.is_ascii_digit())).count();
        digits > 0 && starts_line(at - digits)
    };
    let spot = match sign {
        '[' | '-' | '*'
            if at == 0
                && joins_bullet(&(0..tokens.len()).map_while(char_at).collect::<String>()) =>
        {
            Spot::AfterBullet
        }
        '*' | '_' | '~' if starts_line(at) && after.is_some_and(|c| !c.is_whitespace()) => {
            Spot::Inline
        }
        '#' | '>' | '-' | '+' | '=' | '*' | '_' | '~' | '|' | ':' | '<' | '['
            if starts_line(at) =>
        {
            Spot::LineStart
        }
        '.' | ')' if after_number() => Spot::LineStart,
        '[' if after == Some('^') => Spot::Footnote,
        '_' if both(char::is_alphanumeric) => return None,
        '*' | '_' | '~' if both(char::is_whitespace) => return None,
        '<' | '&' if after.is_some_and(char::is_whitespace) => return None,
        '\\' if after.is_some_and(char::is_alphanumeric) && char_at(at + 2).is_some() => {
            return None;
        }
        '!' if after.is_some() => return None,
        '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '<' | '&' | '!' | '#' => Spot::Inline,
        _ => return None,
    };
    Some(Class { sign, spot })
}

/// Whether a bullet before this text would make a task or a rule of it.
fn joins_bullet(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    let boxed = ["[ ]", "[\t]", "[x]", "[X]"].iter().find_map(|task| line.strip_prefix(task));
    let signs = line.replace([' ', '\t'], "");
    boxed.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
        || signs == "--"
        || signs == "**"
}

/// Escapes text in which only backslashes, character references and `special` mean anything.
pub fn literal(text: &str, special: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let escape = match c {
            '\\' => !after.starts_with(char::is_alphanumeric),
            '&' => after
                .trim_start_matches(|c: char| c == '#' || c.is_ascii_alphanumeric())
                .starts_with(';'),
            '_' if before.ends_with(char::is_alphanumeric)
                && after.starts_with(char::is_alphanumeric) =>
            {
                false
            }
            _ => special.contains(c),
        };
        match c {
            '\n' | '\r' => out.push_str(&format!("&#{};", u32::from(c))),
            _ if escape => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

/// The `(url "title")` of a link or an image.
pub fn target(url: &str, title: &str) -> String {
    let needs_brackets =
        url.contains(|c: char| c == ' ' || c.is_control()) || url.is_empty() && !title.is_empty();
    let has_one_pair = url.matches(['(', ')']).eq(["(", ")"]);
    let url = match (needs_brackets, has_one_pair) {
        (true, _) => format!("<{}>", literal(url, "<>")),
        (false, true) => literal(url, "<"),
        (false, false) => literal(url, "<()"),
    };
    if title.is_empty() {
        format!("({url})")
    } else {
        format!("({url} \"{}\")", literal(title, "\""))
    }
}

/// Whether `<text>` is a link to `href`.
pub fn is_autolink(text: &str, href: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-+".contains(c))
    };
    let is_host = |host: &str| {
        host.split('.')
            .all(|part| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric()))
    };
    let is_email = text.split_once('@').is_some_and(|(name, host)| is_name(name) && is_host(host));
    let is_url = ["http://", "https://", "mailto:"].iter().any(|scheme| text.starts_with(scheme))
        && !text.contains(|c: char| c.is_control() || " <>".contains(c));
    is_url && href == text || is_email && href.strip_prefix("mailto:") == Some(text)
}

pub fn code_span(code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let ticks = "`".repeat(longest + 1);
    // The parser takes one space off each end, if both have one and the code is not all spaces.
    let would_shrink = code.starts_with(' ') && code.ends_with(' ') && code.contains(|c| c != ' ');
    let pad = if would_shrink || code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{code}{pad}{ticks}")
}
