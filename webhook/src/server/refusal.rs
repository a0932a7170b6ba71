//! Why a request got no review.

use actix_web::{
    HttpResponse,
    http::{StatusCode, header},
};

use super::body::MAX_BODY;
use crate::admission::NotAReview;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("this port has /validate and /mutate")]
    UnknownRoute,
    #[error("the method must be POST")]
    WrongMethod,
    #[error("the content type must be application/json")]
    WrongContentType,
    #[error("the body must be at most {} MiB", MAX_BODY >> 20)]
    TooLarge,
    #[error("too many large reviews are waiting")]
    Busy,
    #[error("the body did not arrive in time")]
    TimedOut,
    #[error("the body broke off")]
    Incomplete,
    #[error(transparent)]
    NotAReview(#[from] NotAReview),
    #[error("the review was cut short")]
    Aborted,
}

impl Refusal {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::UnknownRoute => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::WrongContentType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::TimedOut => StatusCode::REQUEST_TIMEOUT,
            Self::Incomplete | Self::NotAReview(_) => StatusCode::BAD_REQUEST,
            Self::Aborted => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    pub fn response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status());
        if matches!(self, Self::WrongMethod) {
            response.insert_header((header::ALLOW, "POST"));
        }
        response.insert_header(header::ContentType::plaintext()).body(format!("{self}\n"))
    }
}
