//! Rust data of every shape that serde has, which must cross into a VM and back unchanged.

use arbitrary::Arbitrary;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Arbitrary, Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum Data {
    Unit,
    Flag(bool),
    Small(i32),
    Wide(i64, u64),
    Text(String),
    Character(char),
    Optional(Option<u8>),
    List(Vec<Data>),
    ByName(BTreeMap<String, Data>),
    ByNumber(BTreeMap<i16, u8>),
    Record { first: Box<Data>, second: (u8, String) },
}
