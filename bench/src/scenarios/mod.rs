//! A scenario starts the servers that it needs and returns one table.

mod agent_prompt;
mod gate_fan_out;
mod growth;
mod large_flow;
mod many_schedules;
mod markdown_write;
mod priorities;

use anyhow::Result;
use clap::ValueEnum;

use crate::Settings;
use crate::load::{flood, reconnects, soak, stalled_readers};
use crate::report::Table;
use crate::server::Disk;
use crate::wide;
use crate::yjs::busy_document::{self, Kind};
use crate::yjs::{crash, idle_sockets, joining, many_documents, replay, several_nodes};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Scenario {
    /// 200 documents with 3 typists each, 1 keystroke in flight
    ManyDocuments,
    /// The same, with 8 keystrokes in flight
    ManyDocumentsPipelined,
    /// The same, with 1 in flight and a 5 ms fsync
    ManyDocumentsSlowDisk,
    /// 1 document with 200 clients, of whom 20 type
    OneDocument,
    /// The same, and every client moves its cursor
    Presence,
    /// 20 typists in a document of 100,000 keystrokes
    LargeDocument,
    /// Joining that document: warm, 100 at once, and after a restart
    Joining,
    /// A restart after those keystrokes were sent one by one
    ColdLog,
    /// Recorded typing, from CREWROOM_CORPUS
    Traces,
    /// The memory of 5,000 sockets on 1,000 documents
    IdleSockets,
    /// What SIGKILL loses
    Crash,
    /// The same, with a 5 ms fsync
    CrashSlowDisk,
    /// One, two and three nodes, beside Hocuspocus on Redis. It needs PostgreSQL, NATS and Redis
    SeveralNodes,
    /// Other clients, beside 100 that have stopped reading
    StalledReaders,
    /// Other clients, beside one that sends as fast as it can
    Flood,
    /// Other clients, while 5,000 reconnect at once
    Reconnects,
    /// Memory and actors over 20 minutes of coming and going
    Soak,
    /// Time and memory at ten times the usual size of each input
    Growth,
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
    /// Every list, read and search on a seeded installation, and on a tenth of it
    WideReads,
    /// That installation starts, idles, takes turns and imports agents
    WideWork,
}

impl Scenario {
    pub const QUICK: [Self; 6] = [
        Self::ManyDocuments,
        Self::ManyDocumentsPipelined,
        Self::OneDocument,
        Self::Joining,
        Self::IdleSockets,
        Self::Crash,
    ];

    pub async fn run(self, settings: &Settings) -> Result<Table> {
        match self {
            Self::ManyDocuments => many_documents::run(settings, 1, Disk::Own).await,
            Self::ManyDocumentsPipelined => many_documents::run(settings, 8, Disk::Own).await,
            Self::ManyDocumentsSlowDisk => many_documents::run(settings, 1, Disk::Slow).await,
            Self::OneDocument => busy_document::run(settings, Kind::Crowded).await,
            Self::Presence => busy_document::run(settings, Kind::WithPresence).await,
            Self::LargeDocument => busy_document::run(settings, Kind::Large).await,
            Self::Joining => joining::run(settings).await,
            Self::ColdLog => replay::cold_log(settings).await,
            Self::Traces => replay::traces(settings).await,
            Self::IdleSockets => idle_sockets::run(settings).await,
            Self::Crash => crash::run(settings, Disk::Own).await,
            Self::CrashSlowDisk => crash::run(settings, Disk::Slow).await,
            Self::SeveralNodes => several_nodes::run(settings).await,
            Self::StalledReaders => stalled_readers::run(settings).await,
            Self::Flood => flood::run(settings).await,
            Self::Reconnects => reconnects::run(settings).await,
            Self::Soak => soak::run(settings).await,
            Self::Growth => growth::run(settings).await,
            Self::MarkdownWrite => markdown_write::run(settings).await,
            Self::AgentPrompt => agent_prompt::run(settings).await,
            Self::LargeFlow => large_flow::run(settings).await,
            Self::Priorities => priorities::run(settings).await,
            Self::ManySchedules => many_schedules::run(settings).await,
            Self::WideReads => wide::reads::run(settings).await,
            Self::WideWork => wide::work::run(settings).await,
            Self::GateFanOut => gate_fan_out::run(settings).await,
        }
    }
}
