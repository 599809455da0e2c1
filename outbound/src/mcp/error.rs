use std::time::Duration;

use rmcp::{
    ServiceError,
    service::ClientInitializeError,
    transport::{DynamicTransportError, streamable_http_client::StreamableHttpError},
};

/// No message quotes a URL or a header's value, which may be secrets.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("The header {0:?} is malformed, or is one that the protocol sets itself.")]
    Header(String),
    #[error("The server's program could not be started: {0}.")]
    NotStarted(String),
    #[error("The server could not be reached.")]
    Unreachable,
    #[error("The server refused its credentials. An admin can change its headers in Settings.")]
    Unauthorised,
    #[error("The server answered with the HTTP status {0}.")]
    Status(u16),
    #[error("The server refused: {0}")]
    Refused(String),
    #[error("The server did not answer within {} s.", .0.as_secs())]
    TimedOut(Duration),
    /// `rmcp` reports a streamed answer that is too large as a stream that closed.
    #[error("The server stopped, its connection was cut, or its answer was over the limit.")]
    Cut,
    #[error("The server's answer is over the limit on the size of an MCP message.")]
    TooLarge,
    #[error("The server's list of tools does not end.")]
    Endless,
    #[error("The server wants more input or a background task, which Crewroom does not offer.")]
    Unfinished,
    #[error("The server's answer is not MCP.")]
    Garbled,
}

impl From<ServiceError> for Error {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(refusal) => refusal.into(),
            ServiceError::TransportSend(cause) => cause.into(),
            ServiceError::TransportClosed | ServiceError::Cancelled { .. } => Self::Cut,
            ServiceError::ResponseTooLarge { .. } => Self::TooLarge,
            ServiceError::ListPaginationExceeded { .. } => Self::Endless,
            _ => Self::Garbled,
        }
    }
}

impl From<ClientInitializeError> for Error {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::JsonRpcError(refusal) => refusal.into(),
            ClientInitializeError::TransportError { error, .. } => error.into(),
            ClientInitializeError::ConnectionClosed(_) => Self::Cut,
            ClientInitializeError::ResponseTooLarge { .. } => Self::TooLarge,
            _ => Self::Garbled,
        }
    }
}

impl From<rmcp::ErrorData> for Error {
    fn from(refusal: rmcp::ErrorData) -> Self {
        Self::Refused(refusal.message.chars().take(1000).collect())
    }
}

impl From<DynamicTransportError> for Error {
    fn from(cause: DynamicTransportError) -> Self {
        use StreamableHttpError::*;
        match cause.error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
            Some(Client(error)) if error.is_connect() => Self::Unreachable,
            Some(AuthRequired(_) | InsufficientScope(_)) => Self::Unauthorised,
            Some(HttpStatus(it)) => Self::Status(it.status),
            // The library gives most statuses only as text, followed by the body.
            Some(UnexpectedServerResponse(text)) => {
                match text.strip_prefix("HTTP ").and_then(|rest| rest.get(..3)?.parse().ok()) {
                    Some(401 | 403) => Self::Unauthorised,
                    Some(status) => Self::Status(status),
                    None => Self::Garbled,
                }
            }
            Some(ResponseBodyTooLarge { .. }) => Self::TooLarge,
            Some(UnexpectedContentType(_) | Deserialize(_)) => Self::Garbled,
            _ => Self::Cut,
        }
    }
}
