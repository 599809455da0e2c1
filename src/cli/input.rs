//! Lines of standard input, read without blocking the sockets.

use std::io::{self, IsTerminal};

use anyhow::Context;
use tokio::sync::mpsc::{self, Receiver};

/// Reads nothing until it is first asked, so it takes no input that was meant for another program.
#[derive(Default)]
pub struct Input(Option<Receiver<io::Result<String>>>);

impl Input {
    pub fn is_person(&self) -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    pub async fn ask(&mut self, prompt: &str) -> anyhow::Result<Option<String>> {
        if self.is_person() {
            eprint!("{prompt}");
        }
        self.line().await
    }

    /// `None` at the end of the input. No line is lost if this is cancelled.
    pub async fn line(&mut self) -> anyhow::Result<Option<String>> {
        let line = self.0.get_or_insert_with(read).recv().await.transpose();
        Ok(line
            .context("cannot read the input")?
            .map(|it| it.trim_start_matches('\u{feff}').into()))
    }
}

/// On a thread of its own, since the runtime would not shut down while a read is blocked.
fn read() -> Receiver<io::Result<String>> {
    let (sender, lines) = mpsc::channel(1);
    std::thread::spawn(move || io::stdin().lines().try_for_each(|it| sender.blocking_send(it)));
    lines
}
