//! Fills an installation. One of each thing is made through the API, and `seeding.sql` adds the bulk.

use std::path::{Path, absolute};

use anyhow::Result;
use domain::{Timestamp, digest};
use markdoc::wire::Dialect;
use serde_json::{Value, json};

use super::names::{Names, Size};
use super::prose::Prose;
use crate::Settings;
use crate::api::{Api, field};
use crate::server::{Contender, Server};

pub const MEMBERS: usize = 200;
/// How many different texts the documents have, and the messages.
const TEXTS: usize = 1000;

/// The secret of a member other than the first, whose own is `{token}`.
pub fn token_of(member: usize) -> String {
    format!("crw_bench_{member}")
}

pub async fn seed(settings: &Settings, size: Size, into: &Path) -> Result<Names> {
    let server = Server::start(Contender::Crewroom(Dialect::Hocuspocus), settings).await?;
    let mut seeder =
        Seeder { api: server.api()?, names: Names::default(), prose: Prose::new(), size };
    seeder.documents()?;
    seeder.agents()?;
    seeder.project()?;
    server.seed(&seeder.bulk())?;

    let file = absolute(into.join("crewroom.db"))?.to_string_lossy().replace('\'', "''");
    server.seed(&format!("VACUUM INTO '{file}'"))?;
    std::fs::copy(server.data().join("secret.key"), into.join("secret.key"))?;
    Ok(seeder.names)
}

struct Seeder<'a> {
    api: &'a Api,
    names: Names,
    prose: Prose,
    size: Size,
}

impl Seeder<'_> {
    /// Posts, and keeps the answer's field `id` as `name`.
    fn make(&mut self, name: &str, id: &str, path: &str, body: Value) -> Result<()> {
        let (path, body) = (self.names.fill(path), self.names.fill(&body.to_string()));
        self.names.set(name, field(&self.api.call("POST", &path, "application/json", &body)?, id)?);
        Ok(())
    }

    fn get(&self, path: &str) -> Result<String> {
        self.api.call("GET", &self.names.fill(path), "application/json", "")
    }

    fn documents(&mut self) -> Result<()> {
        self.names.set("token", &self.api.token);
        self.names.set("reader", field(&self.get("/me")?, "id")?);
        for number in 0..TEXTS {
            self.api.create(&format!("library/{number}"), &self.prose.document())?;
        }
        for (name, bytes) in [("document", 3000), ("largeDocument", 1_000_000)] {
            let mut document =
                self.api.create(name, &(self.prose.markdown(bytes) + "\nDraft0\n"))?;
            let revisions = if name == "document" { self.size.of(2000) } else { 1 };
            for draft in 0..revisions {
                let (old, new) = (format!("Draft{draft}"), format!("Draft{}", draft + 1));
                self.api.replace(&mut document, &old, &new)?;
            }
            let history = self.get(&format!("/documents/{}/history", document.id))?;
            let latest = serde_json::from_str::<Value>(&history)?["items"][0].to_string();
            self.names.set(&format!("{name}Revision"), field(&latest, "id")?);
            self.names.set(name, document.id);
        }
        let images = self.names.fill("/documents/{document}/images");
        let gif = "GIF89a".to_owned() + &self.prose.words(20_000);
        let url = field(&self.api.call("POST", &images, "image/gif", &gif)?, "url")?;
        self.names.set("image", url.rsplit('/').next().unwrap_or_default());
        Ok(())
    }

    fn agents(&mut self) -> Result<()> {
        for number in 0..self.size.of(300) {
            let scope = if number % 3 == 0 { "organisation" } else { "user" };
            let path = format!("{scope}/playbooks/team/subagents/agent-{number}.md");
            let markdown = agent_file(number, &mut self.prose);
            self.make(
                "sharedAgent",
                "id",
                "/documents",
                json!({ "path": path, "markdown": markdown }),
            )?;
        }
        let stages = "# Stage: Discovery\n\n# Stage: Won\n";
        let playbook =
            json!({ "path": "organisation/playbooks/team/PLAYBOOK.md", "markdown": stages });
        self.make("documentId", "id", "/documents", playbook)?;
        self.make("agentId", "agentId", "/agents", json!({ "name": "Reporter" }))?;
        self.names.set("agentDocument", field(&self.get("/agents/{agentId}")?, "documentId")?);
        Ok(())
    }

    fn project(&mut self) -> Result<()> {
        self.make("projectId", "id", "/projects", json!({ "name": "Largest" }))?;
        let (runs, run) = ("/projects/{projectId}/runs", "/projects/{projectId}/runs/{runId}");
        let new = json!({ "firstMessage": "Deploy", "executor": "external" });
        self.make("runId", "runId", runs, new)?;
        let files =
            json!({ "files": [{ "path": "report.md", "text": self.prose.markdown(100_000) }] });
        self.make("captureId", "id", &format!("{run}/captures"), files)?;
        self.names.set("path", "report.md");
        let ask = json!({ "kind": "approval", "prompt": "Deploy to production?" });
        self.make("requestId", "requestId", &format!("{run}/gates"), ask)?;
        self.make("runId", "runId", &format!("{run}/cancel"), json!({}))?;
        let at = json!({ "projectId": "{projectId}", "runId": "{runId}" });
        self.make("conversationId", "conversationId", "/chief-of-staff/conversations", at)?;

        for _ in 0..20 {
            let new = json!({ "outcome": self.prose.words(6), "checklist": ["Plan", "Do"] });
            self.make("priorityId", "priorityId", "/chief-of-staff/priorities", new)?;
            let link = json!({
                "expectedRevision": 1, "kind": "run", "projectId": "{projectId}", "runId": "{runId}",
            });
            let links = "/chief-of-staff/priorities/{priorityId}/links";
            self.make("priorityId", "priorityId", links, link)?;
        }
        self.make("taskId", "id", "/projects/{projectId}/tasks", json!({ "title": "Ship" }))?;
        let deal = json!({ "name": "Acme", "playbookId": "{documentId}" });
        self.make("dealId", "id", "/projects/{projectId}/deals", deal)?;
        let email = json!({ "kind": "email", "text": self.prose.markdown(2000) });
        self.make("activityId", "id", "/deals/{dealId}/activities", email)?;

        let tomorrow = (Timestamp::now() + std::time::Duration::from_hours(24)).strftime("%Y%m%d");
        let calendar = format!(
            "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:1\r\nSUMMARY:Acme\r\nDTSTART:{tomorrow}T120000Z\r\n\
             DURATION:PT30M\r\nRRULE:FREQ=DAILY\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
        );
        let import = self.names.fill("/projects/{projectId}/calendars/import?name=work.ics");
        self.api.call("POST", &import, "text/calendar", &calendar).map(drop)
    }

    fn bulk(&mut self) -> String {
        // As `seeding.sql` numbers them.
        let id = |kind: u32, number: usize| format!("{kind:08x}-0000-7000-8000-{number:012x}");
        for (name, value) in [
            ("tenths", self.size.0.to_string()),
            ("thread", id(5, 1)),
            ("longRun", id(4, 1)),
            ("heavyThread", id(5, 2)),
            ("shortThread", id(5, 20)),
            ("messageId", id(10, self.size.of(5000))),
            ("key", "draft".into()),
            ("owner", "acme".into()),
            ("name", "site".into()),
            ("number", "7".into()),
            ("newcomer", token_of(self.size.of(MEMBERS) - 1)),
        ] {
            self.names.set(name, value);
        }
        let secrets = (1..self.size.of(MEMBERS)).map(|member| digest(token_of(member)));
        let secrets = json!(secrets.collect::<Vec<_>>());
        let lines = (0..TEXTS).map(|_| [self.prose.words(4), self.prose.paragraph()]);
        let lines = json!(lines.collect::<Vec<_>>());
        (self.names.fill(include_str!("seeding.sql")))
            .replace("{secrets}", &secrets.to_string())
            .replace("{lines}", &lines.to_string())
    }
}

pub fn agent_file(number: usize, prose: &mut Prose) -> String {
    let (description, instructions) = (prose.words(12), prose.markdown(3000));
    format!("---\nname: Agent {number}\ndescription: {description}\n---\n\n{instructions}")
}
