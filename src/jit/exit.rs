//! Side exits: making the VM's stack what the interpreter would have at that point.
//!
//! Native code only stores the values that it has in registers. A table says where each goes, and
//! supplies the constants, the headers of inlined frames, and the objects that were never made.
//!
//! Rule of this file's `unsafe`: an exit is given the frame and the values that it was planned for.
#![allow(unsafe_code)]

use super::graph::{Slot, Template};
use super::helpers;
use crate::heap::{Ctx, Frame, Value};
use smallvec::SmallVec;

/// How the machine holds a value.
#[derive(Clone, Copy)]
pub enum Form {
    Bits,
    Int,
    Bool,
    Double,
    /// A double that is to be an int32 if it is one.
    Number,
}

impl Form {
    /// The word for a slot. Only the low bytes of a narrow `raw` mean anything.
    pub fn to_bits(self, raw: u64) -> u64 {
        match self {
            Form::Bits => raw,
            Form::Int => Value::int(raw as i32).bits(),
            Form::Bool => Value::bool(raw as u8 != 0).bits(),
            Form::Double => Value::double(f64::from_bits(raw)).bits(),
            Form::Number => Value::number(f64::from_bits(raw)).bits(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Source {
    Fixed(u64),
    /// One of the values that the machine hands over.
    Handed(u16, Form),
    /// One of [`Exit::objects`].
    Object(u16),
}

pub struct Exit {
    pub objects: Box<[(Template, Box<[Source]>)]>,
    /// Each with whether it is a callee, and so loses its tag.
    pub writes: Box<[(Slot, Source, bool)]>,
    pub top: Slot,
    pub pc: usize,
    /// Fuel that has been spent, but not yet taken from the meter.
    pub unpaid: u32,
    /// For a poll, the fuel that the code is about to spend.
    pub wanted: u32,
}

impl Exit {
    /// # Safety
    /// `frame` is that of the code that has this exit, and `handed` holds what the code stored.
    pub unsafe fn restore<'gc>(&self, cx: Ctx<'gc>, frame: Frame<'gc>, handed: *const u64) {
        let mut made = SmallVec::<[u64; 8]>::new();
        let read = |source, made: &[u64]| match source {
            Source::Fixed(bits) => bits,
            Source::Handed(position, form) => {
                form.to_bits(unsafe { handed.add(position.into()).read() })
            }
            Source::Object(position) => made[usize::from(position)],
        };
        for (template, fields) in &self.objects {
            let fields: SmallVec<[Value; 8]> =
                fields.iter().map(|&it| unsafe { Value::from_bits(read(it, &made)) }).collect();
            made.push(unsafe { helpers::allocate(cx, *template, &fields) }.bits());
        }
        for &(slot, source, is_callee) in &self.writes {
            let bits =
                read(source, &made) << (16 * u32::from(is_callee)) >> (16 * u32::from(is_callee));
            unsafe { frame.word(slot as usize).cast::<u64>().write(bits) };
        }
        cx.meter.spend(self.unpaid as usize);
        unsafe {
            cx.stack.set_top(
                Frame::at(frame.word(self.top as usize).expose_provenance()),
                std::ptr::with_exposed_provenance(self.pc),
            )
        };
    }

    pub fn bytes(&self) -> usize {
        let fields: usize = self.objects.iter().map(|(_, fields)| size_of_val(&**fields)).sum();
        size_of::<Self>() + size_of_val(&*self.objects) + size_of_val(&*self.writes) + fields
    }
}
