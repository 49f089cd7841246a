//! The instruction set: from a word to the function that carries it out.

use crate::control::{self, SP_STATUS};
use crate::execution::Failure;
use crate::imem::{INSTRUCTION_SIZE, INSTRUCTIONS};
use crate::instruction::{Operands, field};
use crate::machine::Machine;
use crate::vector::{ONE_ELEMENT, VectorUnit};

/// `$ra`.
const LINK_REGISTER: u8 = 31;

#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    pub(crate) handler: Handler,
    operands: Operands,
}

/// Carries out an instruction, and then the rest of its block.
type Handler = fn(&mut Machine, &Instruction, &[Instruction]);

/// What may come after an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    GoesOn,
    Branches,
    MayStop,
}

/// Makes a [`Handler`]. It ends by calling the next one, which an optimised build turns into a jump: the only one that
/// most instructions take. Without that, calls nest as deep as a block is long. A handler loses the jump if it
/// lends out a local, so rare paths are functions of their own that take values.
macro_rules! handler {
    (|$machine:pat_param, $operands:pat_param| $body:expr) => {
        (|machine, instruction, rest| {
            let ($machine, $operands) = (&mut *machine, &instruction.operands);
            $body;
            if let [next, rest @ ..] = rest {
                (next.handler)(machine, next, rest);
            }
        }) as Handler
    };
}

/// Decodes the word at an index of IMEM.
pub(crate) fn decode(word: u32, index: usize) -> (Instruction, Flow) {
    let pc = (index * INSTRUCTION_SIZE) as u16;
    let operands =
        Operands { s: field(word, 21), t: field(word, 16), immediate: word as i16, pc, ..Operands::default() };
    let decoded = match word >> 26 {
        0x00 => special(word, operands),
        0x01..=0x07 => branch(word, operands, index),
        0x10 => coprocessor_0(word, operands),
        0x12 => coprocessor_2(word, operands),
        0x32 | 0x3A => vector_transfer(word, operands),
        opcode => with_immediate(opcode).map(|handler| (handler, operands.writing(operands.t), Flow::GoesOn)),
    };
    let no_instruction = handler!(|m, &Operands { pc, .. }| {
        let word = m.memories.imem.instruction(usize::from(pc) / INSTRUCTION_SIZE);
        m.fail(Failure::NoInstruction { pc, word });
    });
    let (handler, operands, flow) = decoded.unwrap_or((no_instruction, operands, Flow::MayStop));
    (Instruction { handler, operands }, flow)
}

type Decoded = Option<(Handler, Operands, Flow)>;

fn special(word: u32, operands: Operands) -> Decoded {
    macro_rules! binary {
        ($operation:expr) => {
            (handler!(|m, o| m.scalar.binary(o, $operation)), operands.writing(field(word, 11)), Flow::GoesOn)
        };
    }
    macro_rules! shift {
        ($operation:expr) => {{
            let operands = Operands { s: operands.t, immediate: field(word, 6).into(), ..operands };
            let handler = handler!(|m, o| m.scalar.unary(o, |value| $operation(value, o.unsigned())));
            (handler, operands.writing(field(word, 11)), Flow::GoesOn)
        }};
    }
    fn shift_right_signed(value: u32, count: u32) -> u32 {
        (value as i32).wrapping_shr(count) as u32
    }
    let jump = handler!(|m, o| m.jump_to_register(o));
    Some(match word & 0x3F {
        0x00 => shift!(u32::wrapping_shl),                                      // SLL
        0x02 => shift!(u32::wrapping_shr),                                      // SRL
        0x03 => shift!(shift_right_signed),                                     // SRA
        0x04 => binary!(|s, t| t.wrapping_shl(s)),                              // SLLV
        0x06 => binary!(|s, t| t.wrapping_shr(s)),                              // SRLV
        0x07 => binary!(|s, t| shift_right_signed(t, s)),                       // SRAV
        0x08 => (jump, operands.writing(0), Flow::Branches),                    // JR
        0x09 => (jump, operands.writing(field(word, 11)), Flow::Branches),      // JALR
        0x0D => (handler!(|m, _| m.is_halted = true), operands, Flow::MayStop), // BREAK
        0x20 | 0x21 => binary!(u32::wrapping_add),                              // ADD, ADDU
        0x22 | 0x23 => binary!(u32::wrapping_sub),                              // SUB, SUBU
        0x24 => binary!(|s, t| s & t),                                          // AND
        0x25 => binary!(|s, t| s | t),                                          // OR
        0x26 => binary!(|s, t| s ^ t),                                          // XOR
        0x27 => binary!(|s, t| !(s | t)),                                       // NOR
        0x2A => binary!(|s, t| ((s as i32) < t as i32).into()),                 // SLT
        0x2B => binary!(|s, t| (s < t).into()),                                 // SLTU
        _ => return None,
    })
}

fn branch(word: u32, operands: Operands, index: usize) -> Decoded {
    let relative = index + 1 + operands.unsigned() as usize;
    let (handler, target) = match (word >> 26, operands.t) {
        (1, 0x00) => (handler!(|m, o| m.scalar.branch(o, |s, _| s < 0)), relative), // BLTZ
        (1, 0x01) => (handler!(|m, o| m.scalar.branch(o, |s, _| s >= 0)), relative), // BGEZ
        (1, 0x10) => (handler!(|m, o| m.scalar.branch_and_link(o, |s, _| s < 0)), relative), // BLTZAL
        (1, 0x11) => (handler!(|m, o| m.scalar.branch_and_link(o, |s, _| s >= 0)), relative), // BGEZAL
        (2, _) => (handler!(|m, o| m.scalar.branch(o, |_, _| true)), word as usize), // J
        (3, _) => (handler!(|m, o| m.scalar.branch_and_link(o, |_, _| true)), word as usize), // JAL
        (4, _) => (handler!(|m, o| m.scalar.branch(o, |s, t| s == t)), relative),   // BEQ
        (5, _) => (handler!(|m, o| m.scalar.branch(o, |s, t| s != t)), relative),   // BNE
        (6, _) => (handler!(|m, o| m.scalar.branch(o, |s, _| s <= 0)), relative),   // BLEZ
        (7, _) => (handler!(|m, o| m.scalar.branch(o, |s, _| s > 0)), relative),    // BGTZ
        _ => return None,
    };
    let operands = Operands { immediate: (target % INSTRUCTIONS) as i16, ..operands.writing(LINK_REGISTER) };
    Some((handler, operands, Flow::Branches))
}

fn with_immediate(opcode: u32) -> Option<Handler> {
    macro_rules! load {
        ($type:ty) => {
            handler!(|m, o| m.scalar.load(o, &m.memories.dmem, |bytes| <$type>::from_be_bytes(bytes) as u32))
        };
    }
    macro_rules! store {
        ($type:ty) => {
            handler!(|m, o| m.scalar.store(o, &mut m.memories.dmem, |value| (value as $type).to_be_bytes()))
        };
    }
    Some(match opcode {
        0x08 | 0x09 => handler!(|m, o| m.scalar.unary(o, |s| s.wrapping_add(o.signed()))), // ADDI, ADDIU
        0x0A => handler!(|m, o| m.scalar.unary(o, |s| ((s as i32) < o.immediate.into()).into())), // SLTI
        0x0B => handler!(|m, o| m.scalar.unary(o, |s| (s < o.signed()).into())),           // SLTIU
        0x0C => handler!(|m, o| m.scalar.unary(o, |s| s & o.unsigned())),                  // ANDI
        0x0D => handler!(|m, o| m.scalar.unary(o, |s| s | o.unsigned())),                  // ORI
        0x0E => handler!(|m, o| m.scalar.unary(o, |s| s ^ o.unsigned())),                  // XORI
        0x0F => handler!(|m, o| m.scalar.set(o.d, o.unsigned() << 16)),                    // LUI
        0x20 => load!(i8),                                                                 // LB
        0x21 => load!(i16),                                                                // LH
        0x23 | 0x27 => load!(u32),                                                         // LW, LWU
        0x24 => load!(u8),                                                                 // LBU
        0x25 => load!(u16),                                                                // LHU
        0x28 => store!(u8),                                                                // SB
        0x29 => store!(u16),                                                               // SH
        0x2B => store!(u32),                                                               // SW
        _ => return None,
    })
}

fn coprocessor_0(word: u32, operands: Operands) -> Decoded {
    let register = field(word, 11) % control::REGISTERS;
    let (handler, flow) = match operands.s {
        // MFC0
        0 => (
            handler!(|m, o| {
                let value = m.read_control(o.s);
                m.scalar.set(o.d, value)
            }),
            Flow::GoesOn,
        ),
        // MTC0
        4 => {
            let flow = if register == SP_STATUS { Flow::MayStop } else { Flow::GoesOn };
            (handler!(|m, o| m.write_control(o.s, m.scalar.get(o.t))), flow)
        }
        _ => return None,
    };
    Some((handler, Operands { s: register, ..operands.writing(operands.t) }, flow))
}

fn coprocessor_2(word: u32, operands: Operands) -> Decoded {
    let of_move = Operands { s: field(word, 11), e: field(word, 7) % 16, ..operands.writing(operands.t) };
    let (handler, operands) = match operands.s {
        0 => (handler!(|m, o| m.scalar.set(o.d, m.vector.mfc2(o))), of_move),
        2 => (handler!(|m, o| m.scalar.set(o.d, m.vector.cfc2(o))), of_move),
        4 => (handler!(|m, o| m.vector.mtc2(o, m.scalar.get(o.t))), of_move),
        6 => (handler!(|m, o| m.vector.ctc2(o, m.scalar.get(o.t))), of_move),
        16.. => {
            let (e, function) = (operands.s % 16, word & 0x3F);
            let handler = match e {
                0 | 1 => vector_operation::<0>(function),
                2 => vector_operation::<2>(function),
                3 => vector_operation::<3>(function),
                4 => vector_operation::<4>(function),
                5 => vector_operation::<5>(function),
                6 => vector_operation::<6>(function),
                7 => vector_operation::<7>(function),
                _ => vector_operation::<ONE_ELEMENT>(function),
            };
            (handler, Operands { s: field(word, 11), d: field(word, 6), e, ..operands })
        }
        _ => return None,
    };
    Some((handler, operands, Flow::GoesOn))
}

/// Each way of picking the lanes of `vt` has handlers of its own, in which that is a fixed shuffle.
fn vector_operation<const E: u8>(function: u32) -> Handler {
    macro_rules! lanes {
        ($operation:ident) => {
            handler!(|m, o| m.vector.compute::<E>(o, VectorUnit::$operation))
        };
    }
    macro_rules! one_lane {
        ($operation:ident) => {
            handler!(|m, o| m.vector.compute_one::<E>(o, VectorUnit::$operation))
        };
    }
    match function {
        0x00 => lanes!(vmulf),
        0x01 => lanes!(vmulu),
        0x02 => handler!(|m, o| m.vector.compute::<E>(o, |unit, _, t| unit.vrndp(o.s, t))),
        0x03 => lanes!(vmulq),
        0x04 => lanes!(vmudl),
        0x05 => lanes!(vmudm),
        0x06 => lanes!(vmudn),
        0x07 => lanes!(vmudh),
        0x08 => lanes!(vmacf),
        0x09 => lanes!(vmacu),
        0x0A => handler!(|m, o| m.vector.compute::<E>(o, |unit, _, t| unit.vrndn(o.s, t))),
        0x0B => lanes!(vmacq),
        0x0C => lanes!(vmadl),
        0x0D => lanes!(vmadm),
        0x0E => lanes!(vmadn),
        0x0F => lanes!(vmadh),
        0x10 => lanes!(vadd),
        0x11 => lanes!(vsub),
        0x13 => lanes!(vabs),
        0x14 => lanes!(vaddc),
        0x15 => lanes!(vsubc),
        0x1D => handler!(|m, o| m.vector.vsar(o)),
        0x20 => lanes!(vlt),
        0x21 => lanes!(veq),
        0x22 => lanes!(vne),
        0x23 => lanes!(vge),
        0x24 => lanes!(vcl),
        0x25 => lanes!(vch),
        0x26 => lanes!(vcr),
        0x27 => lanes!(vmrg),
        0x28 => handler!(|m, o| m.vector.logical::<E>(o, |s, t| s & t)), // VAND
        0x29 => handler!(|m, o| m.vector.logical::<E>(o, |s, t| !(s & t))), // VNAND
        0x2A => handler!(|m, o| m.vector.logical::<E>(o, |s, t| s | t)), // VOR
        0x2B => handler!(|m, o| m.vector.logical::<E>(o, |s, t| !(s | t))), // VNOR
        0x2C => handler!(|m, o| m.vector.logical::<E>(o, |s, t| s ^ t)), // VXOR
        0x2D => handler!(|m, o| m.vector.logical::<E>(o, |s, t| !(s ^ t))), // VNXOR
        0x30 => one_lane!(vrcp),
        0x31 => one_lane!(vrcpl),
        0x32 | 0x36 => one_lane!(vrcph), // and VRSQH
        0x33 => handler!(|m, o| m.vector.vmov::<E>(o)),
        0x34 => one_lane!(vrsq),
        0x35 => one_lane!(vrsql),
        0x37 | 0x3F => handler!(|_, _| {}), // VNOP, VNULL
        _ => lanes!(reserved),
    }
}

/// `LWC2` and `SWC2`.
fn vector_transfer(word: u32, operands: Operands) -> Decoded {
    macro_rules! pair {
        ($unit:literal, $load:expr, $store:expr) => {
            (
                $unit,
                handler!(|m, o| $load(&mut m.vector, o, m.scalar.address(o), &m.memories.dmem)),
                handler!(|m, o| $store(&m.vector, o, m.scalar.address(o), &mut m.memories.dmem)),
            )
        };
    }
    // The bytes that the offset counts in, the load and the store.
    let (unit, load, store) = match field(word, 11) {
        0x0 => pair!(1, VectorUnit::load::<1>, VectorUnit::store::<1>), // LBV, SBV
        0x1 => pair!(2, VectorUnit::load::<2>, VectorUnit::store::<2>), // LSV, SSV
        0x2 => pair!(4, VectorUnit::load::<4>, VectorUnit::store::<4>), // LLV, SLV
        0x3 => pair!(8, VectorUnit::load::<8>, VectorUnit::store::<8>), // LDV, SDV
        0x4 => pair!(16, VectorUnit::lqv, VectorUnit::sqv),
        0x5 => pair!(16, VectorUnit::lrv, VectorUnit::srv),
        0x6 => pair!(8, VectorUnit::lpv, VectorUnit::spv),
        0x7 => pair!(8, VectorUnit::luv, VectorUnit::suv),
        0x8 => pair!(16, VectorUnit::lhv, VectorUnit::shv),
        0x9 => pair!(16, VectorUnit::lfv, VectorUnit::sfv),
        0xA => pair!(16, VectorUnit::lwv, VectorUnit::swv),
        0xB => pair!(16, VectorUnit::ltv, VectorUnit::stv),
        _ => return None,
    };
    let offset = i16::from((word << 1) as i8 >> 1);
    let operands = Operands { e: field(word, 7) % 16, immediate: offset * unit, ..operands };
    Some((if word >> 26 == 0x32 { load } else { store }, operands, Flow::GoesOn))
}
