//! upvale as a WebAssembly module, for the playground.

mod allocator;
mod host;
mod protocol;
mod session;
mod stepping;
