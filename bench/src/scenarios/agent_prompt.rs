//! The system prompt of an agent with 2,000 files: the renderer alone, in this process, and the
//! whole request for it, which also gathers the agent's state, its memory and its playbook.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use domain::access::Caller;
use domain::account::Me;
use domain::agent::Agent;
use domain::agent::folder::{self, AgentOutputFile, Files};
use domain::document::{Entry, Version};
use domain::grant::Grants;
use domain::id::{AgentId, DocumentId, ProjectId, UserId};
use domain::limits::Limits;
use domain::path::DocPath;
use domain::prompt::{self, Playbook, Portrait};
use markdoc::wire::Dialect;
use serde_json::json;

use crate::Settings;
use crate::api::field;
use crate::report::{Table, median};
use crate::server::{Contender, Server};

const FILES: usize = 2000;
const RENDERS: usize = 100;

pub async fn run(settings: &Settings) -> Result<Table> {
    let (mut alone, mut served) = (Vec::new(), Vec::new());
    for _ in 0..settings.runs {
        alone.push(render_alone()?);
        served.push(request(
            &Server::start(Contender::Crewroom(Dialect::Hocuspocus), settings).await?,
        )?);
    }
    let mut table =
        Table::new("The prompt of an agent with 2,000 files", &["Measured", "Median, ms"]);
    for (name, runs) in [("The renderer", alone), ("GET prompt", served)] {
        table.row([name.to_owned(), format!("{:.2}", median(runs))]);
    }
    Ok(table)
}

/// In no order of age, so that sorting has work to do.
fn name(file: usize) -> String {
    format!("reports/{}/week-{file}", file * 7919 % 101)
}

fn median_ms(mut render: impl FnMut() -> Result<String>) -> Result<f64> {
    let mut latencies = Vec::new();
    for _ in 0..RENDERS {
        let start = Instant::now();
        let prompt = render()?;
        latencies.push(start.elapsed().as_secs_f64() * 1000.0);
        ensure!(prompt.contains(&format!("({FILES}):")), "the prompt does not count every file");
        ensure!(prompt.contains(&name(FILES - 1)), "the prompt lacks the newest file");
    }
    Ok(median(latencies))
}

fn request(server: &Server) -> Result<f64> {
    let api = server.api()?;
    let agent = api.post("/agents", &json!({ "name": "Reporter" }))?;
    let folder = format!("agent-{}", field(&agent, "agentId")?);
    for file in 0..FILES {
        api.create(&format!("{folder}/{}", name(file)), "A report.\n")?;
    }
    let thread = api.post("/threads", &json!({ "documentId": field(&agent, "documentId")? }))?;
    let route = format!("/threads/{}/prompt", field(&thread, "id")?);
    median_ms(|| api.call("GET", &route, "application/json", ""))
}

fn render_alone() -> Result<f64> {
    let (id, personal_project_id) = (UserId::generate(), ProjectId::generate());
    let member = Caller::new(
        Me { id, name: "Ada".into(), admin: false, personal_project_id },
        BTreeMap::new(),
    );
    let entry = |path: DocPath| Entry {
        id: DocumentId::generate(),
        path,
        version: Version::of(""),
        agent_id: None,
        agents_must_ask: false,
        created_by: id,
        updated_at: domain::Timestamp::now(),
        deleted_at: None,
    };
    let agent = Agent {
        id: AgentId::generate(),
        document: entry(Agent::path_for(member.home(), None, "reporter", 1)?),
        header: Ok(Default::default()),
        instructions: "Write the week's report.\n".repeat(100),
        grants: Grants::INHERIT,
    };
    let mut listing = BTreeMap::new();
    for name in (0..FILES).map(name) {
        let document = entry(folder::path(member.home(), agent.id, &name)?).shown_to(None);
        listing.insert(document.id, AgentOutputFile::new(&document, &name));
    }
    let portrait = Portrait {
        sources: Some(Vec::new()),
        agent: &agent,
        files: Some(Files { owned: vec![Arc::new(listing)], ..Files::default() }),
        memory: Some(Vec::new()),
        playbook: Some(Playbook::Absent),
    };
    median_ms(|| Ok(prompt::system(&member, Some(&portrait), &Limits::DEFAULT)))
}
