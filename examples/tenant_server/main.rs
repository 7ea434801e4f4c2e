//! An HTTP server on loopback that gives each request a VM of its own, spawned from one image.
//!
//! `cargo run --release --example tenant_server` serves `/TENANT/greet`, `/TENANT/spin` and
//! `/TENANT/hoard`. With a number as its argument, it sends itself that many requests and ends.

mod load;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;
use upvale::{Context, Function, Image, Value, Vm};

const MAX_HEAD_BYTES: u64 = 8 << 10;
/// A worker serves one connection at a time, and so does not wait long for an idle one.
const IDLE: Duration = Duration::from_secs(5);

struct Tenant(String);

fn load_app() -> upvale::Result<Image> {
    let limits = Vm::builder().max_memory(2 << 20).fuel(100_000).timeout(Duration::from_secs(1));
    let mut vm = limits.build();
    vm.define("tenant", |vm: &mut Context| vm.state::<Tenant>().map(|tenant| tenant.0.clone()))?;
    vm.run("app.js", include_str!("app.js"))?;
    vm.image()
}

fn run_route(image: &Image, tenant: &str, route: &str) -> upvale::Result<Option<String>> {
    let mut vm = image.builder().state(Tenant(tenant.to_owned())).build();
    let serve: Function = vm.global("serve")?;
    let promise: Value = vm.call(&serve, (route,))?;
    vm.wait_for(&promise)
}

/// The status and the body for a path.
fn respond(image: &Image, path: &str) -> (&'static str, String) {
    let (tenant, route) = path.trim_start_matches('/').split_once('/').unwrap_or_default();
    match run_route(image, tenant, route) {
        Ok(Some(body)) => ("200 OK", body),
        Ok(None) => ("404 Not Found", String::new()),
        Err(error) if error.limit().is_some() => ("503 Service Unavailable", error.to_string()),
        Err(error) => ("500 Internal Server Error", error.to_string()),
    }
}

/// The lines of a request or response before its body. They are cut short at the end of the input.
fn read_head(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut head, mut input) = (Vec::new(), input.take(MAX_HEAD_BYTES));
    while !head.ends_with(b"\r\n\r\n") && input.read_until(b'\n', &mut head)? > 0 {}
    Ok(head)
}

/// Answers `GET` requests until the connection ends, or anything else comes.
fn serve_connection(image: &Image, mut stream: &TcpStream) -> io::Result<()> {
    stream.set_read_timeout(Some(IDLE))?;
    stream.set_write_timeout(Some(IDLE))?;
    let mut input = BufReader::new(stream);
    loop {
        let (head, mut headers) = (read_head(&mut input)?, [httparse::EMPTY_HEADER; 64]);
        let mut request = httparse::Request::new(&mut headers);
        let is_whole = request.parse(&head).is_ok_and(|status| status.is_complete());
        let (true, Some("GET"), Some(path)) = (is_whole, request.method, request.path) else {
            return Ok(());
        };
        let (status, body) = respond(image, path);
        let headers = format!("content-type: text/plain\r\ncontent-length: {}", body.len());
        stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())?;
    }
}

fn main() -> anyhow::Result<()> {
    let requests = std::env::args().nth(1).map(|count| count.parse()).transpose()?;
    let (image, listener) = (load_app()?, TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?);
    let (address, threads) = (listener.local_addr()?, thread::available_parallelism()?.get());
    let mut workers = Vec::new();
    for _ in 0..threads {
        let (image, listener) = (image.clone(), listener.try_clone()?);
        workers.push(thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A client that goes away concerns no other.
                _ = serve_connection(&image, &stream);
            }
        }));
    }
    println!("try http://{address}/acme/greet");
    match requests {
        Some(count) => load::run(address, count, threads)?,
        None => workers.into_iter().for_each(|worker| worker.join().expect("a worker panicked")),
    }
    Ok(())
}
