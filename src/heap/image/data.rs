//! How Rust data that a VM owns goes into an image.

use super::{Freezing, Uncopyable};
use crate::heap::Meter;
use std::any::Any;

/// Rust data in an [`Opaque`](crate::heap::Opaque), or in a runtime's own list.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how it goes into an image",
    note = "write `crate::heap::in_image!({Self}: cloned);`, or `reset` for a cache"
)]
pub trait Data: Any + Send {
    fn recipe(&self) -> Freezing<Recipe>;

    /// Whether the copies share its bytes, which then count against none of them.
    fn is_shared(&self) -> bool {
        false
    }
}

/// Makes the data for each VM that is spawned, and may count it on that VM's meter.
pub type Recipe = Box<dyn Fn(&Meter) -> Box<dyn Data> + Send + Sync>;

pub fn recipe<T: Data>(make: impl Fn(&Meter) -> T + Send + Sync + 'static) -> Freezing<Recipe> {
    Ok(Box::new(move |meter| Box::new(make(meter))))
}

pub fn uncopyable<T>(what: impl ToString) -> Freezing<T> {
    Err(Uncopyable(what.to_string()))
}

/// Implements [`Data`]. Each spawned VM gets a clone of the data, or has it `reset` to its default.
macro_rules! in_image {
    ($type:ty: cloned) => {
        impl $crate::heap::Data for $type {
            fn recipe(&self) -> $crate::heap::Freezing<$crate::heap::Recipe> {
                let original = <$type as Clone>::clone(self);
                $crate::heap::recipe(move |_| <$type as Clone>::clone(&original))
            }
        }
    };
    ($type:ty: reset) => {
        impl $crate::heap::Data for $type {
            fn recipe(&self) -> $crate::heap::Freezing<$crate::heap::Recipe> {
                $crate::heap::recipe(|_| <$type>::default())
            }
        }
    };
}
pub(crate) use in_image;

in_image!((): reset);

impl<T: Any + Send + Sync> Data for std::sync::Arc<T> {
    fn recipe(&self) -> Freezing<Recipe> {
        let shared = self.clone();
        recipe(move |_| shared.clone())
    }

    fn is_shared(&self) -> bool {
        true
    }
}

impl dyn Data {
    #[inline(always)]
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    #[inline(always)]
    pub fn downcast_mut<T: Any>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }
}
