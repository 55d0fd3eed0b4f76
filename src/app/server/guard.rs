//! Keeping other sites, and other users of this machine, away from the board.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

/// The page loads nothing from elsewhere, and no other page may frame it or learn its address.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, getrandom::Error> {
        Ok(Self { port, token: format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// A name that another site has pointed at this machine is not ours. A browser leaves out port 80.
    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
    }

    fn admits(&self, request: &Request) -> bool {
        let text = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or_default());
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        let is_origin_ours = match text(header::ORIGIN) {
            Some(origin) => origin.strip_prefix("http://").is_some_and(|host| self.is_ours(host)),
            // A browser names the origin of every WebSocket.
            None => text(header::UPGRADE).is_none(),
        };
        text(header::HOST).is_some_and(|host| self.is_ours(host))
            && is_origin_ours
            && token.as_bytes().ct_eq(self.token.as_bytes()).into()
    }
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    if !guard.admits(&request) {
        return (StatusCode::FORBIDDEN, "Open the address that `kagetsu board` printed.\n")
            .into_response();
    }
    let mut response = next.run(request).await;
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
