//! Host work that ends later: futures, promises that the host settles, and streams.

mod drive;
mod function;
mod mailbox;
mod remote;
mod resolver;
mod stream;

pub(super) use function::async_body;
pub(super) use mailbox::InFlight;
pub use remote::AsyncContext;
pub use resolver::Resolver;
