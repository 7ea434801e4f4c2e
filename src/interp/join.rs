//! The parts of a template, joined with no string for each step.

use super::dispatch::*;
use crate::bytecode::Reg;
use crate::heap::{Ctx, Str, with_number_text};
use crate::operations::loose_string;
use crate::text::Units;

pub struct Join<'gc> {
    pub dst: Reg,
    pub parts: &'gc [Reg],
}

impl<'gc> Op<'gc> for Join<'gc> {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        const ROOM: usize = 128;
        let (mut run, mut length, mut joined) = ([0; ROOM], 0, Str::empty(at.cx));
        // Short parts are gathered here, so that a run of them makes one string.
        for part in self.parts.values(at) {
            let mut gather = |bytes: &[u8]| {
                run.get_mut(length..length + bytes.len())?.copy_from_slice(bytes);
                length += bytes.len();
                Some(())
            };
            let gathered = match (part.as_number(), part.as_string().and_then(Str::flat)) {
                (Some(number), _) => with_number_text(number, |text| gather(text.as_bytes())),
                (_, Some(Units::Latin1(bytes))) => gather(bytes),
                _ => None,
            };
            if gathered.is_none() {
                joined = append(at.cx, joined, &run[..std::mem::take(&mut length)])?;
                joined = joined.concat(at.cx, loose_string(at.cx, part)?)?;
            }
        }
        at.go_with::<Self>(self.dst, append(at.cx, joined, &run[..length])?)
    }
}

fn append<'gc>(cx: Ctx<'gc>, text: Str<'gc>, run: &[u8]) -> Option<Str<'gc>> {
    if run.is_empty() { Some(text) } else { text.concat(cx, Str::new(cx, Units::Latin1(run))) }
}
