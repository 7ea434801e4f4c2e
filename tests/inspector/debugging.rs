//! Breakpoints, steps and scopes.

use crate::client::{Target, line, text};
use serde_json::{Value as Json, json};

const JAVASCRIPT: &str = "function make(count) {
  return by => {
    count += by;
    return count;
  };
}
const add = make(10);
for (let by = 1; by <= 3; by++) console.log(add(by));";

const TYPESCRIPT: &str = "function make<T>(count: number): (by: number) => number {
  return (by: number) => {
    count += by as number;
    return count;
  };
}
const add = make<string>(10); interface Unused {}
for (let by = 1; by <= 3; by++) console.log(add(by));";

const LOX: &str = "fun make(count) {
  fun add(by) {
    count = count + by;
    return count;
  }
  return add; }
var add = make(10);
for (var by = 1; by <= 3; by = by + 1) print add(by);";

#[test]
fn a_captured_variable_is_shown_and_changed_in_each_language_and_policy() {
    for file in [
        ("main.js", JAVASCRIPT),
        ("main.mjs", JAVASCRIPT),
        ("main.ts", TYPESCRIPT),
        ("main.lox", LOX),
    ] {
        for policy in ["auto", "upvalue", "linked"] {
            let target = Target::start(&[file], &["--closures", policy, "--gc-stress"]);
            let mut client = target.connect();
            let breakpoint = client.break_at(r"/main\.", 2, "by == 2");
            let pause = client.run_to_pause();
            assert_eq!((line(&pause), &pause["hitBreakpoints"]), (2, &json!([breakpoint])));
            assert_eq!(client.event("Debugger.breakpointResolved")["location"]["columnNumber"], 4);

            let frame = &pause["callFrames"][0];
            let chain = frame["scopeChain"].as_array().unwrap();
            assert_eq!([&chain[0]["type"], &chain[1]["type"]], ["local", "closure"]);
            assert_eq!(client.properties(&chain[0]["object"]), ["by: 2"]);
            assert_eq!(client.properties(&chain[1]["object"]), ["count: 11"]);
            let change = json!({
                "callFrameId": frame["callFrameId"],
                "scopeNumber": 1,
                "variableName": "count",
                "newValue": { "value": 100 },
            });
            client.call("Debugger.setVariableValue", change);
            assert_eq!(client.evaluate(&pause, "count = count + by")["value"], 102);
            assert_eq!(line(&client.go("Debugger.stepOver")), 3);
            assert_eq!(
                client.properties_of_stale(&chain[0]["object"]),
                "Could not find object with given id"
            );
            assert_eq!(line(&client.go("Debugger.stepOut")), 7);
            assert_eq!(target.finish(client), (Some(0), "11\n104\n107\n".to_owned()), "{file:?}");
        }
    }
}

impl crate::client::Client {
    fn properties_of_stale(&mut self, object: &Json) -> Json {
        let params = json!({ "objectId": object["objectId"] });
        self.try_call("Runtime.getProperties", params)["error"]["message"].take()
    }
}

#[test]
fn an_imported_module_takes_a_breakpoint_before_it_runs() {
    let files =
        [("main.mjs", "import './lib.mjs';\nvoid 0;"), ("lib.mjs", "let a = 1;\n'😀'; a++;\na++;")];
    let target = Target::start(&files, &[]);
    let mut client = target.connect();
    let at = json!({ "urlRegex": "^file:///.*/lib.mjs$", "lineNumber": 1, "columnNumber": 1 });
    client.call("Debugger.setBreakpointByUrl", at);
    let pause = client.run_to_pause();
    let location = &pause["callFrames"][0]["location"];
    assert_eq!([&location["lineNumber"], &location["columnNumber"]], [1, 6]);
    let source =
        client.call("Debugger.getScriptSource", json!({ "scriptId": location["scriptId"] }));
    assert_eq!(source["scriptSource"], files[1].1);
    let possible = client.call("Debugger.getPossibleBreakpoints", json!({ "start": location }));
    assert_eq!(possible["locations"].as_array().unwrap().len(), 2);
    client.call("Debugger.continueToLocation", json!({ "location": possible["locations"][1] }));
    let pause = client.event("Debugger.paused");
    assert_eq!(client.evaluate(&pause, "a")["value"], 2);
}

#[test]
fn a_source_map_is_named_to_the_client() {
    let target = Target::start(&[("main.js", "void 0;\n//# sourceMappingURL=main.js.map")], &[]);
    let mut client = target.connect();
    client.go("Runtime.runIfWaitingForDebugger");
    assert_eq!(client.event("Debugger.scriptParsed")["sourceMapURL"], "main.js.map");
}

#[test]
fn an_uncaught_exception_pauses_and_is_reported() {
    let source =
        "try { throw 1; } catch {}\n(function (why) {\nthrow new RangeError(why); })('far');";
    let target = Target::start(&[("main.js", source)], &[]);
    let mut client = target.connect();
    client.call("Debugger.setPauseOnExceptions", json!({ "state": "uncaught" }));
    let pause = client.run_to_pause();
    assert_eq!(
        (line(&pause), &pause["reason"], &pause["data"]["uncaught"]),
        (2, &json!("exception"), &json!(true))
    );
    assert!(text(&pause["data"]).starts_with("RangeError: far"));
    assert_eq!(client.evaluate(&pause, "why")["value"], "far");
    client.call("Debugger.resume", json!({}));
    assert_eq!(client.event("Runtime.exceptionThrown")["exceptionDetails"]["lineNumber"], 2);
    client.event("Runtime.executionContextDestroyed");
    assert_eq!(target.finish(client).0, Some(1));
}

#[test]
fn a_running_program_can_be_joined_and_paused() {
    let busy = "var done = false;\nwhile (!done);";
    let idle =
        "var done = false; const timer = setInterval(() =>\ndone && clearInterval(timer), 20);";
    for source in [busy, idle] {
        let target = Target::start(&[("main.js", source)], &["--inspect=0"]);
        let mut client = target.connect();
        let mut pause = client.go("Debugger.pause");
        while line(&pause) == 0 {
            pause = client.go("Debugger.stepInto");
        }
        client.evaluate(&pause, "console.log('ending'), done = true");
        assert_eq!(client.event("Runtime.consoleAPICalled")["args"][0]["value"], "ending");
        assert_eq!(target.finish(client), (Some(0), "ending\n".to_owned()));
    }
}

#[test]
fn the_limits_hold_for_what_a_client_evaluates_and_spare_the_script() {
    let target =
        Target::start(&[("main.js", "void 0; debugger; console.log('on')")], &["--timeout", "1s"]);
    let mut client = target.connect();
    client.run_to_pause();
    let answer = client.try_call("Runtime.evaluate", json!({ "expression": "for (;;);" }));
    assert_eq!(answer["error"]["message"], "the script reached its timeout");
    assert_eq!(target.finish(client), (Some(0), "on\n".to_owned()));
}
