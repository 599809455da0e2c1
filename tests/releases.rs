//! `tests/releases/` holds a data folder that each release wrote, with what its API said about it.
//! Every later release must open them all, and say the same.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
};

use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::support::*;

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/releases");

#[tokio::test]
async fn the_data_of_every_release_opens_whole() {
    let archives: Vec<_> = fs::read_dir(RELEASES).unwrap().collect();
    assert!(!archives.is_empty());
    for archive in archives {
        opens_whole(&archive.unwrap().path()).await;
    }
}

async fn opens_whole(archive: &Path) {
    let mut app = TestApp::in_2063().await;
    app.empty_its_folder().await;
    ZipArchive::new(File::open(archive).unwrap()).unwrap().extract(app.data.path()).unwrap();
    let (token, inventory): (String, Inventory) =
        serde_json::from_slice(&fs::read(app.file("inventory.json")).unwrap()).unwrap();
    app.relaunch().await;

    let ada = User::new(&app.url, String::new(), token);
    ada.is_told(&inventory.lasting).await;
    ada.is_told(&inventory.passing).await;
    ada.is_told(&inventory.sealed).await;
    assert!(ada.can_unseal(&inventory).await);
    let mut editor = ada.open(&inventory.typed.0).await;
    assert_eq!(editor.xml(), inventory.typed.1);
    editor.types(0, "!").await;
    ada.decide(&inventory.gate, "approve", json!({})).await.ok();
    assert!(app.model().was_told(1).await.to_lowercase().contains("approved"));
}

/// `scripts/keep-release` runs this with `CREWROOM_KEEP_RELEASE` set, and only then is it kept.
#[tokio::test]
#[ignore = "writes this release's archive"]
async fn write_this_releases_data() {
    let mut app = TestApp::in_2063().await;
    let (ada, inventory) = furnish(&app).await;
    app.kill().await;
    fs::write(app.file("inventory.json"), json!([ada.token, inventory]).to_string()).unwrap();
    // Closing the last connection folds the log into the file.
    assert_eq!(app.number("SELECT count(*) FROM pragma_foreign_key_check"), 0);

    let archive = app.file("release.zip");
    let mut zip = ZipWriter::new(File::create(&archive).unwrap());
    for name in ["crewroom.db", "secret.key", "inventory.json"] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&fs::read(app.file(name)).unwrap()).unwrap();
    }
    zip.finish().unwrap();
    opens_whole(&archive).await;
    if std::env::var_os("CREWROOM_KEEP_RELEASE").is_some() {
        fs::copy(archive, format!("{RELEASES}/{}.zip", env!("CARGO_PKG_VERSION"))).unwrap();
    }
}
