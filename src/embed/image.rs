//! An initialised VM, frozen so that fresh ones can be made from it.

use super::builder::Options;
use super::{Builder, Error, Result, Vm};
use crate::heap::split_mix;
use crate::runtime::RuntimeImage;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The state of a [`Vm`] at one moment. Clones share it, on any thread.
///
/// ```
/// let mut vm = upvale::Vm::new();
/// vm.eval::<()>("let count = 0; const next = () => ++count; next()")?;
/// let image = vm.image()?;
/// let (mut one, mut other) = (image.spawn(), image.spawn());
/// assert_eq!(one.eval::<u32>("next(); next()")?, 3);
/// assert_eq!(other.eval::<u32>("next()")?, 2);
/// # Ok::<(), upvale::Error>(())
/// ```
#[derive(Clone)]
pub struct Image(Arc<Frozen>);

struct Frozen {
    runtime: RuntimeImage,
    options: Options,
    /// If the original had a seed: the state from which the next copy's is drawn.
    seed: Option<AtomicU64>,
}

impl Vm {
    /// Collects, and freezes everything that scripts can reach, with their queued jobs and timers.
    /// The VM goes on unchanged.
    ///
    /// What only the host's handles hold is left out, as is its [state](super::Context::state). An
    /// unfinished asynchronous host call, a host function that captures something and is not
    /// [`shared`](super::shared), and an instance of a class that is not
    /// [`cloneable`](super::Class::cloneable) are each an [`Error::Uncopyable`].
    pub fn image(&mut self) -> Result<Image> {
        self.collect()?;
        let runtime = self.enter(|rt| rt.image().map_err(|what| Error::Uncopyable(what.0)))?;
        let (options, seed) = (Options::of(self.runtime()), self.runtime().host.given_seed());
        Ok(Image(Arc::new(Frozen { runtime, options, seed: seed.map(AtomicU64::new) })))
    }
}

impl Image {
    /// A VM that goes on from this state, and shares nothing with any other that it can change.
    ///
    /// It has the original's limits and loader, the default console and clock, and its own random
    /// numbers. If the original had a seed, each VM has the next of a sequence drawn from that.
    pub fn spawn(&self) -> Vm {
        self.builder().build()
    }

    /// As [`spawn`](Self::spawn), with the chance to change the settings first.
    ///
    /// ```
    /// # let image = upvale::Vm::new().image()?;
    /// let mut tenant = image.builder().fuel(1_000).console(|_, _| Ok(())).build();
    /// assert!(tenant.eval::<()>("for (;;) console.log('hello')").is_err());
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn builder(&self) -> Builder {
        let builder = Builder::from_image(self.clone(), self.0.options.clone());
        match &self.0.seed {
            Some(seed) => builder.seed(split_mix(&mut seed.fetch_add(1, Ordering::Relaxed))),
            None => builder,
        }
    }

    pub(super) fn runtime(&self) -> &RuntimeImage {
        &self.0.runtime
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Image").field("objects", &self.0.runtime.object_count()).finish()
    }
}
