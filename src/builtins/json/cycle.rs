//! The message for a value that contains itself, in V8's words.

use crate::heap::{Ctx, Key, Object, Value};

/// An open container, and the key of the member that is being written: a string, or an index.
pub type Step<'gc> = (Object<'gc>, Value<'gc>);

/// `cycle` leads from a container back to itself.
pub fn describe_cycle<'gc>(cx: Ctx<'gc>, cycle: &[Step<'gc>]) -> String {
    let object = |object: Object<'gc>| {
        let class =
            object.get_without_script(cx, cx.key(Key::CONSTRUCTOR)).and_then(Value::as_object);
        let name = class.and_then(|it| it.get_without_script(cx, cx.key(Key::NAME))?.as_string());
        let name = name.map_or("Object".to_owned(), |name| name.excerpt(cx));
        format!("object with constructor '{name}'")
    };
    let key = |key: Value<'gc>| match key.as_string() {
        Some(name) => format!("property '{}'", name.excerpt(cx)),
        None => format!("index {}", key.as_number().unwrap_or(0.0)),
    };
    let mut text = "Converting circular structure to JSON".to_owned();
    text += &format!("\n    --> starting at {}", object(cycle[0].0));
    for (at, pair) in cycle.windows(2).enumerate() {
        if at < 2 || at == cycle.len() - 2 {
            text += &format!("\n    |     {} -> {}", key(pair[0].1), object(pair[1].0));
        } else if at == 2 {
            text += "\n    |     ...";
        }
    }
    text + &format!("\n    --- {} closes the circle", key(cycle[cycle.len() - 1].1))
}
