//! The objects that `Error.prepareStackTrace` is given. Like V8's for strict code, they have neither
//! `this` nor the function.

use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Manner, Result, Runtime, TraceFrame};

/// What a site answers. It holds text alone, so that it keeps not even code alive.
#[derive(Clone)]
struct Site {
    line: String,
    function: String,
    type_name: Option<String>,
    /// `None` for a builtin.
    place: Option<Place>,
    manner: Option<Manner>,
}

#[derive(Clone)]
struct Place {
    file: String,
    offset: u32,
    /// A line and a column.
    at: [u32; 2],
    function_at: [u32; 2],
}

impl Payload for Site {
    const NAME: &'static str = "CallSite";

    fn owned_bytes(&self) -> usize {
        // The other texts are parts of the line.
        2 * self.line.len()
    }
}

macro_rules! answer {
    ($name:literal, |$site:pat_param| $answer:expr) => {
        method($name, 0, |rt, call| {
            let $site = site_of(rt, &call)?;
            Ok($answer.to_handle(rt))
        })
    };
}

static CALL_SITE: Intrinsic = Intrinsic::function(
    function("CallSite", 0, |rt, _| Err(rt.type_error("Constructor CallSite requires 'new'"))),
    &CALL_SITE_PROTOTYPE,
    &[],
);

static CALL_SITE_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &CALL_SITE),
        answer!("getColumnNumber", |site| site.place.map(|it| it.at[1])),
        answer!("getEnclosingColumnNumber", |site| site.place.map(|it| it.function_at[1])),
        answer!("getEnclosingLineNumber", |site| site.place.map(|it| it.function_at[0])),
        method("getEvalOrigin", 0, |rt, call| {
            Ok(site_of(rt, &call)?.eval_origin().map_or(Handle::UNDEFINED, |it| rt.string(&it)))
        }),
        answer!("getFileName", |site| site.place.map(|it| it.file)),
        answer!("getFunction", |_| ()),
        answer!("getFunctionName", |site| site.name()),
        answer!("getLineNumber", |site| site.place.map(|it| it.at[0])),
        answer!("getMethodName", |site| site.name().filter(|_| site.type_name.is_some())),
        answer!("getPosition", |site| site.place.map_or(0, |it| it.offset)),
        answer!("getPromiseIndex", |_| None::<u32>),
        answer!("getScriptNameOrSourceURL", |site| site.place.map(|it| it.file)),
        answer!("getThis", |_| ()),
        answer!("getTypeName", |site| site.type_name),
        answer!("isAsync", |site| site.manner == Some(Manner::Awaiting)),
        answer!("isConstructor", |site| site.manner == Some(Manner::Constructor)),
        answer!("isEval", |site| site.eval_origin().is_some()),
        answer!("isNative", |_| false),
        answer!("isPromiseAll", |_| false),
        answer!("isToplevel", |site| site.type_name.is_none()
            && site.manner != Some(Manner::Constructor)),
        answer!("toString", |site| site.line),
    ],
);

impl Site {
    fn name(&self) -> Option<String> {
        Some(self.function.clone()).filter(|name| !name.is_empty())
    }

    fn eval_origin(&self) -> Option<String> {
        let file = &self.place.as_ref()?.file;
        matches!(file.as_str(), "<eval>" | "<function>").then(|| file.clone())
    }
}

/// An array of at most `limit` sites.
pub fn call_sites(rt: &mut Runtime, frames: Vec<TraceFrame>, limit: usize) -> Result<Handle> {
    let list = rt.new_array(&[])?;
    for site in frames.iter().flat_map(sites_of).take(limit) {
        rt.turn(|rt| {
            rt.reserve(site.owned_bytes())?;
            rt.push(list, rt.new_payload(rt.intrinsic(&CALL_SITE_PROTOTYPE), site, &[]))
        })?;
    }
    Ok(list)
}

fn sites_of(frame: &TraceFrame) -> impl Iterator<Item = Site> {
    let builtin = frame.builtin.as_ref().map(|call| Site {
        line: call.to_string(),
        function: call.name.clone(),
        type_name: call.type_name.clone(),
        place: None,
        manner: call.is_new.then_some(Manner::Constructor),
    });
    let (at, start) = (frame.location(), frame.source.location(frame.function_start()));
    let place = Place {
        file: at.file.to_owned(),
        offset: frame.point(),
        at: [at.line, at.column],
        function_at: [start.line, start.column],
    };
    builtin.into_iter().chain([Site {
        line: frame.to_string(),
        function: frame.inferred_name(),
        type_name: frame.type_name(),
        place: Some(place),
        manner: Some(frame.manner),
    }])
}

fn site_of(rt: &mut Runtime, call: &Call) -> Result<Site> {
    let site = Site::clone(&*rt.this_payload::<Site>(call)?);
    rt.spend(site.line.len() / 16).map(|()| site)
}

/// `None` is `null`, and `()` is `undefined`.
trait Answer {
    fn to_handle(self, rt: &Runtime) -> Handle;
}

impl Answer for () {
    fn to_handle(self, _: &Runtime) -> Handle {
        Handle::UNDEFINED
    }
}

impl Answer for bool {
    fn to_handle(self, _: &Runtime) -> Handle {
        Handle::bool(self)
    }
}

impl Answer for u32 {
    fn to_handle(self, _: &Runtime) -> Handle {
        Handle::index(self.into())
    }
}

impl Answer for String {
    fn to_handle(self, rt: &Runtime) -> Handle {
        rt.string(&self)
    }
}

impl<T: Answer> Answer for Option<T> {
    fn to_handle(self, rt: &Runtime) -> Handle {
        self.map_or(Handle::NULL, |inner| inner.to_handle(rt))
    }
}
