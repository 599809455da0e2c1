//! `crewroom doc sync`. A *pass* surveys both sides, and does what [`domain::sync`] decides.

mod folder;
mod steps;
mod survey;
mod watch;

use std::{cell::RefCell, collections::HashSet, path::PathBuf};

use clap::Args;
use domain::{
    id::{DocumentId, UserId},
    path::{DocPath, Scope, fold},
    sync::{self, Step},
};
use serde::Deserialize;

use self::{
    folder::Folder,
    survey::{Item, Survey},
};
use super::{
    batch::Report,
    client::Client,
    exit::{Exit, interruptible},
    output::Output,
};

#[derive(Args)]
pub struct Options {
    /// The folder on this machine
    dir: PathBuf,
    /// The folder on the server, such as user/playbooks
    path: String,
    /// Keep going, and carry each change over as it happens
    #[arg(long)]
    watch: bool,
    /// When a file is deleted on one side and unchanged on the other, delete it there too
    #[arg(long)]
    delete: bool,
    /// Settle a conflict by sending the file. The server's text stays in its history
    #[arg(long)]
    prefer_local: bool,
}

/// A folder and a path.
struct Pair<'a> {
    server: &'a Client,
    folder: Folder,
    /// Ends with a slash.
    prefix: String,
    scope: Scope,
    options: Options,
    /// What the last survey found under the path.
    listed: RefCell<HashSet<DocumentId>>,
}

pub async fn run(server: &Client, output: Output, options: Options) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Me {
        id: UserId,
    }
    #[derive(Deserialize)]
    struct Status {
        epoch: String,
    }
    let me: Me = server.get("/me").await?;
    let prefix = format!("{}/", options.path.trim_end_matches('/'));
    let scope = DocPath::parse(&format!("{prefix}file"), me.id)?.scope();
    // A member's id also tells one server from another, whatever its address is today.
    let folder = Folder::open(&options.dir, &format!("{} as member {}", fold(&prefix), me.id))?;
    // Once will do, since a restore also ends the token.
    let status: Status = server.get("/status").await?;
    folder.enter_epoch(&status.epoch)?;
    let pair = Pair { server, folder, prefix, scope, options, listed: RefCell::default() };
    if pair.options.watch {
        return interruptible(watch::run(&pair, output)).await;
    }
    pair.pass().await?.conclude(output)
}

impl Pair<'_> {
    async fn pass(&self) -> anyhow::Result<Report> {
        let mut report = Report::default();
        let mut survey = self.survey().await?;

        let usable = survey.iter().filter(|(_, item)| item.trouble.is_none());
        let renames = sync::renames(usable.map(|(key, item)| (key, &item.sides)));
        if !renames.is_empty() {
            let named = renames.into_iter().map(|it| (survey[it.to].name.clone(), it)).collect();
            let rename = async |it: sync::Rename<&String>| {
                self.rename(it.side, &survey[it.from], &survey[it.to]).await
            };
            report.each("Renaming", named, rename).await;
            survey = self.survey().await?;
        }

        let step = |item: &Item| item.sides.step(self.options.delete);
        let due = survey.values().filter(|it| it.trouble.is_some() || step(it) != Step::Rest);
        let due = due.map(|item| (item.name.clone(), item)).collect();
        report.each("Syncing", due, async |item: &Item| self.take(step(item), item).await).await;
        Ok(report)
    }

    async fn survey(&self) -> anyhow::Result<Survey> {
        let documents = self.server.documents(&self.prefix).await?;
        // What one may not read lists as empty, which must not be taken for deleted.
        if let Some(project) = self.scope.project()
            && !self.server.projects().await?.iter().any(|it| it.id == project)
        {
            return Err(Exit::NotFound.because(format!("you have no access to {}", self.prefix)));
        }
        self.listed.replace(documents.iter().map(|it| it.id).collect());
        survey::of(&self.folder, &self.prefix, documents)
    }
}
