//! Agents' files, in and out.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use actors::agent::parse_header;
use anyhow::{Context, ensure};
use clap::Args;
use domain::{
    document::Version,
    path::{DocumentType, fold, stem},
    sync::is_markdown,
};
use reqwest::Method;
use serde_json::json;

use crate::cli::{
    batch::{Done, Outcome, Report},
    client::{self, Client, escape},
    files,
    lookup::Agent,
    output::{self, Output},
};

/// A file that has been imported already is skipped, so an import that was cut off can be run again.
pub async fn import(server: &Client, given: Vec<PathBuf>) -> anyhow::Result<Report> {
    let mut found = Vec::new();
    for path in given {
        if path.is_dir() {
            let all = files::walk(&path)?.into_iter().map(|file| (file, false));
            found.extend(all.filter(|(file, _)| is_markdown(&file.to_string_lossy())));
        } else {
            found.push((path, true));
        }
    }
    let mut present = HashMap::<Version, Vec<String>>::new();
    for document in server.documents("user/playbooks/").await? {
        if document.document_type == DocumentType::Agent {
            present.entry(document.version).or_default().push(fold(stem(&document.path)));
        }
    }

    let import = async |(file, named): (PathBuf, bool)| {
        let text = files::read(&file)?;
        let name = file.file_name().filter(|it| *it != "-").unwrap_or_default().to_string_lossy();
        let problem = parse_header(&text.markdown).err();
        if !named && problem.is_none() && markdoc::split(&text.markdown).header.is_none() {
            return Outcome::Skipped.with("it has no frontmatter; name it to import it anyway");
        }
        let own = fold(stem(&name));
        if present.get(&text.version).is_some_and(|all| all.iter().any(|it| it.starts_with(&own))) {
            return Outcome::Skipped.with("it has been imported already");
        }
        let request =
            server.request(Method::POST, &format!("/agents/import?name={}", escape(&name)));
        let agent: Agent = client::json(request.body(text.markdown)).await?;
        let warning = problem.map(|it| format!(", but line {} stops it: {}", it.line, it.message));
        Outcome::Imported.with(format!("{}{}", agent.agent_id, warning.unwrap_or_default()))
    };
    let mut report = Report::default();
    let named = found.into_iter().map(|it| (it.0.display().to_string(), it)).collect();
    report.each("Importing", named, import).await;
    Ok(report)
}

#[derive(Args)]
pub struct Export {
    /// Ids or names [default with --to: every agent]
    #[arg(required_unless_present = "to")]
    agents: Vec<String>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
    /// Overwrite files that differ
    #[arg(long, short, requires = "to")]
    force: bool,
}

impl Export {
    pub async fn run(self, server: &Client, output: Output) -> anyhow::Result<()> {
        let mut agents: Vec<Agent> =
            if self.agents.is_empty() { server.list("/agents").await? } else { Vec::new() };
        for wanted in &self.agents {
            agents.push(server.agent(wanted).await?);
        }
        let Some(folder) = &self.to else {
            ensure!(agents.len() == 1, "to export several agents, give a folder with --to");
            let markdown = server.read(agents[0].document_id).await?.markdown;
            return match output.json {
                true => {
                    output.one(&json!({ "agentId": agents[0].agent_id, "markdown": markdown }), &[])
                }
                false => output::text(&markdown),
            };
        };
        fs::create_dir_all(folder).with_context(|| format!("cannot use {}", folder.display()))?;

        // Agents of different playbooks can have the same file name.
        let mut uses = HashMap::<String, usize>::new();
        let name = |agent: Agent| {
            let stem = stem(&agent.document_path);
            let name = match uses.entry(fold(stem)).and_modify(|it| *it += 1).or_default() {
                0 => format!("{stem}.md"),
                _ => format!("{stem} ({}).md", agent.agent_id),
            };
            (name.clone(), (name, agent))
        };
        let write = async |(name, agent): (String, Agent)| {
            self.write(&files::inside(folder, &name)?, server, agent).await
        };
        let mut report = Report::default();
        report.each("Exporting", agents.into_iter().map(name).collect(), write).await;
        report.conclude(output)
    }

    async fn write(&self, file: &Path, server: &Client, agent: Agent) -> Done {
        let markdown = server.read(agent.document_id).await?.markdown;
        if !self.force && file.try_exists()? && fs::read(file)? != markdown.as_bytes() {
            return Outcome::Conflict.with("the file differs; --force overwrites it");
        }
        fs::write(file, markdown)?;
        Outcome::Exported.with(agent.agent_id)
    }
}
