use std::time::{Duration, SystemTime};

use outbound::model::{Api, Client, Error, Limits};
use serde_json::json;

use crate::support::{APIS, Model, hello, text_event};

#[tokio::test]
async fn a_refusal_quotes_the_provider_and_says_whether_to_retry() {
    for api in APIS {
        let model = Model::start(api).await;
        for (status, transient) in [(400, false), (404, false), (429, true), (529, true)] {
            let error =
                model.says(json!({ "status": status, "message": "Why" })).await.unwrap_err();
            assert!(error.to_string().contains(&format!("{status}: \"Why\"")), "{error}");
            assert_eq!((error.is_transient(), error.retry_after()), (transient, None));
        }
    }
}

#[tokio::test]
async fn retry_after_is_read_as_seconds_or_as_a_date() {
    let model = Model::start(Api::OpenAi).await;
    let wait = async |header: &str| {
        model.says(json!({ "status": 429, "retryAfter": header })).await.unwrap_err().retry_after()
    };
    let hour = Duration::from_secs(3600);
    assert_eq!(wait("3600").await, Some(hour));
    assert_eq!(wait("-1").await, None);
    let date = httpdate::fmt_http_date(SystemTime::now() + hour);
    assert!((hour / 2..=hour).contains(&wait(&date).await.unwrap()));
}

#[tokio::test]
async fn an_error_inside_a_200_stream_fails_the_reply() {
    for api in APIS {
        let model = Model::start(api).await;
        for (error, transient) in [
            (json!({ "type": "overloaded_error", "message": "Oh no" }), true),
            (json!({ "type": "invalid_request_error", "message": "Oh no" }), false),
            (json!({ "code": 502, "message": "Oh no" }), true),
            (json!({ "code": 402, "message": "Oh no" }), false),
            (json!("Oh no"), true),
        ] {
            let raw = json!([text_event(api, "So"), { "type": "error", "error": error }]);
            let error = model.says(json!({ "raw": raw })).await.unwrap_err();
            assert!(error.to_string().contains("\"Oh no\""), "{error}");
            assert_eq!(error.is_transient(), transient, "{error:?}");
        }
    }
}

#[tokio::test]
async fn an_answer_that_is_not_a_reply_is_an_error() {
    for api in APIS {
        let model = Model::start(api).await;
        assert_eq!(model.says(json!({ "text": "So", "cut": true })).await, Err(Error::EndedEarly));
        let garbled = model.says(json!({ "raw": ["data: <html>\n\n"] })).await;
        assert!(matches!(garbled, Err(Error::Unreadable(_))), "{garbled:?}");
        let unstreamed = model.says(json!({ "status": 200, "message": "No credit" })).await;
        assert!(unstreamed.unwrap_err().to_string().contains("No credit"));
    }
}

#[tokio::test]
async fn a_server_that_dies_mid_reply_is_worth_retrying() {
    let mut model = Model::start(Api::OpenAi).await;
    model.post("script", json!({ "text": ["So", "on"], "holdAfter": 1 })).await;
    let kill = |_: &str| model.process.start_kill().unwrap();
    let error = model.client.reply(&model.endpoint, &hello(), kill).await.unwrap_err();
    assert!(error == Error::EndedEarly && error.is_transient(), "{error}");

    model.process.wait().await.unwrap();
    let error = model.ask(&hello()).await.unwrap_err();
    assert!(matches!(error, Error::Unreachable(_)) && error.is_transient(), "{error}");
}

#[tokio::test]
async fn silence_and_size_have_limits() {
    let mut model = Model::start(Api::OpenAi).await;
    let limits = Limits { response_bytes: 1000, ..Limits::default() };
    model.client = Client::with_limits(limits).unwrap();
    let endless_line = json!({ "raw": [format!("data: {}", "a".repeat(2000))], "holdAfter": 1 });
    assert_eq!(model.says(endless_line).await, Err(Error::TooLarge(1000)));

    let limits = Limits { silence: Duration::from_millis(200), ..Limits::default() };
    model.client = Client::with_limits(limits).unwrap();
    assert_eq!(model.says(json!({ "text": "So", "holdAfter": 1 })).await, Err(Error::Silent));
    assert_eq!(model.ask(&hello()).await, Err(Error::Silent));
}

#[tokio::test]
async fn the_key_is_sent_and_never_shown() {
    for api in APIS {
        let mut model = Model::start(api).await;
        model.endpoint.key = Some(" sk-secret\n".into());
        assert!(model.says(json!({ "key": "sk-secret", "text": "In" })).await.is_ok());

        let error = model.says(json!({ "key": "sk-other" })).await.unwrap_err();
        let shown = format!("{error} {error:?} {:?}", model.endpoint);
        assert!(shown.contains("Check the key") && !shown.contains("secret"), "{shown}");

        model.endpoint.key = Some("sk-\nsecret".into());
        assert_eq!(model.ask(&hello()).await, Err(Error::Key));
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let (model, other) = (Model::start(Api::Anthropic).await, Model::start(Api::Anthropic).await);
    other.post("script", json!({ "text": "Followed" })).await;
    let location = format!("{}/messages", other.endpoint.url);
    let error = model.says(json!({ "status": 307, "location": location })).await.unwrap_err();
    assert!(error.to_string().contains("Redirects are not followed"), "{error}");
    assert_eq!(other.get("requests").await, json!([]));
}

#[tokio::test]
async fn a_wrong_url_says_what_a_right_one_is() {
    let mut model = Model::start(Api::OpenAi).await;
    let url = model.endpoint.url.clone();
    for wrong in [url.trim_end_matches("/v1"), url.trim_start_matches("http://"), ""] {
        model.endpoint.url = wrong.into();
        let error = model.client.list(&model.endpoint).await.unwrap_err();
        assert!(error.to_string().contains("an API base") && !error.is_transient(), "{error}");
    }
}
