//! What embedding costs, beside rquickjs, and how closely the limits hold.
//!
//! `cargo run --release --manifest-path benches/embedding/Cargo.toml [calls|tenants|scaling|leaks|stops|pauses]`

mod calls;
mod limits;
mod tenants;

fn main() {
    let wanted = std::env::args().nth(1);
    let parts: [(_, fn()); 6] = [
        ("calls", calls::compare),
        ("tenants", tenants::compare),
        ("scaling", tenants::scaling),
        ("leaks", limits::leaks),
        ("stops", limits::stops),
        ("pauses", limits::pauses),
    ];
    for (name, run) in parts {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            run();
            println!();
        }
    }
}
