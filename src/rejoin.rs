//! A node that the others have given up holds copies of things that have moved on without it. It
//! keeps none of them: the process starts again in place, and joins as a new node.

use std::process::Command;

use services::App;

pub async fn if_ousted_before(stop: impl Future<Output = ()>, app: &App) {
    tokio::select! {
        () = stop => {}
        () = app.ousted() => {
            tracing::warn!("this node was silent for too long, and is starting again");
            tracing::error!(cause = %start_again(), "cannot start again");
            std::process::exit(2);
        }
    }
}

/// Returns only if that fails.
fn start_again() -> std::io::Error {
    let mut words = std::env::args_os();
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    std::io::ErrorKind::Unsupported.into()
}
