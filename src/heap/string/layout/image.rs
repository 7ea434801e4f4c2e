//! Strings in an image. Ropes and slices keep their form, since flat copies could be far larger.
//!
//! The rules of this file's `unsafe` are its parent's.

use super::{ROPE, SLICE, Second, Str, header};
use crate::heap::image::Link;
use crate::heap::{Freeze, Freezer, Freezing, Thawer};
use crate::text::{Text, Units};
use std::ptr;

enum Form {
    Short { len: u8, bytes: [u8; SHORT] },
    Flat(Box<Text>),
    Slice { owner: Link, start: u32, len: u32 },
    Rope([Link; 2]),
}

/// Most names are this short, and are read without following a pointer.
const SHORT: usize = 22;

pub struct FrozenStr {
    form: Form,
    /// A flat string's hash, or the appends in a rope.
    stored: u32,
    is_interned: bool,
}

impl<'gc> Freeze<'gc> for Str<'gc> {
    type Frozen = FrozenStr;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<FrozenStr> {
        let form = match (self.form(), self.flat(), self.parts()) {
            (ROPE, _, Some(rope)) => {
                let right = unsafe { rope.second.get().right };
                Form::Rope([freezer.need(rope.first.get()), freezer.need(right)])
            }
            (SLICE, ..) => {
                let owner = self.owner().expect("a slice has an owner");
                let start = (self.0.data.get().addr() - owner.0.data.get().addr()) >> self.wide();
                Form::Slice {
                    owner: freezer.need(owner),
                    start: start as u32,
                    len: self.len() as u32,
                }
            }
            (_, Some(Units::Latin1(short)), _) if short.len() <= SHORT => {
                let mut bytes = [0; SHORT];
                bytes[..short.len()].copy_from_slice(short);
                Form::Short { len: short.len() as u8, bytes }
            }
            _ => Form::Flat(Box::new(self.to_text(freezer.cx))),
        };
        Ok(FrozenStr { form, stored: self.stored_hash(), is_interned: self.is_interned() })
    }

    #[inline]
    fn thaw(frozen: &FrozenStr, thawer: &Thawer<'gc>) -> Self {
        let cx = thawer.cx;
        let part = |link| thawer.value(link).as_string().expect("a string is made of strings");
        let string = match frozen.form {
            Form::Short { len, ref bytes } => Str::new(cx, Units::Latin1(&bytes[..len.into()])),
            Form::Flat(ref text) => Str::new(cx, text.units()),
            Form::Slice { owner, start, len } => {
                let (owner, start, len) = (part(owner), start as usize, len as usize);
                let units = owner.units(cx).slice(start..start + len);
                match owner.owner() {
                    Some(owner) => {
                        let data = owner.0.data.get().wrapping_add(start << owner.wide());
                        Self::slice_of(cx, owner, data, len)
                    }
                    None => Str::new(cx, units),
                }
            }
            Form::Rope(parts) => {
                let [left, right] = parts.map(part);
                let bits = ROPE | left.wide() | right.wide();
                let header = header(left.len() + right.len(), bits, ptr::null_mut());
                Self::indirect(cx, header, Some(left), Second { right })
            }
        };
        string.store_hash(frozen.stored);
        if frozen.is_interned {
            string.mark_interned();
            cx.interned.borrow_mut().insert_unique(
                string.interned_hash(),
                string,
                Str::interned_hash,
            );
        }
        string
    }
}
