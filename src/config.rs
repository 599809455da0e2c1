//! The server's settings. Each is a flag, a `CREWROOM_` variable and a key of the [`file`].

pub mod file;
mod operating;

use std::{
    net::{IpAddr, SocketAddr},
    num::NonZeroU32,
    path::PathBuf,
};

use anyhow::{Context, ensure};
use clap::{ArgAction, Args, builder::BoolishValueParser};
use domain::{limits::Limits, mcp::server_name, model::ModelApi};
use services::{
    App, Options,
    connection::{Connection, Endpoint},
};
use url::Url;

use crate::{
    http::{TestClock, Throttle},
    logging,
};

#[derive(Args)]
pub struct Config {
    /// The address to listen on
    #[arg(long, env = "CREWROOM_LISTEN", default_value = "127.0.0.1:7420")]
    pub listen: SocketAddr,

    #[command(flatten)]
    pub data: Data,

    /// Run as one of several servers on --database-url, joined by the NATS servers at these nats:// URLs
    #[arg(
        long,
        env = "CREWROOM_NATS_URL",
        value_name = "URL,…",
        requires = "database_url",
        hide_env_values = true
    )]
    nats_url: Option<String>,

    /// The address at which people reach the server, if it is not localhost or an IP address
    #[arg(long, env = "CREWROOM_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    pub public_url: Option<Url>,

    /// Another site whose pages may call the API with a token. Repeat it, or separate with commas
    #[arg(long, env = "CREWROOM_ALLOW_ORIGIN", value_name = "URL", value_parser = origin)]
    #[arg(value_delimiter = ',')]
    pub allow_origin: Vec<Url>,

    /// A model server's API base, such as http://127.0.0.1:11434/v1. Its key is read from
    /// CREWROOM_MODEL_KEY
    #[arg(long, env = "CREWROOM_MODEL_URL", value_name = "URL", requires = "model")]
    model_url: Option<String>,

    /// The model's name on that server
    #[arg(long, env = "CREWROOM_MODEL", value_name = "NAME", requires = "model_url")]
    model: Option<String>,

    /// The API that the model server speaks: openai or anthropic
    #[arg(long, env = "CREWROOM_MODEL_API", value_name = "API", default_value = "openai")]
    model_api: ModelApi,

    /// That model's context window, before which long chats are summarised [default: 100000]
    #[arg(long, env = "CREWROOM_MODEL_CONTEXT", value_name = "TOKENS", requires = "model")]
    model_context: Option<u32>,

    /// Whether attempts to sign in, and each token's requests, are limited: on or off
    #[arg(long, env = "CREWROOM_RATE_LIMIT", value_name = "ON|OFF", default_value = "on")]
    #[arg(action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    rate_limit: bool,

    /// Requests a minute with one token or login
    #[arg(long, env = "CREWROOM_MAX_REQUESTS", value_name = "N", default_value = "12000")]
    max_requests: NonZeroU32,

    /// A proxy whose X-Forwarded-For header is believed. Repeat it, or separate with commas
    #[arg(long, env = "CREWROOM_TRUSTED_PROXY", value_name = "IP", value_delimiter = ',')]
    trusted_proxy: Vec<IpAddr>,

    /// How much to log: error, warn, info or debug
    #[arg(long, env = "CREWROOM_LOG", value_name = "LEVEL", default_value = "info")]
    pub log: tracing::Level,

    /// How to write log lines
    #[arg(long, env = "CREWROOM_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: logging::Format,

    #[command(flatten)]
    pub test_clock: TestClock,

    #[command(flatten)]
    pub operating: operating::Operating,

    #[command(flatten)]
    limits: LimitFlags,

    #[arg(skip)]
    pub file: file::File,
}

#[derive(Args)]
pub struct Data {
    /// The folder that holds the database [default: the platform's data folder]
    #[arg(long, env = "CREWROOM_DATA", value_name = "DIR")]
    data: Option<PathBuf>,

    /// Keep the database in PostgreSQL, at this postgres:// URL. It needs the cargo feature `cluster`
    #[arg(long, env = "CREWROOM_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,

    /// A TOML file whose keys are the server's flags. Flags and variables override it
    #[arg(long, env = "CREWROOM_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

macro_rules! limit_flags {
    ($($(#[$help:meta])* $limit:ident: $flag:literal, $variable:literal;)*) => {
        #[derive(Args)]
        #[command(next_help_heading = "Limits")]
        struct LimitFlags {$(
            $(#[$help])*
            #[arg(long = $flag, env = $variable, value_name = "N", default_value_t = Limits::DEFAULT.$limit)]
            $limit: usize,
        )*}

        impl LimitFlags {
            fn limits(&self) -> Limits {
                Limits { $($limit: self.$limit),* }
            }
        }
    };
}

limit_flags! {
    /// Bytes of Markdown in a document
    markdown: "max-markdown", "CREWROOM_MAX_MARKDOWN";
    /// Bytes of frontmatter
    frontmatter: "max-frontmatter", "CREWROOM_MAX_FRONTMATTER";
    /// Bytes of a document's CRDT state
    crdt_state: "max-crdt-state", "CREWROOM_MAX_CRDT_STATE";
    /// Bytes in one message on a document socket
    socket_message: "max-socket-message", "CREWROOM_MAX_SOCKET_MESSAGE";
    /// Bytes waiting for a socket's reader, beyond its first sync
    outbox: "max-outbox", "CREWROOM_MAX_OUTBOX";
    /// Bytes in a chat message
    chat_message: "max-chat-message", "CREWROOM_MAX_CHAT_MESSAGE";
    /// Bytes in a JSON body
    json_body: "max-json-body", "CREWROOM_MAX_JSON_BODY";
    /// Bytes in an uploaded image
    image: "max-image", "CREWROOM_MAX_IMAGE";
    /// Bytes in one file of an uploaded capture
    capture_file: "max-capture-file", "CREWROOM_MAX_CAPTURE_FILE";
    /// Bytes in all files of an uploaded capture
    capture: "max-capture", "CREWROOM_MAX_CAPTURE";
    /// Files in an uploaded capture
    capture_files: "max-capture-files", "CREWROOM_MAX_CAPTURE_FILES";
    /// Captures that one run uploads
    run_captures: "max-run-captures", "CREWROOM_MAX_RUN_CAPTURES";
    /// Bytes in all captures that one run uploads
    run_capture_bytes: "max-run-capture-bytes", "CREWROOM_MAX_RUN_CAPTURE_BYTES";
    /// Repositories connected to one project
    repositories: "max-repositories", "CREWROOM_MAX_REPOSITORIES";
    /// Items that a sync reads from a repository's issues, and from its pull requests
    repository_records: "max-repository-records", "CREWROOM_MAX_REPOSITORY_RECORDS";
    /// Tasks and subtasks on one Board
    board_tasks: "max-board-tasks", "CREWROOM_MAX_BOARD_TASKS";
    /// Priorities of one member
    priorities: "max-priorities", "CREWROOM_MAX_PRIORITIES";
    /// Links on one Priority
    priority_links: "max-priority-links", "CREWROOM_MAX_PRIORITY_LINKS";
    /// Items in one Priority's checklist
    checklist_items: "max-checklist-items", "CREWROOM_MAX_CHECKLIST_ITEMS";
    /// Model calls in one turn
    turn_steps: "max-turn-steps", "CREWROOM_MAX_TURN_STEPS";
    /// Fired runs at work at once
    concurrent_runs: "max-concurrent-runs", "CREWROOM_MAX_CONCURRENT_RUNS";
    /// Fired runs of one agent in 24 hours
    daily_runs: "max-daily-runs", "CREWROOM_MAX_DAILY_RUNS";
    /// Tokens of one agent's fired runs in 24 hours
    daily_tokens: "max-daily-tokens", "CREWROOM_MAX_DAILY_TOKENS";
    /// Depth of agents calling agents
    agent_depth: "max-agent-depth", "CREWROOM_MAX_AGENT_DEPTH";
    /// Threads in one run
    run_threads: "max-run-threads", "CREWROOM_MAX_RUN_THREADS";
    /// Seconds that a commit may hang before the server refuses changes and fails /readyz
    commit_seconds: "max-commit-seconds", "CREWROOM_MAX_COMMIT_SECONDS";
    /// Bytes in one message from an MCP server
    mcp_message: "max-mcp-message", "CREWROOM_MAX_MCP_MESSAGE";
    /// Seconds that a call of an MCP server's tool may take
    mcp_seconds: "max-mcp-seconds", "CREWROOM_MAX_MCP_SECONDS";
    /// Tools of MCP servers in one prompt
    mcp_tools: "max-mcp-tools", "CREWROOM_MAX_MCP_TOOLS";
    /// Characters of an agent's memory in its prompt
    memory_chars: "max-memory-chars", "CREWROOM_MAX_MEMORY_CHARS";
    /// Characters of an agent's workspace in its prompt
    workspace_chars: "max-workspace-chars", "CREWROOM_MAX_WORKSPACE_CHARS";
    /// Tokens of an agent that is attached to a chat
    attached_agent_tokens: "max-attached-agent-tokens", "CREWROOM_MAX_ATTACHED_AGENT_TOKENS";
    /// Tokens of a document that is attached to a chat
    attached_file_tokens: "max-attached-file-tokens", "CREWROOM_MAX_ATTACHED_FILE_TOKENS";
}

impl Config {
    pub fn with(self, file: file::File) -> Self {
        Self { file, ..self }
    }

    pub fn throttle(&self) -> Option<Throttle> {
        self.rate_limit.then(|| Throttle::new(self.max_requests, self.trusted_proxy.clone()))
    }

    pub fn options(&self) -> anyhow::Result<Options> {
        let model = self.model_url.clone().zip(self.model.clone()).map(|(url, name)| {
            // A key in a flag would show in the process list.
            let key = std::env::var("CREWROOM_MODEL_KEY").ok();
            Connection {
                endpoint: Endpoint { api: self.model_api, url, key },
                name,
                context_tokens: self.model_context,
            }
        });
        if let Some(model) = &model {
            model.endpoint.checked().context("--model-url is wrong")?;
            model.context_window().context("--model-context is wrong")?;
        }
        let programs = self.file.mcp.iter().map(|(name, program)| {
            let name = server_name(name).with_context(|| format!("[mcp.{name}] is wrong"))?;
            Ok((name, program.clone()))
        });
        let mcp_programs = programs.collect::<anyhow::Result<_>>()?;
        Ok(Options {
            limits: self.limits.limits(),
            model,
            mcp_programs,
            ..self.data.options(true, self.nats_url.clone())?
        })
    }
}

impl Data {
    pub fn folder(&self) -> anyhow::Result<PathBuf> {
        let platform = || Some(directories::BaseDirs::new()?.data_dir().join("crewroom"));
        self.data.clone().or_else(platform).context("there is no home folder, so pass --data")
    }

    /// Opens the installation for a command, beside any server that is running.
    pub fn open(&self) -> anyhow::Result<App> {
        App::open(self.for_command()?)
    }

    pub fn for_command(&self) -> anyhow::Result<Options> {
        self.options(false, None)
    }

    /// For a command that must not run beside a server, on any machine.
    pub fn for_sole_use(&self) -> anyhow::Result<Options> {
        self.options(true, None)
    }

    #[cfg_attr(not(feature = "cluster"), expect(unused_variables))]
    fn options(&self, serves: bool, nats: Option<String>) -> anyhow::Result<Options> {
        if let Some(url) = &self.database_url {
            ensure!(
                cfg!(feature = "cluster"),
                "--database-url needs a build with --features cluster"
            );
            let is_postgres = url.starts_with("postgres://") || url.starts_with("postgresql://");
            ensure!(is_postgres, "--database-url must start with postgres://");
        }
        Ok(Options {
            data: self.folder()?,
            #[cfg(feature = "cluster")]
            postgres: self.database_url.as_ref().map(|url| {
                use services::{Postgres, Seat};
                let server = if nats.is_some() { Seat::Node } else { Seat::Alone };
                Postgres::new(url, if serves { server } else { Seat::Guest })
            }),
            #[cfg(feature = "cluster")]
            nats,
            limits: Limits::DEFAULT,
            model: None,
            mcp_programs: Default::default(),
        })
    }
}

fn origin(text: &str) -> Result<Url, &'static str> {
    let bare = |url: &Url| matches!(url.scheme(), "http" | "https") && url.path() == "/";
    Url::parse(text)
        .ok()
        .filter(bare)
        .ok_or("give a URL with no path, such as https://crew.example.com")
}
