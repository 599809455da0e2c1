//! `crewroom doc`.

use std::{fs, path::PathBuf, process};

use anyhow::{Context, ensure};
use clap::{Args, Subcommand};
use domain::{
    document::{Document, Text, Version, Written},
    id::RevisionId,
};
use serde_json::{Value, json};

use super::{
    client::{Client, escape},
    exit::Exit,
    files,
    output::{self, Output},
    remote::Remote,
    sync,
};

#[derive(Args)]
pub struct Command {
    #[command(flatten)]
    remote: Remote,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// List documents
    #[command(alias = "list")]
    Ls {
        /// Only those whose path starts with this, such as user/notes/
        prefix: Option<String>,
    },
    /// Print a document's Markdown, or with --json also its version
    Cat {
        /// Its path or id
        path: String,
        /// An earlier text, by the id that `doc history` shows
        #[arg(long, value_name = "ID")]
        revision: Option<RevisionId>,
    },
    /// Create a document from a file, or write a file into one
    Put(Put),
    /// Replace some words of a document, or open it in an editor
    Edit(Edit),
    /// Find the documents that hold all of these words
    Search {
        #[arg(required = true)]
        words: Vec<String>,
        /// The most to show
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: usize,
    },
    /// List a document's revisions, newest first
    History {
        /// Its path or id
        path: String,
    },
    /// Keep a folder of Markdown files and a path on the server in step, in both directions
    Sync(sync::Options),
}

#[derive(Args)]
struct Put {
    /// The document's path, such as user/plan.md, or its id
    path: String,
    /// The file to read; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The version that the file was made from. What others have changed since is kept
    #[arg(long, value_name = "VERSION", conflicts_with = "force")]
    base: Option<Version>,
    /// Replace whatever the document says now, which stays in its history
    #[arg(long, short)]
    force: bool,
}

#[derive(Args)]
struct Edit {
    /// The document's path or id
    path: String,
    /// Text that occurs in it exactly once
    #[arg(long, value_name = "TEXT", requires = "replace", allow_hyphen_values = true)]
    find: Option<String>,
    /// What takes its place
    #[arg(long, value_name = "TEXT", requires = "find", allow_hyphen_values = true)]
    replace: Option<String>,
    /// Without --find, the program to open it in, such as "code --wait"
    #[arg(long, env = "CREWROOM_EDITOR", value_name = "COMMAND", default_value = "vi")]
    editor: String,
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        let (server, output) = self.remote.connect()?;
        match self.action {
            Action::Ls { prefix } => {
                let documents = server.documents(&prefix.unwrap_or_default()).await?;
                let columns =
                    [("Path", "/path"), ("Type", "/documentType"), ("Changed", "/updatedAt")];
                output.list(&documents, &columns)
            }
            Action::Cat { path, revision } => cat(&server, output, &path, revision).await,
            Action::Put(put) => saved(output, put.run(&server).await?),
            Action::Edit(edit) => saved(output, edit.run(&server).await?),
            Action::Search { words, limit } => {
                search(&server, output, &words.join(" "), limit).await
            }
            Action::History { path } => history(&server, output, &path).await,
            Action::Sync(options) => sync::run(&server, output, options).await,
        }
    }
}

fn saved(output: Output, Document { id, path, version, .. }: Document) -> anyhow::Result<()> {
    let fields = [("Path", "/path"), ("Version", "/version")];
    output.one(&json!({ "id": id, "path": path, "version": version }), &fields)
}

async fn cat(
    server: &Client,
    output: Output,
    path: &str,
    revision: Option<RevisionId>,
) -> anyhow::Result<()> {
    let Document { id, path, .. } = server.document(path).await?;
    let Text { version, markdown } = match revision {
        None => server.read(id).await?,
        Some(revision) => {
            let then: Value = server.get(&format!("/documents/{id}/history/{revision}")).await?;
            then["markdown"].as_str().context("the revision has no text")?.to_owned().into()
        }
    };
    if !output.json {
        return output::text(&markdown);
    }
    output.one(&json!({ "id": id, "path": path, "version": version, "markdown": markdown }), &[])
}

async fn search(server: &Client, output: Output, words: &str, limit: usize) -> anyhow::Result<()> {
    let hits: Vec<Value> = server.first(limit, &format!("/search?q={}", escape(words))).await?;
    let row = |hit: &Value| {
        let snippet = pluck(&hit["snippet"], "/text").concat();
        json!({ "path": hit["document"]["path"], "snippet": snippet })
    };
    let columns = [("Path", "/path"), ("Found", "/snippet")];
    output.table(&hits, &hits.iter().map(row).collect(), &columns)?;
    if hits.is_empty() { Err(Exit::No.into()) } else { Ok(()) }
}

async fn history(server: &Client, output: Output, path: &str) -> anyhow::Result<()> {
    let id = server.document(path).await?.id;
    let revisions: Vec<Value> = server.list(&format!("/documents/{id}/history")).await?;
    let row = |revision: &Value| {
        let [agents, members] = ["/author/agentName", "/author/name"]
            .map(|field| pluck(&revision["contributions"], field));
        json!({ "of": revision, "by": if agents.is_empty() { members } else { agents } })
    };
    let columns =
        [("Revision", "/of/id"), ("Kind", "/of/kind"), ("By", "/by"), ("When", "/of/createdAt")];
    output.table(&revisions, &revisions.iter().map(row).collect(), &columns)
}

fn pluck<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().filter_map(|it| it.pointer(field)?.as_str()).collect()
}

impl Put {
    async fn run(self, server: &Client) -> anyhow::Result<Document> {
        let text = files::read(&self.file)?;
        let Some(document) = server.find_document(&self.path).await? else {
            let gone =
                format!("there is no document at {}; leave out --base to create it", self.path);
            return match self.base {
                Some(_) => Err(Exit::NotFound.because(gone)),
                None => Ok(server.create(&self.path, &text.markdown).await?),
            };
        };
        let base = match self.base {
            Some(base) => base,
            None => match server.read(document.id).await?.version {
                current if self.force || current == text.version => current,
                _ => {
                    return Err(Exit::Conflict.because(format!(
                        "{} exists. Pass --base with the version that you read, which keeps what \
                         others changed since, or --force to replace it",
                        document.path
                    )));
                }
            },
        };
        let Written { version } = server.write(document.id, &base, &text.markdown, None).await?;
        Ok(Document { version, ..document })
    }
}

impl Edit {
    async fn run(self, server: &Client) -> anyhow::Result<Document> {
        let document = server.document(&self.path).await?;
        let Written { version } = match self.find.as_ref().zip(self.replace.as_ref()) {
            Some((find, replace)) => {
                let edit = json!({ "find": find, "replace": replace });
                server.post(&format!("/documents/{}/edits", document.id), &edit).await?
            }
            None => self.in_editor(server, &document).await?,
        };
        Ok(Document { version, ..document })
    }

    /// The draft is removed only once the server has it.
    async fn in_editor(&self, server: &Client, document: &Document) -> anyhow::Result<Written> {
        if !document.can_edit {
            return Err(Exit::Denied.because(format!("you may not edit {}", document.path)));
        }
        let before = server.read(document.id).await?;
        let draft = tempfile::Builder::new().prefix("crewroom-").suffix(".md").tempfile()?;
        let draft = draft.into_temp_path().keep()?;
        fs::write(&draft, &before.markdown)?;
        let edit = async {
            let mut words = self.editor.split_whitespace();
            let mut editor = process::Command::new(words.next().unwrap_or_default());
            let status = editor.args(words).arg(&draft).status();
            let status = status.context("cannot start the editor; choose one with --editor")?;
            ensure!(status.success(), "the editor failed with {status}");
            let after = files::read(&draft)?;
            Ok(server.write(document.id, &before.version, &after.markdown, None).await?)
        };
        let kept = format!("nothing was saved, and your text is in {}", draft.display());
        let written = edit.await.context(kept)?;
        fs::remove_file(&draft)?;
        Ok(written)
    }
}
