//! One request to an OpenAI-compatible chat endpoint.

use std::io::ErrorKind;
use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use ureq::http::Uri;
use ureq::tls::{self, PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Proxy, Timeout};

use super::response::{self, Fault, Kind};
use super::secrets::Secrets;
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::model::samples::completion::Completion;
use crate::text;

const MAX_RESPONSE: u64 = 16 * MIB;
const CONNECT: Duration = Duration::from_secs(20);

pub struct Endpoint {
    agent: Agent,
    url: Uri,
    key: Option<String>,
    secrets: Secrets,
}

impl Endpoint {
    pub fn new(url: &str, key: Option<String>, timeout: Duration) -> Result<Endpoint, Error> {
        let url = chat_url(url)?;
        // It lacks post-quantum key exchange, but the default provider takes minutes to compile.
        #[allow(deprecated)]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto);
        let config = Agent::config_builder()
            .tls_config(tls.root_certs(roots(&url)?).build())
            .proxy(Proxy::try_from_env().filter(|_| !is_loopback(&url)))
            .user_agent(concat!("mutagrade/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // The key and the prompts go only where the user sent them.
            .max_redirects(0)
            .timeout_connect(Some(CONNECT))
            .timeout_global(Some(timeout));
        let secrets = Secrets::new(key.as_deref(), url.query().unwrap_or_default());
        Ok(Endpoint { agent: config.build().new_agent(), url, key, secrets })
    }

    /// Whether the key would cross a network unencrypted.
    pub fn exposes_the_key(&self) -> bool {
        self.key.is_some() && self.url.scheme_str() == Some("http") && !is_loopback(&self.url)
    }

    /// Whether a reply holds a key or a value of the query that was taken for ordinary words.
    pub fn is_stand_in_within(&self, reply: &str) -> bool {
        self.secrets.is_stand_in_within(reply)
    }

    /// Nothing that this gives back holds a secret.
    pub fn ask(&self, request: &Value) -> Result<Completion, Fault> {
        match self.exchange(request).unwrap_or_else(|cause| Err(self.fault(cause))) {
            Ok(reply) => self.secrets.hide_in_reply(reply).ok_or_else(|| {
                let why = "the reply's code holds the key or a value of --url's query, so it \
                           cannot be saved (stop the server from echoing it, or use another key)";
                Fault::new(Kind::Refused, why)
            }),
            Err(fault) => {
                // The last cut comes after the masking, or it could leave the start of a secret.
                let why = self.secrets.hide_in_message(&text::shorten(&fault.why, 10_000));
                let why = why.split_whitespace().collect::<Vec<_>>().join(" ");
                Err(Fault { why: text::shorten(&why, 400).into_owned(), ..fault })
            }
        }
    }

    fn exchange(&self, body: &Value) -> Result<Result<Completion, Fault>, ureq::Error> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let (head, body) = request.send(body.to_string())?.into_parts();
        let body = match body.into_with_config().limit(MAX_RESPONSE).read_to_vec() {
            // The status of a refusal says enough.
            Err(_) if !head.status.is_success() => Vec::new(),
            body => body?,
        };
        Ok(response::read(head.status, &head.headers, &String::from_utf8_lossy(&body)))
    }

    fn fault(&self, cause: ureq::Error) -> Fault {
        use ureq::Error::{BodyExceedsLimit, Io, Protocol, Rustls};
        let host = self.url.authority().map_or("", |authority| authority.as_str());
        let broke_off =
            [ErrorKind::UnexpectedEof, ErrorKind::ConnectionReset, ErrorKind::BrokenPipe];
        let insecure = match &cause {
            Io(cause) => cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()),
            cause => matches!(cause, Rustls(_)),
        };
        let (kind, why) = match &cause {
            _ if insecure => (Kind::Fatal, format!("{cause} (check --url, or set SSL_CERT_FILE)")),
            BodyExceedsLimit(_) => {
                (Kind::Refused, format!("the response is over {} MiB", MAX_RESPONSE / MIB))
            }
            ureq::Error::Timeout(phase) if *phase != Timeout::Connect => {
                (Kind::Passing, "no whole response in time (see --timeout)".to_owned())
            }
            Io(io) if broke_off.contains(&io.kind()) => (Kind::Passing, cause.to_string()),
            Protocol(_) => (Kind::Passing, cause.to_string()),
            _ => (Kind::Outage, format!("{cause} (check --url, and that the server is up)")),
        };
        Fault::new(kind, format!("{host}: {why}"))
    }
}

/// Takes a host, a base URL or the whole address. Its errors do not quote it: it may hold a secret.
fn chat_url(given: &str) -> Result<Uri, Error> {
    let bad = || Error::Input("--url is not an address such as http://127.0.0.1:8080/v1".into());
    let url: Uri = given.parse().map_err(|_| bad())?;
    let scheme = url.scheme_str().filter(|scheme| ["http", "https"].contains(scheme));
    let (scheme, host) = scheme.zip(url.authority()).ok_or_else(bad)?;
    if host.as_str().contains('@') {
        return Err(Error::Input(
            "--url holds credentials. Take them out, and put the key in OPENAI_API_KEY".into(),
        ));
    }
    // A port that is no number would be passed over, and the key sent to the default one.
    if host.host().is_empty() || (host.port().is_none() && host.host() != host.as_str()) {
        return Err(bad());
    }
    let base = match url.path().trim_end_matches('/') {
        "" => "/v1",
        path => path.trim_end_matches("/chat/completions"),
    };
    let query = url.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("{scheme}://{host}{base}/chat/completions{query}").parse().map_err(|_| bad())
}

fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Mozilla's authorities, unless `SSL_CERT_FILE` names others, as a private server needs.
fn roots(url: &Uri) -> Result<RootCerts, Error> {
    let named = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty());
    let Some(path) = named.filter(|_| url.scheme_str() == Some("https")) else {
        return Ok(RootCerts::WebPki);
    };
    let path = Path::new(&path);
    let pem = files::read(path, Links::Follow, 16 * MIB).map_err(|e| Error::unreadable(path, e))?;
    let certificates = tls::parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(RootCerts::new_with_certs(&certificates.collect::<Vec<_>>()))
}
