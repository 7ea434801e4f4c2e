//! `URL`: <https://url.spec.whatwg.org/#url-class>

mod limits;
mod pairs;
mod params;

pub use params::SEARCH_PARAMS;

use super::idl::{optional, prototype, require_arguments};
use crate::heap::*;
use crate::runtime::{Abort, Call, Result, Runtime};
use crate::url::{MAX_DOMAIN_BYTES, Url};
use std::sync::Arc;

#[derive(Clone)]
struct Address(Url);

impl Payload for Address {
    const NAME: &'static str = "URL";
    const FIELDS: &'static [&'static str] = &["searchParams"];

    fn owned_bytes(&self) -> usize {
        self.0.allocated_bytes()
    }

    fn shown(&self) -> Shown<'_> {
        Shown::Getters(
            "href origin protocol username password host hostname port pathname search searchParams hash",
        )
    }
}

/// `undefined` until a script asks for it. Its changes reach the URL when that is next read.
const PARAMS: Field = Field::of::<Address>("searchParams");

pub static URL: Intrinsic = Intrinsic::function(
    constructor("URL", 1, construct),
    &PROTOTYPE,
    &[
        operation("parse", 1, |rt, call| {
            let url = from_arguments(rt, call)?.ok();
            Ok(url.map_or(Handle::NULL, |url| {
                rt.new_payload(rt.intrinsic(&PROTOTYPE), Address(url), &[])
            }))
        }),
        operation("canParse", 1, |rt, call| Ok(Handle::bool(from_arguments(rt, call)?.is_ok()))),
    ],
);

macro_rules! read {
    ($rt:ident, $call:ident, $part:ident) => {
        current($rt, &$call).and_then(|address| $rt.copy_str(&address.0.$part()))
    };
}

/// A part of the URL. Setting it to what it cannot be does nothing.
macro_rules! part {
    ($name:ident, $set:ident) => {
        part!(
            $name = |rt, call| {
                let text = assigned(rt, &call)?;
                change(rt, call.this, text.len(), |url| url.$set(&text))
            }
        )
    };
    ($name:ident = $set:expr) => {
        attribute(stringify!($name), |rt, call| read!(rt, call, $name))
            .with_setter(&setter(stringify!($name), $set))
    };
}

static PROTOTYPE: Intrinsic = prototype(&[
    link("constructor", &URL),
    part!(href = set_href),
    attribute("origin", origin),
    part!(protocol, set_protocol),
    part!(username, set_username),
    part!(password, set_password),
    part!(host = |rt, call| set_host(rt, call, Url::set_host)),
    part!(hostname = |rt, call| set_host(rt, call, Url::set_hostname)),
    part!(port, set_port),
    part!(pathname, set_pathname),
    part!(search = set_search),
    attribute("searchParams", search_params),
    part!(hash, set_hash),
    operation("toJSON", 0, |rt, call| read!(rt, call, href)),
    operation("toString", 0, |rt, call| read!(rt, call, href)),
    to_string_tag("URL"),
]);

/// The URL that the arguments stand for, or else the text that was given.
fn from_arguments(rt: &mut Runtime, call: Call) -> Result<std::result::Result<Url, String>> {
    require_arguments(rt, &call)?;
    let text = limits::input(rt, call.arg(0))?;
    let base = optional(call.arg(1)).map(|base| limits::input(rt, base)).transpose()?;
    Ok(match base.map(|base| limits::parse(rt, &base, None)).transpose()? {
        Some(None) => Err(text),
        base => limits::parse(rt, &text, base.flatten().as_ref())?.ok_or(text),
    })
}

/// With the `code` and `input` that Node's has, which libraries look at.
fn invalid(rt: &mut Runtime, text: &str) -> Result<Abort> {
    let error = rt.new_error(Core::TypeErrorPrototype, "Invalid URL");
    rt.create_property(error, "code", rt.string("ERR_INVALID_URL"))?;
    let input = rt.copy_str(text)?;
    rt.create_property(error, "input", input).map(|()| rt.throw(error))
}

fn construct(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.require_new(&call)?;
    let url = from_arguments(rt, call)?.or_else(|text| Err(invalid(rt, &text)?))?;
    let prototype = rt.prototype_for(call.new_target, &PROTOTYPE)?;
    Ok(rt.new_payload(prototype, Address(url), &[]))
}

/// Carries over what has been done to its `searchParams`.
fn catch_up(rt: &mut Runtime, object: Handle) -> Result<()> {
    let params = rt.field(object, PARAMS);
    if let Some(query) = params::changed_query(rt, params)? {
        replace(rt, object, query.len(), |url| url.set_search(&query))?;
        params::forget_changes(rt, params);
    }
    Ok(())
}

fn current(rt: &mut Runtime, call: &Call) -> Result<Arc<Address>> {
    let address = rt.this_payload(call)?;
    if rt.field(call.this, PARAMS).is_undefined() {
        return Ok(address);
    }
    catch_up(rt, call.this)?;
    rt.this_payload(call)
}

/// The origin of a `blob:` is that of the URL in its path.
fn origin(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let address = rt.this_payload::<Address>(&call)?;
    limits::pay(rt, address.0.pathname().len())?;
    limits::pay_for_domain(rt, address.0.pathname())?;
    rt.copy_str(&address.0.origin())
}

/// Edits a copy, so that a result past the limit leaves the URL as it was.
fn replace(
    rt: &mut Runtime,
    object: Handle,
    added: usize,
    edit: impl FnOnce(&mut Url),
) -> Result<()> {
    let Some(address) = rt.payload::<Address>(object) else { return Ok(()) };
    limits::require_length(rt, added)?;
    limits::pay(rt, added + address.0.size())?;
    let mut url = Arc::unwrap_or_clone(address).0;
    edit(&mut url);
    limits::require_length(rt, url.size())?;
    rt.update_payload(object, |address: &mut Address| address.0 = url);
    Ok(())
}

fn change(
    rt: &mut Runtime,
    object: Handle,
    added: usize,
    edit: impl FnOnce(&mut Url),
) -> Result<Handle> {
    replace(rt, object, added, edit).map(|()| Handle::UNDEFINED)
}

/// The text that a setter was given.
fn assigned(rt: &mut Runtime, call: &Call) -> Result<String> {
    rt.this_payload::<Address>(call)?;
    require_arguments(rt, call)?;
    limits::input(rt, call.arg(0))
}

fn set_host(rt: &mut Runtime, call: Call, set: fn(&mut Url, &str)) -> Result<Handle> {
    let text = assigned(rt, &call)?;
    if text.len() > MAX_DOMAIN_BYTES {
        return Err(limits::long_domain(rt));
    }
    limits::pay_for_domain(rt, &text)?;
    change(rt, call.this, text.len(), |url| set(url, &text))
}

fn set_href(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let text = assigned(rt, &call)?;
    let Some(parsed) = limits::parse(rt, &text, None)? else { return Err(invalid(rt, &text)?) };
    params::reset(rt, rt.field(call.this, PARAMS), parsed.query())?;
    change(rt, call.this, 0, |url| *url = parsed)
}

fn set_search(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let text = assigned(rt, &call)?;
    change(rt, call.this, text.len(), |url| url.set_search(&text))?;
    let query = text.strip_prefix('?').unwrap_or(&text);
    params::reset(rt, rt.field(call.this, PARAMS), query).map(|()| Handle::UNDEFINED)
}

fn search_params(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let address = rt.this_payload::<Address>(&call)?;
    if rt.field(call.this, PARAMS).is_undefined() {
        let params = params::from_query(rt, address.0.query())?;
        rt.set_field(call.this, PARAMS, params);
    }
    Ok(rt.field(call.this, PARAMS))
}
