//! Reads `routes.txt` and `tools.txt`.

use std::{fmt, fs};

use strum::{Display, VariantArray};

/// The columns, in order.
#[derive(Clone, Copy, PartialEq, Display, VariantArray)]
pub enum Who {
    Owner,
    Contributor,
    Viewer,
    Outsider,
    /// From the project, after all that is in it was made.
    Removed,
    /// Of the organisation, and not in the project.
    Admin,
    RunToken,
    Deactivated,
    Nobody,
}

pub struct Row {
    pub request: Request,
    /// What `ok` stands for, if not a 2xx.
    pub let_in: Option<&'static str>,
    pub outcomes: Vec<(Who, &'static str)>,
}

#[derive(Clone)]
pub struct Request {
    pub verb: &'static str,
    pub target: String,
    pub body: String,
}

impl Request {
    pub fn parse(line: &'static str) -> Self {
        let mut parts = line.splitn(3, ' ');
        let mut next = || parts.next().unwrap_or_default();
        Self { verb: next(), target: next().into(), body: next().into() }
    }

    pub fn only_reads(&self) -> bool {
        matches!(self.verb, "GET" | "TOPIC" | "SOCKET" | "ROOM" | "TOOL" | "AGENT" | "MCP")
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.verb, self.target, self.body)
    }
}

pub fn lines(file: &str) -> Vec<&'static str> {
    let text = fs::read_to_string(format!("{}/tests/callers/{file}", env!("CARGO_MANIFEST_DIR")));
    text.unwrap().leak().lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

pub fn rows(table: &str) -> Vec<Row> {
    let (mut rows, mut outcomes) = (Vec::new(), Vec::new());
    for line in lines(table) {
        if let Some(rule) = line.strip_prefix('=') {
            outcomes = Who::VARIANTS.iter().copied().zip(rule.split_whitespace()).collect();
            assert_eq!(outcomes.len(), Who::VARIANTS.len(), "{line}");
            continue;
        }
        let (request, let_in) = line.split_once(" -> ").unzip();
        let request = Request::parse(request.unwrap_or(line));
        rows.push(Row { request, let_in, outcomes: outcomes.clone() });
    }
    rows
}
