//! Binary data: buffers, the views of them, and conversions between bytes and text.

mod atomics;
mod base64;
mod buffer;
mod clone;
mod codec;
mod data_view;
mod hex;
#[cfg(feature = "web")]
mod legacy_decoder;
mod shared_buffer;
mod text_decoder;
mod text_encoder;
mod typed;

pub use buffer::Region;
pub use clone::{
    clone_buffer, clone_view, detach_buffer, empty_like, is_attached_buffer, move_content,
};
pub use codec::{adopt_uint8_array, new_uint8_array, viewed};
pub use shared_buffer::share_buffer;

use crate::heap::{ElementType, Row, link, method};
use typed::typed_array_row;

pub static GLOBALS: &[Row] = &[
    link("ArrayBuffer", &buffer::ARRAY_BUFFER),
    typed_array_row(ElementType::Int8),
    typed_array_row(ElementType::Uint8),
    typed_array_row(ElementType::Uint8Clamped),
    typed_array_row(ElementType::Int16),
    typed_array_row(ElementType::Uint16),
    typed_array_row(ElementType::Int32),
    typed_array_row(ElementType::Uint32),
    typed_array_row(ElementType::Float16),
    typed_array_row(ElementType::Float32),
    typed_array_row(ElementType::Float64),
    typed_array_row(ElementType::BigInt64),
    typed_array_row(ElementType::BigUint64),
    link("SharedArrayBuffer", &shared_buffer::SHARED_ARRAY_BUFFER),
    link("Atomics", &atomics::ATOMICS),
    link("DataView", &data_view::DATA_VIEW),
    link("TextEncoder", &text_encoder::TEXT_ENCODER),
    link("TextDecoder", &text_decoder::TEXT_DECODER),
    method("atob", 1, base64::atob),
    method("btoa", 1, base64::btoa),
];
