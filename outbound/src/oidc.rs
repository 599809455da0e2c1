//! Signs a person in at an OpenID Connect provider: the authorization code flow, with PKCE.
//!
//! Nothing is kept between its two halves but a [`Challenge`], which the caller stores. The
//! provider's metadata and keys are read each time, so a rotated key needs no handling.

use std::iter::successors;

use openidconnect::{
    AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, OAuth2TokenResponse,
    PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse,
    core::{
        CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreProviderMetadata,
        CoreUserInfoClaims,
    },
    url::{Host, Url},
};
use serde::{Deserialize, Serialize};

use crate::http;

const LARGEST_ANSWER: usize = 1 << 20;

pub struct Client(reqwest::Client);

/// This server, as the provider knows it.
pub struct Registration {
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub redirect_uri: String,
}

/// The secrets that tie the provider's answer to the browser that asked.
#[derive(Serialize, Deserialize)]
pub struct Challenge {
    pub state: String,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
}

/// What the provider says of the person.
pub struct Claims {
    pub subject: String,
    pub name: Option<String>,
    pub email: Option<String>,
    pub email_verified: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// The library's errors keep what helps in their sources.
    fn caused<E: std::error::Error>(what: &'static str) -> impl Fn(E) -> Self {
        move |error| {
            let causes = successors(error.source(), |cause| cause.source());
            let causes: String = causes.map(|cause| format!(": {cause}")).collect();
            Self(format!("{what}. {}.", format!("{error}{causes}").trim_end_matches('.')))
        }
    }
}

/// A provider whose metadata and keys have been read.
pub struct Provider<'a> {
    http: &'a Client,
    client: CoreClient<
        EndpointSet,
        EndpointNotSet,
        EndpointNotSet,
        EndpointNotSet,
        EndpointMaybeSet,
        EndpointMaybeSet,
    >,
}

impl Client {
    pub fn new() -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self(http::client()?.timeout(http::TIMEOUT).build()?))
    }

    pub async fn discover(&self, registration: Registration) -> Result<Provider<'_>, Error> {
        let Registration { issuer, client_id, client_secret, redirect_uri } = registration;
        let issuer = IssuerUrl::new(issuer).map_err(Error::caused("The issuer is not a URL"))?;
        let redirect = RedirectUrl::new(redirect_uri)
            .map_err(Error::caused("This server's address is not a URL"))?;
        let metadata = CoreProviderMetadata::discover_async(issuer, &|it| self.send(it))
            .await
            .map_err(Error::caused("The provider's configuration could not be read"))?;
        check_private(metadata.authorization_endpoint().url())?;

        let methods = metadata.token_endpoint_auth_methods_supported();
        let auth_type = match methods {
            Some(it) if !it.contains(&CoreClientAuthMethod::ClientSecretBasic) => {
                AuthType::RequestBody
            }
            _ => AuthType::BasicAuth,
        };
        let (id, secret) = (ClientId::new(client_id), client_secret.map(ClientSecret::new));
        let client = CoreClient::from_provider_metadata(metadata, id, secret);
        Ok(Provider {
            http: self,
            client: client.set_redirect_uri(redirect).set_auth_type(auth_type),
        })
    }

    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, Error> {
        let failed = |cause: reqwest::Error| Error(http::Error::from(cause).to_string());
        let request = reqwest::Request::try_from(request).map_err(failed)?;
        check_private(request.url())?;
        let response = self.0.execute(request).await.map_err(failed)?;
        let mut answer = HttpResponse::default();
        (*answer.status_mut(), *answer.headers_mut()) =
            (response.status(), response.headers().clone());
        let body = http::body(response, LARGEST_ANSWER).await;
        *answer.body_mut() = body.map_err(|cause| Error(cause.to_string()))?;
        if answer.body().len() > LARGEST_ANSWER {
            return Err(Error("The answer is over 1 MiB.".into()));
        }
        Ok(answer)
    }
}

/// Whoever can change plain HTTP on its way can sign in as anyone.
fn check_private(url: &Url) -> Result<(), Error> {
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    match url.scheme() {
        "https" => Ok(()),
        "http" if is_loopback => Ok(()),
        _ => Err(Error("A provider must use https://, unless it is on this machine.".into())),
    }
}

impl Provider<'_> {
    /// Where to send the browser.
    pub fn begin(&self) -> (String, Challenge) {
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let flow = CoreAuthenticationFlow::AuthorizationCode;
        let (url, state, nonce) = self
            .client
            .authorize_url(flow, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(["profile", "email"].map(|scope| Scope::new(scope.into())))
            .set_pkce_challenge(challenge)
            .url();
        (url.into(), Challenge { state: state.into_secret(), nonce, verifier })
    }

    /// Trades the code for an ID token, and checks its signature, issuer, audience, age and nonce.
    pub async fn finish(&self, code: String, challenge: Challenge) -> Result<Claims, Error> {
        let send = |request| self.http.send(request);
        let tokens = self
            .client
            .exchange_code(AuthorizationCode::new(code))
            .map_err(Error::caused("The provider issues no tokens"))?
            .set_pkce_verifier(challenge.verifier)
            .request_async(&send)
            .await
            .map_err(Error::caused("The provider did not complete the sign-in"))?;
        let token = tokens.id_token().ok_or(Error("The provider sent no ID token.".into()))?;
        let proven = token
            .claims(&self.client.id_token_verifier(), &challenge.nonce)
            .map_err(Error::caused("The provider's ID token is not valid"))?;

        // The two kinds of claims share their accessors, but no trait.
        macro_rules! read {
            ($claims:expr) => {
                Claims {
                    subject: $claims.subject().to_string(),
                    name: $claims
                        .name()
                        .and_then(|name| name.get(None))
                        .map(|name| name.to_string())
                        .or($claims.preferred_username().map(|name| name.to_string())),
                    email: $claims.email().map(|email| email.to_string()),
                    email_verified: $claims.email_verified() == Some(true),
                }
            };
        }
        let claims = read!(proven);
        let subject = Some(proven.subject().clone());
        match self.client.user_info(tokens.access_token().clone(), subject) {
            // Providers may keep the profile out of the token.
            Ok(request) if claims.email.is_none() => {
                let profile: CoreUserInfoClaims = request
                    .request_async(&send)
                    .await
                    .map_err(Error::caused("The provider's profile could not be read"))?;
                let profile = read!(profile);
                Ok(Claims { name: profile.name.or(claims.name), ..profile })
            }
            _ => Ok(claims),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_only_for_this_machine() {
        let passes = |url| check_private(&Url::parse(url).unwrap()).is_ok();
        assert!(
            ["https://id.example", "http://localhost:1", "http://[::1]"].into_iter().all(passes)
        );
        let exposed = ["http://id.example", "http://localhost.example", "javascript:1"];
        assert!(!exposed.into_iter().any(passes));
    }
}
