use upvale::{Error, Frame, Vm};

fn names(frames: &[Frame]) -> Vec<&str> {
    frames.iter().map(Frame::function).collect()
}

#[test]
fn a_throw_site_names_its_function() {
    for body in ["throw 1", "null.size", "throw new Error"] {
        let error = Vm::new().run("main.js", &format!("function fail() {{ {body} }} fail()"));
        assert_eq!(
            error.unwrap_err().exception().unwrap().site.as_ref().unwrap().function(),
            "fail"
        );
    }
}

#[test]
fn a_stop_has_its_frames() {
    let source = |work| {
        format!("function inner() {{ {work} }}\nconst outer = () => [1].map(inner);\nouter()")
    };
    for (builder, work) in [
        (Vm::builder().fuel(10_000), "for (;;);"),
        (Vm::builder().timeout(std::time::Duration::from_millis(50)), "for (;;);"),
        (Vm::builder().max_memory(1 << 20), "for (let list; ; ) list = { list };"),
    ] {
        let error = builder.build().run("main.js", &source(work)).unwrap_err();
        let Error::Stopped { site: Some(site), .. } = &error else { panic!("{error}") };
        assert_eq!(site.function(), "inner");
        assert_eq!(names(error.frames()), ["inner", "outer", ""]);
        let lines: Vec<_> = error.frames()[1].stack_lines().collect();
        assert_eq!(lines, ["Array.map (<anonymous>)", "outer (main.js:2:25)"]);
    }
}

fn mapped(map: &str) -> String {
    let source = format!(
        "function f(){{throw new Error}}f()\n//# sourceMappingURL=data:application/json,{map}"
    );
    let error = Vm::new().run("out/main.js", &source).unwrap_err();
    let frame = &error.frames()[0];
    format!("{frame} {:?}", frame.source_line())
}

#[test]
fn an_inline_source_map_needs_no_loader() {
    let map = r#"{"version":3,"sources":["../src/main.ts"],"sourcesContent":["function fail() {\n  throw new Error\n}"],"names":["fail"],"mappings":"AAAA,SAASA,IACP,MAAM"}"#;
    let expected = r#"fail (src/main.ts:2:9) ("  throw new Error", 8..11)"#;
    assert_eq!(mapped(map), expected);
    let index =
        format!(r#"{{"version":3,"sections":[{{"offset":{{"line":0,"column":0}},"map":{map}}}]}}"#);
    assert_eq!(mapped(&index), expected);
}

#[test]
fn a_source_map_costs_the_same_fuel_whoever_has_read_it() {
    let map = format!(r#"{{"version":3,"sources":["a.ts"],"mappings":"{}"}}"#, "CAAC,".repeat(999));
    let source = format!(
        "var show = () => new Error().stack, fail = () => null.a;
        //# sourceMappingURL=data:application/json,{}",
        map.replace(",\"}", "\"}")
    );
    let loaded = || {
        let mut vm = Vm::new();
        vm.run("main.js", &source).unwrap();
        vm
    };
    let fuel_to_show = |mut vm: Vm| {
        assert!(vm.eval::<String>("show()").unwrap().contains("a.ts"));
        vm.fuel_spent()
    };
    let mut read_by_host = loaded();
    assert!(
        read_by_host.run("call.js", "fail()").unwrap_err().frames()[0].to_string().contains("a.ts")
    );
    assert_eq!(fuel_to_show(read_by_host), fuel_to_show(loaded()));

    let image = loaded().image().unwrap();
    assert_eq!(fuel_to_show(image.spawn()), fuel_to_show(image.spawn()));
}

#[test]
fn a_broken_source_map_is_ignored() {
    let with = |mappings| format!(r#"{{"version":3,"sources":["a.ts"],"mappings":"{mappings}"}}"#);
    let broken =
        ["ACAA", "AADA", "AA", "AAAAA", "AAAAAA", "!", "g", "AA+/////HA", "gggggggggA", ""];
    let deep = r#"{"version":3,"sections":[{"offset":{"line":0,"column":0},"map":"#.repeat(5000);
    for map in
        broken.map(with).into_iter().chain([deep, "[]".to_owned(), with("AAAA").replace('3', "2")])
    {
        assert!(mapped(&map).starts_with("f (out/main.js:1:20)"), "{map:.80}");
    }
    assert_eq!(mapped(&with("AAgBA")), r#"f (out/a.ts:17:1) ("", 0..0)"#);
}

#[test]
fn a_place_in_a_long_line_costs_no_more_than_another() {
    let mut vm = Vm::builder().fuel(400_000).build();
    vm.run("main.js", "const make = eval('/*😀' + ' '.repeat(1e6) + '*/ () => new Error')")
        .unwrap();
    let stack: String =
        vm.eval("for (let i = 0; i < 1000; i++) make().stack; make().stack").unwrap();
    assert!(stack.contains("<eval>:1:1000014"), "{stack}");
}
