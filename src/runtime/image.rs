//! A runtime between two calls from the host, frozen: its heap, and what it keeps beside that.

use super::module::Modules;
use super::{Builtins, Runtime};
use crate::heap::{Freezing, HeapImage, Recipe, uncopyable};
use crate::interp;
use std::any::TypeId;
use std::time::Duration;

pub struct RuntimeImage {
    heap: HeapImage,
    data: Vec<(TypeId, Recipe)>,
    modules: Modules,
    builtins: &'static Builtins,
    before_collection: Option<fn(&mut Runtime)>,
    /// The script's clock, which timers are set by.
    elapsed: Duration,
}

impl RuntimeImage {
    pub fn object_count(&self) -> usize {
        self.heap.len()
    }
}

impl Runtime {
    pub fn image(&mut self) -> Freezing<RuntimeImage> {
        if self.settings.is_debugged {
            return uncopyable("an attached debugger");
        }
        // First, since a pending host call is a better thing to name than what it holds.
        let data = self.data.iter().map(|(id, data)| Ok((*id, data.recipe()?)));
        Ok(RuntimeImage {
            data: data.collect::<Freezing<_>>()?,
            heap: self.enter(HeapImage::of)?,
            modules: self.modules.clone(),
            builtins: self.builtins,
            before_collection: self.before_collection,
            elapsed: self.host.last_elapsed(),
        })
    }

    /// An empty runtime, into which `image` can be thawed once it has its settings.
    pub fn for_image(image: &RuntimeImage) -> Self {
        Self::with_heap(image.builtins, Some(&image.heap))
    }

    pub fn thaw(&mut self, image: &RuntimeImage) {
        self.data = self.enter(|cx| {
            image.heap.thaw(cx, interp::link);
            image.data.iter().map(|(id, make)| (*id, make(&cx.meter))).collect()
        });
        (self.modules, self.before_collection) = (image.modules.clone(), image.before_collection);
        self.host.start_at(image.elapsed);
    }
}
