//! Configuring a VM before it is made.

use super::rejections::{RejectionHandler, Rejections};
use super::state::States;
use super::{Exception, Image, Vm};
use crate::builtins::{BUILTINS, SHELL_GLOBALS, TEST_HOOKS, add_process};
use crate::compile::Settings;
use crate::heap::{Attrs, Core, CreditScope, Footprint, Native, Object, Schedule};
use crate::inspect::heap::assertions::ASSERTIONS;
use crate::inspect::heap::watch;
use crate::inspect::profile::sampler;
use crate::runtime::{Host, Loader, Observer, Runtime, SharedLoader, Stream};
use crate::scope::Policy;
use crate::syntax::js::Deferral;
use crate::time_zone::TimeZone;
use std::any::Any;
use std::io;
use std::time::Duration;

/// The settings of a [`Vm`] that is yet to be made.
///
/// ```
/// let vm = upvale::Vm::builder().max_memory(16 << 20).fuel(1_000_000).build();
/// assert!(vm.stats().bytes < 16 << 20);
/// ```
#[must_use]
#[derive(Default)]
pub struct Builder {
    options: Options,
    host: Host,
    loader: Option<SharedLoader>,
    process: Option<Process>,
    footprint: Option<fn(usize) -> usize>,
    globals: Vec<&'static Native>,
    on_rejection: Option<RejectionHandler>,
    states: States,
    image: Option<Image>,
}

/// The settings that an image passes on.
#[derive(Clone)]
pub(super) struct Options {
    fuel: Option<u64>,
    timeout: Option<Duration>,
    max_memory: usize,
    settings: Settings,
    fast_paths: bool,
    #[cfg(feature = "jit")]
    jit: crate::jit::Options,
    schedule: Schedule,
    pause_target: Option<Duration>,
    observer: Observer,
    time_zone: Option<TimeZone>,
    #[cfg(feature = "intl")]
    locale: crate::Locale,
}

struct Process {
    argv: Vec<String>,
    env: Vec<(String, String)>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            fuel: None,
            timeout: None,
            max_memory: 1 << 30,
            settings: Settings::default(),
            fast_paths: true,
            #[cfg(feature = "jit")]
            jit: crate::jit::Options::default(),
            schedule: Schedule::Paced,
            pause_target: Some(Duration::from_millis(1)),
            observer: watch::blame,
            time_zone: None,
            #[cfg(feature = "intl")]
            locale: crate::Locale::default(),
        }
    }
}

impl Options {
    pub fn of(rt: &Runtime) -> Self {
        Options {
            fuel: rt.limits.fuel,
            timeout: rt.limits.timeout,
            max_memory: rt.max_memory(),
            settings: rt.settings,
            fast_paths: rt.has_fast_paths(),
            schedule: rt.heap.schedule,
            pause_target: rt.heap.pause_target,
            observer: rt.observer,
            time_zone: rt.host.known_time_zone().cloned(),
            #[cfg(feature = "intl")]
            locale: rt.host.locale.clone(),
            #[cfg(feature = "jit")]
            jit: rt.jit_options(),
        }
    }

    fn apply(self, rt: &mut Runtime) {
        (rt.settings, rt.observer) = (self.settings, self.observer);
        (rt.limits.fuel, rt.limits.timeout) = (self.fuel, self.timeout);
        (rt.heap.schedule, rt.heap.pause_target) = (self.schedule, self.pause_target);
        rt.enter(|cx| cx.fast_paths.set(self.fast_paths));
        if let Some(zone) = self.time_zone {
            rt.host.set_time_zone(zone);
        }
        #[cfg(feature = "intl")]
        {
            rt.host.locale = self.locale;
        }
        #[cfg(feature = "jit")]
        rt.set_jit(self.jit);
    }
}

impl Builder {
    /// The most bytes that the VM may use. The default is 1 GiB.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.options.max_memory = bytes;
        self
    }

    /// Counts fragmentation against the memory limit, for a host that runs one VM in its process.
    ///
    /// After a collection, `resident` gives the bytes of data that the process holds. If they pass its
    /// argument, it should first have the allocator give back what it can. What exceeds the VM's own
    /// bytes by over half the limit and 2 MiB is then counted as the VM's.
    pub fn footprint(mut self, resident: fn(usize) -> usize) -> Self {
        self.footprint = Some(resident);
        self
    }

    /// The work that each call from the host may do: a unit for a call or a turn of a loop, and for
    /// builtins in proportion to their input. The same program always spends the same fuel.
    pub fn fuel(mut self, fuel: impl Into<Option<u64>>) -> Self {
        self.options.fuel = fuel.into();
        self
    }

    /// The time that each call from the host may take, waiting included.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.options.timeout = timeout.into();
        self
    }

    /// How captured variables are stored.
    ///
    /// # Panics
    /// If the builder is an image's, whose code has another policy.
    pub fn closures(mut self, policy: Policy) -> Self {
        let is_free = self.image.is_none() || policy == self.options.settings.policy;
        assert!(is_free, "an image keeps the closure policy that it was made with");
        self.options.settings.policy = policy;
        self
    }

    /// Reads every source that the host hands over as TypeScript. Without this, only those are whose
    /// names end in `.ts`, `.mts` or `.cts`. Imports always go by their names.
    ///
    /// ```
    /// let mut vm = upvale::Vm::builder().typescript(true).build();
    /// assert_eq!(vm.eval::<u32>("enum Day { Monday = 1 } Day.Monday as number")?, 1);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn typescript(mut self, enabled: bool) -> Self {
        self.options.settings.is_typescript = enabled;
        self
    }

    /// Which functions are compiled on their first call. Errors in them are reported at once anyway.
    pub fn defer(mut self, deferral: Deferral) -> Self {
        self.options.settings.deferral = deferral;
        self
    }

    /// With `false`, every instruction and builtin runs by its general form, with no inline cache.
    /// The results are the same, many times more slowly, so a difference shows a fault in a fast
    /// path. Builtins may spend other amounts of fuel.
    pub fn fast_paths(mut self, enabled: bool) -> Self {
        self.options.fast_paths = enabled;
        self
    }

    /// When scripts are compiled to machine code. They print the same, spend the same fuel and keep
    /// the same things alive under each setting.
    #[cfg(feature = "jit")]
    pub fn jit(mut self, mode: crate::Jit) -> Self {
        self.options.jit.mode = mode;
        self
    }

    /// Has `listener` told what is compiled, inlined, dropped and abandoned, and why. It is called in
    /// the middle of the VM's own work, so it must not panic.
    #[cfg(feature = "jit")]
    pub fn on_jit_event(
        mut self,
        listener: impl Fn(&crate::JitEvent) + Send + Sync + 'static,
    ) -> Self {
        self.options.jit.listener = Some(std::sync::Arc::new(listener));
        self
    }

    /// When to collect, besides when the heap has grown.
    pub fn gc_schedule(mut self, schedule: Schedule) -> Self {
        self.options.schedule = schedule;
        self
    }

    /// How long the collector aims to pause for. The default is 1 ms. With `None` it does each cycle
    /// whole, which is faster overall.
    pub fn pause_target(mut self, target: impl Into<Option<Duration>>) -> Self {
        self.options.pause_target = target.into();
        self
    }

    /// Makes `Math.random`, `crypto` and the clock repeat from run to run. Timers then take no real time.
    pub fn seed(mut self, seed: u64) -> Self {
        self.host.seed(seed);
        self
    }

    /// Gives the time since 1970 for `Date`, `performance.now` and timers, in place of the system's
    /// clock or a seed's. The timeout still goes by real time.
    pub fn clock(mut self, clock: impl FnMut() -> Duration + Send + 'static) -> Self {
        self.host.set_clock(Box::new(clock));
        self
    }

    /// The locale of `Intl` and the `toLocale...` methods, where a script names none. The default is
    /// `en-US` on every machine.
    #[cfg(feature = "intl")]
    pub fn locale(mut self, locale: crate::Locale) -> Self {
        self.options.locale = locale;
        self
    }

    /// The time zone of `Date`, `Temporal.Now` and `Intl`. The default is the system's.
    pub fn time_zone(mut self, zone: TimeZone) -> Self {
        self.options.time_zone = Some(zone);
        self
    }

    /// Takes each line that `console` prints, without its line break. By default lines go to the
    /// process's standard streams. An error is thrown to the script.
    pub fn console(
        mut self,
        print: impl FnMut(Stream, &str) -> io::Result<()> + Send + 'static,
    ) -> Self {
        self.host.console = Box::new(print);
        self
    }

    /// Takes the reason of each promise that is rejected, and has no handler when the jobs run out.
    /// No call then gives [`Error::UnhandledRejection`](super::Error::UnhandledRejection).
    pub fn on_unhandled_rejection(
        mut self,
        handler: impl FnMut(Exception) + Send + 'static,
    ) -> Self {
        self.on_rejection = Some(Box::new(handler));
        self
    }

    /// Lets scripts import the modules that `loader` finds. By default they can import none.
    pub fn loader(mut self, loader: impl Loader) -> Self {
        self.loader = Some(SharedLoader::new(loader));
        self
    }

    /// Adds the globals `process` and `global`, which many packages expect. `process.argv` and
    /// `process.env` hold what is given here, and nothing of the real process.
    ///
    /// ```
    /// let mut vm = upvale::Vm::builder().process(["app"], [("NODE_ENV", "production")]).build();
    /// assert_eq!(vm.eval::<String>("process.env.NODE_ENV")?, "production");
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn process<S: Into<String>>(
        mut self,
        argv: impl IntoIterator<Item = S>,
        env: impl IntoIterator<Item = (S, S)>,
    ) -> Self {
        let env = env.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        self.process = Some(Process { argv: argv.into_iter().map(Into::into).collect(), env });
        self
    }

    /// Adds the globals `print`, `gc`, `memoryUsage`, `heapSnapshot`, `assertCollected` and
    /// `assertNoGrowth`.
    pub fn shell_globals(mut self) -> Self {
        self.globals.extend(SHELL_GLOBALS.iter().chain(&ASSERTIONS));
        self
    }

    /// Looks at the heap whenever a script calls `heapSnapshot(label)`, so that a report says what
    /// grew between the labels, and whenever a limit stops a script, for
    /// [`take_stop_snapshot`](super::Context::take_stop_snapshot). The top-level variables of a
    /// module that the host starts then stay alive, as those of a script do.
    pub fn watch_heap(mut self) -> Self {
        self.options.observer = watch::watch;
        self.keep_top_level()
    }

    pub(crate) fn keep_top_level(mut self) -> Self {
        self.options.settings.keeps_top_level = true;
        self
    }

    /// Keeps values for as long as V8 would, which breaks the lifetime promise.
    pub(crate) fn mimic_v8(mut self) -> Self {
        self.options.settings.mimics_v8 = true;
        self
    }

    /// Adds the globals `evalScript` and `detachArrayBuffer`, which test262 needs.
    pub fn test_hooks(mut self) -> Self {
        self.globals.extend(&TEST_HOOKS);
        self
    }

    /// Gives the VM a value for [`Context::state`](super::Context::state).
    pub fn state<T: Any + Send>(mut self, state: T) -> Self {
        self.states.insert(state);
        self
    }

    pub(super) fn from_image(image: Image, options: Options) -> Self {
        Builder { options, image: Some(image), ..Builder::default() }
    }

    /// Makes the VM.
    pub fn build(self) -> Vm {
        let _credits = CreditScope::open();
        let (image, max_memory) =
            (self.image.as_ref().map(Image::runtime), self.options.max_memory);
        let mut rt = Box::new(image.map_or_else(|| Runtime::new(&BUILTINS), Runtime::for_image));
        rt.host = self.host;
        rt.heap.footprint = self.footprint.map(Footprint::new);
        self.options.apply(&mut rt);
        if let Some(image) = image {
            rt.thaw(image);
        }
        if self.loader.is_some() {
            rt.modules.loader = self.loader;
        }
        rt.enter(|cx| {
            for native in self.globals {
                let (global, key) = (cx.core(Core::Global), cx.key(native.name));
                if global.own_property(cx, key).is_none() {
                    global.add(cx, key, Object::builtin(cx, native, &[]).into(), Attrs::HIDDEN);
                }
            }
        });
        if self.on_rejection.is_some() {
            rt.data::<Rejections>().handler = self.on_rejection;
        }
        if !self.states.is_empty() {
            *rt.data() = self.states;
        }
        self.process.inspect(|it| rt.enter(|cx| add_process(cx, &it.argv, &it.env)));
        rt.set_max_memory(max_memory);
        if rt.settings.mimics_v8 {
            rt.enter(|cx| cx.tracker.mimics_v8.set(true));
            sampler::update_hook(&mut rt);
        }
        Vm::owning(rt)
    }
}
