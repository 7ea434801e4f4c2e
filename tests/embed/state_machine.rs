//! Sequences of embedding calls and steps of the collector, against a model of what is reachable.
//!
//! Each node of a graph is a host instance, so that its `Drop` says exactly when it is freed.

use proptest::prelude::*;
use proptest::sample::Index;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use upvale::{Class, Context, Function, Instance, Limit, Policy, Resolver, Schedule, Value, Vm};

/// `links[kind]` are a script's ways to make one node hold another, and to read it back.
const PRELUDE: &str = "
    const hidden = new WeakMap();
    var global = null, churn = () => { for (let i = 0; i < 300; i++) [i, {}] };
    function closeOver(value) { let cell; const get = () => cell; cell = value; return get }
    function* repeat(value) { for (;;) yield value }
    var links = {
        Property: [(from, to) => { from.next = to }, from => from.next],
        Closure: [(from, to) => { from.get = closeOver(to) }, from => from.get()],
        Generator: [(from, to) => { from.frame = repeat(to) }, from => from.frame.next().value],
        Ephemeron: [(from, to) => { hidden.set(from, to) }, from => hidden.get(from)],
        Map: [(from, to) => { from.map = new Map([[to, 0]]) }, from => from.map.keys().next().value],
        Listed: [(from, to) => from.list(to), from => from.listed],
    };
    var awaiting = async (promise, node) => { await promise; return node.id };";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Property,
    Closure,
    Generator,
    Ephemeron,
    Map,
    /// A handle in the instance's data, which its class lists.
    Listed,
    /// A traced field of the instance.
    Field,
}

/// An [`Index`] picks one of the host's handles.
#[derive(Clone, Debug)]
enum Step {
    New,
    Clone(Index),
    Drop(Index),
    Link(Index, Link, Option<Index>),
    /// Takes a handle to what a node links to.
    Follow(Index, Index),
    SetGlobal(Option<Index>),
    /// Suspends an async function that holds the node, on a promise of the host's.
    Await(Index),
    Settle,
    /// Runs out of fuel inside a host function, which drops all pending work.
    Stop(Index),
    Churn,
    Mark(usize),
    Collect,
}

#[derive(Clone, Debug, Default)]
struct Model {
    made: u32,
    handles: Vec<u32>,
    links: BTreeMap<(u32, Link), u32>,
    global: Option<u32>,
    awaited: Vec<u32>,
    /// What the last step followed.
    followed: Option<(Link, u32)>,
}

impl Model {
    fn reachable(&self) -> BTreeSet<u32> {
        let mut waiting: Vec<_> =
            self.handles.iter().chain(&self.global).chain(&self.awaited).copied().collect();
        let mut seen = BTreeSet::new();
        while let Some(node) = waiting.pop() {
            if seen.insert(node) {
                waiting.extend(self.links_of(node).iter().map(|link| link.1));
            }
        }
        seen
    }

    fn links_of(&self, node: u32) -> Vec<(Link, u32)> {
        self.links.iter().filter(|it| it.0.0 == node).map(|(&(_, kind), &to)| (kind, to)).collect()
    }
}

fn step() -> impl Strategy<Value = Step> {
    use Link::*;
    let (handle, target) = (any::<Index>, || proptest::option::weighted(0.85, any::<Index>()));
    let kind =
        proptest::sample::select(vec![Property, Closure, Generator, Ephemeron, Map, Listed, Field]);
    prop_oneof![
        5 => Just(Step::New),
        1 => handle().prop_map(Step::Clone),
        6 => handle().prop_map(Step::Drop),
        8 => (handle(), kind, target()).prop_map(|(from, kind, to)| Step::Link(from, kind, to)),
        3 => (handle(), handle()).prop_map(|(from, which)| Step::Follow(from, which)),
        1 => target().prop_map(Step::SetGlobal),
        1 => handle().prop_map(Step::Await),
        1 => Just(Step::Settle),
        1 => handle().prop_map(Step::Stop),
        1 => Just(Step::Churn),
        6 => (1..300_usize).prop_map(Step::Mark),
        2 => Just(Step::Collect),
    ]
}

impl Model {
    fn allows(&self, step: &Step) -> bool {
        matches!(step, Step::New | Step::Settle | Step::Churn | Step::Mark(_) | Step::Collect)
            || !self.handles.is_empty()
    }

    fn take(&mut self, step: &Step) {
        let handles = self.handles.clone();
        let node = |index: &Index| *index.get(&handles);
        match step {
            Step::New => {
                self.made += 1;
                self.handles.push(self.made);
            }
            Step::Clone(handle) => self.handles.push(node(handle)),
            Step::Drop(handle) => _ = self.handles.remove(handle.index(handles.len())),
            Step::Link(from, kind, Some(to)) => {
                _ = self.links.insert((node(from), *kind), node(to))
            }
            Step::Link(from, kind, None) => _ = self.links.remove(&(node(from), *kind)),
            Step::Follow(from, which) => {
                let links = self.links_of(node(from));
                self.followed = (!links.is_empty()).then(|| *which.get(&links));
                self.handles.extend(self.followed.map(|link| link.1));
            }
            Step::SetGlobal(handle) => self.global = handle.as_ref().map(node),
            Step::Await(handle) => self.awaited.push(node(handle)),
            Step::Settle | Step::Stop(_) => self.awaited.clear(),
            Step::Churn | Step::Mark(_) | Step::Collect => {}
        }
    }
}

type Alive = Arc<Mutex<BTreeSet<u32>>>;

struct Node {
    id: u32,
    listed: Option<Instance<Node>>,
    alive: Alive,
}

impl Drop for Node {
    fn drop(&mut self) {
        self.alive.lock().unwrap().remove(&self.id);
    }
}

struct Host {
    vm: Vm,
    handles: Vec<Instance<Node>>,
    waiting: Vec<(Resolver, Value, u32)>,
    alive: Alive,
}

impl Host {
    /// One of the two functions of `links[kind]`.
    fn accessor(&mut self, kind: Link, which: usize) -> upvale::Result<Function> {
        self.vm.eval(&format!("links.{kind:?}[{which}]"))
    }

    fn take(&mut self, step: Step, model: &Model) -> upvale::Result<()> {
        let handles = self.handles.clone();
        let node = |index: &Index| index.get(&handles).clone();
        match step {
            Step::New => {
                self.alive.lock().unwrap().insert(model.made);
                let node = Node { id: model.made, listed: None, alive: self.alive.clone() };
                self.handles.push(self.vm.instance(node)?);
            }
            Step::Clone(handle) => self.handles.push(node(&handle)),
            Step::Drop(handle) => drop(self.handles.remove(handle.index(handles.len()))),
            Step::Link(from, Link::Field, to) => {
                node(&from).set_field(&mut self.vm, "next", to.as_ref().map(node))?
            }
            Step::Link(from, kind, to) => {
                let link = self.accessor(kind, 0)?;
                self.vm.call::<()>(&link, (node(&from), to.as_ref().map(node)))?;
            }
            Step::Follow(from, _) => match model.followed {
                Some((Link::Field, _)) => {
                    self.handles.push(node(&from).field(&mut self.vm, "next")?)
                }
                // A clone of the very handle that the data has.
                Some((Link::Listed, _)) => {
                    self.handles.extend(node(&from).with(&mut self.vm, |it| it.listed.clone())?)
                }
                Some((kind, _)) => {
                    let follow = self.accessor(kind, 1)?;
                    self.handles.push(self.vm.call(&follow, (node(&from),))?);
                }
                None => {}
            },
            Step::SetGlobal(handle) => self.vm.set_global("global", handle.as_ref().map(node))?,
            Step::Await(handle) => {
                let ((promise, resolver), awaiting) =
                    (self.vm.promise()?, self.vm.global("awaiting")?);
                let result = self.vm.call(&awaiting, (promise, node(&handle)))?;
                self.waiting.push((resolver, result, *model.awaited.last().unwrap()));
            }
            Step::Settle => {
                for (resolver, result, id) in self.waiting.drain(..) {
                    resolver.resolve(());
                    assert_eq!(self.vm.wait_for::<u32>(&result)?, id);
                }
            }
            Step::Stop(handle) => {
                let endless: Function =
                    self.vm.eval("node => via(() => { for (;;) churn(node) })")?;
                let stop = self.vm.call::<()>(&endless, (node(&handle),)).unwrap_err();
                assert_eq!(stop.limit(), Some(Limit::Fuel));
                assert!(self.waiting.drain(..).all(|(resolver, ..)| resolver.is_cancelled()));
            }
            Step::Churn => self.vm.eval("churn()")?,
            Step::Mark(objects) => _ = self.vm.collect_step(objects)?,
            Step::Collect => {
                drop(handles);
                self.vm.collect()?;
                assert_eq!(*self.alive.lock().unwrap(), model.reachable());
            }
        }
        Ok(())
    }
}

impl Host {
    fn new(policy: Policy, schedule: Schedule) -> Host {
        let mut vm = Vm::builder().closures(policy).gc_schedule(schedule).fuel(2_000).build();
        let class = Class::<Node>::new("Node")
            .getter("id", |node: &Node| node.id)
            .getter("listed", |node: &Node| node.listed.clone())
            .method("list", |node: &mut Node, to: Option<Instance<Node>>| node.listed = to)
            .trace(|node, tracer| tracer.handles(&node.listed));
        vm.define_class(class).unwrap();
        vm.define("via", |vm: &mut Context, inner: Function| vm.call::<()>(&inner, ())).unwrap();
        vm.eval::<()>(PRELUDE).unwrap();
        Host { vm, handles: Vec::new(), waiting: Vec::new(), alive: Alive::default() }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nodes_live_exactly_as_long_as_they_can_be_reached(
        policy in proptest::sample::select(Policy::ALL.to_vec()),
        seed in any::<Option<u64>>(),
        steps in proptest::collection::vec(step(), 1..80),
    ) {
        let mut host = Host::new(policy, seed.map_or(Schedule::Paced, Schedule::Random));
        let mut model = Model::default();
        for step in steps.into_iter().chain([Step::Collect]) {
            if model.allows(&step) {
                model.take(&step);
                host.take(step, &model).unwrap();
            }
            let alive = host.alive.lock().unwrap().clone();
            prop_assert!(alive.is_superset(&model.reachable()), "freed early: only {alive:?} are left");
        }
        let ids = host.handles.iter().map(|node| host.vm.get::<u32>(node, "id").unwrap());
        prop_assert_eq!(ids.collect::<Vec<_>>(), model.handles);
        let alive = host.alive.clone();
        drop(host);
        prop_assert!(alive.lock().unwrap().is_empty());
    }
}
