//! A scenario starts the servers that it needs and returns one table.

mod agent_prompt;
mod gate_fan_out;
mod large_flow;
mod many_documents;
mod many_schedules;
mod markdown_write;
mod priorities;

use anyhow::Result;
use clap::ValueEnum;

use crate::Settings;
use crate::report::Table;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Scenario {
    /// 200 documents with 3 typists each, 1 keystroke in flight
    ManyDocuments,
    /// The same, with 8 keystrokes in flight
    ManyDocumentsPipelined,
    /// A one-word write over HTTP into a large document
    MarkdownWrite,
    /// The prompt of an agent with 2,000 files
    AgentPrompt,
    /// A gate reaches 1,000 subscribed tabs
    GateFanOut,
    /// Flow in a project with 100,000 runs
    LargeFlow,
    /// 100 Priorities with 50 links each
    Priorities,
    /// 10,000 schedules, idle and then all due at once
    ManySchedules,
}

impl Scenario {
    pub async fn run(self, settings: &Settings) -> Result<Table> {
        match self {
            Self::ManyDocuments => many_documents::run(settings, 1).await,
            Self::ManyDocumentsPipelined => many_documents::run(settings, 8).await,
            Self::MarkdownWrite => markdown_write::run(settings).await,
            Self::AgentPrompt => agent_prompt::run(settings).await,
            Self::LargeFlow => large_flow::run(settings).await,
            Self::Priorities => priorities::run(settings).await,
            Self::ManySchedules => many_schedules::run(settings).await,
            Self::GateFanOut => gate_fan_out::run(settings).await,
        }
    }
}
