//! Lets the tests in `web/interop` drive this crate. It reads a JSON array of jobs and prints one
//! of results. A job loads `state`, reads it with `kept`, and then writes `write` if there is one.

use std::error::Error;

use markdoc::{Markdown, SCHEMA_VERSION};
use serde_json::{Value, from_value, json};
use yrs::updates::decoder::Decode;
use yrs::{Doc, OffsetKind, Options, Transact, Update};

fn main() -> Result<(), Box<dyn Error>> {
    let jobs: Vec<Value> = serde_json::from_reader(std::io::stdin().lock())?;
    let results = jobs.iter().map(run).collect::<Result<Vec<_>, _>>()?;
    println!("{}", json!({ "schemaVersion": SCHEMA_VERSION, "results": results }));
    Ok(())
}

fn run(job: &Value) -> Result<Value, Box<dyn Error>> {
    let doc = Doc::with_options(Options { offset_kind: OffsetKind::Utf16, ..Options::default() });
    if let Some(state) = from_value::<Option<Vec<u8>>>(job["state"].clone())? {
        doc.transact_mut().apply_update(Update::decode_v1(&state)?)?;
    }
    let mut view = Markdown::new(job["kept"].as_str().unwrap_or_default());
    let read = view.read(&doc);
    let edit =
        job["write"].as_str().map(|text| view.write(&doc, text)).transpose()?.unwrap_or_default();
    Ok(json!({ "read": read, "update": edit.update, "cursor": edit.cursor }))
}
