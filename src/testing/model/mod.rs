//! The reference model: a tree walker in which a function is its code plus the environment where
//! it was made. It frees nothing, and shares no code with the compiler or the VM.

mod frame;
mod jobs;
mod reach;

pub use reach::{Alive, Bounds};

use super::tree::*;
use crate::native_stack;
use frame::{Exit, Frame};
use jobs::Microtask;
use std::collections::VecDeque;

/// What a closure takes from the scopes around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    /// The variables themselves, as both languages require.
    ByReference,
    /// Copies of their values. This is wrong, and shows that programs can tell the difference.
    ByValue,
}

/// What a program must do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prediction {
    /// The lines that it prints, apart from those that start with `alive`.
    pub output: Vec<String>,
    /// The items that outlive each job, the one that drops the roots included.
    pub alive: Vec<Alive>,
}

impl Program {
    /// Runs the program in the reference model.
    pub fn predict(&self, capture: Capture) -> Prediction {
        let mut model = Model::new(self, capture);
        let mut alive = Vec::new();
        for job in &self.jobs {
            model.run_job(job);
            alive.push(model.alive());
        }
        for (job, alive) in alive.iter_mut().enumerate() {
            alive.require(|item| model.items[item - 1].last_job > job);
        }
        // The job that drops the roots prints this.
        model.output.push(0.to_string());
        alive.push(Alive::default());
        Prediction { output: model.output, alive }
    }
}

/// Each of these is an index into a table of the [`Model`].
type EnvironmentId = usize;
type ItemId = usize;
type GeneratorId = usize;

const GLOBAL: EnvironmentId = 0;

#[derive(Clone, Copy)]
enum Value<'a> {
    Int(u32),
    Item(ItemId),
    /// The action that does nothing.
    Zero,
    Closure(&'a Function, EnvironmentId),
    Generator(GeneratorId),
}

impl Value<'_> {
    fn int(self) -> u32 {
        let Value::Int(value) = self else { unreachable!("programs are well typed") };
        value
    }
}

/// A value, or what was thrown.
type Evaluated<'a> = Result<Value<'a>, Value<'a>>;

#[derive(Clone)]
struct Environment<'a> {
    parent: Option<EnvironmentId>,
    values: Vec<(VariableId, Value<'a>)>,
}

struct Item<'a> {
    link: Value<'a>,
    run: Value<'a>,
    /// An instance holds its class, through its prototype.
    class: Value<'a>,
    /// The last job that used one of its fields.
    last_job: usize,
}

struct Model<'a> {
    program: &'a Program,
    capture: Capture,
    environments: Vec<Environment<'a>>,
    items: Vec<Item<'a>>,
    /// The frame of each generator that is suspended.
    generators: Vec<Option<Frame<'a>>>,
    microtasks: VecDeque<Microtask<'a>>,
    /// The frames that await the next job.
    waiting: Vec<Frame<'a>>,
    job: usize,
    calls_left: u32,
    output: Vec<String>,
}

impl<'a> Model<'a> {
    fn new(program: &'a Program, capture: Capture) -> Self {
        let mut model = Model {
            program,
            capture,
            environments: vec![Environment { parent: None, values: Vec::new() }],
            items: Vec::new(),
            generators: Vec::new(),
            microtasks: VecDeque::new(),
            waiting: Vec::new(),
            job: 0,
            calls_left: 0,
            output: Vec::new(),
        };
        for &global in &program.globals {
            let value = model.blank(program.variables[global].kind);
            model.bind(GLOBAL, global, value);
        }
        model
    }

    fn run_job(&mut self, job: &'a Function) {
        self.calls_left = CALLS_PER_JOB;
        self.wake_waiting();
        let ending = self.call(Value::Closure(job, GLOBAL), Value::Int(1));
        let line = self.describe(ending);
        self.output.push(line);
        self.run_microtasks();
        self.job += 1;
    }

    /// The line that is printed for the end of a job or a task.
    fn describe(&mut self, ending: Evaluated<'a>) -> String {
        match ending {
            Ok(result) => result.int().to_string(),
            Err(thrown) => format!("threw {}", self.get(thrown, Field::Id).int()),
        }
    }

    fn new_environment(&mut self, parent: EnvironmentId) -> EnvironmentId {
        self.environments.push(Environment { parent: Some(parent), values: Vec::new() });
        self.environments.len() - 1
    }

    /// Declaring a `var` again only assigns it.
    fn bind(&mut self, environment: EnvironmentId, variable: VariableId, value: Value<'a>) {
        let values = &mut self.environments[environment].values;
        values.retain(|entry| entry.0 != variable);
        values.push((variable, value));
    }

    fn chain(&self, start: EnvironmentId) -> impl Iterator<Item = EnvironmentId> {
        std::iter::successors(Some(start), |&inner| self.environments[inner].parent)
    }

    /// The environment that holds `variable`, and its value.
    fn find(
        &self,
        start: EnvironmentId,
        variable: VariableId,
    ) -> Option<(EnvironmentId, Value<'a>)> {
        self.chain(start).find_map(|home| {
            let entry = self.environments[home].values.iter().find(|entry| entry.0 == variable)?;
            Some((home, entry.1))
        })
    }

    fn read(&self, start: EnvironmentId, variable: VariableId) -> Value<'a> {
        self.find(start, variable).expect("variables are initialised before use").1
    }

    fn assign(
        &mut self,
        start: EnvironmentId,
        variable: VariableId,
        value: Value<'a>,
    ) -> Value<'a> {
        let (home, _) = self.find(start, variable).expect("variables are initialised before use");
        self.bind(home, variable, value);
        value
    }

    fn increment(&mut self, start: EnvironmentId, variable: VariableId) -> Value<'a> {
        self.assign(start, variable, Value::Int(self.read(start, variable).int() + 1))
    }

    /// The environment of a new closure that is made in `around`.
    fn enclose(&mut self, function: &Function, around: EnvironmentId) -> EnvironmentId {
        if self.capture == Capture::ByReference {
            return around;
        }
        let copy = self.new_environment(GLOBAL);
        for &variable in &function.free {
            if let Some((_, value)) = self.find(around, variable) {
                self.bind(copy, variable, value);
            }
        }
        copy
    }

    fn blank(&mut self, kind: Type) -> Value<'a> {
        match kind {
            Type::Int => Value::Int(0),
            Type::Item => self.new_item(Value::Zero),
            Type::Generator => self.new_generator(None),
            _ => Value::Zero,
        }
    }

    fn new_item(&mut self, run: Value<'a>) -> Value<'a> {
        let item = Value::Item(self.items.len());
        self.items.push(Item { link: item, run, class: Value::Zero, last_job: self.job });
        item
    }

    fn new_generator(&mut self, frame: Option<Frame<'a>>) -> Value<'a> {
        self.generators.push(frame);
        Value::Generator(self.generators.len() - 1)
    }

    fn touch(&mut self, item: Value<'a>) -> (ItemId, &mut Item<'a>) {
        let Value::Item(id) = item else { unreachable!("programs are well typed") };
        self.items[id].last_job = self.job;
        (id, &mut self.items[id])
    }

    fn get(&mut self, item: Value<'a>, field: Field) -> Value<'a> {
        let (id, item) = self.touch(item);
        match field {
            Field::Id => Value::Int(id as u32 + 1),
            Field::Link => item.link,
            Field::Run => item.run,
        }
    }

    fn evaluate(&mut self, expression: &'a Expression, scope: EnvironmentId) -> Evaluated<'a> {
        let mut part = |part| self.evaluate(part, scope);
        Ok(match expression {
            Expression::Int(value) => Value::Int(*value),
            Expression::Blank(kind) => self.blank(*kind),
            Expression::Read(variable) => self.read(scope, *variable),
            Expression::Assign(variable, value) => {
                let value = part(value)?;
                self.assign(scope, *variable, value)
            }
            Expression::Increment(variable) => self.increment(scope, *variable),
            Expression::Sum(left, right) => {
                Value::Int((part(left)?.int() + part(right)?.int()) % MODULUS)
            }
            Expression::NewItem(run) => {
                let run = part(run)?;
                self.new_item(run)
            }
            Expression::Construct(class) => {
                let class = part(class)?;
                let instance = self.new_item(Value::Zero);
                self.touch(instance).1.class = class;
                native_stack::ensure(|| self.call(class, instance))?;
                instance
            }
            Expression::Get(item, field) => {
                let item = part(item)?;
                self.get(item, *field)
            }
            Expression::Set(item, field, value) => {
                let (item, value) = (part(item)?, part(value)?);
                let (_, item) = self.touch(item);
                *(if *field == Field::Link { &mut item.link } else { &mut item.run }) = value;
                value
            }
            Expression::Closure(function) => {
                Value::Closure(function, self.enclose(function, scope))
            }
            Expression::Call(callee, argument) => {
                let (callee, argument) = (part(callee)?, part(argument)?);
                native_stack::ensure(|| self.call(callee, argument))?
            }
            Expression::Resume(generator, how) => {
                let generator = part(generator)?;
                native_stack::ensure(|| self.resume(generator, *how))?
            }
        })
    }

    fn call(&mut self, callee: Value<'a>, argument: Value<'a>) -> Evaluated<'a> {
        let Value::Closure(function, around) = callee else { return Ok(Value::Int(0)) };
        let mut scope = self.new_environment(around);
        self.bind(scope, function.parameter, argument);
        if let Some((parameter, default)) = &function.optional {
            let value = self.evaluate(default, scope)?;
            self.bind(scope, *parameter, value);
            // A closure in a default cannot see the variables of the body.
            scope = self.new_environment(scope);
        }
        let mut frame = Frame::new(function, around, scope);
        if function.kind == Type::Producer {
            return Ok(self.new_generator(Some(frame)));
        }
        if function.kind.is_async() {
            self.advance(frame);
            return Ok(Value::Int(0));
        }
        self.run(&mut frame, None)
    }

    fn resume(&mut self, generator: Value<'a>, how: Resumption) -> Evaluated<'a> {
        let Value::Generator(id) = generator else { unreachable!("programs are well typed") };
        let Some(mut frame) = self.generators[id].take() else { return Ok(Value::Int(0)) };
        let exit = matches!(how, Resumption::Return).then_some(Exit::Return(Value::Int(0)));
        let result = self.run(&mut frame, exit);
        self.generators[id] = frame.is_suspended().then_some(frame);
        result
    }
}
