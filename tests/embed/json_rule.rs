//! The rule for values: what round-trips through `serde_json` round-trips here, and what it refuses
//! as the wrong shape is refused.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::marker::PhantomData;
use upvale::{Bytes, Context, Function, Limit, Result, Vm};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Id(i64);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Access {
    Allow,
    Deny,
}

/// Each of serde's forms, as a variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Typed {
    Bare,
    Unit(()),
    Markers(Marker, PhantomData<u8>),
    Flag(bool),
    Small(i8),
    Wide { unsigned: u64, signed: i64 },
    Float(f64),
    Letter(char),
    Text(String),
    Bytes(Bytes),
    Pair([u8; 2]),
    Access(Access),
    Outcome(std::result::Result<(), String>),
    Json(Json),
    Maybe(Option<Box<Typed>>),
    List(Vec<Typed>),
    Record(Box<Record>),
    Tagged(Box<Tagged>),
    Adjacent(Box<Adjacent>),
    Untagged(Box<Untagged>),
    ByName(BTreeMap<String, Typed>),
    ByNumber(BTreeMap<u64, Typed>),
    ByFlag(BTreeMap<bool, Typed>),
    ById(BTreeMap<Id, Typed>),
    ByAccess(BTreeMap<Access, Typed>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Record {
    first: Typed,
    nothing: (),
    #[serde(flatten)]
    rest: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged {
    Leaf { data: Bytes },
    Node { inner: Typed },
    Wrap { inner: Box<Tagged> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "tag", content = "content")]
enum Adjacent {
    Empty,
    Full(Typed),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Text(String),
    List(Vec<Untagged>),
    Other { other: Typed },
}

fn name() -> impl Strategy<Value = String> {
    let names = ["", "a", "é😀", "0", "01", "-1", "1.5", "true", "__proto__", "toJSON", "Allow"];
    proptest::sample::select(names.to_vec()).prop_map(String::from)
}

/// A script has one type of number, so there is no `1.0` here.
fn json() -> impl Strategy<Value = Json> {
    let fraction = any::<i32>().prop_map(|whole| json!(f64::from(whole) + 0.5));
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        (-2..300).prop_map(Json::from),
        any::<u64>().prop_map(Json::from),
        fraction,
        name().prop_map(Json::from),
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Json::from),
            btree_map(name(), inner, 0..3).prop_map(|entries| json!(entries)),
        ]
    })
}

fn typed() -> impl Strategy<Value = Typed> {
    let bytes = || vec(any::<u8>(), 0..4).prop_map(Bytes);
    let access = || prop_oneof![Just(Access::Allow), Just(Access::Deny)];
    let leaf = prop_oneof![
        Just(Typed::Bare),
        Just(Typed::Unit(())),
        Just(Typed::Markers(Marker, PhantomData)),
        Just(Typed::Maybe(None)),
        Just(Typed::Adjacent(Adjacent::Empty.into())),
        any::<bool>().prop_map(Typed::Flag),
        any::<i8>().prop_map(Typed::Small),
        any::<(u64, i64)>().prop_map(|(unsigned, signed)| Typed::Wide { unsigned, signed }),
        any::<f64>().prop_map(Typed::Float),
        any::<char>().prop_map(Typed::Letter),
        name().prop_map(Typed::Text),
        bytes().prop_map(Typed::Bytes),
        bytes().prop_map(|data| Typed::Tagged(Tagged::Leaf { data }.into())),
        any::<[u8; 2]>().prop_map(Typed::Pair),
        access().prop_map(Typed::Access),
        proptest::result::maybe_ok(Just(()), name()).prop_map(Typed::Outcome),
        json().prop_map(Typed::Json),
    ];
    leaf.prop_recursive(3, 16, 3, move |inner| {
        let record = |(first, rest)| Typed::Record(Record { first, nothing: (), rest }.into());
        let untagged =
            |(text, other)| Untagged::List(vec![Untagged::Text(text), Untagged::Other { other }]);
        prop_oneof![
            inner.clone().prop_map(|it| Typed::Maybe(Some(it.into()))),
            vec(inner.clone(), 0..3).prop_map(Typed::List),
            (inner.clone(), btree_map(name(), any::<u32>(), 0..3)).prop_map(record),
            inner.clone().prop_map(|inner| Typed::Tagged(Tagged::Node { inner }.into())),
            inner.clone().prop_map(|it| Typed::Adjacent(Adjacent::Full(it).into())),
            (name(), inner.clone()).prop_map(move |it| Typed::Untagged(untagged(it).into())),
            btree_map(name(), inner.clone(), 0..3).prop_map(Typed::ByName),
            btree_map(any::<u64>(), inner.clone(), 0..3).prop_map(Typed::ByNumber),
            btree_map(any::<bool>(), inner.clone(), 0..3).prop_map(Typed::ByFlag),
            btree_map(any::<i64>().prop_map(Id), inner.clone(), 0..3).prop_map(Typed::ById),
            btree_map(access(), inner, 0..3).prop_map(Typed::ByAccess),
        ]
    })
}

fn through_script<T: DeserializeOwned>(value: impl Serialize) -> Result<T> {
    let mut vm = Vm::new();
    vm.set_global("it", value).and_then(|()| vm.global("it"))
}

/// Follows `path` into the value, and puts `part` there: in place of what it finds, or beside it.
fn damage(value: &mut Json, path: &[usize], (name, part): (String, Json)) {
    match (value, path) {
        (Json::Array(items), [0]) => items.push(part),
        (Json::Object(entries), [0]) => _ = entries.insert(name, part),
        (Json::Array(items), [step, rest @ ..]) if !items.is_empty() => {
            let at = step % items.len();
            damage(&mut items[at], rest, (name, part));
        }
        (Json::Object(entries), [step, rest @ ..]) if !entries.is_empty() => {
            let at = step % entries.len();
            damage(entries.values_mut().nth(at).unwrap(), rest, (name, part));
        }
        (value, _) => *value = part,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_round_trips_through_json_round_trips(value in typed()) {
        let text = serde_json::to_string(&value).unwrap();
        if serde_json::from_str::<Typed>(&text).is_ok_and(|back| back == value) {
            prop_assert_eq!(through_script::<Typed>(&value).unwrap(), value);
        }
    }

    #[test]
    fn what_json_refuses_is_refused(value in typed(), path in vec(0..3_usize, 0..6), part in (name(), json())) {
        let mut damaged = json!(value);
        damage(&mut damaged, &path, part);
        if serde_json::from_str::<Typed>(&damaged.to_string()).is_err() {
            prop_assert!(through_script::<Typed>(&damaged).is_err(), "{damaged}");
        }
    }
}

#[test]
fn null_is_null_and_only_a_whole_unit_is_undefined() -> Result<()> {
    let mut vm = Vm::new();
    vm.set_global("given", json!({ "a": null }))?;
    vm.define("nothing", || {})?;
    vm.define("fine", || Ok::<_, String>(()))?;
    vm.define("done", |vm: &mut Context| vm.collect())?;
    vm.define("json", || Json::Null)?;
    let shown: String =
        vm.eval("[given.a, json(), nothing(), fine(), done()].map(String).join()")?;
    assert_eq!(shown, "null,null,undefined,undefined,undefined");
    assert_eq!(vm.global::<Json>("given")?, json!({ "a": null }));
    Ok(())
}

#[test]
fn wrong_shapes_are_refused() {
    fn refused<T: DeserializeOwned + Debug>(source: &str) {
        Vm::new().eval::<T>(source).expect_err(source);
    }
    refused::<[u8; 2]>("[1, 2, 3]");
    refused::<Typed>("({ Small: 1, Flag: true })");
    refused::<Access>("({ Allow: 1 })");
    refused::<Access>("['Allow']");
    refused::<Tagged>("({ type: 0, data: [] })");
    for name in ["", " 1", "01", "+1", "1.0", "0x1", "-0"] {
        refused::<BTreeMap<i32, u8>>(&format!("({{ '{name}': 1 }})"));
    }
    refused::<BTreeMap<String, u8>>("({ method() {} })");
    refused::<Json>("() => {}");
}

#[test]
fn objects_are_read_as_json_would_write_them() -> Result<()> {
    let mut vm = Vm::new();
    let source = "var it = { method() {}, symbol: Symbol(), date: new Date(0), count: Object(2),
        list: [() => {}, undefined, { toJSON: key => key }], gone: { toJSON() {} },
        once: { calls: 0, toJSON() { this.calls++; return this } } }; it";
    let expected = json!({ "date": "1970-01-01T00:00:00.000Z", "count": 2, "list": [null, null, "2"], "once": { "calls": 1 } });
    assert_eq!(vm.eval::<Json>(source)?, expected);
    assert_eq!(json!(vm.eval::<BTreeMap<String, Json>>(source)?), expected);
    assert_eq!(
        vm.eval::<(String, u8)>("[it.date, it.date]")?,
        ("1970-01-01T00:00:00.000Z".into(), 0)
    );
    assert_eq!(vm.eval::<BTreeMap<String, Function>>("({ method() {} })")?.len(), 1);
    let leaf = vm.eval::<Tagged>("({ type: 'Leaf', data: Uint8Array.of(7).buffer })")?;
    assert_eq!(leaf, Tagged::Leaf { data: Bytes(vec![7]) });
    Ok(())
}

#[test]
fn what_serde_buffers_is_bounded_in_depth_and_size() {
    let nested = |depth, core: &str, layer: &str| {
        format!("var it = {core}; for (let i = 0; i < {depth}; i++) it = {layer}; it")
    };
    let tagged = |depth| nested(depth, "{ type: 'Leaf', data: [] }", "{ type: 'Wrap', inner: it }");
    let mut vm = Vm::builder().max_memory(4 << 20).build();
    vm.eval::<Tagged>(&tagged(126)).unwrap();
    assert!(vm.eval::<Tagged>(&tagged(700)).unwrap_err().to_string().contains("too deeply"));
    vm.eval::<Json>(&tagged(700)).unwrap();

    let wide = |depth| nested(depth, "'x'.repeat(1e6)", "[it]");
    vm.eval::<Untagged>(&wide(3)).unwrap();
    assert_eq!(vm.eval::<Untagged>(&wide(100)).unwrap_err().limit(), Some(Limit::Memory));
    vm.eval::<Untagged>(&wide(400)).unwrap_err();
}

#[test]
fn a_newtype_that_holds_itself_is_bounded() {
    #[derive(Debug, Deserialize)]
    struct Chain(#[expect(dead_code)] Option<Box<Chain>>);
    Vm::new().eval::<Chain>("1").unwrap_err();
}
