//! Evaluation, objects and profiles.

use crate::client::{Client, Target, text};
use serde_json::{Value as Json, json};

fn paused_in(source: &str) -> (Target, Client, Json) {
    let target = Target::start(&[("main.js", &format!("void 0;\n{source}"))], &[]);
    let mut client = target.connect();
    let pause = client.run_to_pause();
    (target, client, pause)
}

#[test]
fn values_are_described_without_running_script() {
    let (target, mut client, pause) = paused_in("debugger;");
    let described = [
        ("-0", "-0"),
        ("2n ** 70n", "1180591620717411303424n"),
        ("Symbol('s')", "Symbol(s)"),
        ("[1, , 3]", "Array(3)"),
        ("new (class Cart {})", "Cart"),
        ("/a/g", "/a/g"),
        ("a => a", "a => a"),
        ("new Proxy({}, new Proxy({}, { get() { print('trap'); } }))", "Proxy"),
        ("({ get loud() { print('getter'); } })", "Object"),
    ];
    for (expression, description) in described {
        let value = client.evaluate(&pause, expression);
        assert_eq!(text(&value), description);
        value.get("objectId").inspect(|_| _ = client.properties(&value));
    }
    let map = client.evaluate(&pause, "Object.assign(new Map([[1, 2]]), { tag: 'x' })");
    assert_eq!(
        map["preview"]["properties"],
        json!([{ "name": "tag", "type": "string", "value": "x" }])
    );
    assert_eq!(
        client.properties(&map),
        [r#"tag: "x""#, "[[Entries]]: Array(1)", "[[Prototype]]: Map"]
    );
    assert_eq!(target.finish(client), (Some(0), String::new()));
}

#[test]
fn an_evaluation_that_must_have_no_effects_has_none() {
    let (_target, mut client, pause) =
        paused_in("let box = { n: 1, get next() { return ++this.n; } }; debugger;");
    let mut peek = |expression| {
        let params = json!({ "expression": expression, "throwOnSideEffect": true });
        text(&client.call("Runtime.evaluate", params)["result"])
    };
    for expression in ["box.n++", "box.next", "box = 0"] {
        assert!(peek(expression).starts_with("EvalError: Possible side-effect"));
    }
    assert_eq!(peek("box.n"), "1");
    assert_eq!(
        client.properties(&pause["callFrames"][0]["scopeChain"][1]["object"]),
        ["box: Object"]
    );
}

#[test]
fn functions_are_called_on_objects_and_promises_are_awaited() {
    let (_target, mut client, pause) = paused_in("debugger; setInterval(() => {}, 5);");
    let object = client.evaluate(&pause, "({ size: 4 })");
    let call = json!({
        "objectId": object["objectId"],
        "functionDeclaration": "function (a, b) { return [this.size * a, String(b)]; }",
        "arguments": [{ "value": 2 }, { "unserializableValue": "-7n" }],
        "returnByValue": true,
    });
    assert_eq!(client.call("Runtime.callFunctionOn", call)["result"]["value"], json!([8, "-7"]));
    client.call("Debugger.resume", json!({}));
    let late = json!({ "expression": "new Promise(done => setTimeout(done, 10, 5))", "awaitPromise": true });
    assert_eq!(client.call("Runtime.evaluate", late)["result"]["value"], 5);
}

#[test]
fn a_released_object_is_freed() {
    let (_target, mut client, _) = paused_in("debugger;");
    let used = |client: &mut Client| {
        client.call("HeapProfiler.collectGarbage", json!({}));
        client.call("Runtime.getHeapUsage", json!({}))["usedSize"].as_u64().unwrap()
    };
    client.call(
        "Runtime.evaluate",
        json!({ "expression": "new ArrayBuffer(5e6)", "objectGroup": "g" }),
    );
    assert!(used(&mut client) > 5_000_000);
    client.call("Runtime.releaseObjectGroup", json!({ "objectGroup": "g" }));
    assert!(used(&mut client) < 1_000_000);
}

#[test]
fn a_heap_snapshot_has_what_a_paused_frame_holds() {
    let (_target, mut client, _) =
        paused_in("(function () { const held = new (class Basket {}); debugger; })()");
    client.call("HeapProfiler.takeHeapSnapshot", json!({}));
    let chunks = client.events("HeapProfiler.addHeapSnapshotChunk");
    let text: String = chunks.iter().map(|event| event["chunk"].as_str().unwrap()).collect();
    let snapshot: Json = text.parse().unwrap();
    assert!(snapshot["strings"].as_array().unwrap().contains(&json!("Basket")));
}

#[test]
fn profiles_name_functions_by_the_scripts_that_the_client_knows() {
    let source = "function fill() { for (let i = 0; i < 50000; i++) globalThis.last = [i]; } debugger; fill(); debugger;";
    let (_target, mut client, pause) = paused_in(source);
    client.call("Profiler.start", json!({}));
    client.call("HeapProfiler.startSampling", json!({}));
    client.go("Debugger.resume");
    let frame = &pause["callFrames"][0];
    let expected = json!({
        "functionName": "fill",
        "scriptId": frame["location"]["scriptId"],
        "url": frame["url"],
        "lineNumber": 1,
        "columnNumber": 0,
    });
    let nodes = client.call("Profiler.stop", json!({}))["profile"]["nodes"].take();
    assert!(nodes.as_array().unwrap().iter().any(|node| node["callFrame"] == expected), "{nodes}");
    let sampled = client.call("HeapProfiler.stopSampling", json!({}))["profile"].to_string();
    assert!(sampled.contains(r#""fill""#) && sampled.contains("file://"), "{sampled}");
    assert!(client.try_call("Profiler.stop", json!({}))["error"].is_object());
}

#[test]
fn the_times_of_a_profile_are_exact_in_milliseconds() {
    let (_target, mut client, _) = paused_in("debugger; for (let i = 0; i < 2e5; i++); debugger;");
    client.call("Profiler.setSamplingInterval", json!({ "interval": 100 }));
    client.call("Profiler.start", json!({}));
    client.go("Debugger.resume");
    let profile = client.call("Profiler.stop", json!({}))["profile"].take();
    let deltas = profile["timeDeltas"].as_array().unwrap();
    assert!(deltas.len() > 1, "{profile}");
    for time in deltas.iter().chain([&profile["startTime"]]) {
        assert_eq!(time.as_u64().unwrap() % 125, 0, "{profile}");
    }
}
