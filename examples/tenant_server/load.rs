//! Sends the server many requests, one in a hundred of which hits a limit, and checks each answer.

use super::read_head;
use anyhow::{Context, Result, ensure};
use std::io::{BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::thread;
use std::time::Instant;

const STAGES: usize = 10;

fn send(address: SocketAddr, count: usize) -> Result<()> {
    let mut stream = BufReader::new(TcpStream::connect(address)?);
    for number in 0..count {
        let (route, expected) = match number % 200 {
            99 => ("spin", "the script ran out of fuel".to_owned()),
            199 => ("hoard", "the script reached its memory limit".to_owned()),
            _ => ("greet", format!(r#"{{"text":"Hi, t{number}","visits":1}}"#)),
        };
        stream
            .get_mut()
            .write_all(format!("GET /t{number}/{route} HTTP/1.1\r\n\r\n").as_bytes())?;
        let head = String::from_utf8(read_head(&mut stream)?)?;
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = String::new();
        (&mut stream).take(length.context("no answer")?.parse()?).read_to_string(&mut body)?;
        ensure!(body == expected, "/{route} gave {body}");
    }
    Ok(())
}

/// As Linux reports it.
fn resident_size() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().to_owned())
}

pub fn run(address: SocketAddr, requests: usize, clients: usize) -> Result<()> {
    let share = requests.div_ceil(STAGES * clients);
    for stage in 1..=STAGES {
        let start = Instant::now();
        let senders: Vec<_> =
            (0..clients).map(|_| thread::spawn(move || send(address, share))).collect();
        senders.into_iter().try_for_each(|sender| sender.join().expect("a client panicked"))?;
        let rate = (share * clients) as f64 / start.elapsed().as_secs_f64();
        let resident = resident_size().unwrap_or_else(|| "unknown".to_owned());
        println!("{} requests, {rate:.0} a second, resident {resident}", stage * share * clients);
    }
    Ok(())
}
