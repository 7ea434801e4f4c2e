//! Changing one part of a URL. Each does nothing if the URL cannot have such a part.

use super::parse::{cut_port, is_scheme, on_one_line};
use super::*;

/// The number that the text starts with, if that is a port.
fn leading_port(text: &str) -> Option<u16> {
    text[..text.bytes().take_while(u8::is_ascii_digit).count()].parse().ok()
}

impl Url {
    /// Whether it can have credentials and a port.
    fn has_server(&self) -> bool {
        !self.hostname().is_empty() && !self.is_file()
    }

    pub fn set_protocol(&mut self, text: &str) {
        let scheme = on_one_line(text).split(':').next().unwrap_or("").to_ascii_lowercase();
        let would_lose_parts = scheme == "file" && (self.has_credentials() || self.port.is_some());
        let would_lack_host = self.is_file() && self.hostname().is_empty();
        if is_scheme(&scheme)
            && is_special(&scheme) == self.is_special
            && !would_lose_parts
            && !would_lack_host
        {
            self.scheme = scheme;
            self.put_port(self.port);
        }
    }

    pub fn set_username(&mut self, text: &str) {
        if self.has_server() {
            self.username = encoded(text, USERINFO);
        }
    }

    pub fn set_password(&mut self, text: &str) {
        if self.has_server() {
            self.password = encoded(text, USERINFO);
        }
    }

    pub fn set_host(&mut self, text: &str) {
        self.set_server(text, true);
    }

    pub fn set_hostname(&mut self, text: &str) {
        self.set_server(text, false);
    }

    fn set_server(&mut self, text: &str, takes_port: bool) {
        let text = on_one_line(text);
        let (server, _) = self.split_at_path(text.split(['?', '#']).next().unwrap_or(""));
        let (host, port) = if self.is_file() { (server, None) } else { cut_port(server) };
        let needs_host =
            (self.is_special && !self.is_file()) || self.has_credentials() || self.port.is_some();
        if self.is_opaque
            || (port.is_some() && !takes_port)
            || (host.is_empty() && (needs_host || port.is_some()))
        {
            return;
        }
        if self.put_host(host).is_ok() {
            self.put_port(port.and_then(leading_port).or(self.port));
        }
    }

    pub fn set_port(&mut self, text: &str) {
        if self.has_server() {
            self.put_port(
                leading_port(&on_one_line(text)).or(self.port).filter(|_| !text.is_empty()),
            );
        }
    }

    pub fn set_pathname(&mut self, text: &str) {
        if !self.is_opaque {
            self.put_path(&on_one_line(text));
        }
    }

    pub fn set_search(&mut self, text: &str) {
        self.query = None;
        if !text.is_empty() {
            self.put_query(&on_one_line(text.strip_prefix('?').unwrap_or(text)));
        }
    }

    pub fn set_hash(&mut self, text: &str) {
        let fragment = on_one_line(text.strip_prefix('#').unwrap_or(text));
        self.fragment = (!text.is_empty()).then(|| encoded(&fragment, FRAGMENT));
    }
}
