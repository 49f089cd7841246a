//! Lists that break a rule.

use gfxlens_gbi::memory::{PhysicalAddr, SegmentedAddr};
use gfxlens_gbi::rdp::{self, Scale};
use gfxlens_gbi::{Command, GeometryMode, Light, Matrix, Microcode};
use gfxlens_rsp::{MAX_STREAM_ITEMS, Problem, Task, run};

use crate::{FLAT, Scene, marker, markers, problems};

const UCODE: Microcode = Microcode::F3dex095;
const NOWHERE: SegmentedAddr = SegmentedAddr(0x0050_0000);

fn unsupplied(len: usize) -> Problem {
    Problem::Unsupplied { address: NOWHERE, physical: PhysicalAddr::new(NOWHERE.0), len }
}

#[test]
fn an_error_stops_the_run_unless_it_is_to_keep_going() {
    let out_of_range = |operand, value, limit| Problem::OperandOutOfRange { operand, value, limit };
    for (command, problem) in [
        (Command::Unknown { word: 0x99 << 56 }, Problem::UnknownOpcode { microcode: UCODE }),
        (Command::Call { address: NOWHERE }, unsupplied(8)),
        (Command::Viewport { address: NOWHERE }, unsupplied(16)),
        (Command::Vertices { address: NOWHERE, first: 0, count: 3 }, unsupplied(48)),
        (
            Command::Vertices { address: NOWHERE, first: 24, count: 16 },
            Problem::SlotOutOfRange { slot: 39, last_slot: 31 },
        ),
        (Command::Vertices { address: NOWHERE, first: 4, count: 0 }, Problem::EmptySlotRange { first: 4 }),
        (Command::triangle([100, 0, 0]), Problem::SlotOutOfRange { slot: 100, last_slot: 31 }),
        // What the SDK's macro makes of slots 0 to 15.
        (UCODE.decode(0xBE00_0000_0000_0000), Problem::EmptySlotRange { first: 0 }),
        (Command::LightCount { count: 8 }, out_of_range("light count", 8, 7)),
        (Command::InsertMatrix { offset: 64, value: 0 }, out_of_range("offset", 64, 60)),
    ] {
        let mut scene = Scene::new(UCODE);
        let task = scene.task(&[marker(1), command, marker(2)]);
        for (keep_going, reached) in [(false, &[1][..]), (true, &[1, 2])] {
            let run = run(&scene.rdram, &Task { keep_going, ..task });
            assert_eq!(problems(&run), [problem]);
            assert!(run.error().is_some());
            assert_eq!(markers(&run), reached, "{problem:?}");
        }
    }
}

#[test]
fn what_the_microcode_survives_is_a_warning() {
    let mut scene = Scene::new(UCODE);
    let mut commands = vec![Command::PopMatrix { count: 1 }, Command::Ignored { word: 0xB0 << 56 }];
    commands.extend([scene.matrix(&Matrix::IDENTITY, false, true); 17]);
    commands.extend([Command::triangle([5, 5, 5]), marker(1)]);
    let run = scene.run(&commands);
    let expected = [
        Problem::MatrixStackEmpty,
        Problem::Ignored { microcode: UCODE },
        Problem::MatrixStackFull { limit: 16 },
        Problem::UnloadedSlot { slot: 5 },
    ];
    assert_eq!(problems(&run), expected);
    assert_eq!((run.error(), markers(&run)), (None, vec![1]));
}

#[test]
fn a_message_names_the_place_the_command_and_the_rule() {
    let mut scene = Scene::new(UCODE);
    let run = scene.run(&[marker(1), Command::Vertices { address: NOWHERE, first: 24, count: 16 }]);
    let expected = "0x00000008: G_VTX (043040FF00500000) uses vertex slot 39, but the last slot is 31";
    assert_eq!(run.error().unwrap().to_string(), expected);
}

#[test]
fn repeats_are_counted_not_listed() {
    let run = Scene::new(UCODE).run(&[Command::PopMatrix { count: 1 }; 1000]);
    assert_eq!(
        run.diagnostics.iter().map(|diagnostic| diagnostic.repeats).collect::<Vec<_>>(),
        [0, 0, 0, 0, 0, 0, 0, 992]
    );
}

#[test]
fn a_list_that_fans_out_for_ever_is_refused() {
    let mut scene = Scene::new(UCODE);
    let task = scene.task(&[Command::Call { address: scene.next_address() }; 4]);
    let run = run(&scene.rdram, &Task { keep_going: true, ..task });
    assert_eq!(run.error().map(|error| error.problem), Some(Problem::TooMuchWork));
}

#[test]
fn endless_output_is_refused() {
    let mut scene = Scene::new(UCODE);
    let run = scene.run(&[marker(1), marker(2), Command::Branch { address: scene.next_address() }]);
    assert_eq!((problems(&run), run.stream.len()), (vec![Problem::TooMuchOutput], MAX_STREAM_ITEMS));
}

#[test]
fn half_a_texture_rectangle_is_blamed_on_its_first_word() {
    let [head, held, _] = rdp::TextureRectangle::default().to_list();
    let run = Scene::new(UCODE).run(&[marker(1), head, held]);
    assert_eq!(problems(&run), [Problem::UnfinishedRdpCommand]);
    assert_eq!(run.diagnostics[0].mnemonic, Some("G_TEXRECT"));
}

#[test]
fn stray_geometry_bits_that_corrupt_the_opcode_are_an_error() {
    let mut scene = Scene::new(UCODE);
    let stray = Command::set_geometry_mode(GeometryMode(0x20));
    let commands =
        [scene.camera(&FLAT), scene.points(&[[0, 0, 0], [99, 0, 0], [0, 99, 0]]), stray, Command::triangle([0, 1, 2])];
    assert_eq!(problems(&scene.run(&commands)), [Problem::CorruptTriangleOpcode { mode: 0x225 }]);
}

#[test]
fn an_ambient_light_may_be_the_last_eight_bytes_of_memory() {
    let mut scene = Scene::new(UCODE);
    scene.rdram.write(PhysicalAddr::new(NOWHERE.0), &Light::default().encode()[..8]);
    assert_eq!(problems(&scene.run(&[Command::Light { index: 1, address: NOWHERE }])), []);
}

#[test]
fn a_scale_from_nothing_is_refused() {
    let mut scene = Scene::new(UCODE);
    let scale = Scale { from: (0, 240), to: (640, 480) };
    let task = Task { scale: Some(scale), ..scene.task(&[]) };
    assert_eq!(problems(&run(&scene.rdram, &task)), [Problem::InvalidScale { scale }]);
}

#[test]
fn an_operand_that_no_usual_macro_makes_is_a_warning() {
    for (microcode, usual, stray_bits) in [
        (Microcode::Fast3d, Command::triangle([0, 1, 2]), 0x1),
        (Microcode::F3dex, Command::triangle([0, 1, 2]), 0x100),
        (Microcode::F3dex2, Command::triangle([0, 1, 2]), 1 << 48),
        (Microcode::F3dex2, Command::TrianglePair { first: [0, 1, 2], second: [2, 1, 0] }, 0x1),
        (Microcode::F3dex2, Command::CullList { first: 0, last: 2 }, 0x1),
        (Microcode::F3dex095, Command::Quad { slots: [0, 1, 2, 0] }, 1 << 24),
        (Microcode::Fast3d, Command::Texture { scale: [1; 2], level: 0, tile: 0, on: false }, 8 << 48),
        (Microcode::F3dex, Command::Vertices { address: SegmentedAddr(0), first: 0, count: 3 }, 0x10 << 32),
        (Microcode::F3dex2, Command::Light { index: 0, address: SegmentedAddr(0) }, 0x10 << 48),
    ] {
        for (bits, expected) in [(0, vec![]), (stray_bits, vec![Problem::StrayOperand])] {
            let mut scene = Scene::new(microcode);
            let points = scene.points(&[[0; 3]; 3]);
            let words = [microcode.encode(&usual).unwrap() ^ bits, microcode.encode(&Command::End).unwrap()];
            let address = scene.put(words.map(u64::to_be_bytes).as_flattened());
            assert_eq!(problems(&scene.run(&[points, Command::Call { address }])), expected, "{microcode} {usual:?}");
        }
    }
}
