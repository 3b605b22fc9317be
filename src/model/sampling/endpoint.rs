//! One request to an OpenAI-compatible chat endpoint.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value as Json;
use ureq::http::{self, Uri};
use ureq::tls::{self, PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Timeout};

use super::proxy;
use super::response::{self, RequestFailure, RequestFailureKind, ServedReply};
use super::secrets::Secrets;
use super::url::{chat_url, is_azure_style, is_loopback};
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

const MAX_RESPONSE: u64 = 16 * MIB;
const MAX_CERTIFICATE_FILE: u64 = 16 * MIB;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// How many characters of a failure's message are searched for secrets. The rest are dropped.
const MESSAGE_SEARCHED: usize = 10_000;
/// How many characters of a failure's message are shown.
const MESSAGE_SHOWN: usize = 400;

/// A server that completes chats, and the key to it.
pub struct Endpoint {
    agent: Agent,
    url: Uri,
    key: Option<String>,
    secrets: Secrets,
    /// The environment variable that names the proxy, if requests go through one.
    proxy_variable: Option<String>,
}

impl Endpoint {
    /// Sends nothing yet. `timeout` is how long one whole request may take.
    pub fn new(url: &str, key: Option<String>, timeout: Duration) -> Result<Endpoint, Error> {
        let url = chat_url(url)?;
        // `ring` lacks post-quantum key exchange, but the default provider takes minutes to compile.
        #[allow(deprecated)]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(crypto)
            .root_certs(root_certificates(&url)?);
        let (proxy, proxy_variable) =
            proxy::from_environment(&url)?.map(|chosen| (chosen.proxy, chosen.variable)).unzip();
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .user_agent(concat!("mutagrade/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // The key and the prompts go only where the user sent them.
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(timeout));
        let secrets = Secrets::new(key.as_deref(), url.query().unwrap_or_default());
        Ok(Endpoint { agent: config.build().new_agent(), url, key, secrets, proxy_variable })
    }

    /// Whether the key would cross a network unencrypted.
    pub fn exposes_the_key(&self) -> bool {
        self.key.is_some() && self.url.scheme_str() == Some("http") && !is_loopback(&self.url)
    }

    /// Whether a reply holds a key or a value of the query that was taken for ordinary words.
    pub(super) fn is_stand_in_within(&self, reply: &str) -> bool {
        self.secrets.is_stand_in_within(reply)
    }

    /// Sends one request, once. Neither the reply nor the failure holds a secret.
    pub(super) fn complete(&self, request: &Json) -> Result<ServedReply, RequestFailure> {
        let outcome = match self.post(request) {
            Ok(response) => response::interpret(request, &response),
            Err(cause) => Err(self.transport_failure(&cause)),
        };
        let reply = outcome.map_err(|failure| self.fit_to_show(failure))?;
        self.secrets.hide_in_reply(reply).ok_or_else(|| {
            let why = "the reply's code holds the key or a value of --url's query, so it \
                       cannot be saved (stop the server from echoing it, or use another key)";
            RequestFailure::new(RequestFailureKind::Refused, why)
        })
    }

    fn post(&self, body: &Json) -> Result<http::Response<String>, ureq::Error> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
            if is_azure_style(&self.url) && !is_entra_token(key) {
                request = request.header("api-key", key);
            }
        }
        let (head, body) = request.send(body.to_string())?.into_parts();
        let body = match body.into_with_config().limit(MAX_RESPONSE).read_to_vec() {
            Ok(body) => body,
            Err(cause) if head.status.is_success() => return Err(cause),
            // The status of a refusal says enough.
            Err(_) => Vec::new(),
        };
        Ok(http::Response::from_parts(head, String::from_utf8_lossy(&body).into_owned()))
    }

    /// Classifies a request that brought no whole response.
    fn transport_failure(&self, cause: &ureq::Error) -> RequestFailure {
        use RequestFailureKind::{Fatal, Outage, Refused, Transient};
        let (kind, why) = if is_tls_error(cause) {
            (Fatal, format!("{cause} (check --url, or set SSL_CERT_FILE)"))
        } else if matches!(cause, ureq::Error::BodyExceedsLimit(_)) {
            (Refused, format!("the response is over {} MiB", MAX_RESPONSE / MIB))
        } else if matches!(cause, ureq::Error::Timeout(phase) if *phase != Timeout::Connect) {
            (Transient, "no whole response in time (see --timeout)".to_owned())
        } else if is_broken_response(cause) {
            (Transient, cause.to_string())
        } else {
            (Outage, format!("{cause} (check --url, and that the server is up)"))
        };
        let host = self.url.authority().map_or("", |authority| authority.as_str());
        let route = match &self.proxy_variable {
            Some(variable) => format!("{host}, through the proxy in {variable}"),
            None => host.to_owned(),
        };
        RequestFailure::new(kind, format!("{route}: {why}"))
    }

    /// Masks the secrets in a failure's message, and makes one short line of it.
    fn fit_to_show(&self, failure: RequestFailure) -> RequestFailure {
        let masked = self.secrets.hide_in_message(&text::shorten(&failure.why, MESSAGE_SEARCHED));
        let one_line = masked.split_whitespace().collect::<Vec<_>>().join(" ");
        // This cut comes after the masking, or it could leave the start of a secret.
        RequestFailure { why: text::shorten(&one_line, MESSAGE_SHOWN).into_owned(), ..failure }
    }
}

/// Whether a key is a JSON Web Token, as Microsoft Entra ID gives. Azure takes one only as a bearer.
fn is_entra_token(key: &str) -> bool {
    key.starts_with("eyJ") && key.contains('.')
}

fn is_tls_error(cause: &ureq::Error) -> bool {
    match cause {
        ureq::Error::Rustls(_) => true,
        ureq::Error::Io(cause) => cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()),
        _ => false,
    }
}

/// Whether the server was reached, but broke off or did not speak HTTP.
fn is_broken_response(cause: &ureq::Error) -> bool {
    match cause {
        ureq::Error::Protocol(_) => true,
        ureq::Error::Io(cause) => matches!(
            cause.kind(),
            ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe
        ),
        _ => false,
    }
}

/// The authorities to trust: Mozilla's, unless `SSL_CERT_FILE` names others, as a private server needs.
fn root_certificates(url: &Uri) -> Result<RootCerts, Error> {
    let path = std::env::var_os("SSL_CERT_FILE").unwrap_or_default();
    if path.is_empty() || url.scheme_str() != Some("https") {
        return Ok(RootCerts::WebPki);
    }
    let path = Path::new(&path);
    let pem = files::read(path, Links::Follow, MAX_CERTIFICATE_FILE)
        .map_err(|cause| Error::unreadable(path, cause))?;
    let mut certificates = Vec::new();
    for item in tls::parse_pem(&pem) {
        if let Ok(PemItem::Certificate(certificate)) = item {
            certificates.push(certificate);
        }
    }
    Ok(RootCerts::new_with_certs(&certificates))
}
