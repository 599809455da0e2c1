//! Carrying out a step. Each writes the text first and its record last, so it can be cut off anywhere.

use anyhow::Context;
use domain::{
    document::{Text, Version},
    id::DocumentId,
    sync::{self, Side, Step},
};
use reqwest::Method;
use serde_json::json;

use super::{Pair, folder::CONFLICT, survey::Item};
use crate::cli::{
    batch::{Done, Outcome},
    client,
};

const MEANWHILE: &str = "it changed during the sync";

impl Item {
    fn document(&self) -> anyhow::Result<DocumentId> {
        Ok(self.sides.there.as_ref().context("it has no document")?.0)
    }
}

impl Pair<'_> {
    pub(super) async fn take(&self, step: Step, item: &Item) -> Done {
        let name = &item.name;
        match step {
            _ if item.trouble.is_some() => Ok(item.trouble.clone()),
            Step::Rest => Ok(None),
            Step::Forget => self.folder.forget(name).map(|()| None),
            Step::Remember => match self.file(name)? {
                file if Some(&file.version) == item.sides.here.as_ref() => {
                    self.folder.remember(name, item.document()?, &file.markdown).map(|()| None)
                }
                _ => Outcome::Skipped.with(MEANWHILE),
            },
            Step::Create => self.create(name).await,
            Step::Pull => {
                let (id, seen) = (item.document()?, item.sides.here.as_ref());
                match self.accept(name, id, seen, &self.server.read(id).await?)? {
                    true => Outcome::Pulled.with(if seen.is_none() { "new" } else { "" }),
                    false => Outcome::Skipped.with(MEANWHILE),
                }
            }
            Step::Push => self.push(name, item.document()?).await,
            Step::Clash => self.clash(name, item.document()?, self.file(name)?).await,
            Step::Hold => unresolved(name),
            Step::Delete(side) => self.delete(side, item).await,
            Step::Keep(Side::Here) => {
                Outcome::Kept.with("deleted on the server; --delete removes the file")
            }
            Step::Keep(Side::There) => {
                Outcome::Kept.with("deleted here; --delete moves the document to the trash")
            }
        }
    }

    async fn create(&self, name: &str) -> Done {
        let (file, path) = (self.file(name)?, self.path(name));
        match self.server.create(&path, &file.markdown).await {
            // Someone was quicker: perhaps the last requests of a sync that was killed.
            Err(failure) if failure.is("path_taken") => {
                self.clash(name, self.server.document(&path).await?.id, file).await
            }
            created => {
                self.folder.remember(name, created?.id, &file.markdown)?;
                Outcome::Pushed.with("new")
            }
        }
    }

    async fn push(&self, name: &str, id: DocumentId) -> Done {
        let (file, record) = (self.file(name)?, self.folder.base(name)?);
        let (base, key) = (record.text(), format!("{} {id} {}", record.nonce, file.version));
        let mut written = self.server.write(id, &base.version, &file.markdown, Some(&key)).await;
        if written.as_ref().is_err_and(|it| it.is("unknown_base")) {
            let current = self.server.read(id).await?;
            let Ok(merged) = markdoc::merge(&base.markdown, &current.markdown, &file.markdown)
            else {
                return self.clash(name, id, file).await;
            };
            written = self.server.write(id, &current.version, &merged, None).await;
        }
        match written {
            Err(failure) if failure.is("merge_conflict") => self.clash(name, id, file).await,
            Err(failure) => Err(failure.into()),
            Ok(_) => self.pushed(name, id, file).await,
        }
    }

    /// Brings back what the merge added to the text that was `sent`.
    async fn pushed(&self, name: &str, id: DocumentId, sent: Text) -> Done {
        self.folder.remember(name, id, &sent.markdown)?;
        let merged = self.server.read(id).await?;
        let grew = merged.version != sent.version
            && self.accept(name, id, Some(&sent.version), &merged)?;
        if grew { Outcome::Merged } else { Outcome::Pushed }.with("")
    }

    /// The server's text goes beside the file and becomes its base, so that once a person has
    /// removed it, the file is pushed as their answer to that text.
    async fn clash(&self, name: &str, id: DocumentId, file: Text) -> Done {
        let current = self.server.read(id).await?;
        if self.options.prefer_local || sync::read_alike(&file.markdown, &current.markdown) {
            self.server.write(id, &current.version, &file.markdown, None).await?;
            return self.pushed(name, id, file).await;
        }
        if self.folder.replace(&format!("{name}{CONFLICT}"), None, &current.markdown)? {
            self.folder.remember(name, id, &current.markdown)?;
        }
        unresolved(name)
    }

    /// Looks at both sides again first, since the server's list lags behind typing.
    async fn delete(&self, side: Side, item: &Item) -> Done {
        let name = &item.name;
        let base = self.folder.base(name)?.text().version;
        let typed_in =
            side == Side::There && self.server.read(item.document()?).await?.version != base;
        if typed_in || !self.folder.is_still(name, item.sides.here.as_ref())? {
            return Outcome::Skipped.with(MEANWHILE);
        }
        match side {
            Side::Here => self.folder.remove(name)?,
            Side::There => {
                let path = format!("/documents/{}", item.document()?);
                client::send(self.server.request(Method::DELETE, &path)).await?;
            }
        }
        self.folder.forget(name)?;
        Outcome::Deleted.with(if side == Side::Here { "here" } else { "to the server's trash" })
    }

    pub(super) async fn rename(&self, side: Side, from: &Item, to: &Item) -> Done {
        let base = self.folder.base(&from.name)?;
        match side {
            Side::Here => self.folder.rename(&from.name, &to.name)?,
            Side::There if !self.folder.is_still(&from.name, None)? => return Ok(None),
            Side::There => {
                let path = format!("/documents/{}", from.document()?);
                let moved = json!({ "path": self.path(&to.name) });
                client::send(self.server.request(Method::PATCH, &path).json(&moved)).await?;
            }
        }
        self.folder.remember(&to.name, base.document, &base.markdown)?;
        self.folder.forget(&from.name)?;
        Outcome::Renamed.with(format!("from {}", from.name))
    }

    /// Makes the server's text the file's and the base, unless the file was saved since it was `seen`.
    fn accept(
        &self,
        name: &str,
        id: DocumentId,
        seen: Option<&Version>,
        text: &Text,
    ) -> anyhow::Result<bool> {
        let replaced = self.folder.replace(name, seen, &text.markdown)?;
        if replaced {
            self.folder.remember(name, id, &text.markdown)?;
        }
        Ok(replaced)
    }

    fn file(&self, name: &str) -> anyhow::Result<Text> {
        self.folder.read(name)?.context(MEANWHILE)
    }

    fn path(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}

fn unresolved(name: &str) -> Done {
    Outcome::Conflict.with(format!("take what you want from {name}{CONFLICT}, then delete it"))
}
