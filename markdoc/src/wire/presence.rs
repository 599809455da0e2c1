//! The payload of an awareness message.

use serde_json::value::RawValue;
use yrs::encoding::write::Write;

use crate::guard::{Malformed, Reader};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Presence<'a> {
    pub client: u64,
    /// Below 2^31 when decoded, so that there is always a next one.
    pub clock: u32,
    /// A JSON object, or `null` when the client has gone.
    pub state: &'a str,
}

pub fn decode_presence(payload: &[u8]) -> Result<Vec<Presence<'_>>, Malformed> {
    let mut reader = Reader::new(payload);
    let mut entries = Vec::new();
    for _ in 0..reader.count()? {
        let (client, clock) = (reader.uint()?, reader.clock()?);
        let state = serde_json::from_str::<&RawValue>(reader.string()?)
            .map(RawValue::get)
            .ok()
            .filter(|state| *state == "null" || state.starts_with('{'))
            .ok_or(Malformed("a presence state is not a JSON object"))?;
        entries.push(Presence { client, clock, state });
    }
    reader.finish()?;
    Ok(entries)
}

pub fn encode_presence(entries: &[Presence<'_>]) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.write_var(entries.len());
    for entry in entries {
        payload.write_var(entry.client);
        payload.write_var(entry.clock);
        payload.write_string(entry.state);
    }
    payload
}
