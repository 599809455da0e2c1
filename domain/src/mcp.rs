//! Outside tools: what they are called, who gets them, and how a model is shown them.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    Refusal, Result,
    access::Permission,
    digest,
    grant::{self, Allowance},
    path::fold,
};

/// No built-in tool and no server has this in its name.
const SEPARATOR: &str = "__";
/// What model providers allow.
const LONGEST_NAME: usize = 64;

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpServer {
    pub name: String,
    /// The start of its URL. Null for a program that the configuration file names.
    pub origin: Option<String>,
    pub tools: Vec<McpTool>,
    /// Why its tools cannot be listed just now.
    pub problem: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpTool {
    pub name: String,
    pub description: String,
    /// Every agent that has it calls it without asking.
    pub always_allowed: bool,
}

/// Letter case is free, as it is in a grant.
pub fn server_name(name: &str) -> Result<String> {
    let name = name.trim().to_ascii_lowercase();
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric());
    let is_good = name.len() <= 32
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.split(['-', '_']).all(is_word);
    is_good.then_some(name).ok_or_else(|| {
        Refusal::invalid(
            "An MCP server's name starts with a letter, and is up to 32 letters and digits, with \
             single hyphens or underscores between them.",
        )
    })
}

/// What a model calls the tool. A name that has to be altered to suit providers stays unique.
pub fn model_name(server: &str, tool: &str) -> String {
    let whole = format!("{server}{SEPARATOR}{tool}");
    let mut name = whole.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    if name != whole || name.len() > LONGEST_NAME {
        name.truncate(LONGEST_NAME - 9);
        name = format!("{name}_{}", &digest(whole)[..8]);
    }
    name
}

/// The server behind a [`model_name`]. `None` for a built-in tool.
pub fn server_of(model_name: &str) -> Option<&str> {
    model_name.split_once(SEPARATOR).map(|(server, _)| server)
}

/// An item of `mcp_servers` is `server` or `server/tool`. Only a server knows whether its tool
/// writes, so the item's access level means nothing here.
pub fn grants_tool(allowance: &Allowance, server: &str, tool: &str) -> bool {
    grant::allows(allowance, &format!("{server}/{tool}"), Permission::Read)
}

pub fn grants_any_of(allowance: &Allowance, server: &str) -> bool {
    let is_its_tool = |target: &str| fold(target).starts_with(&format!("{server}/"));
    grant::allows(allowance, server, Permission::Read)
        || allowance.iter().flatten().any(|grant| is_its_tool(&grant.target))
}

/// The start of the folders that approvals of a server's tools are kept under.
pub fn approvals_prefix(server: &str) -> String {
    format!("mcp/{server}/")
}

/// What a gate says that a call would change. Its folder is the tool's alone.
pub fn held_path(server: &str, tool: &str) -> String {
    format!("{}{tool}/arguments", approvals_prefix(server))
}

/// `value` with `change` made to every text in it, keys included.
pub fn with_texts(value: &Value, change: fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(text).into(),
        Value::Array(items) => items.iter().map(|item| with_texts(item, change)).collect(),
        Value::Object(all) => all.iter().map(|(k, v)| (change(k), with_texts(v, change))).collect(),
        other => other.clone(),
    }
}

/// What History and gates call a client of `/mcp`, given what it calls itself.
pub fn client_name(claimed: &str) -> String {
    let words = claimed.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    name.truncate(40);
    if name.is_empty() { "MCP client".into() } else { name.trim_end().into() }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::grant::Grant;

    #[test]
    fn a_grant_gives_a_whole_server_or_the_tools_that_it_names() {
        let granted = Some(vec![Grant::parse("Files"), Grant::parse("Crm/find:write")]);
        assert!(grants_tool(&granted, "files", "delete") && grants_tool(&granted, "crm", "find"));
        assert!(!grants_tool(&granted, "crm", "find-all") && !grants_tool(&granted, "file", "a"));
        assert!(grants_any_of(&granted, "crm") && !grants_any_of(&granted, "cr"));
    }

    #[test]
    fn a_client_cannot_name_itself_in_markup() {
        assert_eq!(client_name("claude-code"), "claude-code");
        assert_eq!(client_name("[Ada](https://a.example)\n# Hi"), "Ada https a example Hi");
        assert_eq!(client_name("✨"), "MCP client");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_tool_has_a_name_of_its_own_that_providers_accept(
            server in "[aB][a1_-]{0,4}",
            tools in ["(x{60})?[a._]{1,3}", "(x{60})?[a._]{1,3}"],
        ) {
            let Ok(server) = server_name(&server) else { return Ok(()) };
            let [one, other] = tools.each_ref().map(|tool| model_name(&server, tool));
            prop_assert_eq!(one == other, tools[0] == tools[1]);
            prop_assert_eq!(server_of(&one), Some(&*server));
            prop_assert!(one.len() <= LONGEST_NAME && !one.contains('.'));
        }
    }
}
