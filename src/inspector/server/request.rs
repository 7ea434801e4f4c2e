//! The head of an HTTP request, and whether to trust its sender.

use std::io::{self, Read};
use std::net::{Ipv4Addr, Ipv6Addr, TcpStream};
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 64;
/// What debuggers that are built on a browser send. No web page can.
const TOOL_ORIGINS: [&str; 3] = ["devtools://", "chrome-devtools://", "vscode-file://"];

pub struct Head {
    /// Without its query.
    pub path: String,
    pub host: String,
    origins: Vec<String>,
    /// Set if it asks for a WebSocket.
    pub socket_key: Option<String>,
    /// What was read past its end.
    pub rest: Vec<u8>,
}

impl Head {
    /// Gives nothing unless a whole `GET` with one `Host` comes in time.
    pub fn read(mut stream: &TcpStream, patience: Duration) -> io::Result<Option<Head>> {
        let (mut buffer, mut filled, start) = (vec![0; MAX_HEAD_BYTES], 0, Instant::now());
        while let Some(left) = patience.checked_sub(start.elapsed()).filter(|it| !it.is_zero()) {
            stream.set_read_timeout(Some(left))?;
            let count = stream.read(&mut buffer[filled..])?;
            filled += count;
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&buffer[..filled]) {
                Ok(httparse::Status::Complete(length)) => {
                    stream.set_read_timeout(None)?;
                    return Ok(Head::new(&request, &buffer[length..filled]));
                }
                Ok(httparse::Status::Partial) if count > 0 => {}
                _ => break,
            }
        }
        Ok(None)
    }

    fn new(request: &httparse::Request<'_, '_>, rest: &[u8]) -> Option<Head> {
        let all = |name: &str| -> Vec<String> {
            let found = request.headers.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
            found.map(|header| String::from_utf8_lossy(header.value).into_owned()).collect()
        };
        let [host] = all("Host").try_into().ok().filter(|_| request.method == Some("GET"))?;
        Some(Head {
            path: request.path?.split('?').next()?.to_owned(),
            host,
            origins: all("Origin"),
            socket_key: all("Sec-WebSocket-Key").pop(),
            rest: rest.to_vec(),
        })
    }

    pub fn refusal(&self) -> Option<&'static str> {
        let is_tool = |origin: &String| TOOL_ORIGINS.iter().any(|it| origin.starts_with(it));
        if !is_beyond_dns(&self.host) {
            return Some("The Host must be an IP address or localhost.");
        }
        (!self.origins.iter().all(is_tool)).then_some("A web page may not connect.")
    }
}

/// Whether no name server can have pointed `host` here, as one does to give a web page access.
fn is_beyond_dns(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(host, |(name, _)| name);
    match name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
        Some(address) => address.parse::<Ipv6Addr>().is_ok(),
        None => name.eq_ignore_ascii_case("localhost") || name.parse::<Ipv4Addr>().is_ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::is_beyond_dns;

    #[test]
    fn only_addresses_and_localhost_are_hosts() {
        for host in
            ["localhost", "LOCALHOST:9229", "127.0.0.1", "127.0.0.1:1", "[::1]", "[::1]:9229"]
        {
            assert!(is_beyond_dns(host), "{host}");
        }
        for host in [
            "",
            "a.test",
            "localhost.a.test:1",
            "127.0.0.1.a.test",
            "0177.0.0.1",
            "[a.test]",
            "localhost:x",
        ] {
            assert!(!is_beyond_dns(host), "{host}");
        }
    }
}
