//! Trades a refresh token for new tokens at an OIDC issuer.

use std::time::Duration;

use form_urlencoded::{Serializer, byte_serialize};
use http::{Request, StatusCode, header::CONTENT_TYPE, request::Builder};
use http_body_util::{BodyExt, Limited};
use hyper::body::Bytes;
use scaling_connect::{Address, Oidc, Secret};
use serde::Deserialize;
use tower::BoxError;

use crate::cluster::{
    ApiError, Log,
    transport::{Tls, Transport},
};

const TIMEOUT: Duration = Duration::from_secs(60);
const MAX_ANSWER_BYTES: usize = 1 << 20;
/// The codes of RFC 6749. Whatever else an issuer says may quote the token.
const REFUSALS: [&str; 6] = [
    "invalid_request",
    "invalid_client",
    "invalid_grant",
    "unauthorized_client",
    "unsupported_grant_type",
    "invalid_scope",
];

/// The fields that we read, of a discovery document or of the token endpoint's answer.
#[derive(Default, Deserialize)]
pub struct Answer {
    pub id_token: Option<Secret>,
    pub refresh_token: Option<Secret>,
    token_endpoint: Option<String>,
    error: Option<String>,
}

/// Runs on a runtime of its own, so that no caller's timeout can drop it with the token spent.
pub fn exchange(oidc: &Oidc, log: Log) -> Result<Answer, BoxError> {
    let authority = oidc.authority()?.as_ref().map(super::load).transpose()?;
    let issuer = Issuer { tls: Tls { authority, ..Tls::default() }, log };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let answer =
        runtime.block_on(async { tokio::time::timeout(TIMEOUT, issuer.refresh(oidc)).await });
    answer.map_err(|_| format!("the OIDC issuer did not answer in {TIMEOUT:?}"))?
}

struct Issuer {
    tls: Tls,
    log: Log,
}

impl Issuer {
    async fn refresh(&self, oidc: &Oidc) -> Result<Answer, BoxError> {
        let (status, about) =
            self.ask(&oidc.discovery()?, Request::builder(), String::new(), None).await?;
        let endpoint =
            about.token_endpoint.as_deref().and_then(Address::server).ok_or_else(|| {
                format!("the OIDC issuer names no token_endpoint ({status}); check idp-issuer-url")
            })?;
        let post = async |client: &[(&str, &str)], authorization| {
            let form = Serializer::new(String::new())
                .append_pair("grant_type", "refresh_token")
                .append_pair("refresh_token", oidc.refresh_token.expose())
                .extend_pairs(client.iter().filter(|(_, value)| !value.is_empty()))
                .finish();
            let request = Request::builder()
                .method("POST")
                .header(CONTENT_TYPE, "application/x-www-form-urlencoded");
            self.ask(&endpoint, request, form, authorization).await
        };

        // Issuers differ in where they want the client's name, so Go tries the header, then the form.
        let (id, secret) = (oidc.client_id.as_str(), oidc.client_secret.expose());
        let encode = |text: &str| byte_serialize(text.as_bytes()).collect::<String>();
        let accepted =
            |(status, answer): &(StatusCode, Answer)| status.is_success() && answer.error.is_none();
        let mut reply = post(&[], Some(Secret::basic(&encode(id), &encode(secret)))).await?;
        if !accepted(&reply) {
            reply = post(&[("client_id", id), ("client_secret", secret)], None).await?;
        }
        if accepted(&reply) {
            return Ok(reply.1);
        }
        let code = reply.1.error.filter(|code| REFUSALS.contains(&code.as_str()));
        let reason = code.unwrap_or_else(|| reply.0.to_string());
        Err(format!("the OIDC issuer refused the refresh-token ({reason}); log in again").into())
    }

    async fn ask(
        &self,
        url: &Address,
        request: Builder,
        body: String,
        authorization: Option<Secret>,
    ) -> Result<(StatusCode, Answer), BoxError> {
        let request = request.uri(url.uri()).body(Bytes::from(body))?;
        let transport = Transport::new(url, None, &self.tls, self.log)?;
        let response = transport.send(&request, authorization.as_ref()).await;
        let response = response.map_err(|failure| match failure.error {
            ApiError::Unreachable(route, cause) | ApiError::Handshake(route, cause) => {
                format!("cannot reach the OIDC issuer at {route}: {cause}")
            }
            other => other.to_string(),
        })?;
        let status = response.status();
        let body = Limited::new(response.into_body(), MAX_ANSWER_BYTES).collect().await?.to_bytes();
        Ok((status, serde_json::from_slice(&body).unwrap_or_default()))
    }
}
