//! A seeded installation. It is made once a day and kept, and each server gets a copy.

use std::fs::{self, File};
use std::time::Instant;

use anyhow::{Result, ensure};
use domain::{Timestamp, digest};
use tempfile::TempDir;
use tokio::process::Command;

use super::model::Model;
use super::names::{Names, Size};
use super::{ms_since, seeding};
use crate::Settings;
use crate::server::Server;

const RECIPE: [&str; 3] =
    [include_str!("seeding.rs"), include_str!("seeding.sql"), include_str!("prose.rs")];

pub struct Installation {
    pub server: Server,
    pub names: Names,
    /// From starting the process until it has answered a member's request.
    pub start_ms: f64,
}

impl Installation {
    pub async fn start(settings: &Settings, size: Size, model: &Model) -> Result<Self> {
        let (data, names) = copy(settings, size).await?;
        let flags = ["--model-url", &model.url, "--model", "bench"];
        let start = Instant::now();
        let server = Server::start_in(data, names.fill("{token}"), &flags, settings).await?;
        server.api()?.call("GET", "/me", "application/json", "")?;
        Ok(Self { start_ms: ms_since(start), server, names })
    }
}

async fn copy(settings: &Settings, size: Size) -> Result<(TempDir, Names)> {
    let data = tempfile::tempdir()?;
    let mut versions = Command::new(&settings.crewroom);
    versions.env_clear().args(["migrate", "versions", "--data"]).arg(data.path());
    let schema = versions.output().await?;
    ensure!(schema.status.success(), "{}", String::from_utf8_lossy(&schema.stderr));
    // With the day, because some lists count only what is recent.
    let today = Timestamp::now().strftime("%F").to_string();
    let stamp =
        digest([schema.stdout.as_slice(), today.as_bytes(), RECIPE.concat().as_bytes()].concat());

    let kept = settings.peers.join(format!("installation-{}", size.0));
    let index = kept.join(stamp);
    if !index.exists() {
        if kept.exists() {
            fs::remove_dir_all(&kept)?;
        }
        fs::create_dir_all(&kept)?;
        fs::write(&index, serde_json::to_vec(&seeding::seed(settings, size, &kept).await?)?)?;
    }
    for file in ["crewroom.db", "secret.key"] {
        fs::copy(kept.join(file), data.path().join(file))?;
        // Or the server's first fsync would wait for all of it.
        File::open(data.path().join(file))?.sync_all()?;
    }
    Ok((data, serde_json::from_slice(&fs::read(index)?)?))
}
