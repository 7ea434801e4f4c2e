//! From a [`Graph`] to machine code, through Cranelift. Nothing here reads the heap.
//!
//! Native code is `fn(state, frame) -> (value, frame)`. The stack may move under a call, so the
//! frame comes back with the result. If its lowest bit is set, the function has not returned, and
//! the value is a [`Status`](super::abi::Status).

mod calls;
mod memory;
mod operations;

use super::abi::{Hooks, Status};
use super::graph::{self, BlockId, End, Graph, Id, Op, Repr};
use super::plan::Plan;
use crate::heap::offsets;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self, AbiParam, BlockArg, InstBuilder, MemFlagsData, Signature};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use foldhash::HashMap;

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// All that lowering needs.
pub struct Job {
    pub graph: Graph,
    pub plan: Plan,
    pub hooks: &'static Hooks,
    /// The addresses of the [`Compiled`](super::Compiled), of its stale flag, and of its doubles.
    pub compiled: usize,
    pub stale_flag: usize,
    pub doubles: usize,
}

struct Lowerer<'a> {
    job: &'a Job,
    out: FunctionBuilder<'a>,
    convention: CallConv,
    /// The address of the function that [`preserving`] makes.
    preserving: usize,
    state: ir::Value,
    frame: Variable,
    values: Vec<Option<ir::Value>>,
    blocks: Vec<ir::Block>,
    /// The blocks that guards jump to, each with its handover and its cause.
    exits: Vec<(ir::Block, usize, u16)>,
    /// Takes the number of a side exit whose values have been stored.
    leave: ir::Block,
    /// Returns its two parameters. Each `return` would have an epilogue of its own.
    finish: ir::Block,
    /// Where values are handed to side exits and helpers.
    scratch: ir::StackSlot,
    signatures: HashMap<(CallConv, usize, usize), ir::SigRef>,
    is_cold: bool,
}

fn signature(convention: CallConv, parameters: usize, results: usize) -> Signature {
    let words = |count| vec![AbiParam::new(I64); count];
    Signature { params: words(parameters), returns: words(results), call_conv: convention }
}

fn machine_type(repr: Repr) -> ir::Type {
    match repr {
        Repr::Tagged | Repr::Word => I64,
        Repr::Int => I32,
        Repr::Float => F64,
        Repr::Bool => I8,
    }
}

/// A function that calls its first argument with the other four, and preserves every register. A
/// rare call through it costs the code around it no spill.
pub fn preserving(isa: &dyn TargetIsa) -> ir::Function {
    let mut function = ir::Function::new();
    function.signature = signature(CallConv::PreserveAll, 5, 0);
    let mut context = FunctionBuilderContext::new();
    let mut out = FunctionBuilder::new(&mut function, &mut context);
    let (block, callee) =
        (out.create_block(), out.import_signature(signature(isa.default_call_conv(), 4, 0)));
    out.append_block_params_for_function_params(block);
    out.switch_to_block(block);
    let parameters = out.block_params(block).to_vec();
    out.ins().call_indirect(callee, parameters[0], &parameters[1..]);
    out.ins().return_(&[]);
    out.seal_all_blocks();
    out.finalize(isa.frontend_config());
    function
}

pub fn lower(job: &Job, isa: &dyn TargetIsa, preserving: usize) -> ir::Function {
    let (mut function, convention) = (ir::Function::new(), isa.default_call_conv());
    function.signature = signature(convention, 2, 2);
    let mut context = FunctionBuilderContext::new();
    let mut out = FunctionBuilder::new(&mut function, &mut context);
    let handed = job.plan.handovers.iter().map(|it| it.len() + 1);
    let words = handed.chain(job.graph.lists.iter().map(Vec::len)).max().unwrap_or(0);
    let scratch = ir::StackSlotData::new(ir::StackSlotKind::ExplicitSlot, 8 * words as u32, 3);
    let entry = out.create_block();
    out.append_block_params_for_function_params(entry);
    out.switch_to_block(entry);
    let (state, frame) = (out.block_params(entry)[0], out.declare_var(I64));
    out.def_var(frame, out.block_params(entry)[1]);
    let mut lowerer = Lowerer {
        job,
        convention,
        preserving,
        state,
        frame,
        values: vec![None; job.graph.nodes.len()],
        blocks: job.graph.blocks.iter().map(|_| out.create_block()).collect(),
        exits: Vec::new(),
        leave: out.create_block(),
        finish: out.create_block(),
        scratch: out.create_sized_stack_slot(scratch),
        signatures: HashMap::default(),
        is_cold: false,
        out,
    };
    lowerer.declare_phis();
    lowerer.check_room();
    (0..job.graph.blocks.len()).for_each(|index| lowerer.block(index));
    lowerer.side_exits();
    lowerer.epilogue();
    lowerer.out.seal_all_blocks();
    lowerer.out.finalize(isa.frontend_config());
    function
}

impl Lowerer<'_> {
    fn is_used(&self, id: Id) -> bool {
        self.job.plan.is_used[id.0 as usize]
    }

    fn declare_phis(&mut self) {
        let graph = &self.job.graph;
        for (index, block) in graph.blocks.iter().enumerate() {
            for &phi in block.phis.iter().filter(|it| self.job.plan.is_used[it.0 as usize]) {
                let parameter =
                    self.out.append_block_param(self.blocks[index], machine_type(graph[phi].repr));
                self.values[phi.0 as usize] = Some(parameter);
            }
        }
    }

    /// Declines to run without room on the VM's stack, and on the machine's if it makes calls.
    fn check_room(&mut self) {
        let (frame, refuse) = (self.out.use_var(self.frame), self.cold_block());
        let end = self.out.ins().iadd_imm_s(frame, 8 * self.job.graph.words as i64);
        let limit = self.out.ins().load(I64, TRUSTED, self.state, offsets::NATIVE_LIMIT);
        let is_past = self.out.ins().icmp(IntCC::UnsignedGreaterThan, end, limit);
        self.branch_off(is_past, refuse);
        if !self.job.plan.flushes.is_empty() {
            let pointer = self.out.ins().get_stack_pointer(I64);
            let floor = self.out.ins().load(I64, TRUSTED, self.state, offsets::MACHINE_FLOOR);
            let is_deep = self.out.ins().icmp(IntCC::UnsignedLessThan, pointer, floor);
            self.branch_off(is_deep, refuse);
        }
        self.out.ins().jump(self.blocks[0], &[]);
        self.out.switch_to_block(refuse);
        let status = self.word(Status::Declined as u64);
        self.give_up(status, frame);
    }

    fn block(&mut self, index: BlockId) {
        let (graph, plan) = (&self.job.graph, &self.job.plan);
        let block = &graph.blocks[index];
        self.is_cold = block.is_cold;
        if block.is_cold {
            self.out.set_cold_block(self.blocks[index]);
        }
        self.out.switch_to_block(self.blocks[index]);
        for &id in block.nodes.iter().filter(|it| plan.is_used[it.0 as usize]) {
            self.values[id.0 as usize] = self.node(id);
        }
        match &block.end {
            End::Jump(target, values) => {
                let passed = graph.blocks[*target]
                    .phis
                    .iter()
                    .zip(values)
                    .filter(|(phi, _)| self.is_used(**phi));
                let passed: Vec<Id> = passed.map(|(_, &value)| value).collect();
                let arguments: Vec<BlockArg> =
                    passed.into_iter().map(|it| self.value(it).into()).collect();
                self.out.ins().jump(self.blocks[*target], &arguments);
            }
            End::Branch(condition, then, otherwise) => {
                self.branch(*condition, self.blocks[*then], self.blocks[*otherwise])
            }
            End::Switch(value, cases, otherwise) => {
                let (value, functions) = (self.value(*value), &mut self.out.func.dfg);
                let mut call = |block: &BlockId| functions.block_call(self.blocks[*block], &[]);
                let (otherwise, cases) =
                    (call(otherwise), cases.iter().map(&mut call).collect::<Vec<_>>());
                let table = self.out.create_jump_table(ir::JumpTableData::new(otherwise, &cases));
                self.out.ins().br_table(value, table);
            }
            End::Return(value) => {
                let results = [self.value(*value), self.out.use_var(self.frame)];
                self.out.ins().return_(&results);
            }
            End::Exit(_, cause) => {
                let exit = self.exit(plan.block_exits[&index], *cause);
                self.out.ins().jump(exit, &[]);
            }
            End::Open => unreachable!("the builder ends every block"),
        }
    }

    /// Tests the parts of a compound condition one by one, which is quicker than combining them.
    fn branch(&mut self, condition: Id, then: ir::Block, otherwise: ir::Block) {
        match self.job.graph[condition].op {
            Op::Unary(graph::Unary::Not, inner) => self.branch(inner, otherwise, then),
            Op::Binary(op @ (graph::Binary::And | graph::Binary::Or), first, second) => {
                let rest = self.warm_block();
                if op == graph::Binary::And {
                    self.branch(first, rest, otherwise)
                } else {
                    self.branch(first, then, rest)
                }
                self.out.switch_to_block(rest);
                self.branch(second, then, otherwise);
            }
            Op::Unary(graph::Unary::Is(types), value) => {
                let (value, parts) = (self.value(value), operations::parts_of(types));
                for &part in &parts[1..] {
                    let holds = self.has_part(value, part);
                    self.branch_off(holds, then);
                }
                let holds = self.has_part(value, parts[0]);
                self.branch_on(holds, then, otherwise);
            }
            _ => {
                let condition = self.value(condition);
                self.branch_on(condition, then, otherwise);
            }
        }
    }

    fn branch_on(&mut self, condition: ir::Value, then: ir::Block, otherwise: ir::Block) {
        self.out.ins().brif(condition, then, &[], otherwise, &[]);
    }

    fn cold_block(&mut self) -> ir::Block {
        let block = self.out.create_block();
        self.out.set_cold_block(block);
        block
    }

    /// A block that is as often run as the one in hand.
    fn warm_block(&mut self) -> ir::Block {
        if self.is_cold { self.cold_block() } else { self.out.create_block() }
    }

    /// Goes to `target` if `condition` holds, and otherwise on.
    fn branch_off(&mut self, condition: ir::Value, target: ir::Block) {
        let rest = self.warm_block();
        self.branch_on(condition, target, rest);
        self.out.switch_to_block(rest);
    }

    fn word(&mut self, bits: u64) -> ir::Value {
        self.out.ins().iconst(I64, bits as i64)
    }

    /// A constant is made anew for each use, so that it holds no register in between.
    fn value(&mut self, id: Id) -> ir::Value {
        let node = self.job.graph[id];
        let Op::Constant(bits) = node.op else {
            return self.values[id.0 as usize].expect("a node comes before its uses");
        };
        // Bytes that a script chose must not lie in executable memory.
        match self
            .job
            .plan
            .doubles
            .iter()
            .position(|&it| it == bits)
            .filter(|_| node.types == super::types::Types::DOUBLE)
        {
            Some(position) => {
                let address = self.word((self.job.doubles + 8 * position) as u64);
                self.out.ins().load(
                    machine_type(node.repr),
                    TRUSTED.with_readonly().with_can_move(),
                    address,
                    0,
                )
            }
            None => self.out.ins().iconst(machine_type(node.repr), bits as i64),
        }
    }
}
