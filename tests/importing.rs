use std::{fs, path::PathBuf};

use crate::support::*;

const CLEAN: &str = "---\nname: scout\ndescription: Finds things: fast\ntools: Read, Grep\n---\n\n# Scout\n\nLook <example>here</example>.\n";

async fn import(ada: &User, name: &str, file: &str) -> (Value, String) {
    let agent = ada.upload(&format!("/agents/import?name={name}"), file).await.ok();
    let document = text(&agent["documentId"]);
    assert_eq!(ada.markdown(&document).await, file);
    let detail = ada.get(&format!("/agents/{}", text(&agent["agentId"]))).await.ok();
    assert_eq!(detail["headerProblem"], Value::Null, "{name}");
    (detail, document)
}

#[tokio::test]
async fn an_agent_file_saved_in_any_ordinary_way_imports_as_the_clean_one_does() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (clean, document) = import(&ada, "scout.md", CLEAN).await;
    assert_eq!(clean["description"], "Finds things: fast");
    let body = |xml: String| xml.split_once("</codeBlock>").unwrap().1.to_owned();
    let clean_body = body(ada.open(&document).await.xml());

    for variant in [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.trim_end().into(),
        CLEAN.replace("---\n", "--- \t\n"),
        CLEAN.replace("Grep\n---", "Grep\n..."),
        CLEAN.replace("scout\n", "scout\n\n"),
        CLEAN.replace("name: ", "name:\t"),
        CLEAN.replace("name:", "Name:"),
    ] {
        let (mut agent, document) = import(&ada, "Scout.MD", &variant).await;
        agent["header"]["agentId"] = clean["agentId"].clone();
        assert_eq!(agent["header"], clean["header"], "{variant:?}");
        assert_eq!(body(ada.open(&document).await.xml()), clean_body, "{variant:?}");
    }
}

#[tokio::test]
async fn a_file_with_no_header_is_named_after_the_file() {
    let app = TestApp::start().await;
    let (agent, _) = import(&app.member("Ada").await, "Note taker.md", "Take notes.\n").await;
    assert_eq!(agent["name"], "Note taker");
}

#[tokio::test]
#[ignore = "needs CREWROOM_CORPUS"]
async fn every_public_agent_file_comes_back_byte_for_byte() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let mut pending = vec![PathBuf::from(std::env::var("CREWROOM_CORPUS").unwrap()).join("agents")];
    let mut imported = 0;
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "md") {
            let markdown = fs::read_to_string(&path).unwrap();
            let (agent, _) =
                import(&ada, path.file_name().unwrap().to_str().unwrap(), &markdown).await;
            let header = domain::header::parse(markdoc::split(&markdown).header.unwrap()).unwrap();
            assert_eq!(
                [&agent["name"], &agent["description"]],
                [&json!(header.name), &json!(header.description)]
            );
            imported += 1;
        }
    }
    assert!(imported > 0);
}
