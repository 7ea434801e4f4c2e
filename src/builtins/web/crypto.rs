//! `crypto`, for its random values: <https://w3c.github.io/webcrypto/#crypto-interface>

use super::idl::{no_constructor, prototype};
use super::named_error;
use crate::builtins::binary::viewed;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

const MAX_RANDOM_BYTES: usize = 65_536;

pub static CRYPTO_CLASS: Intrinsic = Intrinsic::function(no_constructor("Crypto"), &PROTOTYPE, &[]);

pub static CRYPTO: Intrinsic = Intrinsic::object(Some(&PROTOTYPE), &[]);

static PROTOTYPE: Intrinsic = prototype(&[
    link("constructor", &CRYPTO_CLASS),
    operation("getRandomValues", 1, get_random_values),
    operation("randomUUID", 0, random_uuid),
    to_string_tag("Crypto"),
]);

/// Where the seeded bytes have got to.
#[derive(Clone, Default)]
struct Seeded(Option<u64>);

crate::heap::in_image!(Seeded: reset);

fn fill(rt: &mut Runtime, bytes: &mut [u8]) -> Result<()> {
    rt.spend(8 + bytes.len() / 16)?;
    if !rt.host.is_seeded() {
        return from_system(bytes).map_err(|why| named_error(rt, "OperationError", &why));
    }
    // Another stream than that of `Math.random`.
    let seed = !rt.host.random_seed();
    let state = rt.data::<Seeded>().0.get_or_insert(seed);
    for chunk in bytes.chunks_mut(8) {
        chunk.copy_from_slice(&split_mix(state).to_le_bytes()[..chunk.len()]);
    }
    Ok(())
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn from_system(bytes: &mut [u8]) -> std::result::Result<(), String> {
    getrandom::fill(bytes).map_err(|error| format!("The system gave no random bytes: {error}"))
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn from_system(_: &mut [u8]) -> std::result::Result<(), String> {
    Err("This platform has no source of random bytes, so the VM needs a seed".to_owned())
}

fn get_random_values(rt: &mut Runtime, call: Call) -> Result<Handle> {
    use ElementType::{Float16, Float32, Float64};
    let array = call.arg(0);
    if !matches!(rt.class_of(array), Some(Class::TypedArray | Class::DataView)) {
        return Err(rt.expected(array, "a typed array"));
    }
    let element =
        rt.enter(|cx| Some(cx.value(array).as_instance(Class::TypedArray)?.element_type()));
    if matches!(element, None | Some(Float16 | Float32 | Float64)) {
        return Err(named_error(rt, "TypeMismatchError", "The array does not hold integers"));
    }
    let Some(target) = viewed(rt, array) else { return Ok(array) };
    if target.len() > MAX_RANDOM_BYTES {
        let message = format!("One call gives at most {MAX_RANDOM_BYTES} random bytes");
        return Err(named_error(rt, "QuotaExceededError", &message));
    }
    let mut bytes = vec![0; target.len()];
    fill(rt, &mut bytes)?;
    target.write(rt, |target| target.copy_from_slice(&bytes));
    Ok(array)
}

/// Version 4 of <https://www.rfc-editor.org/rfc/rfc9562>.
fn random_uuid(rt: &mut Runtime, _: Call) -> Result<Handle> {
    let mut bytes = [0; 16];
    fill(rt, &mut bytes)?;
    (bytes[6], bytes[8]) = (bytes[6] & 0x0F | 0x40, bytes[8] & 0x3F | 0x80);
    let mut text = format!("{:032x}", u128::from_be_bytes(bytes));
    for place in [20, 16, 12, 8] {
        text.insert(place, '-');
    }
    Ok(rt.string(&text))
}
