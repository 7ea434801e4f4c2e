//! `--inspect`, spoken to over its socket. `clients` has the tests with real debuggers.

mod client;
mod debugging;
mod guards;
mod values;
