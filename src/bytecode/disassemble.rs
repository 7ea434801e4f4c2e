//! Readable listings. They accept code that does not verify, and show `?` for what is missing.

use super::{
    Capture, ConstId, Constant, Function, FunctionId, Handler, Instr, Name, Operand, Regs, Src,
    Unit,
};
use std::fmt::Write;

const MISSING: &str = "?";

/// Lists one function: a heading, a line for each instruction, and its handlers.
pub fn disassemble_function(unit: &Unit, id: FunctionId) -> String {
    let mut text = String::new();
    let listing = Listing { unit, function: &unit.functions[id as usize] };
    listing.write(id, &mut text).expect("a string accepts every write");
    text
}

fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn or_missing(text: Option<String>) -> String {
    text.unwrap_or_else(|| MISSING.to_owned())
}

struct Listing<'a> {
    unit: &'a Unit,
    function: &'a Function,
}

impl Listing<'_> {
    fn write(&self, id: FunctionId, out: &mut String) -> std::fmt::Result {
        let Function { kind, strict, parameters, registers, capture_names, .. } = self.function;
        let strict = if *strict { ", strict" } else { "" };
        let title = self.function_title(id);
        writeln!(
            out,
            "function {title} ({kind:?}{strict}, parameters {parameters}, registers {registers})"
        )?;
        if !capture_names.is_empty() {
            let captures = (0..=u16::MAX).take(capture_names.len());
            writeln!(out, "  captures {}", commas(captures.map(|index| self.capture(index))))?;
        }
        for (index, &instr) in self.function.code.iter().enumerate() {
            writeln!(out, "{index:>5}  {}", self.instruction(instr).trim_end())?;
        }
        for handler in &self.function.handlers {
            let Handler { start, end, target, exception } = handler;
            writeln!(out, "  catch {start}..{end} into r{exception} at @{target}")?;
        }
        Ok(())
    }

    fn instruction(&self, mut instr: Instr) -> String {
        let mut operands = Vec::new();
        instr.operands(|operand| operands.push(self.operand(operand)));
        format!("{:<16} {}", instr.name(), commas(operands))
    }

    fn operand(&self, operand: Operand<'_>) -> String {
        match operand {
            Operand::Read(reg) | Operand::Write(reg) | Operand::ReadWrite(reg) => format!("r{reg}"),
            Operand::Src(value) => self.value(*value),
            Operand::Regs(regs) => or_missing(self.list(regs)),
            Operand::Label(target) => format!("@{target}"),
            Operand::JumpTable(id) => or_missing(self.jump_table(id)),
            Operand::Const(id) | Operand::Name(id) => self.constant(id),
            Operand::Function(id) => self.function_title(id),
            Operand::Capture(index) => self.capture(index),
            Operand::CaptureList(id) => or_missing(self.capture_list(id)),
            Operand::Plain(plain) => format!("{plain:?}"),
        }
    }

    fn value(&self, value: Src) -> String {
        match value {
            Src::Reg(reg) => format!("r{reg}"),
            Src::Int(number) => number.to_string(),
            Src::Bool(truth) => truth.to_string(),
            Src::Undefined => "undefined".to_owned(),
            Src::Null => "null".to_owned(),
            Src::Hole => "hole".to_owned(),
            Src::Const(id) => self.constant(id),
        }
    }

    fn constant(&self, id: ConstId) -> String {
        match self.unit.constants.get(id as usize) {
            Some(Constant::Number(number)) => format!("{number:?}"),
            Some(Constant::String(text)) => format!("{:?}", text.to_string()),
            Some(Constant::BigInt(number)) => format!("{number}n"),
            Some(Constant::Names(names)) => {
                format!("{{{}}}", commas(names.iter().map(|&name| self.name(name))))
            }
            Some(Constant::Template(parts)) => {
                let raw: Vec<_> = parts.iter().map(|part| self.name(part.1)).collect();
                format!("`{}`", raw.join("${}"))
            }
            None => MISSING.to_owned(),
        }
    }

    /// A string constant without its quotes.
    fn name(&self, name: Name) -> String {
        match self.unit.constants.get(name as usize) {
            Some(Constant::String(text)) => text.to_string().escape_debug().collect(),
            _ => MISSING.to_owned(),
        }
    }

    fn function_title(&self, id: FunctionId) -> String {
        let function = self.unit.functions.get(id as usize);
        let name = or_missing(function.map(|function| self.name(function.name)));
        format!("#{id} {name}").trim_end().to_owned()
    }

    fn capture(&self, index: u16) -> String {
        let name = self.function.capture_names.get(usize::from(index));
        format!("c{index} {}", or_missing(name.map(|&name| self.name(name))))
    }

    fn list(&self, regs: Regs) -> Option<String> {
        let list = self.function.lists.get(regs.start as usize..)?.get(..regs.len.into())?;
        Some(format!("({})", commas(list.iter().map(|reg| format!("r{reg}")))))
    }

    fn jump_table(&self, id: u32) -> Option<String> {
        let table = self.function.jump_tables.get(id as usize)?;
        let cases = (i64::from(table.first)..).zip(&table.targets);
        Some(format!("{{{}}}", commas(cases.map(|(case, target)| format!("{case}: @{target}")))))
    }

    fn capture_list(&self, id: u32) -> Option<String> {
        let list = self.function.captures.get(id as usize)?;
        let captures = list.iter().map(|capture| match *capture {
            Capture::Register(reg) => format!("r{reg}"),
            Capture::Upvalue(reg) => format!("upvalue r{reg}"),
            Capture::Outer(index) => self.capture(index),
        });
        Some(format!("[{}]", commas(captures)))
    }
}
