//! A TCP relay between a node and one of the test's servers, which can fail as a network does.

use std::sync::{Arc, Mutex};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
    sync::watch,
};

pub struct Wire {
    pub address: String,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    is_cut: watch::Sender<bool>,
    last_words: Mutex<Option<&'static [u8]>>,
}

impl Wire {
    pub fn to(server: &str) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let wire =
            Self { address: listener.local_addr().unwrap().to_string(), state: Arc::default() };
        let (server, state) = (server.to_owned(), wire.state.clone());
        // On a thread of its own, because a test blocks its runtime while it looks into storage.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        std::thread::spawn(move || {
            runtime.block_on(async {
                let listener = TcpListener::from_std(listener).unwrap();
                while let Ok((node, _)) = listener.accept().await {
                    tokio::spawn(relay(node, server.clone(), state.clone()));
                }
            });
        });
        wire
    }

    pub fn cut(&self) {
        self.state.is_cut.send_replace(true);
    }

    pub fn mend(&self) {
        self.state.is_cut.send_replace(false);
    }

    /// The next connection that sends these bytes ends, once they have reached the server.
    pub fn break_after(&self, words: &'static [u8]) {
        *self.state.last_words.lock().unwrap() = Some(words);
    }
}

async fn relay(mut node: TcpStream, server: String, state: Arc<State>) -> std::io::Result<()> {
    let mut server = TcpStream::connect(server).await?;
    node.set_nodelay(true).and(server.set_nodelay(true))?;
    let ((from_node, to_node), (from_server, to_server)) = (node.split(), server.split());
    tokio::select! {
        ended = pass(from_node, to_server, &state) => ended,
        ended = pass(from_server, to_node, &state) => ended,
    }
}

async fn pass(mut from: ReadHalf<'_>, mut to: WriteHalf<'_>, state: &State) -> std::io::Result<()> {
    let (mut buffer, mut is_cut) = (vec![0; 1 << 16], state.is_cut.subscribe());
    loop {
        let size = from.read(&mut buffer).await?;
        let bytes = &buffer[..size];
        drop(is_cut.wait_for(|is_cut| !is_cut).await);
        to.write_all(bytes).await?;
        let are_last = |words: &mut &[u8]| bytes.windows(words.len()).any(|it| it == *words);
        if size == 0 || state.last_words.lock().unwrap().take_if(are_last).is_some() {
            return Ok(());
        }
    }
}
