//! Why a request was not carried out.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::save::LONGEST_TEXT;
use crate::model::Error;
use crate::text::harmless;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(
        "This address lacks the right key. Open the whole address that `ttygrade mark` printed."
    )]
    WrongKey,
    #[error("The marking page takes no request from another site.")]
    OtherSite,
    #[error("There is no such {0}.")]
    Unknown(&'static str),
    #[error("This needs a reason, which the student will see.")]
    NoReason,
    #[error("A text may have {LONGEST_TEXT} characters.")]
    TooLong,
    #[error("The program has been stopped. Start it again.")]
    NoGame,
    /// With what stands there now.
    #[error("Someone else has changed this since you saw it.")]
    Conflict(Value),
    #[error("The results folder cannot be read just now: {0}")]
    Unreadable(Error),
    #[error(transparent)]
    Failed(#[from] Error),
}

/// The page sends a change again after 403 and 5xx, and gives it up after any other.
impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let error = harmless(&self.to_string()).into_owned();
        let status = match self {
            Self::WrongKey | Self::OtherSite => {
                return (StatusCode::FORBIDDEN, error).into_response();
            }
            Self::Conflict(theirs) => {
                let body = json!({ "error": error, "theirs": theirs });
                return (StatusCode::CONFLICT, Json(body)).into_response();
            }
            Self::Unknown(_) | Self::NoGame => StatusCode::NOT_FOUND,
            Self::Unreadable(_) | Self::Failed(Error::Fault(_)) => StatusCode::SERVICE_UNAVAILABLE,
            Self::NoReason | Self::TooLong | Self::Failed(_) => StatusCode::UNPROCESSABLE_ENTITY,
        };
        (status, Json(json!({ "error": error }))).into_response()
    }
}
