//! Finding the calls that are under way: those on the stack, and the async functions that await them.

use super::Manner;
use crate::bytecode::Instr;
use crate::heap::{
    Class, Code, Coroutine, CoroutineData, Ctx, FramePosition, FrameView, Key, Link, Object, Value,
};
use crate::runtime::promise::sole_follower;

/// How many promises may lie between two async functions.
const MAX_PROMISE_LINKS: usize = 16;

#[derive(Clone, Copy)]
pub struct Entry<'gc> {
    pub code: Code<'gc>,
    pub index: u32,
    pub manner: Manner,
    pub builtin: Option<Builtin<'gc>>,
}

/// A builtin that a frame is calling.
#[derive(Clone, Copy)]
pub struct Builtin<'gc> {
    function: Object<'gc>,
    /// `None` under `new`.
    receiver: Option<Value<'gc>>,
}

/// Newest first.
pub fn entries<'gc>(cx: Ctx<'gc>) -> impl Iterator<Item = Entry<'gc>> {
    let (mut frames, mut awaited) = (cx.stack.frames().peekable(), None);
    std::iter::from_fn(move || {
        while let Some((frame, place)) = frames.next() {
            awaited = frame.coroutine();
            let Some(index) = place.index() else { continue };
            let manner = manner_of(frame, frames.peek().copied());
            let builtin = builtin_in(frame, place).filter(|it| !it.forwards());
            return Some(Entry { code: frame.code(), index, manner, builtin });
        }
        awaited = awaiter_of(awaited?);
        let (code, index) = awaited?.suspended_at()?;
        Some(Entry { code, index, manner: Manner::Awaiting, builtin: None })
    })
}

fn instruction(frame: FrameView<'_>, index: u32) -> Instr {
    frame.code().function().code[index as usize]
}

/// A frame's own `this` may be dead, so only the way in which it was called can tell a method.
fn manner_of<'gc>(
    frame: FrameView<'gc>,
    caller: Option<(FrameView<'gc>, FramePosition)>,
) -> Manner {
    if frame.link().has(Link::CONSTRUCT) {
        return Manner::Constructor;
    }
    let is_plain = caller.is_some_and(|(caller, place)| match builtin_in(caller, place) {
        Some(builtin) => !builtin.forwards(),
        None => {
            place.index().is_some_and(|at| matches!(instruction(caller, at), Instr::Call { .. }))
        }
    });
    if is_plain { Manner::Function } else { Manner::Method }
}

/// A builtin has no frame. Its caller still stands before the call, whose operands are live.
fn builtin_in(frame: FrameView<'_>, place: FramePosition) -> Option<Builtin<'_>> {
    let FramePosition::Before(index) = place else { return None };
    let (callee, receiver) = match instruction(frame, index) {
        Instr::Call { callee, .. } => (callee, Some(Value::UNDEFINED)),
        Instr::CallMethod { callee, this, .. } | Instr::CallSpread { callee, this, .. } => {
            (callee, Some(frame.get(this)))
        }
        Instr::New { callee, .. } | Instr::NewSpread { callee, .. } => (callee, None),
        _ => return None,
    };
    Some(Builtin { function: frame.get(callee).as_instance(Class::Native)?, receiver })
}

/// The async function that will go on when this one ends, if nothing else waits for it.
fn awaiter_of(coroutine: Coroutine<'_>) -> Option<Coroutine<'_>> {
    let followers = std::iter::successors(Some(coroutine.owner.get()), |&it| sole_follower(it));
    followers.take(MAX_PROMISE_LINKS).find_map(|it| it.as_node::<CoroutineData>())
}

impl<'gc> Builtin<'gc> {
    /// The loop runs what such a builtin leads to by itself, so it is shown on no path.
    fn forwards(self) -> bool {
        self.function.native().is_some_and(|it| it.role.forwards())
    }

    /// Its name, and the type of its receiver or `true` under `new`.
    pub fn names(self, cx: Ctx<'gc>) -> [Value<'gc>; 2] {
        let text = |object: Object<'gc>, key: Key| {
            object.get_without_script(cx, cx.key(key)).filter(|it| it.is_string())
        };
        let type_of = |receiver: Value<'gc>| {
            let start = receiver.lookup_start(cx)?;
            let tag = start.own_property(cx, cx.key(Key::TO_STRING_TAG)).map(|it| it.value);
            tag.filter(|tag| tag.is_string()).or_else(|| match start.is_callable() {
                true => text(start, Key::NAME),
                false => {
                    let class = start.get_without_script(cx, cx.key(Key::CONSTRUCTOR))?;
                    text(class.as_object()?, Key::NAME)
                }
            })
        };
        let owner = self.receiver.map_or(Some(Value::bool(true)), type_of);
        [text(self.function, Key::NAME).into(), owner.into()]
    }
}
