//! What a handler returns: why the loop is to stop, or without tail calls, where it goes on.

pub use form::{Next, go_on, leave, unpack};

#[cfg(not(target_arch = "wasm32"))]
mod form {
    use crate::heap::Ctx;
    use crate::interp::dispatch::{At, Exit, Go};

    /// With `None`, the top frame goes on.
    pub type Next = Option<Exit>;

    #[inline(always)]
    pub fn leave(why: Exit) -> Next {
        Some(why)
    }

    #[inline(always)]
    pub fn go_on(at: At<'_>) -> Next {
        unsafe { at.cx.stack.set_top(at.frame, at.pc) };
        None
    }

    #[inline(always)]
    pub fn unpack(next: Next, cx: Ctx<'_>) -> Result<Go<'_>, Exit> {
        let (frame, pc) = next.map_or_else(|| Ok(unsafe { cx.stack.resumption() }), Err)?;
        Ok(Go { pc, frame })
    }
}

/// Both pointers fit one result, which spares every instruction a trip through memory.
#[cfg(target_arch = "wasm32")]
mod form {
    use crate::heap::{Ctx, Frame};
    use crate::interp::dispatch::{At, Exit, Go};
    use std::{mem, ptr};

    /// The frame above the record's address, or zero above an [`Exit`].
    #[derive(Clone, Copy)]
    pub struct Next(u64);

    #[inline(always)]
    pub fn leave(why: Exit) -> Next {
        Next(why as u64)
    }

    #[inline(always)]
    pub fn go_on(at: At<'_>) -> Next {
        let (frame, pc) = (at.frame.word(0).expose_provenance(), at.pc.expose_provenance());
        Next((frame as u64) << 32 | pc as u64)
    }

    #[inline(always)]
    pub fn unpack(Next(bits): Next, _: Ctx<'_>) -> Result<Go<'_>, Exit> {
        if bits >> 32 == 0 {
            return Err(unsafe { mem::transmute::<u8, Exit>(bits as u8) });
        }
        let frame = ptr::with_exposed_provenance_mut((bits >> 32) as usize);
        let frame = unsafe { mem::transmute::<*mut u64, Frame>(frame) };
        Ok(Go { pc: ptr::with_exposed_provenance(bits as usize), frame })
    }
}
