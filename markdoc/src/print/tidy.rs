//! Takes out of a paragraph what Markdown cannot show.

use crate::tree::{Marks, Run};

/// What the parser drops from both ends of a line.
pub const SPACE: [char; 6] = [' ', '\t', '\n', '\r', '\u{b}', '\u{c}'];

/// Drops white space at the ends of lines and breaks at the end of the text. White space at the
/// ends of a run becomes a run of its own, since emphasis cannot begin or end with it.
pub fn tidy(runs: &[Run], one_line: bool) -> Vec<Run> {
    let mut out = Vec::new();
    for run in runs {
        match run {
            Run::Text(text, marks) if marks.code => {
                out.push(Run::Text(text.replace(['\n', '\r'], " "), marks.clone()));
            }
            Run::Text(text, marks) if !marks.raw || text.trim().is_empty() => {
                push_lines(&mut out, text, &Marks { raw: false, ..marks.clone() });
            }
            run => out.push(run.clone()),
        }
    }
    trim_end(&mut out);
    while out.pop_if(|run| *run == Run::Break).is_some() {
        trim_end(&mut out);
    }
    if one_line {
        for run in &mut out {
            match run {
                Run::Text(text, _) => *text = text.replace(['\n', '\r'], " "),
                Run::Break => *run = Run::raw("<br>"),
                Run::Image(_) => {}
            }
        }
    }
    out
}

fn push_lines(out: &mut Vec<Run>, text: &str, marks: &Marks) {
    let at_line_start =
        |out: &[Run]| out.last().is_none_or(|run| *run == Run::Break || run.text() == "\n");
    for (index, mut line) in text.split(['\n', '\r']).enumerate() {
        if index > 0 {
            trim_end(out);
            if !at_line_start(out) {
                out.push(Run::Text("\n".to_owned(), marks.clone()));
            }
        }
        if at_line_start(out) {
            line = line.trim_start_matches(SPACE);
        }
        let (lead, rest) = line.split_at(line.len() - line.trim_start().len());
        let (words, trail) = rest.split_at(rest.trim_end().len());
        let parts = [lead, words, trail].into_iter().filter(|part| !part.is_empty());
        out.extend(parts.map(|part| Run::Text(part.to_owned(), marks.clone())));
    }
}

fn trim_end(out: &mut Vec<Run>) {
    while let Some(Run::Text(text, Marks { code: false, .. })) = out.last_mut() {
        text.truncate(text.trim_end_matches(SPACE).len());
        if !text.is_empty() {
            return;
        }
        out.pop();
    }
}

/// Whether two texts are the same but for emphasis on white space.
pub fn looks_same(a: &[Run], b: &[Run]) -> bool {
    let others = |runs| <[Run]>::iter(runs).filter(|run| !matches!(run, Run::Text(..)));
    characters(a).eq(characters(b)) && others(a).eq(others(b))
}

fn characters(runs: &[Run]) -> impl Iterator<Item = (char, Marks)> {
    runs.iter().flat_map(|run| {
        let (text, marks) = match run {
            Run::Text(text, marks) => {
                (text.as_str(), Marks { raw: marks.raw && !marks.code, ..marks.clone() })
            }
            Run::Break | Run::Image(_) => ("\u{fffc}", Marks::default()),
        };
        let blank = Marks { code: marks.code, ..Marks::default() };
        text.chars().map(move |c| (c, if c.is_whitespace() { &blank } else { &marks }.clone()))
    })
}
