use std::{collections::BTreeMap, sync::Arc};

use jiff::SignedDuration;

use super::*;
use crate::{
    Timestamp,
    account::Me,
    agent::folder::AgentOutputFile,
    document::Version,
    grant::Grants,
    header::Header,
    id::{AgentId, DocumentId, ProjectId, UserId},
    path::DocPath,
};

fn entry(ada: &Caller, path: &str, minute: i64) -> Entry {
    Entry {
        id: DocumentId::generate(),
        path: DocPath::parse(path, ada.id()).unwrap(),
        version: Version::of(""),
        agent_id: None,
        agents_must_ask: false,
        created_by: ada.id(),
        updated_at: Timestamp::UNIX_EPOCH + SignedDuration::from_mins(minute),
        deleted_at: None,
    }
}

fn ada_and_her_agent() -> (Caller, Agent) {
    let (id, personal_project_id) = (UserId::generate(), ProjectId::generate());
    let ada = Caller::new(
        Me { id, name: "Ada".into(), admin: false, personal_project_id },
        BTreeMap::new(),
    );
    let agent = Agent {
        id: AgentId::generate(),
        document: entry(&ada, "user/playbooks/default/subagents/scout.md", 0),
        header: Ok(Header::default()),
        instructions: "Watch the market.".into(),
        grants: Grants::INHERIT,
    };
    (ada, agent)
}

/// The workspace of an agent whose oldest files are a template and its default file.
fn workspace_with(outputs: i64, touched: i64) -> String {
    let (ada, agent) = ada_and_her_agent();
    let file = |path: String, relative: &str, minute| {
        AgentOutputFile::new(&entry(&ada, &path, minute).shown_to(None), relative)
    };
    let reports = (1..=outputs).map(|n| (format!("reports/{n}"), n));
    let owned = [("config/template".into(), 0), ("overview".into(), 0)].into_iter().chain(reports);
    let owned =
        owned.map(|(name, minute)| file(format!("user/agent-{}/{name}", agent.id), &name, minute));
    let files = Files {
        owned: vec![Arc::new(owned.map(|file| (file.document_id, file)).collect())],
        touched: (1..=touched).map(|n| file(format!("user/kb/{n}"), "kb", 9000 + n)).collect(),
        elsewhere: Vec::new(),
    };
    let portrait =
        Portrait { agent: &agent, files: Some(files), memory: None, playbook: None, sources: None };
    workspace::render(&portrait, ada.home(), String::new(), Limits::DEFAULT.workspace_chars)
}

/// How many lines start with `start`, and how many the count of dropped ones says.
fn shown_and_dropped(text: &str, title: &str) -> (usize, usize) {
    let group = text.lines().skip_while(|line| !line.starts_with(title)).skip(1);
    let lines: Vec<_> = group.map_while(|line| line.strip_prefix("- ")).collect();
    let dropped =
        lines.iter().find_map(|line| line.split_once(" older, not shown")?.0.parse().ok());
    (lines.iter().filter(|line| line.contains("(id ")).count(), dropped.unwrap_or(0))
}

#[test]
fn below_the_limit_every_file_is_listed() {
    let text = workspace_with(300, 20);
    assert_eq!(shown_and_dropped(&text, "outputs"), (301, 0));
    assert_eq!(shown_and_dropped(&text, "edited elsewhere"), (20, 0));
}

#[test]
fn edits_elsewhere_are_dropped_before_any_output() {
    let text = workspace_with(300, 500);
    let (shown, dropped) = shown_and_dropped(&text, "edited elsewhere");
    assert_eq!(shown_and_dropped(&text, "outputs"), (301, 0));
    assert!(dropped > 0 && shown + dropped == 500);
    assert!(text.chars().count() <= 24_000);
}

#[test]
fn then_the_oldest_outputs_go_but_not_config_or_the_default_file() {
    let text = workspace_with(2000, 5);
    let (shown, dropped) = shown_and_dropped(&text, "outputs");
    assert_eq!(shown + dropped, 2001);
    assert_eq!(shown_and_dropped(&text, "edited elsewhere"), (0, 5));
    assert_eq!(shown_and_dropped(&text, "config"), (1, 0));
    assert!(text.contains("- reports/2000 ") && !text.contains("- reports/1 "));
    assert!(text.contains("opens by default"));
    assert!((22_000..=24_000).contains(&text.chars().count()));
}

#[test]
fn a_part_that_failed_reads_unavailable_and_the_rest_stands() {
    let (ada, agent) = ada_and_her_agent();
    let portrait =
        Portrait { agent: &agent, files: None, memory: None, playbook: None, sources: None };
    let prompt = system(&ada, Some(&portrait), &Limits::DEFAULT);
    assert_eq!(prompt.matches(UNAVAILABLE).count(), 4);
    assert!(prompt.ends_with("<your_instructions>\nWatch the market.\n</your_instructions>"));
}

#[test]
fn memory_keeps_corrections_first_and_then_the_newest_of_the_rest() {
    let file = |name: &str, text: &str| MemoryFile {
        name: name.into(),
        path: format!("m/{name}"),
        document_id: None,
        chars: text.chars().count(),
        text: text.into(),
    };
    assert_eq!(
        memory::recall(&[file("c", "été"), file("p", ""), file("n", "öld new")], 6),
        "c:\nété\n\nn:\n[4 older characters are in m/n]\nnew"
    );
}

#[test]
fn text_cannot_open_or_close_a_section() {
    assert_eq!(
        inert("<example> </your_identity> < /YOUR_x> <memory a=1> <memory_bank> </attached>"),
        "<example> &lt;/your_identity> &lt; /YOUR_x> &lt;memory a=1> <memory_bank> &lt;/attached>"
    );
}
