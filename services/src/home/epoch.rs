//! What follows a restore: logins and tokens end, unfinished runs become indeterminate, schedules
//! resume from now, and a tab that names the old epoch is kept from uploading its newer state.

use domain::{Refusal, Result, turn::Failure};
use schema::{backup, epoch};

use crate::App;

pub async fn current(app: &App) -> Result<String> {
    app.store.read(epoch::current).await
}

/// Refuses a client whose copy of a document comes from another epoch.
pub async fn check(app: &App, declared: Option<&str>) -> Result<()> {
    match declared {
        Some(declared) if declared != current(app).await? => Err(Refusal::Restored),
        _ => Ok(()),
    }
}

/// For a backup that was copied into place by hand, or whose restore was interrupted.
pub async fn begin_if_restored(app: &App) -> Result<()> {
    if let Some(label) = app.store.read(backup::label).await? {
        let abandoned = begin(app).await?;
        tracing::warn!(taken_at = %label.taken_at, abandoned, "starting from a backup");
    }
    Ok(())
}

/// Returns how many runs it ended. No actor may be running yet.
pub(super) async fn begin(app: &App) -> Result<usize> {
    let why = Failure {
        code: Refusal::Restored.code().into(),
        detail: "The server was restored from a backup, so how this run went on is not known."
            .into(),
    };
    // Not a count, which restoring one backup twice would repeat.
    let name = hex::encode(rand::random::<[u8; 8]>());
    let begun = app.store.write(move |tx| {
        let runs = epoch::unfinished_runs(tx)?;
        runs.iter().try_for_each(|run| actors::run::abandon(tx, *run, why.clone()))?;
        epoch::begin(tx, &name).map(|()| runs.len())
    });
    begun.await
}
