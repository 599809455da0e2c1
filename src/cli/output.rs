//! What commands print: tables for people, or the API's own JSON for scripts.

use std::io::{self, Write};

use domain::grant::Grant;
use indicatif::HumanDuration;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwriter::TabWriter;

use crate::console::note;

const WIDEST_CELL: usize = 100;

/// A label, and the JSON pointer of its value.
pub type Field = (&'static str, &'static str);

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// A row for each item.
    pub fn list(self, items: &[impl Serialize], columns: &[Field]) -> anyhow::Result<()> {
        self.table(items, &json!(items), columns)
    }

    /// The same, where people are shown `rows` that are made from the items.
    pub fn table(
        self,
        items: &[impl Serialize],
        rows: &Value,
        columns: &[Field],
    ) -> anyhow::Result<()> {
        if self.json {
            return line(&serde_json::to_string_pretty(items)?);
        }
        if items.is_empty() {
            note!("There are none.");
            return Ok(());
        }
        let heading = columns.iter().map(|(label, _)| label.to_uppercase()).collect();
        let row = |item| columns.iter().map(|(_, field)| shorten(cell(item, field))).collect();
        align([heading].into_iter().chain(rows.as_array().into_iter().flatten().map(row)))
    }

    /// A line for each field that has a value.
    pub fn one(self, item: &impl Serialize, fields: &[Field]) -> anyhow::Result<()> {
        let item = json!(item);
        if self.json {
            return line(&format!("{item:#}"));
        }
        let rows = fields.iter().map(|(label, field)| vec![label.to_string(), cell(&item, field)]);
        align(rows.filter(|row| !row[1].is_empty()))
    }
}

/// Unlike `println!`, these do not panic when the reader has gone.
pub fn text(text: &str) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

pub fn line(line: &str) -> anyhow::Result<()> {
    text(&format!("{line}\n"))
}

/// Others' words without the control characters that would steer a terminal.
pub fn inert(words: &str) -> String {
    words.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "")
}

fn align(rows: impl Iterator<Item = Vec<String>>) -> anyhow::Result<()> {
    let mut table = TabWriter::new(Vec::new());
    for row in rows {
        writeln!(table, "{}", row.join("\t"))?;
    }
    String::from_utf8(table.into_inner()?)?.lines().try_for_each(|row| line(row.trim_end()))
}

fn cell(item: &Value, field: &str) -> String {
    let words = item.pointer(field).map(words).unwrap_or_default();
    match words.parse::<Timestamp>() {
        Ok(time) if field.ends_with("At") => {
            format!("{} ago", HumanDuration(time.duration_until(Timestamp::now()).unsigned_abs()))
        }
        _ => inert(&words).split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

fn words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        other => Grant::deserialize(other).map_or_else(|_| other.to_string(), |it| it.to_string()),
    }
}

/// Only prose is cut. A path or an id has to be copied whole.
fn shorten(cell: String) -> String {
    match cell.char_indices().nth(WIDEST_CELL) {
        Some((cut, _)) if cell.contains(' ') && !cell.contains('/') => format!("{}…", &cell[..cut]),
        _ => cell,
    }
}
