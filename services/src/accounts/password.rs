use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use domain::{Refusal, Result};
use tokio::sync::Semaphore;

use crate::blocking;

/// Each hash takes 19 MiB and a core, so a crowd at the sign-in form must queue.
static HASHING: Semaphore = Semaphore::const_new(2);

pub async fn hash(password: String) -> Result<String> {
    if !(8..=1024).contains(&password.chars().count()) {
        return Err(Refusal::invalid("A password must have from 8 to 1,024 characters."));
    }
    let _turn = HASHING.acquire().await;
    blocking(move || {
        let hash = Argon2::default().hash_password(password.as_bytes());
        Ok(hash.map_err(Refusal::invalid)?.to_string())
    })
    .await
}

/// Takes as long without a hash as with one, so the answer's timing names no member.
pub async fn verify(password: String, hash: Option<String>) -> Result<bool> {
    let _turn = HASHING.acquire().await;
    blocking(move || {
        let (argon2, password) = (Argon2::default(), password.as_bytes());
        Ok(match hash {
            Some(hash) => argon2.verify_password(password, hash.as_str()).is_ok(),
            None => {
                let _ = std::hint::black_box(argon2.hash_password(password));
                false
            }
        })
    })
    .await
}
