//! Requests, replies and errors, as JSON-RPC has them.

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The longest message that a client may send.
pub const MAX_MESSAGE_BYTES: usize = 8 << 20;
/// What a message is taken to cost beside its text.
const MESSAGE_OVERHEAD: usize = 1024;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const SERVER_ERROR: i32 = -32000;

pub type Reply<T = Json> = Result<T, Refusal>;

/// Why a request gets an error for its answer.
#[derive(Debug)]
pub struct Refusal {
    code: i32,
    message: String,
}

impl Refusal {
    pub fn new(message: impl Display) -> Self {
        Refusal { code: SERVER_ERROR, message: message.to_string() }
    }

    pub fn unknown_method(method: &str) -> Self {
        let shown = &method[..method.floor_char_boundary(100)];
        Refusal { code: METHOD_NOT_FOUND, message: format!("'{shown}' wasn't found") }
    }

    pub fn too_long() -> Self {
        let message = format!("the message is longer than {} MiB", MAX_MESSAGE_BYTES >> 20);
        Refusal { code: INVALID_REQUEST, message }
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        Refusal::new(error)
    }
}

/// The bytes of one connection's messages that the VM has yet to take.
#[derive(Debug, Default)]
pub struct Backlog(AtomicUsize);

impl Backlog {
    pub fn is_full(&self) -> bool {
        self.0.load(Ordering::Relaxed) > MAX_MESSAGE_BYTES
    }
}

pub struct Message {
    pub id: Option<i64>,
    pub request: Reply<Request>,
    _share: BacklogShare,
}

struct BacklogShare(Arc<Backlog>, usize);

impl Drop for BacklogShare {
    fn drop(&mut self) {
        self.0.0.fetch_sub(self.1, Ordering::Relaxed);
    }
}

pub struct Request {
    pub method: String,
    params: Json,
}

impl Request {
    pub fn required<T: DeserializeOwned>(&self, name: &str) -> Reply<T> {
        T::deserialize(&self.params[name]).map_err(|error| Refusal {
            code: INVALID_PARAMS,
            message: format!("invalid parameter '{name}': {error}"),
        })
    }

    pub fn optional<T: DeserializeOwned>(&self, name: &str) -> Reply<Option<T>> {
        self.required(name)
    }

    pub fn flag(&self, name: &str) -> Reply<bool> {
        self.optional(name).map(Option::unwrap_or_default)
    }
}

pub fn read(text: &str, backlog: &Arc<Backlog>) -> Message {
    let bytes = text.len() + MESSAGE_OVERHEAD;
    backlog.0.fetch_add(bytes, Ordering::Relaxed);
    let message =
        |id, request| Message { id, request, _share: BacklogShare(backlog.clone(), bytes) };
    if text.len() > MAX_MESSAGE_BYTES {
        return message(None, Err(Refusal::too_long()));
    }
    let mut json: Json = match serde_json::from_str(text) {
        Ok(json) => json,
        Err(error) => {
            let refusal = Refusal { code: PARSE_ERROR, message: format!("invalid JSON: {error}") };
            return message(None, Err(refusal));
        }
    };
    let (id, method) = (json["id"].as_i64(), json["method"].as_str().map(str::to_owned));
    let params = json.get_mut("params").map(Json::take).unwrap_or_default();
    match method.filter(|_| id.is_some() && (params.is_object() || params.is_null())) {
        Some(method) => message(id, Ok(Request { method, params })),
        None => {
            let wanted = "a message needs an integer 'id' and a string 'method', and may have an object 'params'";
            message(id, Err(Refusal { code: INVALID_REQUEST, message: wanted.to_owned() }))
        }
    }
}

pub fn answer(id: Option<i64>, reply: Reply) -> String {
    let mut answer = match reply {
        Ok(result) => json!({ "result": result }),
        Err(Refusal { code, message }) => json!({ "error": { "code": code, "message": message } }),
    };
    if let Some(id) = id {
        answer["id"] = id.into();
    }
    answer.to_string()
}

/// The reply to a request that gives nothing.
pub fn done() -> Reply {
    Ok(json!({}))
}
