use std::fs;

use tempfile::TempDir;

use crate::support::*;

/// A folder that holds `crewroom.toml`, and that file's path.
fn config(text: &str) -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("crewroom.toml");
    fs::write(&file, text).unwrap();
    (folder, file.to_str().unwrap().to_owned())
}

#[tokio::test]
async fn a_flag_beats_a_variable_which_beats_the_file_however_the_file_is_saved() {
    let (folder, file) = config(
        "\u{feff}data = 'unused'\r\nmax-markdown = 1_000\r\nMax_Frontmatter = 20\r\n\
         rate-limit = false\r\nmodel = 'needed by --model-url'\r\n",
    );
    let model = "--model-url=http://127.0.0.1:1/v1";
    let app = TestApp::with_flags(&["--config", &file, "--max-markdown=100", model]).await;
    let ada = app.member("Ada").await;
    let header = format!("---\nname: {}\n---\n", "a".repeat(30));
    for (markdown, limit) in [("a".repeat(200), "100 bytes"), (header, "20 bytes")] {
        let refused = ada.upload("/documents/import?path=user/a.md", markdown).await;
        assert!(text(&refused.refused(413, "too_large")["detail"]).contains(limit));
    }
    assert!(!folder.path().join("unused").exists());
}

#[tokio::test]
async fn other_commands_find_the_data_folder_beside_the_file() {
    let app = TestApp::on(None, &[]).await;
    let (folder, file) = config("data = 'here'\nlisten = '127.0.0.1:0'\n");
    let mut command = app.command();
    command.env_remove("CREWROOM_DATA").env("CREWROOM_CONFIG", file);
    assert!(command.args(["user", "add", "--", "Ada"]).output().await.unwrap().status.success());
    assert!(folder.path().join("here/crewroom.db").exists());
}

#[tokio::test]
async fn a_mistake_is_named_with_its_file() {
    let app = TestApp::start().await;
    for (text, cause) in [
        ("lisen = '127.0.0.1:0'", "`lisen` is not a setting"),
        ("[limits]\nmax-image = 1", "`limits` is not a setting"),
        ("config = 'other.toml'", "`config` is not a setting"),
        ("[listen]\nport = 1", "`listen` takes a value"),
        ("max-image = 'big'", "'big' for '--max-image"),
        ("\nlisten = 127.0.0.1:0", "line 2"),
    ] {
        let (_folder, file) = config(text);
        let output = app.command().args(["serve", "--config", &file]).output().await.unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(cause) && said.contains(&file), "{said}");
    }
}
