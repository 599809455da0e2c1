//! As much of an OpenID Connect provider as it takes to link one account.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use ring::hmac;
use url::Url;

use super::{Receiver, Reply, User, Value, json, text};

const CLIENT: &str = "crewroom";
const SECRET: &str = "what only the provider and the server know";

impl User {
    /// Sets a provider up, and links this admin, who needs a login, to `email` there.
    pub async fn link_account(&self, email: &str) {
        let provider = Receiver::start().await;
        let issuer = format!("http://{}", provider.host);
        let new =
            json!({ "name": "Acme", "issuer": issuer, "clientId": CLIENT, "clientSecret": SECRET });
        provider.provides(&issuer, Value::Null, self.put("/sso", new)).await.ok();
        let attempt = self.post("/sso/attempts", json!({ "link": true }));
        let begun = provider.provides(&issuer, Value::Null, attempt).await;

        let url = Url::parse(&text(&begun.ok()["url"])).unwrap();
        let asked = |name| url.query_pairs().find(|(key, _)| key == name).unwrap().1;
        let claims = json!({
            "iss": issuer, "aud": CLIENT, "sub": "1", "email": email, "nonce": asked("nonce"),
            "iat": 0, "exp": u32::MAX,
        });
        let finish = self
            .request(reqwest::Method::POST, "/sso/logins")
            .header("cookie", begun.header("set-cookie").split(';').next().unwrap())
            .json(&json!({ "state": asked("state"), "code": "any" }));
        provider.provides(&issuer, claims, Reply::to(finish)).await.ok();
    }
}

impl Receiver {
    async fn provides(
        &self,
        issuer: &str,
        claims: Value,
        to: impl Future<Output = Reply>,
    ) -> Reply {
        let answer = |path: &str| match path {
            "/keys" => json!({ "keys": [] }),
            "/token" => {
                json!({ "access_token": "any", "token_type": "bearer", "id_token": signed(&claims) })
            }
            _ => json!({
                "issuer": issuer,
                "authorization_endpoint": issuer,
                "token_endpoint": format!("{issuer}/token"),
                "jwks_uri": format!("{issuer}/keys"),
                "response_types_supported": ["code"],
                "subject_types_supported": ["public"],
                "id_token_signing_alg_values_supported": ["HS256"],
            }),
        };
        self.serves(|path| (200, answer(path).to_string()), to).await
    }
}

fn signed(claims: &Value) -> String {
    let parts =
        [&json!({ "alg": "HS256" }), claims].map(|it| URL_SAFE_NO_PAD.encode(it.to_string()));
    let (key, message) = (hmac::Key::new(hmac::HMAC_SHA256, SECRET.as_bytes()), parts.join("."));
    format!("{message}.{}", URL_SAFE_NO_PAD.encode(hmac::sign(&key, message.as_bytes())))
}
