//! The host's own data for one VM, found by its type.

use super::{Context, Error, Result};
use crate::heap::in_image;
use foldhash::HashMap;
use std::any::{Any, TypeId, type_name};

#[derive(Default)]
pub(super) struct States(HashMap<TypeId, Box<dyn Any + Send>>);

in_image!(States: reset);

impl States {
    pub fn insert<T: Any + Send>(&mut self, state: T) {
        self.0.insert(TypeId::of::<T>(), Box::new(state));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Context {
    /// Gives this VM its one value of the type `T`, in place of any other. Scripts cannot see it, it
    /// does not count against the memory limit, and an [`Image`](super::Image) leaves it out.
    pub fn set_state<T: Any + Send>(&mut self, state: T) {
        self.runtime_mut().data::<States>().insert(state);
    }

    /// This VM's value of the type `T`. It is an error if there is none.
    ///
    /// ```
    /// # use upvale::{Context, Vm};
    /// struct Visits(u32);
    ///
    /// let mut vm = Vm::builder().state(Visits(0)).build();
    /// vm.define("visit", |vm: &mut Context| vm.state::<Visits>().map(|visits| visits.0 += 1))?;
    /// vm.eval::<()>("visit(); visit()")?;
    /// assert_eq!(vm.state::<Visits>()?.0, 2);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn state<T: Any>(&mut self) -> Result<&mut T> {
        let state = self.runtime_mut().data::<States>().0.get_mut(&TypeId::of::<T>());
        let missing = || Error::host(format_args!("the VM has no state `{}`", type_name::<T>()));
        state.and_then(|state| state.downcast_mut()).ok_or_else(missing)
    }

    /// Takes back this VM's value of the type `T`.
    pub fn take_state<T: Any>(&mut self) -> Option<T> {
        let state = self.runtime_mut().data::<States>().0.remove(&TypeId::of::<T>())?;
        state.downcast().ok().map(|state| *state)
    }
}
