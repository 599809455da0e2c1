use crate::{Refusal, Result};

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// How a refusal names [`Limits::crdt_state`].
pub const CRDT_STATE: &str = "The document's CRDT state";

/// The sizes, in bytes, past which the server refuses.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub markdown: usize,
    pub frontmatter: usize,
    pub crdt_state: usize,
    pub socket_message: usize,
    pub outbox: usize,
    pub chat_message: usize,
    pub json_body: usize,
    pub image: usize,
    /// One file of an uploaded capture, all its files, and how many they are.
    pub capture_file: usize,
    pub capture: usize,
    pub capture_files: usize,
    /// The captures that one run may have before it uploads another, and their bytes with it.
    pub run_captures: usize,
    pub run_capture_bytes: usize,
    /// Repositories of one project, and how far a sync reads into each of their lists.
    pub repositories: usize,
    pub repository_records: usize,
    /// Tasks and subtasks on one Board.
    pub board_tasks: usize,
    /// One member's Priorities, and the links and checklist items of each.
    pub priorities: usize,
    pub priority_links: usize,
    pub checklist_items: usize,
    /// Model calls in one turn.
    pub turn_steps: usize,
    /// Fired runs at work at once, on the whole server.
    pub concurrent_runs: usize,
    /// Fired runs of one agent in 24 hours, and their tokens.
    pub daily_runs: usize,
    pub daily_tokens: usize,
    /// How deep agents may call agents, and how many threads that may give one run.
    pub agent_depth: usize,
    pub run_threads: usize,
    /// How long a commit may take before storage counts as stalled.
    pub commit_seconds: usize,
    /// One message from an MCP server, the seconds that its tools get, and how many a model is shown.
    pub mcp_message: usize,
    pub mcp_seconds: usize,
    pub mcp_tools: usize,
    /// These four cut a part of a prompt short, and refuse nothing.
    pub memory_chars: usize,
    pub workspace_chars: usize,
    pub attached_agent_tokens: usize,
    pub attached_file_tokens: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        markdown: 4 * MIB,
        frontmatter: 64 * KIB,
        crdt_state: 32 * MIB,
        socket_message: 32 * MIB,
        outbox: 4 * MIB,
        chat_message: 256 * KIB,
        json_body: 8 * MIB,
        image: 16 * MIB,
        capture_file: 16 * MIB,
        capture: 32 * MIB,
        capture_files: 1000,
        run_captures: 100,
        run_capture_bytes: 256 * MIB,
        repositories: 20,
        repository_records: 20_000,
        board_tasks: 5000,
        priorities: 100,
        priority_links: 50,
        checklist_items: 50,
        turn_steps: 50,
        concurrent_runs: 8,
        daily_runs: 200,
        daily_tokens: 5_000_000,
        agent_depth: 4,
        run_threads: 50,
        commit_seconds: 10,
        mcp_message: 4 * MIB,
        mcp_seconds: 60,
        mcp_tools: 100,
        memory_chars: 6_000,
        workspace_chars: 24_000,
        attached_agent_tokens: 3_000,
        attached_file_tokens: 4_000,
    };
}

pub fn within(what: &'static str, size: usize, limit: usize) -> Result<()> {
    if size > limit { Err(Refusal::TooLarge { what, limit }) } else { Ok(()) }
}

/// Checks the words of a search, whatever it is a search of.
pub fn search_words(words: &str) -> Result<()> {
    within("A search", words.len(), KIB)
}

/// Trims a name that a person typed, and checks that it is one short line.
pub fn label(what: &str, text: &str) -> Result<String> {
    let text = text.trim();
    if text.is_empty() || text.chars().count() > 200 || text.contains(char::is_control) {
        return Err(Refusal::invalid(format!("{what} must be one line of 1 to 200 characters.")));
    }
    Ok(text.to_owned())
}
