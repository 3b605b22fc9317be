//! The address of a chat endpoint.

use std::net::IpAddr;

use ureq::http::Uri;

use crate::error::Error;

/// The address that requests go to, from a host, a base URL or that whole address.
///
/// The errors do not quote what was given, because it may hold a secret.
pub fn chat_url(given: &str) -> Result<Uri, Error> {
    let url: Uri = given.parse().map_err(|_| not_an_address())?;
    let (Some(scheme @ ("http" | "https")), Some(authority)) = (url.scheme_str(), url.authority())
    else {
        return Err(not_an_address());
    };
    if authority.as_str().contains('@') {
        return Err(Error::Input(
            "--url holds credentials. Take them out, and put the key in OPENAI_API_KEY".into(),
        ));
    }
    // A port that is no number would be passed over, and the key sent to the default port.
    let has_bad_port = authority.port().is_none() && authority.host() != authority.as_str();
    if authority.host().is_empty() || has_bad_port {
        return Err(not_an_address());
    }
    let base = match url.path().trim_end_matches('/') {
        "" => "/v1",
        path => path.trim_end_matches("/chat/completions"),
    };
    let mut whole = format!("{scheme}://{authority}{base}/chat/completions");
    if let Some(query) = url.query() {
        whole += &format!("?{query}");
    }
    whole.parse().map_err(|_| not_an_address())
}

/// Whether the address is this machine's own, so that a request crosses no network.
pub fn is_loopback(url: &Uri) -> bool {
    let host = bare_host(url);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// The host, without the brackets of an IPv6 address.
pub fn bare_host(url: &Uri) -> &str {
    url.host().unwrap_or_default().trim_matches(['[', ']'])
}

/// Whether the address has the form of Azure OpenAI's older ones, at Azure or at a gateway to it.
pub fn is_azure_style(url: &Uri) -> bool {
    let mut query = url.query().unwrap_or_default().split('&');
    url.path().contains("/openai/deployments/")
        || query.any(|pair| pair.starts_with("api-version="))
}

fn not_an_address() -> Error {
    Error::Input("--url is not an address such as http://127.0.0.1:8080/v1".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_a_base_and_a_whole_address_all_lead_to_the_chat_endpoint() {
        for (given, wanted) in [
            ("http://a.test", "http://a.test/v1/chat/completions"),
            ("http://a.test:8080/v1/", "http://a.test:8080/v1/chat/completions"),
            ("https://a.test/x/chat/completions", "https://a.test/x/chat/completions"),
            ("https://a.test/x?version=2", "https://a.test/x/chat/completions?version=2"),
        ] {
            assert_eq!(chat_url(given).unwrap().to_string(), wanted);
        }
    }

    #[test]
    fn a_bad_address_is_refused_without_being_quoted() {
        for given in [
            "a.test:8080",
            "ftp://a.test",
            "http://a.test:port",
            "http://me:word@a.test",
            "http://:80/a.test",
            "http://a.test/a b",
        ] {
            assert!(!chat_url(given).unwrap_err().to_string().contains("a.test"), "{given}");
        }
    }

    #[test]
    fn only_this_machine_is_loopback() {
        for host in ["localhost:1", "127.0.0.1", "127.8.9.1:1", "[::1]:1"] {
            assert!(is_loopback(&chat_url(&format!("http://{host}")).unwrap()), "{host}");
        }
        for host in ["localhost.a.test", "127.0.0.1.a.test", "192.0.2.1"] {
            assert!(!is_loopback(&chat_url(&format!("http://{host}")).unwrap()), "{host}");
        }
    }
}
