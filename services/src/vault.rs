//! Encrypts the secrets that the server must be able to read back, such as model keys. The key
//! is a file beside the database, so a copy of the database alone reveals none of them.

use std::{fs, io::Write, path::Path};

use anyhow::Context;
use chacha20poly1305::{KeyInit, XChaCha20Poly1305, aead::Aead};
use domain::{Refusal, Result};

const NONCE: usize = 24;

pub struct Vault {
    cipher: XChaCha20Poly1305,
    fingerprint: String,
}

impl Vault {
    pub fn open(file: &Path) -> anyhow::Result<Self> {
        if !file.exists() {
            // Written whole under another name, so no process ever reads half a key.
            let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
            draft.write_all(&rand::random::<[u8; 32]>())?;
            draft.as_file().sync_all()?;
            // Failing means that another process made one first, or else the read below says why.
            let _ = draft.persist_noclobber(file);
        }
        let key = fs::read(file)?;
        let cipher = XChaCha20Poly1305::new_from_slice(&key).ok();
        let cipher = cipher.context("secret.key is not 32 bytes long")?;
        Ok(Self { cipher, fingerprint: domain::digest(key) })
    }

    /// Tells this key from others, and gives nothing of it away.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub fn seal(&self, secret: &str) -> Result<Vec<u8>> {
        let nonce: [u8; NONCE] = rand::random();
        let sealed =
            self.cipher.encrypt(&nonce.into(), secret.as_bytes()).map_err(Refusal::invalid)?;
        Ok([&nonce[..], &sealed].concat())
    }

    /// `None` if another key sealed it.
    pub fn unseal(&self, sealed: &[u8]) -> Option<String> {
        let (nonce, sealed) = sealed.split_first_chunk::<NONCE>()?;
        String::from_utf8(self.cipher.decrypt(&(*nonce).into(), sealed).ok()?).ok()
    }
}
