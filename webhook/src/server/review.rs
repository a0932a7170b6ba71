//! `POST /validate` and `POST /mutate`: the HTTP around a decision.

use std::{sync::Arc, time::Instant};

use actix_web::{
    HttpRequest, HttpResponse,
    http::{
        ConnectionType, Method,
        header::{CONTENT_LENGTH, CONTENT_TYPE, HeaderName, HeaderValue},
    },
    web,
};

use super::{
    Shared, Worker,
    body::{Body, MAX_BODY, MAX_ESCAPED_BODY},
    refusal::Refusal,
};
use crate::{
    admission::{Outcome, Route},
    log,
};

const JSON: &str = "application/json";

pub(super) async fn respond(
    request: &HttpRequest,
    payload: web::Payload,
    worker: &Worker,
) -> HttpResponse {
    let started = Instant::now();
    let mut response = match review(request, payload, &worker.shared).await {
        Ok((route, outcome)) => {
            if let Some(report) = &outcome.report {
                log::review(&outcome, report);
            }
            worker.recorder.review(route, &outcome, started.elapsed());
            let content_type = (CONTENT_TYPE, HeaderValue::from_static(JSON));
            HttpResponse::Ok().insert_header(content_type).body(outcome.response)
        }
        Err(refusal) => {
            worker.recorder.refusal(refusal.status());
            refusal.response()
        }
    };
    // The API server does not retry a request on a connection that closes under it. Asking it to
    // hang up moves it to another replica before we drain.
    if worker.shared.shutdown.has_begun() {
        response.head_mut().set_connection_type(ConnectionType::Close);
    }
    response
}

async fn review(
    request: &HttpRequest,
    payload: web::Payload,
    shared: &Arc<Shared>,
) -> Result<(Route, Outcome), Refusal> {
    let route = route(request)?;
    let length = header(request, CONTENT_LENGTH).and_then(|length| length.parse().ok());
    // The API server sends its timeout with each call, and it alone escapes so much.
    let max =
        if request.query_string().starts_with("timeout=") { MAX_ESCAPED_BODY } else { MAX_BODY };
    let body = shared.bodies.read(payload, length, max).await?;
    let outcome = if body.may_be_slow() {
        // Off the worker, so that quick reviews do not queue behind it.
        let shared = Arc::clone(shared);
        web::block(move || decide(&shared, route, &body)).await.map_err(|_| Refusal::Aborted)?
    } else {
        decide(shared, route, &body)
    };
    Ok((route, outcome?))
}

fn decide(shared: &Shared, route: Route, body: &Body) -> Result<Outcome, Refusal> {
    if !body.fits_unescaped() {
        return Err(Refusal::TooLarge);
    }
    Ok(shared.admission.review(route, body.bytes())?)
}

fn route(request: &HttpRequest) -> Result<Route, Refusal> {
    let route = match request.path() {
        "/validate" => Route::Validate,
        "/mutate" => Route::Mutate,
        _ => return Err(Refusal::UnknownRoute),
    };
    if request.method() != Method::POST {
        return Err(Refusal::WrongMethod);
    }
    let media_type = header(request, CONTENT_TYPE).and_then(|value| value.split(';').next());
    if !media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case(JSON)) {
        return Err(Refusal::WrongContentType);
    }
    Ok(route)
}

fn header(request: &HttpRequest, name: HeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}
