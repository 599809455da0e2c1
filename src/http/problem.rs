use actix_web::{
    HttpResponse, ResponseError,
    http::{StatusCode, header},
};
use domain::{Refusal, document::Version};
use serde::Serialize;
use utoipa::ToSchema;

pub type ApiResult<T> = Result<T, Problem>;

/// Every error's body, as `application/problem+json`.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    status: u16,
    /// Stable, for programs.
    code: &'static str,
    title: &'static str,
    /// What went wrong and what to do, for people.
    detail: String,
    /// With `merge_conflict`, the document's text now.
    #[serde(skip_serializing_if = "Option::is_none")]
    current: Option<String>,
    /// With `merge_conflict`, the version of `current`.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<Version>,
    #[serde(skip)]
    retry_after: Option<u16>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: String) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            status: status.as_u16(),
            code,
            title,
            detail,
            current: None,
            version: None,
            retry_after: None,
        }
    }

    pub fn too_many(what: &str, seconds: u16) -> Self {
        let detail = format!("There have been too many {what}. Try again in {seconds} s.");
        let problem = Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail);
        Self { retry_after: Some(seconds), ..problem }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        use Refusal::*;
        let status = match refusal {
            InvalidRequest(_) | InvalidPath(_) | NotUtf8(_) | ThreadAlreadyBound => {
                StatusCode::BAD_REQUEST
            }
            HostNotAllowed(_) | PriorityOrderInvalid => StatusCode::BAD_REQUEST,
            Unauthenticated | WrongPassword => StatusCode::UNAUTHORIZED,
            Forbidden(_) | Deactivated | NotInvited => StatusCode::FORBIDDEN,
            NotFound(_) => StatusCode::NOT_FOUND,
            NameTaken(_)
            | LastOwner
            | LastAdmin
            | PathTaken(_)
            | UnknownBase(_)
            | MergeConflict { .. }
            | TextNotFound
            | TextAmbiguous
            | BrokenHeader { .. }
            | IdempotencyConflict
            | AgentGone
            | GateStale
            | RunEnded
            | LimitReached { .. }
            | BoardChanged
            | PriorityRevisionConflict
            | PriorityOrderConflict
            | PriorityLimitReached { .. }
            | PriorityLinkLimitReached(_)
            | PriorityLinkExists
            | PlaybookChanged
            | TurnEnded
            | TooManySteps(_)
            | Restored
            | NoModel => StatusCode::CONFLICT,
            TooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            ModelFailed(_) | ProviderFailed(_) | OutcomeUnknown(_) => StatusCode::BAD_GATEWAY,
            Unavailable | DatabaseUpdatePending => StatusCode::SERVICE_UNAVAILABLE,
        };
        let problem = Self::new(status, refusal.code(), refusal.to_string());
        match refusal {
            MergeConflict { current, version } => {
                Self { current: Some(current), version: Some(version), ..problem }
            }
            _ => problem,
        }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.detail)
    }
}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        if let Some(seconds) = self.retry_after {
            response.insert_header((header::RETRY_AFTER, u32::from(seconds)));
        }
        response.content_type("application/problem+json").json(self)
    }
}
