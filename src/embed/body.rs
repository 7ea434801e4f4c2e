//! The Rust code of a host function, and whether several VMs may run it at once.
//!
//! Rule of this file's `unsafe`: a [`Body`] has more than one owner only if its closure is `Sync`,
//! or has no bytes and so no state to race on.
#![allow(unsafe_code)]

use super::{HostFunction, Result};
use crate::runtime::{self, Abort, Call, Handle, Runtime};
use std::marker::PhantomData;
use std::sync::Arc;

type Run = dyn Fn(&mut Runtime, &Call) -> runtime::Result<Handle> + Send;

pub struct Body {
    run: Arc<Run>,
    is_shareable: bool,
}

unsafe impl Send for Body {}

pub struct SharedBody(Arc<Run>);

unsafe impl Send for SharedBody {}
unsafe impl Sync for SharedBody {}

impl SharedBody {
    pub fn to_body(&self) -> Body {
        Body { run: self.0.clone(), is_shareable: true }
    }
}

/// Only a type that is `Sync` has one.
pub struct ProofOfSync<T>(PhantomData<fn(T) -> T>);

impl Body {
    /// `work` calls `function`, and captures nothing. Its errors are thrown to the script.
    pub fn new<F: HostFunction<S>, S>(
        function: F,
        work: impl Fn(&F, &mut Runtime, Call) -> Result<Handle> + Send + Sync + 'static,
    ) -> Self {
        let run = Arc::new(move |rt: &mut Runtime, call: &Call| {
            let outcome = work(&function, rt, *call);
            outcome.map_err(|error| if rt.limits.is_poisoned { Abort } else { error.throw(rt) })
        });
        Body { run, is_shareable: size_of::<F>() == 0 || F::proof_of_sync().is_some() }
    }

    #[inline(always)]
    pub fn run(&self, rt: &mut Runtime, call: &Call) -> runtime::Result<Handle> {
        (self.run)(rt, call)
    }

    /// The same code for other VMs, if that is safe.
    pub fn to_shared(&self) -> Option<SharedBody> {
        self.is_shareable.then(|| SharedBody(self.run.clone()))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.run) + 7 * size_of::<usize>()
    }
}

/// A host function that an [`Image`](super::Image) may hold. See [`shared`].
#[derive(Clone, Copy, Debug)]
pub struct Shared<F>(F);

/// Lets a host function that captures something go into an [`Image`](super::Image). Every VM that is
/// spawned from the image then calls the same closure, on its own thread. A function that captures
/// nothing needs no such mark.
///
/// ```
/// let greeting = String::from("hello");
/// let mut vm = upvale::Vm::new();
/// vm.define("greet", upvale::shared(move |name: String| format!("{greeting}, {name}")))?;
/// assert_eq!(vm.image()?.spawn().eval::<String>("greet('tenant')")?, "hello, tenant");
/// # Ok::<(), upvale::Error>(())
/// ```
pub fn shared<F: Sync>(function: F) -> Shared<F> {
    Shared(function)
}

impl<F: HostFunction<S> + Sync, S> HostFunction<Shared<S>> for Shared<F> {
    type Output = F::Output;

    fn proof_of_sync() -> Option<ProofOfSync<Self>> {
        Some(ProofOfSync(PhantomData))
    }

    #[inline]
    fn invoke(&self, rt: &mut Runtime, call: Call) -> Result<F::Output> {
        self.0.invoke(rt, call)
    }
}
