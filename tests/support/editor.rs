use yrs::{
    Doc, GetString, OffsetKind, Options, ReadTxn, StateVector, Text, Transact, Update, XmlFragment,
    encoding::{
        read::{Cursor, Read},
        write::Write,
    },
    updates::{decoder::Decode, encoder::Encode},
};

use super::{Socket, User, Value};

const SYNC: u8 = 0;
const AUTH: u8 = 2;
const STATELESS: u8 = 5;
const SYNC_STATUS: u8 = 8;

/// A document open in a tab: a Yrs client of `/hocuspocus`, which acts only when it is told to.
pub struct Editor {
    pub socket: Socket,
    pub unacknowledged: usize,
    pub notices: Vec<Value>,
    pub scope: String,
    doc: Doc,
    room: String,
    synced: bool,
}

impl User {
    pub async fn open(&self, room: &str) -> Editor {
        let mut editor = Editor::join(self, room).await;
        editor.saved().await;
        editor
    }
}

impl Editor {
    /// Waits for the document, but not for the server to confirm this side of the sync.
    pub async fn join(user: &User, room: &str) -> Self {
        Self::try_join(user, room).await.expect("the socket closed")
    }

    /// Like the other `try_` methods, it gives `None` once the connection is lost.
    pub async fn try_join(user: &User, room: &str) -> Option<Self> {
        let options = Options { offset_kind: OffsetKind::Utf16, ..Options::default() };
        Self::connect(user, room, Doc::with_options(options)).await
    }

    async fn connect(user: &User, room: &str, doc: Doc) -> Option<Self> {
        let socket = Socket::try_connect(&format!("{}/hocuspocus", user.url)).await?;
        let (notices, scope, room) = (Vec::new(), String::new(), room.into());
        let mut editor =
            Self { socket, unacknowledged: 0, notices, scope, doc, room, synced: false };
        editor.send(AUTH, 0, user.token.as_bytes()).await?;
        let state_vector = editor.doc.transact().state_vector().encode_v1();
        editor.send(SYNC, 0, &state_vector).await?;
        while !editor.synced {
            editor.try_receive().await?;
        }
        Some(editor)
    }

    /// Comes back on a new socket, with whatever was typed meanwhile.
    pub async fn reconnect(self, user: &User) -> Self {
        Self::connect(user, &self.room, self.doc).await.expect("the socket closed")
    }

    /// Types at the end of a top-level block, and sends nothing.
    pub fn type_offline(&self, block: u32, words: &str) -> Vec<u8> {
        let root = self.doc.get_or_insert_xml_fragment("default");
        let mut txn = self.doc.transact_mut();
        let block = root.get(&txn, block).unwrap().into_xml_element().unwrap();
        block.first_child().unwrap().into_xml_text().unwrap().push(&mut txn, words);
        txn.encode_update_v1()
    }

    /// Types at the end of a top-level block, without waiting for it to be saved.
    pub async fn keystroke(&mut self, block: u32, words: &str) {
        let update = self.type_offline(block, words);
        self.send_update(&update).await;
    }

    pub async fn types(&mut self, block: u32, words: &str) {
        self.keystroke(block, words).await;
        self.saved().await;
    }

    pub async fn send_update(&mut self, update: &[u8]) {
        self.try_send_update(update).await.expect("the socket closed");
    }

    pub async fn try_send_update(&mut self, update: &[u8]) -> Option<()> {
        self.unacknowledged += 1;
        self.send(SYNC, 2, update).await
    }

    pub async fn saved(&mut self) {
        while self.unacknowledged > 0 {
            self.receive().await;
        }
    }

    pub fn xml(&self) -> String {
        self.doc.get_or_insert_xml_fragment("default").get_string(&self.doc.transact())
    }

    pub async fn sees(&mut self, words: &str) {
        while !self.xml().contains(words) {
            self.receive().await;
        }
    }

    /// The server's next stateless message.
    pub async fn notice(&mut self) -> Value {
        while self.notices.is_empty() {
            self.receive().await;
        }
        self.notices.remove(0)
    }

    async fn send(&mut self, kind: u8, step: u8, payload: &[u8]) -> Option<()> {
        let mut frame = Vec::new();
        frame.write_string(&self.room);
        frame.extend([kind, step]);
        frame.write_buf(payload);
        self.socket.try_send(frame).await
    }

    async fn receive(&mut self) {
        self.try_receive().await.expect("the socket closed");
    }

    pub async fn try_receive(&mut self) -> Option<()> {
        let frame = self.socket.next().await.ok()?;
        let mut frame = Cursor::new(&frame);
        frame.read_string().unwrap();
        let kind = frame.read_u8().unwrap();
        if kind == STATELESS {
            self.notices.push(serde_json::from_str(frame.read_string().unwrap()).unwrap());
            return Some(());
        }
        match (kind, frame.read_u8().unwrap()) {
            (SYNC, 0) => {
                let theirs = StateVector::decode_v1(frame.read_buf().unwrap()).unwrap();
                let missing = self.doc.transact().encode_diff_v1(&theirs);
                self.unacknowledged += 1;
                self.send(SYNC, 1, &missing).await?;
            }
            (SYNC, step) => {
                let update = Update::decode_v1(frame.read_buf().unwrap()).unwrap();
                self.doc.transact_mut().apply_update(update).unwrap();
                self.synced |= step == 1;
            }
            (AUTH, 1) => panic!("denied: {}", frame.read_string().unwrap()),
            (AUTH, _) => self.scope = frame.read_string().unwrap().into(),
            (SYNC_STATUS, 1) => self.unacknowledged -= 1,
            (SYNC_STATUS, _) => self.notices.push("not saved".into()),
            _ => {}
        }
        Some(())
    }
}
