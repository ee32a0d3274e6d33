//! Every reason to give no report, with its status and when to try again.

use std::time::Duration;

use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::{in_words, log};
use crate::model::{self, Error, Reason, Unusable};

/// Its text is for those who send requests with a tool. `on_page` is for those with a browser.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Refusal {
    #[error("This needs the class code. Add -F code=CODE to a form, or ?code=CODE to a download.")]
    NoCode,
    #[error("That is not the class code.")]
    WrongCode,
    #[error("Too many wrong class codes came from your network.")]
    TooManyWrongCodes { wait: Duration },
    #[error("Another site's page sent this request. Upload from this server's own page.")]
    OtherSite,
    #[error(
        "This server has no class code, so it answers only as localhost. To reach it by another name, start it with --code."
    )]
    OtherHost,
    #[error(
        "The request is not a whole form. Send one like this: curl -F spec=NAME -F file=@main.cpp"
    )]
    NoForm,
    #[error(
        "No file came with the form. Choose your source files, or with curl add -F file=@main.cpp"
    )]
    NoFiles,
    #[error(
        "The answers cannot be used ({reason}). Each line needs part of a question, then =>, then what to type."
    )]
    BadAnswers { reason: String },
    #[error("The assignment has no such starter code.")]
    NoStarter,
    #[error("Name one of this server's assignments as the spec: {}.", known.join(", "))]
    UnknownSpec { known: Vec<String> },
    #[error("The format must be text, json or html.")]
    UnknownFormat,
    #[error(
        "The upload is larger than {} MB. Leave out built programs and folders such as Debug, .vs and target, and try again at once.",
        limit >> 20
    )]
    TooLarge { limit: u64 },
    #[error(
        "The upload has more than {limit} files. Send the source files alone, and try again at once."
    )]
    TooManyFiles { limit: usize },
    #[error("The request arrived too slowly. Check your connection.")]
    TooSlow,
    #[error("You have uploaded too often in the last minute.")]
    TooOften { wait: Duration },
    #[error("Your earlier uploads are still waiting in the queue.")]
    AlreadyWaiting { wait: Duration },
    #[error("The server is busy, and has no room for this request.")]
    Busy { wait: Duration },
    #[error("The server is stopping, and takes no more uploads.")]
    Stopping,
    #[error("The server stopped before it had checked this upload. Please upload again.")]
    Dropped,
    #[error("The upload cannot be checked: {}", .0.reason)]
    Unusable(Box<Unchecked>),
    #[error(
        "The checker itself went wrong, so there is no score. That is not your fault. If it happens again, tell your instructor."
    )]
    Fault,
    #[error("There is nothing at this address. Reports are deleted after {}.", in_words(*keep))]
    NotFound { keep: Duration },
}

impl Refusal {
    /// Logs a fault of ours, whose words are not for students.
    pub fn fault(error: Error) -> Self {
        log(format_args!("error: {error}"));
        Self::Fault
    }

    pub fn status(&self) -> StatusCode {
        match self {
            Self::NoCode | Self::WrongCode | Self::OtherSite | Self::OtherHost => {
                StatusCode::FORBIDDEN
            }
            Self::NoForm | Self::NoFiles | Self::BadAnswers { .. } | Self::UnknownFormat => {
                StatusCode::BAD_REQUEST
            }
            Self::UnknownSpec { .. } | Self::NotFound { .. } | Self::NoStarter => {
                StatusCode::NOT_FOUND
            }
            Self::TooLarge { .. } | Self::TooManyFiles { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::TooOften { .. }
            | Self::AlreadyWaiting { .. }
            | Self::TooManyWrongCodes { .. } => StatusCode::TOO_MANY_REQUESTS,
            Self::Busy { .. } | Self::Stopping | Self::Dropped => StatusCode::SERVICE_UNAVAILABLE,
            Self::Unusable(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Fault => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    /// In whole seconds, where the same request may work later.
    pub fn retry_after(&self) -> Option<u64> {
        match self {
            Self::TooManyWrongCodes { wait }
            | Self::TooOften { wait }
            | Self::AlreadyWaiting { wait }
            | Self::Busy { wait } => Some(wait.as_secs_f64().ceil().max(1.0) as u64),
            Self::TooSlow => Some(5),
            Self::Stopping | Self::Fault => Some(60),
            _ => None,
        }
    }

    pub fn message(&self) -> String {
        match self.retry_after() {
            Some(wait) => format!("{self} Try again in {}.", in_words(Duration::from_secs(wait))),
            None => self.to_string(),
        }
    }

    pub fn on_page(&self) -> String {
        let own = match self {
            Self::NoCode => "Please enter the class code that your instructor gave you.",
            Self::NoForm => "No whole upload arrived here. Please send it again.",
            Self::NoFiles => "Choose your files first, or paste your code.",
            Self::UnknownSpec { .. } => "This server has no assignment of that name.",
            Self::Unusable(cause) if !cause.on_page.is_empty() => &cause.on_page,
            _ => return self.message(),
        };
        own.to_owned()
    }

    pub fn asks_code(&self) -> bool {
        matches!(self, Self::NoCode | Self::WrongCode | Self::TooManyWrongCodes { .. })
    }
}

/// Why an upload's files are no submission, in both wordings, as it is stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unchecked {
    reason: String,
    #[serde(default)]
    on_page: String,
}

impl From<&Unusable> for Unchecked {
    fn from(cause: &Unusable) -> Self {
        let reason = match cause {
            Unusable::SeveralPrograms(_) => format!("{cause}; choose one with -F main=FILE"),
            _ => cause.to_string(),
        };
        let on_page = match cause {
            Unusable::SeveralPrograms(_) => "Your upload holds more than one program.".into(),
            Unusable::NoSuchMain { wanted, .. } => {
                format!("The program that you chose, {wanted}, is not among these files.")
            }
            Unusable::Unreadable(model::Refusal { subject, reason: Reason::Corrupt(_) }) => {
                format!(
                    "{subject} is damaged, and cannot be opened. Make it again, or choose your source files themselves."
                )
            }
            _ => format!("This cannot be checked, because {cause}."),
        };
        Self { reason, on_page }
    }
}
