//! Finds the instruction that made an allocation, from the poll that follows it.

use crate::bytecode::Instr;
use crate::heap::{Class, Ctx, Site, Value};
use crate::runtime::Moment;

/// How far before the poll the instruction is looked for.
const MAX_DISTANCE: usize = 256;

fn is_call(instr: Instr) -> bool {
    use Instr::*;
    matches!(
        instr,
        Call { .. }
            | CallMethod { .. }
            | CallSpread { .. }
            | New { .. }
            | NewSpread { .. }
            | Invoke { .. }
    )
}

/// `value` is the hole if it is not known, as when an array has grown.
fn may_make(instr: Instr, value: Value<'_>) -> bool {
    use Instr::*;
    let class = value.as_object().map(|object| object.class());
    match instr {
        Closure { .. } => value.is_hole() || class == Some(Class::Closure),
        NewArray { .. } | Rest { .. } => value.is_hole() || class == Some(Class::Array),
        NewObject { .. } => value.is_hole() || class == Some(Class::Plain),
        Join { .. } | Binary { .. } => value.is_string(),
        SetKeyed { .. } | AppendAll { .. } | CopyProperties { .. } => value.is_hole(),
        _ => is_call(instr) && class != Some(Class::Closure),
    }
}

/// The site at which `value` was made, and how many frames lie above the one that made it.
pub fn allocation_site(cx: Ctx<'_>, moment: Moment, value: Value<'_>) -> Option<(Site, usize)> {
    let mut frames = cx.stack.frames().filter_map(|(frame, at)| Some((frame.code(), at.index()?)));
    let (code, index) = frames.next()?;
    let instrs = &code.function().code;
    if moment == Moment::Spending && is_call(instrs[index as usize]) {
        return Some((Site::of(code, Some(index)), 0));
    }
    let mut before = (0..index).rev().take(MAX_DISTANCE);
    let found = before.find(|&at| may_make(instrs[at as usize], value));
    match (found, frames.next()) {
        // `new` makes the instance before its constructor starts.
        (None, Some((caller, at)))
            if matches!(caller.function().code[at as usize], Instr::New { .. }) =>
        {
            Some((Site::of(caller, Some(at)), 1))
        }
        _ => Some((Site::of(code, found.or(Some(index))), 0)),
    }
}
