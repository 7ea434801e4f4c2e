//! Binary data: buffers, the views of them, and conversions between bytes and text.

mod base64;
mod buffer;
mod clone;
mod codec;
mod data_view;
mod hex;
mod text_decoder;
mod text_encoder;
mod typed;

pub use base64::{atob, btoa};
pub use buffer::ARRAY_BUFFER;
pub use clone::{clone_buffer, clone_view, detach_buffer, is_attached_buffer};
pub use codec::{new_uint8_array, viewed};
pub use data_view::DATA_VIEW;
pub use text_decoder::TEXT_DECODER;
pub use text_encoder::TEXT_ENCODER;
pub use typed::typed_array_row;
