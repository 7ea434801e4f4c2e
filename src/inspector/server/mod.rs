//! The usual transport: a WebSocket, and the two pages of HTTP by which clients find it.

mod request;
mod socket;

use super::Inspector;
use request::Head;
use serde_json::{Value as Json, json};
use std::io::{self, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::Duration;

const MAX_CONNECTIONS: usize = 32;
/// How long a client may take over its request, or leave what it is sent unread.
const PATIENCE: Duration = Duration::from_secs(20);

/// Listens for clients such as Chrome's DevTools, VS Code and `node inspect`, until it is dropped.
///
/// Its WebSocket is at a random path. It refuses a request whose `Host` is a name other than
/// `localhost`, and one from a web page. Any program that can reach the port can learn the path, so
/// keep it on loopback.
#[derive(Debug)]
pub struct Server(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    inspector: Inspector,
    title: String,
    address: SocketAddr,
    secret: String,
    is_closed: AtomicBool,
    streams: Mutex<Vec<Weak<TcpStream>>>,
}

impl Server {
    /// Binds `address`, where port 0 means any free one. Clients list the VM under `title`.
    pub fn listen(
        inspector: &Inspector,
        address: impl ToSocketAddrs,
        title: &str,
    ) -> io::Result<Server> {
        let listener = TcpListener::bind(address)?;
        let shared = Arc::new(Shared {
            inspector: inspector.clone(),
            title: title.to_owned(),
            address: listener.local_addr()?,
            secret: random_uuid()?,
            is_closed: AtomicBool::new(false),
            streams: Mutex::default(),
        });
        let server = Server(shared.clone());
        thread::Builder::new().name("inspector".into()).spawn(move || shared.accept(listener))?;
        Ok(server)
    }

    /// The address that it is bound to.
    pub fn address(&self) -> SocketAddr {
        self.0.address
    }

    /// The `ws:` URL of its WebSocket.
    pub fn url(&self) -> String {
        format!("ws://{}/{}", self.0.address, self.0.secret)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.is_closed.store(true, Ordering::Relaxed);
        let streams = self.0.streams.lock().unwrap_or_else(PoisonError::into_inner);
        for stream in streams.iter().filter_map(Weak::upgrade) {
            _ = stream.shutdown(std::net::Shutdown::Both);
        }
        // Nothing but a connection wakes the thread that accepts them.
        let mut own = self.0.address;
        if own.ip().is_unspecified() {
            own.set_ip(if own.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        _ = TcpStream::connect_timeout(&own, Duration::from_secs(1));
    }
}

fn random_uuid() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    let hex = format!("{:032x}", u128::from_ne_bytes(bytes));
    Ok([&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
}

impl Shared {
    fn accept(self: Arc<Self>, listener: TcpListener) {
        for stream in listener.incoming() {
            let mut streams = self.streams.lock().unwrap_or_else(PoisonError::into_inner);
            if self.is_closed.load(Ordering::Relaxed) {
                return;
            }
            streams.retain(|stream| stream.strong_count() > 0);
            match stream.map(Arc::new) {
                Ok(stream) if streams.len() < MAX_CONNECTIONS => {
                    streams.push(Arc::downgrade(&stream));
                    let shared = self.clone();
                    _ = thread::Builder::new().spawn(move || shared.serve(stream));
                }
                Ok(_) => {}
                // The process may be out of descriptors, which would make this loop spin.
                Err(_) => thread::sleep(Duration::from_millis(50)),
            }
        }
    }

    fn serve(&self, stream: Arc<TcpStream>) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let refuse = |status, why: &str| respond(&stream, status, "text/plain", why);
        let Some(head) = Head::read(&stream, PATIENCE)? else {
            return refuse("400 Bad Request", "The request is malformed or too long.");
        };
        if let Some(why) = head.refusal() {
            return refuse("403 Forbidden", why);
        }
        let page = match (head.path.trim_matches('/'), &head.socket_key) {
            (path, Some(key)) if path == self.secret => {
                return socket::serve(&self.inspector, stream.clone(), key, head.rest.clone());
            }
            ("json" | "json/list", None) => self.target_list(&head.host),
            ("json/version", None) => json!({
                "Browser": concat!("upvale/", env!("CARGO_PKG_VERSION")),
                "Protocol-Version": "1.3",
            }),
            _ => return refuse("404 Not Found", "Not found."),
        };
        respond(&stream, "200 OK", "application/json", &page.to_string())
    }

    /// It gives the client's own name for this host, which may be the end of a tunnel.
    fn target_list(&self, host: &str) -> Json {
        let socket = format!("{host}/{}", self.secret);
        json!([{
            "id": self.secret,
            "type": "node",
            "title": self.title,
            "description": "upvale instance",
            "url": "file://",
            "webSocketDebuggerUrl": format!("ws://{socket}"),
            "devtoolsFrontendUrl": format!("devtools://devtools/bundled/js_app.html?v8only=true&ws={socket}"),
        }])
    }
}

fn respond(mut stream: &TcpStream, status: &str, kind: &str, body: &str) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=UTF-8\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all((head + body).as_bytes())
}
