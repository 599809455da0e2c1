use std::io::{IsTerminal, stderr};

use clap::ValueEnum;
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn to_stderr(level: Level, format: Format) {
    let lines = fmt::layer().with_writer(stderr);
    let lines = match format {
        Format::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        Format::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    let targets = Targets::new().with_default(level).with_target("actix", level.min(Level::WARN));
    // rmcp's reports of failed requests quote URLs, which may hold keys.
    let targets = targets.with_target("rmcp", tracing::level_filters::LevelFilter::OFF);
    tracing_subscriber::registry().with(lines).with(targets).init();
}
