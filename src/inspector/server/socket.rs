//! One client's WebSocket. This thread reads it, and the VM's thread writes.

use crate::inspector::Inspector;
use crate::inspector::protocol::{self, MAX_MESSAGE_BYTES, Refusal};
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

const BACK_OFF: Duration = Duration::from_millis(5);
/// How much of a refused message is read and dropped, so that its sender gets to see the answer.
const DRAINED_BYTES: u64 = 1 << 30;

/// A stream that two `WebSocket`s share. Each hands over whole frames, and those go out unbroken.
#[derive(Clone)]
struct SharedStream(Arc<TcpStream>, Arc<Mutex<()>>);

impl Read for SharedStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.0).read(buffer)
    }
}

impl Write for SharedStream {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        let _turn = self.1.lock().unwrap_or_else(PoisonError::into_inner);
        (&*self.0).write_all(frames).map(|()| frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn serve(
    inspector: &Inspector,
    stream: Arc<TcpStream>,
    key: &str,
    read: Vec<u8>,
) -> io::Result<()> {
    let accept = derive_accept_key(key.as_bytes());
    let mut shared = SharedStream(stream.clone(), Arc::default());
    let head = format!(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {accept}\r\n\r\n"
    );
    shared.write_all(head.as_bytes())?;

    let mut writer = Some(WebSocket::from_raw_socket(shared.clone(), Role::Server, None));
    let connection = inspector.connect(move |text| {
        if let Some(failed) = writer.take_if(|writer| writer.send(Message::text(text)).is_err()) {
            _ = failed.get_ref().0.shutdown(Shutdown::Both);
        }
    });
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let mut reader = WebSocket::from_partially_read(shared, read, Role::Server, Some(config));
    let (code, refusal) = loop {
        while connection.is_backed_up() {
            std::thread::sleep(BACK_OFF);
        }
        match reader.read() {
            Ok(Message::Text(text)) => connection.dispatch(&text),
            Ok(Message::Binary(bytes)) => connection.dispatch(&String::from_utf8_lossy(&bytes)),
            Ok(_) => {}
            Err(Error::Capacity(_)) => break (CloseCode::Size, Refusal::too_long()),
            Err(error @ (Error::Protocol(_) | Error::Utf8(_))) => {
                break (CloseCode::Protocol, Refusal::new(error));
            }
            Err(_) => return stream.shutdown(Shutdown::Both),
        }
    };
    drop(connection);
    _ = reader.send(Message::text(protocol::answer(None, Err(refusal))));
    _ = reader.close(Some(CloseFrame { code, reason: "".into() }));
    stream.shutdown(Shutdown::Write)?;
    stream.set_read_timeout(Some(super::PATIENCE))?;
    io::copy(&mut (&*stream).take(DRAINED_BYTES), &mut io::sink()).map(drop)
}
