//! What a text is parsed as.

use super::Deferral;
use crate::syntax::{Atom, Source};
use crate::text::{Text, Units};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Script,
    Module,
    /// A module if it has an `import` or `export` declaration, and otherwise a script.
    ScriptOrModule,
    /// The body of a function of [`Atom::COMMONJS`]. The program is one statement: that function.
    CommonJs,
    Eval,
    /// A script typed at a prompt. It may use `await`, and is an expression if it opens with `{`
    /// and can be one.
    Entry,
    /// Text from [`function_source`]. The program is one statement: a function expression with no
    /// name, since `anonymous` is not a variable inside it.
    Function {
        parameters_end: u32,
    },
}

/// The goal, and for direct `eval` what the calling code allows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'o> {
    pub goal: Goal,
    /// The byte at which the text begins.
    pub start: u32,
    pub deferral: Deferral,
    pub is_strict: bool,
    pub allows_new_target: bool,
    pub allows_super_property: bool,
    pub allows_super_call: bool,
    /// Forbids `arguments`, as in a field initializer or a static block.
    pub in_field_initializer: bool,
    /// The private names in scope, each with its `#`.
    pub private_names: &'o [Atom],
}

/// Builds the text for `new Function` and its kin. `prefix` is `function`, `async function*` or the
/// like, and `parameters` are already joined by commas. The goal rejects parameters or a body that
/// are valid only together.
pub fn function_source(
    name: &str,
    prefix: &str,
    parameters: Units<'_>,
    body: Units<'_>,
) -> (Source, Goal) {
    let mut text = Text::from(prefix);
    text.push_str(" anonymous(");
    text.push_units(parameters);
    text.push_str("\n");
    let parameters_end = Source::from_units(name, text.units()).bytes().len() as u32;
    text.push_str(") {\n");
    text.push_units(body);
    text.push_str("\n}");
    (Source::from_units(name, text.units()), Goal::Function { parameters_end })
}
