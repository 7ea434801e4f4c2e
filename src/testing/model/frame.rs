//! Running statements. What a call has yet to do is an explicit stack, so that a generator can
//! put it aside.

use super::{Capture, EnvironmentId, Evaluated, Model, Value};
use crate::native_stack;
use crate::testing::tree::{
    Binding, Field, Function, Language, Loop, Statement, Type, VariableId, Wait,
};

/// A jump out of the statements under way.
#[derive(Clone, Copy)]
pub(super) enum Exit<'a> {
    Break,
    Continue,
    Return(Value<'a>),
    Throw(Value<'a>),
}

#[derive(Clone, Copy)]
enum Task<'a> {
    /// Spend a call, or return if none is left.
    Begin,
    Run(&'a [Statement]),
    Test(&'a Loop),
    Advance(&'a Loop),
    Catch(VariableId, &'a [Statement]),
    Finally(&'a [Statement]),
    /// Go on with the jump that a `finally` interrupted.
    Exit(Exit<'a>),
}

pub(super) struct Frame<'a> {
    pub function: &'a Function,
    /// The environment of its closure.
    pub around: EnvironmentId,
    /// Set when it has stopped at an `await`.
    pub awaits: Option<Wait>,
    /// The environment of its `var`s.
    base: EnvironmentId,
    /// The next is the last.
    tasks: Vec<(Task<'a>, EnvironmentId)>,
}

impl<'a> Frame<'a> {
    pub fn new(function: &'a Function, around: EnvironmentId, base: EnvironmentId) -> Self {
        let tasks = vec![(Task::Run(&function.body), base), (Task::Begin, base)];
        Frame { function, around, awaits: None, base, tasks }
    }

    pub fn is_suspended(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// The scopes that it is inside.
    pub fn scopes(&self) -> impl Iterator<Item = EnvironmentId> {
        self.tasks.iter().map(|task| task.1)
    }

    /// What it will return or throw when its `finally` blocks end.
    pub fn pending_values(&self) -> impl Iterator<Item = Value<'a>> {
        self.tasks.iter().filter_map(|task| match task.0 {
            Task::Exit(Exit::Return(value) | Exit::Throw(value)) => Some(value),
            _ => None,
        })
    }
}

/// How one step of a frame ended.
enum Step<'a> {
    Next,
    Yield(Value<'a>),
    Await(Wait),
    Exit(Exit<'a>),
}

impl<'a> Model<'a> {
    /// Runs until the frame returns, yields, awaits or throws. It starts by taking `exit`, if given.
    pub(super) fn run(
        &mut self,
        frame: &mut Frame<'a>,
        mut exit: Option<Exit<'a>>,
    ) -> Evaluated<'a> {
        while let Some((task, scope)) = frame.tasks.pop() {
            if let Some(jump) = exit {
                exit = self.unwind(frame, task, scope, jump);
                continue;
            }
            match self.perform(frame, task, scope) {
                Ok(Step::Next) => {}
                Ok(Step::Yield(value)) => return Ok(value),
                Ok(Step::Await(wait)) => {
                    frame.awaits = Some(wait);
                    return Ok(Value::Int(0));
                }
                Ok(Step::Exit(jump)) => exit = Some(jump),
                Err(thrown) => exit = Some(Exit::Throw(thrown)),
            }
        }
        match exit {
            Some(Exit::Return(value)) => Ok(value),
            Some(Exit::Throw(thrown)) => Err(thrown),
            _ => unreachable!("every function ends with a return"),
        }
    }

    fn enter(
        &mut self,
        frame: &mut Frame<'a>,
        body: &'a [Statement],
        around: EnvironmentId,
    ) -> EnvironmentId {
        let scope = self.new_environment(around);
        frame.tasks.push((Task::Run(body), scope));
        scope
    }

    /// Lets `task` meet a jump that is passing. Gives the jump back unless it stops here.
    fn unwind(
        &mut self,
        frame: &mut Frame<'a>,
        task: Task<'a>,
        scope: EnvironmentId,
        exit: Exit<'a>,
    ) -> Option<Exit<'a>> {
        match (task, exit) {
            (Task::Advance(_), Exit::Break) => {}
            (Task::Advance(_), Exit::Continue) => frame.tasks.push((task, scope)),
            (Task::Catch(caught, body), Exit::Throw(thrown)) => {
                let inner = self.enter(frame, body, scope);
                self.bind(inner, caught, thrown);
            }
            (Task::Finally(body), _) => {
                frame.tasks.push((Task::Exit(exit), scope));
                self.enter(frame, body, scope);
            }
            _ => return Some(exit),
        }
        None
    }

    fn perform(
        &mut self,
        frame: &mut Frame<'a>,
        task: Task<'a>,
        scope: EnvironmentId,
    ) -> Result<Step<'a>, Value<'a>> {
        match task {
            Task::Begin if self.calls_left == 0 => {
                return Ok(Step::Exit(Exit::Return(self.blank(frame.function.kind.result()))));
            }
            Task::Begin => self.calls_left -= 1,
            Task::Run([]) | Task::Catch(..) => {}
            Task::Run([first, rest @ ..]) => {
                frame.tasks.push((Task::Run(rest), scope));
                return self.execute(frame, first, scope);
            }
            Task::Test(it) => {
                if self.read(scope, it.counter).int() < it.end {
                    frame.tasks.push((Task::Advance(it), scope));
                    self.enter(frame, &it.body, scope);
                }
            }
            Task::Advance(it) => {
                let next = self.next_turn(scope);
                self.increment(next, it.counter);
                frame.tasks.push((Task::Test(it), next));
            }
            Task::Finally(body) => _ = self.enter(frame, body, scope),
            Task::Exit(exit) => return Ok(Step::Exit(exit)),
        }
        Ok(Step::Next)
    }

    /// JavaScript gives each turn a copy of the scope of the loop's head, and Lox does not.
    fn next_turn(&mut self, head: EnvironmentId) -> EnvironmentId {
        if self.program.language == Language::Lox {
            return head;
        }
        self.environments.push(self.environments[head].clone());
        self.environments.len() - 1
    }

    fn declare(
        &mut self,
        frame: &Frame<'a>,
        scope: EnvironmentId,
        variable: VariableId,
        value: Value<'a>,
    ) {
        let is_var = self.program.variables[variable].binding == Binding::Var;
        self.bind(if is_var { frame.base } else { scope }, variable, value);
    }

    fn execute(
        &mut self,
        frame: &mut Frame<'a>,
        statement: &'a Statement,
        scope: EnvironmentId,
    ) -> Result<Step<'a>, Value<'a>> {
        match statement {
            Statement::Declare(variable, value) | Statement::Unpack(variable, value, _) => {
                let value = self.evaluate(value, scope)?;
                self.declare(frame, scope, *variable, value);
            }
            Statement::Destructure(parts, item) => {
                let item = self.evaluate(item, scope)?;
                for (&part, field) in parts.iter().zip([Field::Link, Field::Run]) {
                    let value = self.get(item, field);
                    self.bind(scope, part, value);
                }
            }
            Statement::Define(name, function, _) => {
                let around = self.enclose(function, scope);
                self.bind(scope, *name, Value::Closure(function, around));
                if self.capture == Capture::ByValue {
                    self.bind(around, *name, Value::Closure(function, around));
                }
            }
            Statement::Evaluate(value) => _ = self.evaluate(value, scope)?,
            Statement::Print(value) => {
                let value = self.evaluate(value, scope)?;
                self.output.push(value.int().to_string());
            }
            Statement::Block(body) => _ = self.enter(frame, body, scope),
            Statement::IfLess(left, right, body) => {
                if self.evaluate(left, scope)?.int() < self.evaluate(right, scope)?.int() {
                    self.enter(frame, body, scope);
                }
            }
            Statement::Loop(it) => {
                let head = self.new_environment(scope);
                self.declare(frame, head, it.counter, Value::Int(0));
                frame.tasks.push((Task::Test(it), head));
            }
            Statement::Try(it) => {
                let finally = it.finally.as_deref().map(Task::Finally);
                let catch = it.catch.as_ref().map(|(caught, body)| Task::Catch(*caught, body));
                frame.tasks.extend(finally.into_iter().chain(catch).map(|task| (task, scope)));
                self.enter(frame, &it.body, scope);
            }
            Statement::Yield(value) => return self.evaluate(value, scope).map(Step::Yield),
            Statement::Await(wait) => return Ok(Step::Await(*wait)),
            Statement::Spawn(_, callee, item) => {
                let (callee, item) = (self.evaluate(callee, scope)?, self.evaluate(item, scope)?);
                native_stack::ensure(|| self.call(callee, item))?;
            }
            Statement::Return(value) => {
                let exit = Exit::Return(self.evaluate(value, scope)?);
                if frame.function.kind != Type::Stream {
                    return Ok(Step::Exit(exit));
                }
                // An async generator awaits what it returns, before any `finally` runs.
                frame.tasks.push((Task::Exit(exit), scope));
                return Ok(Step::Await(Wait::Microtask));
            }
            Statement::Throw(value) => return Err(self.evaluate(value, scope)?),
            Statement::Break => return Ok(Step::Exit(Exit::Break)),
            Statement::Continue => return Ok(Step::Exit(Exit::Continue)),
        }
        Ok(Step::Next)
    }
}
