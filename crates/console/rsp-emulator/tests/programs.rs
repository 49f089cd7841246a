//! Small programs of our own, for each unit. Expected values come from the instructions' definitions, in plain integers.

use gfxlens_gbi::memory::{PhysicalAddr, Rdram};
use gfxlens_gbi::rdp::Item;
use gfxlens_rsp_emulator::{Execution, Failure, Processor};
use gfxlens_testkit::assemble;

/// Runs a program on DMEM that starts with `input`, and on RDRAM in which each byte is the low byte of its address.
fn run(source: &str, input: &[u8]) -> ([u8; 0x1000], Execution) {
    let rdram = Rdram::from_image((0..0x4000).map(|address: u32| address as u8).collect());
    let mut processor = Processor::new(&rdram);
    processor.dmem()[..input.len()].copy_from_slice(input);
    let _ = processor.run_program(&assemble(0, &format!("{source}; break")).0);
    (*processor.dmem(), processor.finish())
}

/// What a program leaves in `$2`.
#[track_caller]
fn result(source: &str) -> u32 {
    let (dmem, execution) = run(&format!("{source}; sw $2, 0x800($0)"), &[]);
    assert_eq!(execution.failure, None, "{source}");
    u32::from_be_bytes(dmem[0x800..0x804].try_into().unwrap())
}

#[test]
fn the_scalar_unit_computes() {
    for (operation, expected) in [
        ("add $2, $3, $4", -4),
        ("sub $2, $3, $4", -12),
        ("and $2, $3, $4", 0),
        ("or $2, $3, $4", -4),
        ("xor $2, $3, $3", 0),
        ("nor $2, $3, $4", 3),
        ("slt $2, $3, $4", 1),
        ("sltu $2, $3, $4", 0),
        ("slti $2, $3, -7", 1),
        ("sltiu $2, $4, -1", 1),
        ("andi $2, $3, 0xFFFF", 0xFFF8),
        ("xori $2, $4, 0x8001", 0x8005),
        ("lui $2, 0x8000; addi $2, $2, -1", i32::MAX),
        ("sll $2, $3, 2", -32),
        ("sra $2, $3, 2", -2),
        ("srl $2, $3, 28", 15),
        ("addi $4, $4, 32; sllv $2, $3, $4", -128),
        ("srav $2, $3, $4", -1),
        ("srlv $2, $3, $4", 0x0FFF_FFFF),
        ("addi $0, $4, 1; or $2, $0, $0", 0),
        ("sh $3, 1($0); lh $2, 1($0)", -8),
        ("sh $3, 1($0); lhu $2, 1($0)", 0xFFF8),
        ("sb $3, 3($4); lb $2, 7($0)", -8),
        ("sw $3, -2($0); lbu $2, 1($0)", 0xF8),
        ("sh $4, 0($0); lw $2, 0x1FFE($0)", 4),
    ] {
        assert_eq!(result(&format!("addi $3, $0, -8; ori $4, $0, 4; {operation}")) as i32, expected, "{operation}");
    }
}

#[test]
fn a_branch_runs_its_delay_slot_either_way() {
    for (branch, taken_at) in [
        ("beq $3, $0,", [false, true, false]),
        ("bne $3, $0,", [true, false, true]),
        ("bltz $3,", [true, false, false]),
        ("bltzal $3,", [true, false, false]),
        ("blez $3,", [true, true, false]),
        ("bgez $3,", [false, true, true]),
        ("bgezal $3,", [false, true, true]),
        ("bgtz $3,", [false, false, true]),
        ("j", [true; 3]),
    ] {
        for (value, is_taken) in (-1..).zip(taken_at) {
            let found =
                result(&format!("addi $3, $0, {value}; {branch} past; ori $2, $2, 1; ori $2, $2, 2; past: nop"));
            assert_eq!(found, if is_taken { 1 } else { 3 }, "{branch} at {value}");
        }
    }
    assert_eq!(result("bltzal $0, on; nop; on: or $2, $31, $0"), 8, "the link is written even so");
    assert_eq!(result("ori $2, $0, on; jalr $2, $2; nop; ori $2, $0, 0; on: nop"), 12);
}

#[test]
fn a_branch_in_a_delay_slot_has_the_first_target_for_its_own() {
    let rest = "ori $2, $2, 1; first: ori $2, $2, 2; ori $2, $2, 4; second: ori $2, $2, 8";
    assert_eq!(result(&format!("j first; j second; {rest}")), 2 | 8);
    assert_eq!(result(&format!("j first; bne $0, $0, second; {rest}")), 2 | 4 | 8);
    assert_eq!(result(&format!("bne $0, $0, first; j second; {rest}")), 1 | 8);
}

#[test]
fn the_program_counter_wraps_round_imem() {
    let padding = "nop;".repeat(1024 - 6);
    let source = format!("addi $2, $2, 1; j last; nop; back: sw $2, 0($0); break; {padding} last: j back");
    assert_eq!(run(&source, &[]).0[3], 2);
}

const EDGES: [i16; 8] = [i16::MIN, -0x7FFF, -2, -1, 0, 1, 0x4321, i16::MAX];

fn bytes_of(lanes: [i16; 8]) -> Vec<u8> {
    lanes.iter().flat_map(|lane| lane.to_be_bytes()).collect()
}

fn lanes_at(dmem: &[u8], start: usize) -> [i16; 8] {
    std::array::from_fn(|lane| i16::from_be_bytes([dmem[start + 2 * lane], dmem[start + 2 * lane + 1]]))
}

/// Gives `check` each pair of edge values as `$v1` and `$v2`, with `$v3` and the accumulator that `source` leaves.
fn for_each_pair(source: &str, check: impl Fn(i64, i64, i64, i64)) {
    for element in 8..16 {
        let operations = source.replace("$v2", &format!("$v2[{element}]"));
        let parts = (8..11).map(|part| format!("vsar $v4, $v0, $v0[{part}]; sqv $v4[0], {}($0);", 16 * part));
        let store: String = parts.collect();
        let program = format!("lqv $v1[0], 0($0); lqv $v2[0], 0($0); {operations}; {store} sqv $v3[0], 16($0)");
        let (dmem, _) = run(&program, &bytes_of(EDGES));
        let [result, high, middle, low] = [16, 128, 144, 160].map(|start| lanes_at(&dmem, start).map(i64::from));
        for lane in 0..8 {
            let accumulator = high[lane] << 32 | (middle[lane] & 0xFFFF) << 16 | low[lane] & 0xFFFF;
            check(EDGES[lane].into(), EDGES[element - 8].into(), result[lane], accumulator);
        }
    }
}

fn signed(value: i64) -> i64 {
    value.clamp(i16::MIN.into(), i16::MAX.into())
}

fn wrapped(value: i64) -> i64 {
    (value as i16).into()
}

#[test]
fn products_accumulate_in_48_bits_and_are_clamped() {
    type Product = fn(i64, i64) -> i64;
    let middle: fn(i64) -> i64 = |sum| signed(sum >> 16);
    let low: fn(i64) -> i64 = |sum| wrapped(sum.clamp(i32::MIN.into(), i32::MAX.into()));
    let unsigned: fn(i64) -> i64 = |sum| if sum >> 16 > 0x7FFF { -1 } else { (sum >> 16).max(0) };
    let families: [(_, _, Product, _, _); 6] = [
        ("vmulf", "vmacf", |s, t| 2 * s * t, 0x8000, middle),
        ("vmulu", "vmacu", |s, t| 2 * s * t, 0x8000, unsigned),
        ("vmudl", "vmadl", |s, t| ((s & 0xFFFF) * (t & 0xFFFF)) >> 16, 0, low),
        ("vmudm", "vmadm", |s, t| s * (t & 0xFFFF), 0, middle),
        ("vmudn", "vmadn", |s, t| (s & 0xFFFF) * t, 0, low),
        ("vmudh", "vmadh", |s, t| (s * t) << 16, 0, middle),
    ];
    for (first, further, product, rounding, clamp) in families {
        for count in 1..=3 {
            let source = format!("{first} $v3, $v1, $v2{}", format!("; {further} $v3, $v1, $v2").repeat(count - 1));
            for_each_pair(&source, |s, t, result, accumulator| {
                let sum = (count as i64 * product(s, t) + rounding) << 16 >> 16;
                assert_eq!((result, accumulator), (clamp(sum), sum), "{source} of {s} and {t}");
            });
        }
    }
}

#[test]
fn sums_comparisons_and_logic_give_their_definitions() {
    const CARRY: &str = "ori $2, $0, 0xFFFF; ctc2 $2, $v0[0]; ";
    type Definition = fn(i64, i64) -> i64;
    let cases: [(&str, &str, Definition); 15] = [
        ("", "vadd", |s, t| signed(s + t)),
        (CARRY, "vadd", |s, t| signed(s + t + 1)),
        ("", "vsub", |s, t| signed(s - t)),
        (CARRY, "vsub", |s, t| signed(s - t - 1)),
        ("", "vabs", |s, t| signed(s.signum() * t)),
        ("vaddc $v3, $v1, $v2; ", "vadd", |s, t| signed(s + t + (((s & 0xFFFF) + (t & 0xFFFF)) >> 16))),
        ("vsubc $v3, $v1, $v2; ", "vsub", |s, t| signed(s - t - i64::from(s & 0xFFFF < t & 0xFFFF))),
        ("", "vlt", i64::min),
        ("", "vge", i64::max),
        ("vne $v3, $v1, $v2; ", "vmrg", |s, _| s),
        ("veq $v3, $v1, $v2; ", "vmrg", |_, t| t),
        ("", "vch", |s, t| if (s < 0) != (t < 0) { if s + t <= 0 { wrapped(-t) } else { s } } else { s.min(t) }),
        ("", "vcr", |s, t| if (s < 0) != (t < 0) { s.max(!t) } else { s.min(t) }),
        ("", "vcl", |s, t| wrapped((s & 0xFFFF).min(t & 0xFFFF))),
        ("", "vnxor", |s, t| !(s ^ t)),
    ];
    for (before, operation, definition) in cases {
        for_each_pair(&format!("{before}{operation} $v3, $v1, $v2"), |s, t, result, _| {
            assert_eq!(result, definition(s, t), "{before}{operation} of {s} and {t}");
        });
    }
}

#[test]
fn the_instructions_for_mpeg_round_towards_zero() {
    for_each_pair("vmulq $v3, $v1, $v2", |s, t, result, accumulator| {
        let product = s * t + if s * t < 0 { 31 } else { 0 };
        assert_eq!((result, accumulator), (signed(product >> 1) & !15, product << 16));
    });
    for_each_pair("vmudh $v3, $v1, $v2; vmacq $v3, $v0, $v0[0]", |s, t, _, accumulator| {
        let steps = (s * t) >> 5;
        assert_eq!(accumulator >> 21, if steps % 2 == 0 { steps - steps.signum() } else { steps });
    });
    for_each_pair("vmudm $v3, $v1, $v2; vrndp $v3, $v1, $v2; vrndn $v3, $v0, $v2", |s, t, _, accumulator| {
        let first = s * (t & 0xFFFF) + if s * (t & 0xFFFF) >= 0 { t << 16 } else { 0 };
        assert_eq!(accumulator, first + if first < 0 { t } else { 0 });
    });
}

#[test]
fn an_element_picks_lanes_of_the_second_operand() {
    for (element, expected) in
        [(1, [0, 1, 2, 3, 4, 5, 6, 7]), (3, [1, 1, 3, 3, 5, 5, 7, 7]), (6, [2, 2, 2, 2, 6, 6, 6, 6]), (13, [5; 8])]
    {
        let source = format!("lqv $v1[0], 0($0); vor $v1, $v0, $v1[{element}]; sqv $v1[0], 0($0)");
        assert_eq!(lanes_at(&run(&source, &bytes_of([0, 1, 2, 3, 4, 5, 6, 7])).0, 0), expected);
    }
}

#[test]
fn the_divider_takes_and_gives_32_bits_in_halves() {
    let divide = |low: &str| {
        let input = "ori $2, $0, 4; mtc2 $2, $v1[0]; vrcph $v3, 0, $v1[8]";
        result(&format!("{input}; {low}; vrcph $v3, 0, $v0[8]; slv $v3[0], 0($0); lw $2, 0($0)"))
    };
    assert_eq!(divide("vrcp $v3, 1, $v1[8]"), 0x1FFF_F000, "about 2^31 / 4");
    assert_eq!(divide("vrcpl $v3, 1, $v0[8]"), 0x1FFF, "about 2^31 / 2^18");
    assert_eq!(divide("vrsql $v3, 1, $v0[8]"), 0x3F_FFE0, "about 2^31 / 2^9");
    assert_eq!(divide("vrcp $v3, 1, $v0[8]"), 0x7FFF_FFFF);
}

#[test]
fn vector_loads_and_stores_move_their_bytes() {
    let input: Vec<u8> = (0..0x80).collect();
    let loaded = |load: &str| run(&format!("ori $3, $0, 0x13; {load}; sqv $v1[0], 0($0)"), &input).0[..16].to_vec();
    assert_eq!(loaded("lqv $v1[0], 0($3); lrv $v1[0], 16($3)"), input[0x13..0x23]);
    assert_eq!(loaded("ldv $v1[8], -8($3); lsv $v1[1], 0($3)")[..10], [0, 0x13, 0x14, 0, 0, 0, 0, 0, 0xB, 0xC]);
    assert_eq!(loaded("llv $v1[14], 0($3)")[12..], [0, 0, 0x13, 0x14]);
    assert_eq!(loaded("lpv $v1[0], 0($3)")[..4], [0x13, 0, 0x14, 0]);
    assert_eq!(loaded("lhv $v1[0], 16($0)")[..4], [8, 0, 9, 0]);
    assert_eq!(loaded("ltv $v0[0], 16($0)")[..6], [0, 0, 0x12, 0x13, 0, 0]);

    let stored =
        |store: &str| run(&format!("lqv $v1[0], 16($0); ori $3, $0, 0x803; {store}"), &input).0[0x803..].to_vec();
    assert_eq!(stored("sqv $v1[0], 0($3); srv $v1[0], 16($3)")[..17], [&input[0x10..0x20], &[0]].concat());
    assert_eq!(stored("slv $v1[14], 0($3)")[..5], [0x1E, 0x1F, 0x10, 0x11, 0]);
    assert_eq!(stored("luv $v1[0], 8($0); suv $v1[0], 0($3)")[..8], input[8..16]);
    assert_eq!(stored("spv $v1[0], 0($3)")[..2], [0x10, 0x12]);
    assert_eq!(stored("sfv $v1[0], 0($3)")[..5], [0x20, 0, 0, 0, 0x24]);
    assert_eq!(stored("stv $v0[0], 0($3)")[..5], [0, 0, 0x12, 0x13, 0]);
}

fn dma(local: u32, rdram: u32, register: u32, shape: u32) -> String {
    let set =
        |value: u32, register| format!("lui $5, {}; ori $5, $5, {}; mtc0 $5, {register}", value >> 16, value & 0xFFFF);
    [set(local, 0), set(rdram, 1), set(shape, register)].join(";")
}

#[test]
fn dma_moves_rows_of_whole_words_and_wraps_in_its_memory() {
    let (dmem, _) = run(&dma(0xFFB, 0xFFF, 2, 0x18 << 20 | 1 << 12 | 9), &[]);
    assert_eq!([dmem[0xFF8], dmem[0], dmem[7], dmem[8], dmem[23], dmem[24]], [0xF8, 0, 7, 0x20, 0x2F, 0]);

    let (dmem, execution) = run(&format!("{}; {}", dma(0, 0x1FF8, 3, 15), dma(0x100, 0x1FF0, 2, 31)), &[9; 16]);
    assert_eq!(dmem[0x107..0x119], [&[0xF7], &[9; 16][..], &[8]].concat());
    let writes: Vec<_> = execution.writes.iter().map(|write| (write.at, write.bytes.len())).collect();
    assert_eq!(writes, [(PhysicalAddr::new(0x1FF8), 16)]);
}

#[test]
fn an_overlay_replaces_code_that_has_run() {
    let (overlay, _) = assemble(0, "jr $31; addi $2, $2, 16");
    let load = format!("{}; {}", dma(0, 0x2000, 3, 7), dma(0x1008, 0x2000, 2, 7));
    let source =
        format!("j main; nop; old: jr $31; addi $2, $2, 1; main: jal old; nop; {load}; jal old; nop; sw $2, 8($0)");
    assert_eq!(run(&source, &overlay).0[11], 17);
}

#[test]
fn the_rdp_gets_whole_commands_once_it_is_not_frozen() {
    let rectangle = [0xE400_0000_0000_0001_u64, 2];
    let input = rectangle.map(u64::to_be_bytes).concat();
    let first_half = "ori $2, $0, 2; mtc0 $2, 11; mtc0 $0, 8; ori $2, $0, 8; mtc0 $2, 9";
    assert_eq!(run(first_half, &input).1.failure, Some(Failure::UnfinishedRdpCommand));
    let frozen = format!("ori $2, $0, 8; mtc0 $2, 11; {first_half}; ori $2, $0, 16; mtc0 $2, 9");
    assert_eq!(run(&frozen, &input).1.stream, []);
    let thawed = run(&format!("{frozen}; ori $2, $0, 4; mtc0 $2, 11"), &input).1;
    assert_eq!((thawed.stream, thawed.failure), (vec![Item::TextureRectangle(rectangle)], None));
}

#[test]
fn the_status_has_signals_and_can_halt() {
    assert_eq!(result("ori $2, $0, 0x4400; mtc0 $2, 4; ori $2, $0, 0x200; mtc0 $2, 4; mfc0 $2, 4"), 0x200);
    assert_eq!(result("mfc0 $2, 7; mfc0 $3, 7; mtc0 $0, 7; mfc0 $4, 7; add $2, $2, $3; add $2, $2, $4"), 1);
    assert_eq!(run("ori $2, $0, 2; mtc0 $2, 4; sw $2, 0($0)", &[]).0[3], 0);
}

#[test]
fn every_way_not_to_end_is_refused() {
    let failure = |source: &str| run(source, &[]).1.failure.unwrap();
    assert_eq!(failure("nop; spin: j spin; nop"), Failure::Hang { pc: 4 });
    assert!(matches!(failure(&"nop;".repeat(1024)), Failure::Hang { .. }));
    assert!(matches!(failure("one: j one; j one"), Failure::Hang { .. }));
    assert!(matches!(failure(&format!("again: {}; j again; nop", dma(0, 0, 2, u32::MAX))), Failure::Hang { .. }));
    assert_eq!(
        failure("lui $2, 0x80; mtc0 $2, 8; addi $3, $0, -8; again: mtc0 $3, 9; j again; mtc0 $2, 8"),
        Failure::TooMuchOutput
    );
    let scattered = run(&format!("again: {}; j again; nop", dma(0, 0, 3, 8 << 20 | 0xFF << 12)), &[]).1;
    assert!(scattered.failure.is_some() && scattered.writes.len() < 20_000);
    assert_eq!(failure("nop; word 0x00220018"), Failure::NoInstruction { pc: 4, word: 0x0022_0018 }, "MULT");
}
