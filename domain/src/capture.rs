//! A capture is a set of files that a run saved. It never changes.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result, Timestamp, digest,
    id::{CaptureId, ProjectId, RunId, ThreadId},
    limits::{Limits, within},
    named_enum,
    path::{DocPath, check_name},
};

/// A capture may have this many folders for each file that it may have. Each is a row of its tree.
const FOLDERS_TO_A_FILE: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Capture {
    pub id: CaptureId,
    pub project_id: ProjectId,
    pub run_id: RunId,
    pub session_id: ThreadId,
    /// Only an outside agent gives one.
    pub branch: Option<String>,
    pub file_count: i32,
    pub saved_at: Timestamp,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Manifest {
    #[serde(flatten)]
    pub capture: Capture,
    pub files: Vec<CapturedFile>,
}

named_enum! {
    pub enum FileFormat { Markdown, Text, Binary }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CapturedFile {
    pub path: String,
    pub format: FileFormat,
    /// In bytes.
    pub size: usize,
    /// In hex.
    pub sha256: String,
}

/// A file on its way into a capture.
pub struct Content {
    pub file: CapturedFile,
    pub bytes: Vec<u8>,
}

impl Content {
    pub fn of_document(path: &DocPath, markdown: String) -> Self {
        Self::new(path.to_string(), FileFormat::Markdown, markdown.into())
    }

    pub fn uploaded(path: String, bytes: Vec<u8>) -> Self {
        let extension = path.rsplit_once('.').map(|(_, it)| it.to_ascii_lowercase());
        let format = match extension.as_deref() {
            _ if bytes.contains(&0) || str::from_utf8(&bytes).is_err() => FileFormat::Binary,
            Some("md" | "markdown") => FileFormat::Markdown,
            _ => FileFormat::Text,
        };
        Self::new(path, format, bytes)
    }

    fn new(path: String, format: FileFormat, bytes: Vec<u8>) -> Self {
        let file = CapturedFile { path, format, size: bytes.len(), sha256: digest(&bytes) };
        Self { file, bytes }
    }
}

/// Refuses an upload that is over a limit, or whose paths do not make a tree.
pub fn check_upload(files: &[&CapturedFile], limits: &Limits) -> Result<()> {
    if files.is_empty() {
        return Err(Refusal::invalid("A capture needs at least one file."));
    }
    if files.len() > limits.capture_files {
        let limit = limits.capture_files;
        return Err(Refusal::LimitReached { what: "The capture's files", limit });
    }
    within("The capture", files.iter().map(|it| it.size).sum(), limits.capture)?;
    let wrong = |path: &str, why: &str| Refusal::InvalidPath(format!("{path:.200}: {why}"));
    let mut paths = HashSet::new();
    for CapturedFile { path, size, .. } in files {
        check_name(path).map_err(|refusal| wrong(path, &refusal.to_string()))?;
        within("A file in the capture", *size, limits.capture_file)?;
        if !paths.insert(path.as_str()) {
            return Err(wrong(path, "Two files have this path."));
        }
    }
    let (mut folders, limit) = (HashSet::new(), FOLDERS_TO_A_FILE * limits.capture_files);
    for path in &paths {
        // From the inside out, so that those around a known folder need no look.
        for folder in path.rmatch_indices('/').map(|(at, _)| &path[..at]) {
            if !folders.insert(folder) {
                break;
            }
            if paths.contains(folder) {
                return Err(wrong(folder, "This is both a file and a folder."));
            }
            if folders.len() > limit {
                return Err(Refusal::LimitReached { what: "The capture's folders", limit });
            }
        }
    }
    Ok(())
}

/// Refuses an upload for which a run has no room. `held` has the bytes of each capture so far.
pub fn check_room(held: &[usize], upload: &[Content], limits: &Limits) -> Result<()> {
    if held.len() >= limits.run_captures {
        let limit = limits.run_captures;
        return Err(Refusal::LimitReached { what: "The run's captures", limit });
    }
    let bytes = held.iter().chain(upload.iter().map(|it| &it.file.size)).sum();
    within("All that the run has captured", bytes, limits.run_capture_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_say_whether_a_file_is_text_and_its_name_whether_that_is_markdown() {
        let format = |path: &str, bytes: &[u8]| {
            Content::uploaded(path.into(), bytes.into()).file.format.to_string()
        };
        assert_eq!(format("a/README.MD", b"\xef\xbb\xbf# Hi\r\n"), "markdown");
        assert_eq!(format("a.md/page.html", b"<p>"), "text");
        assert_eq!(format("Makefile", b""), "text");
        assert_eq!(format("notes.md", b"caf\xe9"), "binary");
        assert_eq!(format("data.txt", b"a\0b"), "binary");
    }
}
