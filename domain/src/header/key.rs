//! The keys that mean something to Crewroom.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub(super) enum Key {
    Name,
    Description,
    WhenToUse,
    FillInstructions,
    Model,
    Avatar,
    OutputType,
    AgentId,
    Enabled,
    ChatEnabled,
    MemoryEnabled,
    MemoryInject,
    System,
    Files,
    Boards,
    McpServers,
    Folder,
    Namespace,
    DefaultFile,
    /// YAML's way of bringing in keys from elsewhere, grants among them.
    #[strum(serialize = "<<")]
    Merge,
}

impl Key {
    /// `mcp_servers`, `mcpServers` and `MCP-Servers` are one key.
    pub fn named(name: &str) -> Option<Self> {
        name.replace(['_', '-', ' '], "").parse().ok()
    }

    pub fn is_grant(self) -> bool {
        matches!(self, Self::Files | Self::Boards | Self::McpServers)
    }

    /// Whether people write paragraphs here, and let them run on without indenting.
    pub fn takes_paragraphs(self) -> bool {
        matches!(self, Self::Description | Self::WhenToUse | Self::FillInstructions)
    }
}
