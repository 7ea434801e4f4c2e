//! Which variables the code being made can name, and what each function captures.

use crate::testing::tree::{Binding, Type, Variable, VariableId};

/// How much had been declared and used when a scope opened.
#[derive(Clone, Copy)]
struct Mark {
    declared: usize,
    uses: usize,
}

/// What is known of a variable while its program is being made.
struct History {
    /// How many functions lie around its declaration.
    owner: usize,
    /// The count of all uses just after its latest.
    last_use: usize,
    is_assignable: bool,
}

#[derive(Default)]
pub struct Scopes {
    variables: Vec<Variable>,
    histories: Vec<History>,
    /// The variables of the open scopes, hidden ones included, from the outside in.
    declared: Vec<VariableId>,
    scopes: Vec<Mark>,
    /// The free variables of each open function.
    functions: Vec<Vec<VariableId>>,
    uses: usize,
}

impl Scopes {
    pub fn into_variables(self) -> Vec<Variable> {
        self.variables
    }

    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    pub fn open(&mut self) {
        self.scopes.push(Mark { declared: self.declared.len(), uses: self.uses });
    }

    pub fn close(&mut self) {
        let mark = self.scopes.pop().expect("a scope is open");
        self.declared.truncate(mark.declared);
    }

    pub fn open_function(&mut self) {
        self.functions.push(Vec::new());
    }

    /// Gives the function's free variables.
    pub fn close_function(&mut self) -> Vec<VariableId> {
        self.functions.pop().expect("a function is open")
    }

    /// Declares a variable, with the name of `hides` or a new one.
    pub fn declare(
        &mut self,
        kind: Type,
        binding: Binding,
        hides: Option<VariableId>,
    ) -> VariableId {
        let id = self.variables.len();
        let stem = match kind {
            Type::Int => "n",
            Type::Item => "item",
            Type::Action => "act",
            Type::Maker => "make",
            Type::Producer => "produce",
            Type::Generator => "source",
            Type::Task => "task",
            Type::Stream => "stream",
            Type::Class => "Kind",
        };
        let name =
            hides.map_or_else(|| format!("{stem}{id}"), |it| self.variables[it].name.clone());
        self.variables.push(Variable { name, kind, binding, is_captured: false });
        let is_assignable = binding != Binding::Const;
        self.histories.push(History { owner: self.functions.len(), last_use: 0, is_assignable });
        self.declared.push(id);
        id
    }

    pub fn forbid_assignment(&mut self, id: VariableId) {
        self.histories[id].is_assignable = false;
    }

    pub fn is_assignable(&self, id: VariableId) -> bool {
        self.histories[id].is_assignable
    }

    pub fn binding(&self, id: VariableId) -> Binding {
        self.variables[id].binding
    }

    pub fn is_captured(&self, id: VariableId) -> bool {
        self.variables[id].is_captured
    }

    /// Whether it belongs to a function around the innermost one.
    pub fn is_outer(&self, id: VariableId) -> bool {
        self.binding(id) != Binding::Global && self.histories[id].owner < self.functions.len()
    }

    /// The variables of a type that a name can reach, the innermost first.
    pub fn visible(&self, kind: Type) -> Vec<VariableId> {
        let mut found: Vec<VariableId> = Vec::new();
        for &id in self.declared.iter().rev().filter(|&&id| self.variables[id].kind == kind) {
            if found.iter().all(|&inner| self.variables[inner].name != self.variables[id].name) {
                found.push(id);
            }
        }
        found
    }

    /// A variable that the innermost scope may hide. JavaScript hides it from the scope's start,
    /// so the scope must not have used it yet.
    pub fn hideable(&self, kind: Type) -> Option<VariableId> {
        let mark = self.scopes.last()?;
        self.visible(kind).into_iter().find(|id| {
            self.declared[..mark.declared].contains(id)
                && self.histories[*id].last_use <= mark.uses
                && matches!(self.binding(*id), Binding::Let | Binding::Const)
        })
    }

    pub fn note_use(&mut self, id: VariableId) {
        self.uses += 1;
        self.histories[id].last_use = self.uses;
        if self.is_outer(id) {
            self.variables[id].is_captured = true;
            for free in &mut self.functions[self.histories[id].owner..] {
                if !free.contains(&id) {
                    free.push(id);
                }
            }
        }
    }
}
