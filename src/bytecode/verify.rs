//! The checks that let the instruction loop and the collector trust a function.

use super::flow::Flow;
use super::{
    Capture, ConstId, Constant, Function, FunctionId, FunctionKind, Instr, Label, Liveness,
    MAX_REGISTERS, Name, Operand, Reg, Src, Unit,
};
use crate::syntax::Span;

/// A function that must not run. Only a fault in the compiler can make one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid bytecode in function {function}{}: {fault}", place(*.instruction))]
pub struct VerifyError {
    pub function: FunctionId,
    pub instruction: Option<Label>,
    pub fault: Fault,
}

fn place(instruction: Option<Label>) -> String {
    instruction.map(|index| format!(", instruction {index}")).unwrap_or_default()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{0} {1} is out of range")]
    OutOfRange(&'static str, u32),
    #[error("constant {0} is not {1}")]
    WrongConstant(ConstId, &'static str),
    #[error("expected {expected} {what}, found {found}")]
    WrongCount { what: &'static str, expected: usize, found: usize },
    #[error("a span lies outside the source")]
    BadSpan,
    #[error("the code can run off its end")]
    RunsOffEnd,
    #[error("target {0} does not lie ahead")]
    NotAhead(Label),
    #[error("{0} is not allowed here")]
    Misplaced(&'static str),
    #[error("r{0} may be read before it is written")]
    Unwritten(Reg),
}

type Checked<T = ()> = Result<T, Fault>;

/// Checks one function of `unit`, and finds its live registers on the way.
pub fn verify(unit: &Unit, id: FunctionId) -> Result<Liveness, VerifyError> {
    let error = |instruction, fault| VerifyError { function: id, instruction, fault };
    let function = item("function", &unit.functions, id).map_err(|fault| error(None, fault))?;
    let verifier = Verifier { unit, function };
    verifier.header().map_err(|fault| error(None, fault))?;
    for (index, &instr) in (0..).zip(&function.code) {
        verifier.instruction(index, instr).map_err(|fault| error(Some(index), fault))?;
    }

    let flow = Flow::new(function);
    if let Some(index) = misplaced_suspension(function, &flow) {
        return Err(error(Some(index), Fault::Misplaced(function.code[index as usize].name())));
    }
    let liveness = Liveness::new(function, &flow);
    let mut last_needed = 0;
    liveness.live_before(function, 0, |reg| last_needed = reg);
    if last_needed > function.parameters {
        return Err(error(None, Fault::Unwritten(last_needed)));
    }
    Ok(liveness)
}

fn require(holds: bool, fault: Fault) -> Checked {
    if holds { Ok(()) } else { Err(fault) }
}

fn below(what: &'static str, index: u32, limit: usize) -> Checked {
    require((index as usize) < limit, Fault::OutOfRange(what, index))
}

fn item<'a, T>(what: &'static str, items: &'a [T], index: u32) -> Checked<&'a T> {
    items.get(index as usize).ok_or(Fault::OutOfRange(what, index))
}

fn count(what: &'static str, expected: usize, found: usize) -> Checked {
    require(expected == found, Fault::WrongCount { what, expected, found })
}

fn ahead(index: Label, target: Label) -> Checked {
    require(target > index, Fault::NotAhead(target))
}

fn is_coroutine(kind: FunctionKind) -> bool {
    matches!(kind, FunctionKind::Generator | FunctionKind::Async | FunctionKind::AsyncGenerator)
}

struct Verifier<'a> {
    unit: &'a Unit,
    function: &'a Function,
}

impl Verifier<'_> {
    fn header(&self) -> Checked {
        let function = self.function;
        below("register count", function.registers.into(), MAX_REGISTERS + 1)?;
        below("parameter count", function.parameters.into(), function.registers.into())?;
        require(function.code.last().is_some_and(|last| !last.falls_through()), Fault::RunsOffEnd)?;
        count("spans", function.code.len(), function.spans.len())?;
        self.span(function.span)?;
        self.name(function.name)?;
        function.capture_names.iter().try_for_each(|&name| self.name(name))?;
        function.handlers.iter().try_for_each(|handler| {
            self.register(handler.exception)?;
            self.label(handler.target)?;
            below("handler start", handler.start, handler.end as usize + 1)?;
            require(handler.target >= handler.end, Fault::NotAhead(handler.target))
        })
    }

    fn instruction(&self, index: Label, mut instr: Instr) -> Checked {
        let mut checked = self.span(self.function.spans[index as usize]);
        instr.operands(|operand| checked = checked.and_then(|()| self.operand(operand)));
        checked?;
        self.own_rules(index, instr)
    }

    #[inline]
    fn operand(&self, operand: Operand<'_>) -> Checked {
        let function = self.function;
        match operand {
            Operand::Read(reg)
            | Operand::Write(reg)
            | Operand::ReadWrite(reg)
            | Operand::Src(Src::Reg(reg)) => self.register(*reg),
            Operand::Src(Src::Const(id)) => match self.constant(*id)? {
                Constant::Number(_) | Constant::String(_) | Constant::BigInt(_) => Ok(()),
                _ => Err(Fault::WrongConstant(*id, "a value")),
            },
            Operand::Regs(regs) => {
                let rest = function.lists.get(regs.start as usize..);
                let list = rest.and_then(|rest| rest.get(..regs.len.into()));
                let list = list.ok_or(Fault::OutOfRange("list", regs.start))?;
                list.iter().try_for_each(|&reg| self.register(reg))
            }
            Operand::Label(target) => self.label(*target),
            Operand::JumpTable(id) => {
                let table = item("jump table", &function.jump_tables, id)?;
                table.targets.iter().try_for_each(|&target| self.label(target))
            }
            Operand::Const(id) => self.constant(id).map(drop),
            Operand::Name(name) => self.name(name),
            Operand::Function(id) => below("function", id, self.unit.functions.len()),
            Operand::Capture(index) => self.capture(index),
            Operand::CaptureList(id) => {
                let list = item("capture list", &function.captures, id)?;
                list.iter().try_for_each(|capture| match *capture {
                    Capture::Register(reg) | Capture::Upvalue(reg) => self.register(reg),
                    Capture::Outer(index) => self.capture(index),
                })
            }
            Operand::Src(_) | Operand::Plain(_) => Ok(()),
        }
    }

    /// What an instruction's documentation asks beyond operands that are in range.
    fn own_rules(&self, index: Label, instr: Instr) -> Checked {
        use FunctionKind::{Async, AsyncGenerator, Generator};
        let Function { kind, captures, jump_tables, registers, .. } = self.function;
        let allowed = |holds| require(holds, Fault::Misplaced(instr.name()));
        let captured = |id: FunctionId| self.unit.functions[id as usize].capture_names.len();
        match instr {
            Instr::Arguments { .. } | Instr::Rest { .. } => allowed(index == 0),
            Instr::Start {} => allowed(is_coroutine(*kind)),
            Instr::Await { .. } => allowed(matches!(kind, Async | AsyncGenerator)),
            Instr::Pause {} => allowed(matches!(kind, Async)),
            Instr::ImportMeta { .. } => allowed(self.unit.interface.is_some()),
            Instr::YieldRaw { .. } => allowed(matches!(kind, Generator | AsyncGenerator)),
            Instr::Yield { on_return, .. } => {
                allowed(matches!(kind, Generator | AsyncGenerator)).and(ahead(index, on_return))
            }
            Instr::IterStep { done: target, .. }
            | Instr::KeysStep { done: target, .. }
            | Instr::JumpIfUnbound { target, .. } => ahead(index, target),
            Instr::Switch { table, .. } => {
                let targets = &jump_tables[table as usize].targets;
                targets.iter().try_for_each(|&target| ahead(index, target))
            }
            Instr::CloseUpvalues { from } => {
                below("register", from.into(), usize::from(*registers) + 1)
            }
            Instr::Closure { function, captures: list, .. } => {
                count("captures", captured(function), captures[list as usize].len())
            }
            Instr::Lifted { function, .. } => count("captures", 0, captured(function)),
            Instr::NewEnv { names, .. } => self.names(names).map(drop),
            Instr::NewObject { keys, values, .. } => {
                count("values", self.names(keys)?.len(), values.len.into())
            }
            Instr::Template { strings, .. } => self.template(strings),
            _ => Ok(()),
        }
    }

    fn register(&self, reg: Reg) -> Checked {
        below("register", reg.into(), self.function.registers.into())
    }

    fn capture(&self, index: u16) -> Checked {
        below("capture", index.into(), self.function.capture_names.len())
    }

    /// Extra arguments are gone once a frame has begun, so nothing may return to their reader.
    fn label(&self, target: Label) -> Checked {
        match item("label", &self.function.code, target)? {
            reader @ (Instr::Arguments { .. } | Instr::Rest { .. }) => {
                Err(Fault::Misplaced(reader.name()))
            }
            _ => Ok(()),
        }
    }

    fn span(&self, span: Span) -> Checked {
        let inside = span.start <= span.end && span.end as usize <= self.unit.source.bytes().len();
        require(inside, Fault::BadSpan)
    }

    fn constant(&self, id: ConstId) -> Checked<&Constant> {
        item("constant", &self.unit.constants, id)
    }

    fn name(&self, name: Name) -> Checked {
        let is_string = matches!(self.constant(name)?, Constant::String(_));
        require(is_string, Fault::WrongConstant(name, "a string"))
    }

    fn names(&self, id: ConstId) -> Checked<&[Name]> {
        let Constant::Names(names) = self.constant(id)? else {
            return Err(Fault::WrongConstant(id, "a list of names"));
        };
        names.iter().try_for_each(|&name| self.name(name))?;
        Ok(names)
    }

    fn template(&self, id: ConstId) -> Checked {
        let Constant::Template(parts) = self.constant(id)? else {
            return Err(Fault::WrongConstant(id, "a template"));
        };
        let mut strings = parts.iter().flat_map(|&(cooked, raw)| cooked.into_iter().chain([raw]));
        strings.try_for_each(|name| self.name(name))
    }
}

/// Finds a yield or await that can run before `Start`, or a `Start` that can run after one.
fn misplaced_suspension(function: &Function, flow: &Flow) -> Option<Label> {
    if !is_coroutine(function.kind) {
        return None;
    }
    let mut seen = vec![[false; 2]; flow.blocks.len()];
    let mut pending = vec![(0, false)];
    while let Some((id, started)) = pending.pop() {
        if std::mem::replace(&mut seen[id][usize::from(started)], true) {
            continue;
        }
        let block = &flow.blocks[id];
        let mut starts = false;
        for index in block.code.clone() {
            match function.code[index as usize] {
                Instr::Start {} if started => return Some(index),
                Instr::Start {} => starts = true,
                Instr::Yield { .. }
                | Instr::YieldRaw { .. }
                | Instr::Await { .. }
                | Instr::Pause {}
                    if !started =>
                {
                    return Some(index);
                }
                _ => {}
            }
        }
        pending.extend(flow.successors(block).map(|next| (next, started || starts)));
        if let Some(handler) = block.handler {
            pending.push((flow.block_at(function.handlers[handler as usize].target), started));
        }
    }
    None
}
