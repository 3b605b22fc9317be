//! Which proxy a request goes through, by the usual environment variables.
//!
//! ureq can read them too, but it passes over a value that it cannot parse, and knows few of the
//! forms that `NO_PROXY` takes.

use std::net::IpAddr;

use ureq::Proxy;
use ureq::http::Uri;

use super::url::{bare_host, is_loopback};
use crate::error::Error;

/// A proxy, and the environment variable that names it.
pub struct ChosenProxy {
    pub proxy: Proxy,
    pub variable: String,
}

/// An environment variable that is set to more than blanks.
struct Variable {
    name: String,
    value: String,
}

/// Gives the value of an environment variable.
type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The proxy for requests to `url`, if the environment names one.
pub fn from_environment(url: &Uri) -> Result<Option<ChosenProxy>, Error> {
    choose(url, &|name| Some(std::env::var_os(name)?.to_string_lossy().into_owned()))
}

fn choose(url: &Uri, environment: Environment) -> Result<Option<ChosenProxy>, Error> {
    let names = if is_https(url) {
        ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"]
    } else {
        ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY"]
    };
    let Some(Variable { name, value }) = first_set(&names, environment) else { return Ok(None) };
    let no_proxy = first_set(&["NO_PROXY"], environment);
    if is_loopback(url) || no_proxy.is_some_and(|list| is_listed(url, &list.value)) {
        tracing::debug!(variable = name, "no proxy, since the host is loopback or in NO_PROXY");
        return Ok(None);
    }
    // The value is not quoted, because it may hold a password.
    let Ok(proxy) = Proxy::new(&value) else {
        return Err(Error::Input(format!(
            "{name} is not the address of a proxy, such as http://host:3128 or \
             socks5h://host:1080. Correct it, or unset it to connect directly"
        )));
    };
    tracing::debug!(variable = name, protocol = %proxy.protocol(), "using a proxy");
    Ok(Some(ChosenProxy { proxy, variable: name }))
}

/// The first of these variables that is set, in capitals or in lower case.
fn first_set(names: &[&str], environment: Environment) -> Option<Variable> {
    for capitals in names {
        for name in [capitals.to_string(), capitals.to_lowercase()] {
            let value = environment(&name).unwrap_or_default().trim().to_owned();
            if !value.is_empty() {
                return Some(Variable { name, value });
            }
        }
    }
    None
}

fn is_https(url: &Uri) -> bool {
    url.scheme_str() == Some("https")
}

/// Whether a `NO_PROXY` list covers the address.
fn is_listed(url: &Uri, list: &str) -> bool {
    let host = bare_host(url).trim_end_matches('.').to_lowercase();
    let port = url.port_u16().unwrap_or(if is_https(url) { 443 } else { 80 });
    let port_suffix = format!(":{port}");
    for entry in list.to_lowercase().split([',', ' ', '\t']) {
        // The end of a bare IPv6 address only looks like a port.
        let pattern = match entry.strip_suffix(&port_suffix) {
            Some(pattern) if entry.parse::<IpAddr>().is_err() => pattern,
            _ => entry,
        };
        if !pattern.is_empty() && covers(pattern.trim_matches(['[', ']']), &host) {
            return true;
        }
    }
    false
}

/// Whether one entry of `NO_PROXY`, without its port, covers the host.
fn covers(pattern: &str, host: &str) -> bool {
    if let Some(start) = pattern.strip_suffix('*') {
        return host.starts_with(start);
    }
    if let Some(end) = pattern.strip_prefix('*') {
        return host.ends_with(end);
    }
    if pattern.ends_with('.') && host.starts_with(pattern) {
        return true;
    }
    if let Ok(address) = host.parse() {
        return is_in_range(address, pattern);
    }
    let domain = pattern.trim_matches('.');
    host == domain || host.ends_with(&format!(".{domain}"))
}

/// Whether the address is the one that `range` spells, or lies in a range such as `10.0.0.0/8`.
fn is_in_range(address: IpAddr, range: &str) -> bool {
    let Some((network, prefix_length)) = range.split_once('/') else {
        return range.parse() == Ok(address);
    };
    let shared_bits = match (address, network.parse()) {
        (IpAddr::V4(address), Ok(IpAddr::V4(network))) => {
            (address.to_bits() ^ network.to_bits()).leading_zeros()
        }
        (IpAddr::V6(address), Ok(IpAddr::V6(network))) => {
            (address.to_bits() ^ network.to_bits()).leading_zeros()
        }
        _ => return false,
    };
    prefix_length.parse().is_ok_and(|length: u32| shared_bits >= length)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The variable whose proxy is chosen, or the error.
    fn chosen(url: &str, variables: &[(&str, &str)]) -> Result<Option<String>, String> {
        let chosen = choose(&url.parse().unwrap(), &|wanted| {
            variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.to_string())
        });
        Ok(chosen.map_err(|error| error.to_string())?.map(|chosen| chosen.variable))
    }

    #[test]
    fn all_proxy_comes_first_and_then_the_variable_of_the_scheme() {
        let all = [("all_proxy", "socks5://p"), ("HTTPS_PROXY", "p:1"), ("http_proxy", "p:2")];
        for (url, variables, wanted) in [
            ("https://a.test", &all[..], "all_proxy"),
            ("https://a.test", &all[1..], "HTTPS_PROXY"),
            ("http://a.test", &all[1..], "http_proxy"),
            ("https://a.test", &all[2..], "http_proxy"),
            ("https://a.test", &[("ALL_PROXY", " "), all[1]], "HTTPS_PROXY"),
        ] {
            assert_eq!(chosen(url, variables), Ok(Some(wanted.to_owned())));
        }
    }

    #[test]
    fn an_unreadable_proxy_is_refused_unquoted_unless_it_would_not_be_used() {
        let bad = ("ALL_PROXY", "socks6://me:word@p");
        let why = chosen("https://a.test", &[bad, ("HTTPS_PROXY", "p")]).unwrap_err();
        assert!(why.starts_with("ALL_PROXY is not") && !why.contains("word"), "{why}");
        assert_eq!(chosen("http://localhost:8080", &[bad]), Ok(None));
        assert_eq!(chosen("https://a.test", &[bad, ("no_proxy", "a.test")]), Ok(None));
    }

    #[test]
    fn no_proxy_takes_names_domains_ports_and_ranges() {
        for (host, covering, others) in [
            (
                "Gpu.Lab.test",
                "* gpu.lab.test LAB.test .lab.test *.lab.test gpu.* lab.test. lab.test:443",
                "ab.test gpu gpu.lab lab.test:80 a.gpu.lab.test . 0.0.0.0/0",
            ),
            (
                "192.0.2.130:8000",
                "192.0.2.130 192.0.2.130:8000 192.0.2.128/25 0.0.0.0/0 192.0.* 192.0.",
                "192.0.2.13 2.130 192.0.2.0/25 192.0.2.130/33 192.0.2.130/x ::/0",
            ),
            (
                "[2001:db8::7]",
                "2001:db8:0::7 [2001:db8::7] [2001:db8::7]:443 2001:db8::/32",
                "2001:db8::7:443 2001:db9::/32",
            ),
        ] {
            let url = format!("https://{host}").parse().unwrap();
            assert!(!is_listed(&url, &format!(",{}", others.replace(' ', ", "))), "{host}");
            for entry in covering.split(' ') {
                assert!(is_listed(&url, &format!("other.test, {entry}")), "{entry}");
            }
        }
    }
}
