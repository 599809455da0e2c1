//! Reads a playbook's text. It never fails: what cannot be understood is a [`Mistake`] at its line.
//!
//! The reading is by lines, and not by a Markdown parser, to which `*/5 * * * *` is emphasis.

use std::{collections::HashMap, ops::Range};

use serde::Serialize;
use utoipa::ToSchema;

use super::{Block, Settings, Stage, Trigger};
use crate::{header, id::DocumentId, path::fold};

const MOST_BLOCKS: usize = 1000;
const MOST_REFERENCES: usize = 20;
const LONGEST_PROSE: usize = 8000;
// Each mistake repeats its heading, and each block its stage's name.
const MOST_MISTAKES: usize = 1000;
const LONGEST_HEADING: usize = 1500;
const LONGEST_STAGE: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Mistake {
    /// From 1, with the frontmatter counted.
    pub line: usize,
    /// The `When:` or `Stage:` heading that it is under.
    pub heading: Option<String>,
    /// That heading's place among all such headings, from 0.
    pub block: Option<usize>,
    pub message: String,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// The text before the first heading, which holds for every run.
    pub standing_rules: String,
    /// `None` if the frontmatter cannot be read.
    pub settings: Option<Settings>,
    pub stages: Vec<Stage>,
    pub drafts: Vec<Draft>,
    pub mistakes: Vec<Mistake>,
    pub(super) sections: Vec<Section>,
}

/// A block as it is written.
#[derive(Clone, Debug)]
pub struct Draft {
    pub stage: Option<String>,
    /// `None` if the heading has a mistake.
    pub trigger: Option<Trigger>,
    pub prose: String,
    pub agents: Vec<DocumentId>,
    /// The line of its heading.
    pub line: usize,
    /// The line of each of `agents`.
    pub agent_lines: Vec<usize>,
    pub(super) section: usize,
}

/// A heading and the text under it.
#[derive(Debug)]
pub(super) struct Section {
    pub keyword: Keyword,
    /// What follows the colon.
    pub title: String,
    text: String,
    line: usize,
    pub start: usize,
    pub body: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Keyword {
    When,
    Stage,
}

impl Outline {
    /// `body` is the end of `markdown` that follows its frontmatter, `header`.
    pub fn parse(markdown: &str, header: &str, body: &str) -> Self {
        let mut outline = Self::default();
        match header::parse(header) {
            Ok(header) => outline.settings = Some(Settings::of(&header)),
            Err(problem) => outline.complain(problem.line as usize, problem.message),
        }
        let start = markdown.len() - body.trim_start_matches('\u{feff}').len();
        outline.find_sections(markdown, start);
        if markdown.trim_end().contains('\r') && !markdown.contains('\n') {
            outline.complain(1, "The lines end in CR alone, so no block is read. Use LF or CRLF.");
        }
        let end = outline.sections.first().map_or(markdown.len(), |first| first.start);
        outline.standing_rules = tidy(&markdown[start..end]);

        let (mut stage, mut names) = (None, HashMap::new());
        for index in 0..outline.sections.len() {
            let body = &markdown[outline.sections[index].body.clone()];
            match outline.sections[index].keyword {
                Keyword::Stage => stage = Some(outline.read_stage(index, body, &mut names)),
                Keyword::When => outline.read_block(index, stage.clone(), body),
            }
        }
        outline
    }

    pub fn complain(&mut self, line: usize, message: impl Into<String>) {
        if self.mistakes.len() >= MOST_MISTAKES {
            return;
        }
        let block = self.sections.partition_point(|it| it.line <= line).checked_sub(1);
        let heading = block.map(|index| format!("{:.LONGEST_HEADING$}", self.sections[index].text));
        let place = self.mistakes.partition_point(|it| it.line <= line);
        self.mistakes.insert(place, Mistake { line, heading, block, message: message.into() });
    }

    /// The mistakes that `before` did not have, wherever they have moved to.
    pub fn mistakes_since<'a>(&'a self, before: &'a Self) -> impl Iterator<Item = &'a Mistake> {
        self.mistakes.iter().filter(|new| {
            !before
                .mistakes
                .iter()
                .any(|it| (&it.heading, &it.message) == (&new.heading, &new.message))
        })
    }

    fn find_sections(&mut self, markdown: &str, mut start: usize) {
        let first = markdown[..start].matches('\n').count() + 1;
        // The open fence, its line, and whether it hides a heading.
        let mut fence: Option<(&str, usize, bool)> = None;
        for (line, raw) in (first..).zip(markdown[start..].split_inclusive('\n')) {
            let (text, end) = (raw.trim(), start + raw.len());
            let heading = text.strip_prefix('#').map(|it| it.trim_matches('#').trim());
            let keyed = heading.and_then(|heading| Some((heading, keyword(heading)?)));
            match (&mut fence, keyed) {
                (Some((open, ..)), _) if text.starts_with(*open) => fence = None,
                (Some((.., hides)), keyed) => *hides |= keyed.is_some(),
                (None, Some((text, (keyword, title)))) => {
                    self.sections.last_mut().into_iter().for_each(|it| it.body.end = start);
                    let (text, body) = (text.to_owned(), end..markdown.len());
                    self.sections.push(Section { keyword, title, text, line, start, body });
                }
                (None, None) if is_stray_trigger(heading.unwrap_or(text)) => self.complain(
                    line,
                    "This is not a trigger until it is a heading that starts with `When:`.",
                ),
                (None, None) => fence = opening_fence(text).map(|open| (open, line, false)),
            }
            start = end;
        }
        if let Some((_, line, true)) = fence {
            self.complain(line, "This code block is never closed, so it hides the headings below.");
        }
    }

    /// `names` has those of the stages so far, by their folded form.
    fn read_stage(
        &mut self,
        index: usize,
        body: &str,
        names: &mut HashMap<String, String>,
    ) -> String {
        let Section { title, line, .. } = &self.sections[index];
        let (name, line) = (title.replace(['`', '\\'], "").trim().to_owned(), *line);
        if name.chars().count() > LONGEST_STAGE {
            self.complain(line, format!("A stage's name is at most {LONGEST_STAGE} characters."));
            return String::new();
        }
        if let Some(name) = names.get(&fold(&name)).cloned() {
            self.complain(line, format!("There is already a stage named {name}."));
            return name;
        }
        match &*name {
            "" => self.complain(line, "Give this stage a name."),
            _ if self.stages.len() >= MOST_BLOCKS => self.complain(line, too_many("stages")),
            _ => {
                names.insert(fold(&name), name.clone());
                self.stages.push(Stage { name: name.clone(), instructions: tidy(body) });
            }
        }
        name
    }

    fn read_block(&mut self, section: usize, stage: Option<String>, body: &str) {
        let line = self.sections[section].line;
        let (mut prose, mut agents, mut agent_lines) = (Vec::new(), Vec::new(), Vec::new());
        for (line, text) in (line + 1..).zip(body.lines()) {
            let (words, targets) = references(text);
            prose.extend(words);
            for target in targets {
                match target.parse() {
                    Ok(agent) => {
                        agents.push(agent);
                        agent_lines.push(line);
                    }
                    Err(_) => self.complain(line, "A reference needs an agent's document id."),
                }
            }
        }
        let prose = tidy(&prose.join("\n"));
        let trigger = match () {
            _ if self.drafts.len() >= MOST_BLOCKS => Err(too_many("blocks")),
            _ if stage.as_deref() == Some("") => Err("This block's stage has no name.".into()),
            _ if agents.len() > MOST_REFERENCES => {
                Err(format!("A block names at most {MOST_REFERENCES} agents."))
            }
            _ if prose.len() > LONGEST_PROSE => {
                Err(format!("A block's text is at most {LONGEST_PROSE} bytes."))
            }
            _ => self.sections[section].title.parse(),
        };
        match &trigger {
            Err(message) => self.complain(line, message),
            Ok(_) if agents.is_empty() => self.complain(line, "This block names no agent to run."),
            Ok(_) => {}
        }
        let trigger = trigger.ok();
        self.drafts.push(Draft { stage, trigger, prose, agents, line, agent_lines, section });
    }
}

impl Draft {
    pub fn block(&self) -> Option<Block> {
        let Self { stage, trigger, prose, agents, .. } = self.clone();
        Some(Block { stage, trigger: trigger?, prose, agents })
    }
}

fn too_many(what: &str) -> String {
    format!("A playbook has at most {MOST_BLOCKS} {what}.")
}

pub(super) fn tidy(text: &str) -> String {
    text.trim().replace("\r\n", "\n")
}

fn keyword(heading: &str) -> Option<(Keyword, String)> {
    let bold = heading.starts_with("**");
    let heading = if bold { heading.replacen("**", "", 2) } else { heading.to_owned() };
    let (word, title) = heading.split_once(':')?;
    let keyword = match &*fold(word.trim()) {
        "when" => Keyword::When,
        "stage" => Keyword::Stage,
        _ => return None,
    };
    Some((keyword, title.trim().to_owned()))
}

/// A trigger that lacks its `##` or its colon would otherwise never fire, and nobody would know.
fn is_stray_trigger(text: &str) -> bool {
    let Some((word, rest)) = text.split_once([' ', ':']) else { return false };
    let is_plain = |it: Trigger| {
        text.contains(':') || !matches!(it, Trigger::Field { .. } | Trigger::Webhook { .. })
    };
    word.eq_ignore_ascii_case("when") && rest.parse().is_ok_and(is_plain)
}

fn opening_fence(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|first| matches!(first, '`' | '~'))?;
    let (fence, info) = text.split_at(text.len() - text.trim_start_matches(mark).len());
    (fence.len() >= 3 && !info.contains('`')).then_some(fence)
}

/// A line's prose and what it refers to. A reference in a sentence reads as its name, and a line
/// that only lists references is not prose.
fn references(line: &str) -> (Option<String>, Vec<&str>) {
    const LINK: &str = "](agent:";
    let folded = line.to_ascii_lowercase();
    let (mut prose, mut between, mut targets, mut at) = (String::new(), String::new(), vec![], 0);
    while let Some(middle) = folded[at..].find(LINK).map(|found| at + found) {
        let target = middle + LINK.len();
        let open = line[at..middle].rfind('[').map(|found| at + found);
        let (Some(open), Some(length)) = (open, line[target..].find(')')) else { break };
        prose.extend([&line[at..open], &line[open + 1..middle]]);
        between.extend([&folded[at..open], " "]);
        targets.push(line[target..target + length].split_whitespace().next().unwrap_or_default());
        at = target + length + 1;
    }
    between += &folded[at..];
    let mut words = between.split(|c: char| !c.is_alphabetic());
    let only_lists = !targets.is_empty() && words.all(|it| ["", "then", "and"].contains(&it));
    ((!only_lists).then(|| prose + &line[at..]), targets)
}
