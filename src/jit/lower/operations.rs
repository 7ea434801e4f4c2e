//! Lowering arithmetic, comparisons, boxing and checks.

use super::{Lowerer, machine_type};
use crate::heap::{TAG_SHIFT, Value};
use crate::jit::graph::{Binary, Checked, Condition, Id, Op, Repr, Unary};
use crate::jit::types::Types;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};

const DOUBLE_OFFSET: u64 = Value::double(0.0).bits();

/// Values that one comparison tells from all others.
#[derive(Clone, Copy)]
pub enum Part {
    /// Those whose bits, shifted right by this much, are this number.
    Shifted(u32, u64),
    Double,
    /// This many from the first on.
    Run(u64, u64),
}

/// The tests for a set of types, which is not empty.
pub fn parts_of(types: Types) -> Vec<Part> {
    if types == Types::SIMPLE {
        return vec![Part::Shifted(TAG_SHIFT + 1, 0)];
    }
    let mut parts = Vec::new();
    for bits in types.specials() {
        match parts.last_mut() {
            Some(Part::Run(first, count)) if *first + *count == bits => *count += 1,
            _ => parts.push(Part::Run(bits, 1)),
        }
    }
    parts.extend(types.tags().map(|tag| Part::Shifted(TAG_SHIFT, tag)));
    parts.extend(types.meets(Types::INT).then_some(Part::Shifted(32, 0)));
    parts.extend(types.meets(Types::DOUBLE).then_some(Part::Double));
    parts
}

impl Lowerer<'_> {
    pub(super) fn node(&mut self, id: Id) -> Option<ir::Value> {
        Some(match self.job.graph[id].op {
            Op::Context => self.state,
            Op::Unary(op, a) => self.unary(op, a, self.job.graph[id].repr),
            Op::Binary(op, a, b) => self.binary(op, a, b),
            Op::Compare(condition, a, b) => self.compare(condition, a, b),
            Op::Select(condition, a, b) => {
                let [condition, a, b] = [condition, a, b].map(|it| self.value(it));
                self.out.ins().select(condition, a, b)
            }
            Op::Checked(checked) => {
                let exit = self.exit_of(id);
                self.checked(checked, exit)
            }
            Op::Guard(condition, expect) => {
                let (exit, rest) = (self.exit_of(id), self.warm_block());
                if expect {
                    self.branch(condition, rest, exit)
                } else {
                    self.branch(condition, exit, rest)
                }
                self.out.switch_to_block(rest);
                return None;
            }
            _ => return self.access(id),
        })
    }

    pub(super) fn has_part(&mut self, value: ir::Value, part: Part) -> ir::Value {
        match part {
            Part::Shifted(by, wanted) => {
                let rest = self.out.ins().ushr_imm_u(value, i64::from(by));
                self.out.ins().icmp_imm_u(IntCC::Equal, rest, wanted as i64)
            }
            Part::Double => self.out.ins().icmp_imm_u(
                IntCC::UnsignedGreaterThanOrEqual,
                value,
                DOUBLE_OFFSET as i64,
            ),
            Part::Run(first, 1) => self.out.ins().icmp_imm_u(IntCC::Equal, value, first as i64),
            Part::Run(first, count) => {
                let place = self.out.ins().iadd_imm_s(value, -(first as i64));
                self.out.ins().icmp_imm_u(IntCC::UnsignedLessThan, place, count as i64)
            }
        }
    }

    fn cast(&mut self, to: ir::Type, value: ir::Value) -> ir::Value {
        self.out.ins().bitcast(to, MemFlagsData::new(), value)
    }

    /// A double as an int32, and whether that is the very same number.
    fn narrow(&mut self, double: ir::Value) -> (ir::Value, ir::Value) {
        let int = self.out.ins().fcvt_to_sint_sat(I32, double);
        let again = self.out.ins().fcvt_from_sint(F64, int);
        let (before, after) = (self.cast(I64, double), self.cast(I64, again));
        (int, self.out.ins().icmp(IntCC::Equal, before, after))
    }

    /// The node's value as it would lie in a slot.
    pub(super) fn boxed(&mut self, id: Id) -> ir::Value {
        let (node, value) = (self.job.graph[id], self.value(id));
        match node.repr {
            Repr::Tagged | Repr::Word => value,
            Repr::Int => self.out.ins().uextend(I64, value),
            Repr::Bool => {
                let flag = self.out.ins().uextend(I64, value);
                self.out.ins().iadd_imm_u(flag, Value::FALSE.bits() as i64)
            }
            Repr::Float => {
                let bits = self.cast(I64, value);
                let double = self.out.ins().iadd_imm_u(bits, DOUBLE_OFFSET as i64);
                if !node.types.meets(Types::INT) {
                    return double;
                }
                let (int, is_int) = self.narrow(value);
                let int = self.out.ins().uextend(I64, int);
                self.out.ins().select(is_int, int, double)
            }
        }
    }

    pub(super) fn untagged(&mut self, value: ir::Value) -> ir::Value {
        self.out.ins().band_imm_u(value, (1i64 << TAG_SHIFT) - 1)
    }

    fn unboxed_double(&mut self, value: ir::Value) -> ir::Value {
        let bits = self.out.ins().iadd_imm_s(value, -(DOUBLE_OFFSET as i64));
        self.cast(F64, bits)
    }

    fn unary(&mut self, op: Unary, operand: Id, repr: Repr) -> ir::Value {
        if op == Unary::Box {
            return self.boxed(operand);
        }
        let a = self.value(operand);
        match op {
            Unary::Box | Unary::Extend => self.out.ins().uextend(I64, a),
            Unary::Unbox if repr == Repr::Float => self.unboxed_double(a),
            Unary::Unbox if repr == Repr::Bool => {
                let low = self.out.ins().ireduce(I8, a);
                self.out.ins().band_imm_u(low, 1)
            }
            Unary::Unbox => self.out.ins().ireduce(I32, a),
            Unary::Address => self.untagged(a),
            Unary::Is(types) => {
                let answers: Vec<_> =
                    parts_of(types).into_iter().map(|part| self.has_part(a, part)).collect();
                answers[1..].iter().fold(answers[0], |any, &answer| self.out.ins().bor(any, answer))
            }
            Unary::Not => self.out.ins().bxor_imm_u(a, 1),
            Unary::Negate => self.out.ins().fneg(a),
            Unary::Abs => self.out.ins().fabs(a),
            Unary::Sqrt => self.out.ins().sqrt(a),
            Unary::Floor => self.out.ins().floor(a),
            Unary::Ceil => self.out.ins().ceil(a),
            Unary::Trunc => self.out.ins().trunc(a),
            Unary::Round32 => {
                let single = self.out.ins().fdemote(F32, a);
                self.out.ins().fpromote(F64, single)
            }
            Unary::LeadingZeros => self.out.ins().clz(a),
            Unary::IntToFloat => self.out.ins().fcvt_from_sint(F64, a),
            Unary::UintToFloat => self.out.ins().fcvt_from_uint(F64, a),
            Unary::Canonical => {
                let (is_nan, rest) =
                    (self.out.ins().fcmp(FloatCC::Unordered, a, a), self.warm_block());
                let (result, replace) = (self.out.append_block_param(rest, F64), self.cold_block());
                self.out.ins().brif(is_nan, replace, &[], rest, &[a.into()]);
                self.out.switch_to_block(replace);
                let nan = self.out.ins().f64const(f64::NAN);
                self.out.ins().jump(rest, &[nan.into()]);
                self.out.switch_to_block(rest);
                result
            }
            Unary::Bits => self.cast(machine_type(repr), a),
        }
    }

    fn binary(&mut self, op: Binary, a: Id, b: Id) -> ir::Value {
        let is_float = self.job.graph[a].repr == Repr::Float;
        let (a, b) = (self.value(a), self.value(b));
        let out = self.out.ins();
        match (op, is_float) {
            (Binary::Add, true) => out.fadd(a, b),
            (Binary::Sub, true) => out.fsub(a, b),
            (Binary::Mul, true) => out.fmul(a, b),
            (Binary::Div, _) => out.fdiv(a, b),
            (Binary::Min, true) => out.fmin(a, b),
            (Binary::Max, true) => out.fmax(a, b),
            (Binary::Add, _) => out.iadd(a, b),
            (Binary::Sub, _) => out.isub(a, b),
            (Binary::Mul, _) => out.imul(a, b),
            (Binary::Rem, _) => out.urem(a, b),
            (Binary::And, _) => out.band(a, b),
            (Binary::Or, _) => out.bor(a, b),
            (Binary::Xor, _) => out.bxor(a, b),
            (Binary::Shl, _) => out.ishl(a, b),
            (Binary::Shr, _) => out.sshr(a, b),
            (Binary::UShr, _) => out.ushr(a, b),
            (Binary::Min, _) => out.smin(a, b),
            (Binary::Max, _) => out.smax(a, b),
        }
    }

    fn compare(&mut self, condition: Condition, a: Id, b: Id) -> ir::Value {
        let (of_ints, of_floats) = match condition {
            Condition::Equal => (IntCC::Equal, FloatCC::Equal),
            Condition::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Condition::LessEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Condition::Below => (IntCC::UnsignedLessThan, FloatCC::LessThan),
        };
        let is_float = self.job.graph[a].repr == Repr::Float;
        let (a, b) = (self.value(a), self.value(b));
        if is_float {
            self.out.ins().fcmp(of_floats, a, b)
        } else {
            self.out.ins().icmp(of_ints, a, b)
        }
    }

    /// Goes on if `condition` holds, and otherwise to `exit`.
    fn require(&mut self, condition: ir::Value, exit: ir::Block) {
        let rest = self.warm_block();
        self.branch_on(condition, rest, exit);
        self.out.switch_to_block(rest);
    }

    fn checked(&mut self, checked: Checked, exit: ir::Block) -> ir::Value {
        match checked {
            Checked::Exact(op, a, b) => {
                let (a, b) = (self.value(a), self.value(b));
                let (result, overflows) = match op {
                    Binary::Add => self.out.ins().sadd_overflow(a, b),
                    Binary::Sub => self.out.ins().ssub_overflow(a, b),
                    _ => self.out.ins().smul_overflow(a, b),
                };
                self.branch_off(overflows, exit);
                result
            }
            Checked::Whole(double) => {
                let double = self.value(double);
                let (int, is_int) = self.narrow(double);
                self.require(is_int, exit);
                int
            }
            Checked::Wrap(double) => {
                let double = self.value(double);
                let wide = self.out.ins().fcvt_to_sint_sat(I64, double);
                // The two ends of the range are neighbours once they have wrapped.
                let place = self.out.ins().iadd_imm_s(wide, i64::MIN + 1);
                let is_inside = self.out.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, place, 1);
                self.require(is_inside, exit);
                self.out.ins().ireduce(I32, wide)
            }
            Checked::Number(value) => {
                // All that is no number lies between the int32s and the doubles.
                let (value, first) = (self.value(value), Value::UNDEFINED.bits());
                let is_other = self.has_part(value, Part::Run(first, DOUBLE_OFFSET - first));
                self.branch_off(is_other, exit);
                let int = self.out.ins().ireduce(I32, value);
                let converted = self.out.ins().fcvt_from_sint(F64, int);
                let of_int = self.cast(I64, converted);
                let of_double = self.out.ins().iadd_imm_s(value, -(DOUBLE_OFFSET as i64));
                let is_double = self.has_part(value, Part::Double);
                let bits = self.out.ins().select(is_double, of_double, of_int);
                self.cast(F64, bits)
            }
        }
    }
}
