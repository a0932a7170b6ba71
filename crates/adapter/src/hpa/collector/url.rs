//! Which URLs Go's HTTP client can fetch. It takes much that stricter parsers refuse.

use crate::hpa::{Metric, Problem};

pub(super) fn check(metric: &mut Metric<'_>, key: &str) {
    if let Some(setting) = metric.get(key)
        && let Err(because) = fetchable(setting.value)
    {
        metric.problems.push(Problem::InvalidUrl { setting, because });
    }
}

/// Go escapes a path, but sends the query string that `query` finds in a setting as it is.
pub(super) fn check_query(metric: &mut Metric<'_>, key: &str, query: fn(&str) -> Option<&str>) {
    let has_space = |text| query(text).is_some_and(|query| query.contains(' '));
    if let Some(setting) = metric.get(key).filter(|setting| has_space(setting.value)) {
        metric.problems.push(Problem::Doubtful {
            setting,
            effect: "a space in the query string is sent as it is, which servers refuse".to_owned(),
            instead: "write it as %20",
        });
    }
}

fn fetchable(url: &str) -> Result<(), &'static str> {
    let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
    if url.contains(|c: char| c.is_ascii_control()) {
        return Err("it holds a line break or another control character");
    }
    let is_http =
        |scheme: &str| ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known));
    let (_, rest) = url
        .split_once("://")
        .filter(|(scheme, _)| is_http(scheme))
        .ok_or("it does not start with http:// or https://")?;
    // Go does not decode the query string, so anything goes there.
    let rest = rest.split_once('?').map_or(rest, |(rest, _)| rest);
    if has_bad_escape(rest) || has_bad_escape(fragment) {
        return Err("a % is not followed by two hexadecimal digits");
    }
    let authority = rest.split_once('/').map_or(rest, |(authority, _)| authority);
    check_host(authority.rsplit_once('@').map_or(authority, |(_, host)| host))
}

fn has_bad_escape(text: &str) -> bool {
    let is_pair = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    text.split('%').skip(1).any(|after| !after.as_bytes().get(..2).is_some_and(is_pair))
}

fn check_host(host: &str) -> Result<(), &'static str> {
    if host.is_empty() {
        return Err("it names no host");
    }
    if host.contains([' ', '\\', '^', '`', '{', '|', '}'])
        || host.starts_with('[') != host.contains(']')
    {
        return Err("its host holds a character that no host name can have");
    }
    let after_address = host.rsplit_once(']').map_or(host, |(_, after)| after);
    match after_address.split_once(':') {
        None | Some((_, "")) => Ok(()),
        Some((_, port)) if !port.starts_with('+') && matches!(port.parse::<u16>(), Ok(1..)) => {
            Ok(())
        }
        Some(_) => Err("its port is not a number from 1 to 65535"),
    }
}

#[cfg(test)]
mod tests {
    use super::fetchable;

    #[test]
    fn takes_what_go_can_fetch() {
        for url in [
            "HTTP://a_b.svc",
            "https://user:p%40ss@host:443/a b?q=100%",
            "http://[::1]:8080/",
            "http://host:/",
            "http://host?at=a:b",
        ] {
            assert_eq!(fetchable(url), Ok(()), "{url}");
        }
    }

    #[test]
    fn refuses_what_it_cannot() {
        for url in [
            "",
            "host:9090",
            " http://host",
            "ftp://host",
            "http://host/\n",
            "http:///path",
            "http://a b/",
            "http://host/%zz",
            "http://host/%é",
            "http://host:0",
            "http://host:65536",
            "http://host:http",
            "http://[::1",
        ] {
            assert!(fetchable(url).is_err(), "{url}");
        }
    }
}
