//! What the microcodes share, and where they differ.

use gfxlens_gbi::memory::Segment;
use gfxlens_gbi::microcode::Family;
use gfxlens_gbi::rdp::{self, Item};
use gfxlens_gbi::{Command, GeometryMode, Light, LookAtAxis, Matrix, Microcode, ModeHalf, VertexAttribute, other_mode};
use gfxlens_rsp::{Log, Problem, Run, run_logged};

use crate::{FLAT, Scene, marker, markers, problems, triangles};

pub(crate) const PERSPECTIVE: Matrix =
    Matrix([[0x18000, 0, 0, 0], [0, 0x20000, 0, 0], [0, 0, -0x10500, -0x10000], [0, 0, -20 << 16, 0]]);
pub(crate) const CORNERS: [[i16; 3]; 3] = [[0, 0, 0], [400, 0, 0], [0, 400, 0]];

fn is_f3dex2(microcode: Microcode) -> bool {
    microcode.row().family == Family::F3dex2
}

/// Every feature that all microcodes have, each in the microcode's own way.
fn run_common_scene(microcode: Microcode) -> (Run, Log) {
    let mut scene = Scene::new(microcode);
    let floor =
        [[-900, -50, 100], [900, -50, 100], [900, -50, -2000], [-300, -50, -900], [0, 80, -400], [70, 90, -300]];
    let floor = scene.points(&floor);
    let pair = Command::TrianglePair { first: [0, 1, 2], second: [0, 2, 3] };
    let mut draw = vec![
        floor,
        Command::CullList { first: 0, last: 5 },
        Command::triangle([3, 4, 5]),
        Command::triangle([5, 4, 3]),
    ];
    match microcode.encode(&pair) {
        Ok(_) => draw.push(pair),
        Err(_) => draw.extend([[0, 2, 3], [0, 1, 2]].map(Command::triangle)),
    }
    draw.push(Command::ModifyVertex { slot: 4, attribute: VertexAttribute::Color, value: 0x1234_5678 });
    draw.extend([[3, 4, 5], [5, 4, 3]].map(Command::triangle));
    let bind = Command::SetSegment { segment: Segment::new(6), base: scene.list(&draw).0 };
    let draw = Command::Call { address: Segment::new(6).at(0) };

    let mut commands = vec![scene.camera(&PERSPECTIVE), bind, Command::PerspectiveNormalize { scale: 120 }];
    commands.extend((0..).zip([3, 3, -3, -3]).map(|(side, ratio)| Command::ClipRatio { side, ratio }));
    commands.extend([
        Command::other_mode(other_mode::CYCLE_TYPE, 1),
        Command::other_mode(other_mode::RENDER_MODE, 0x40F),
        draw,
    ]);

    let mut moved = Matrix::IDENTITY;
    moved.0[3][0] = 40 << 16;
    let mut light = |color, direction| scene.put(&Light::new(color, direction).encode());
    commands.extend([
        Command::Light { index: 0, address: light([200, 90, 0], [40, 90, 20]) },
        Command::Light { index: 1, address: light([0, 50, 150], [-90, 0, 60]) },
        Command::Light { index: 2, address: light([20, 20, 20], [0; 3]) },
        Command::LookAt { axis: LookAtAxis::X, address: light([0; 3], [127, 0, 0]) },
        Command::LookAt { axis: LookAtAxis::Y, address: light([0, 0x80, 0], [0, 127, 0]) },
        Command::LightCount { count: 2 },
        Command::LightColor { index: 1, copy: true, color: [9, 99, 9, 0] },
        Command::Fog { multiplier: 2560, offset: -2304 },
        Command::Texture { scale: [0x7C0, 0x8000], level: 1, tile: 2, on: true },
        Command::set_geometry_mode(
            GeometryMode::LIGHTING | GeometryMode::TEXTURE_GEN | GeometryMode::FOG | GeometryMode::CULL_BACK,
        ),
        scene.matrix(&moved, false, true),
        draw,
        Command::PopMatrix { count: 1 },
        Command::clear_geometry_mode(GeometryMode::SHADING_SMOOTH | GeometryMode::LIGHTING),
        draw,
    ]);
    let forced = scene.put(&Matrix(PERSPECTIVE.0.map(|[x, y, z, w]| [x / 2, y, z, w])).encode());
    if is_f3dex2(microcode) {
        commands.extend([Command::ForceMatrix { address: forced }, Command::KeepCombinedMatrix { keep: true }]);
    } else {
        commands.extend(
            (0..4)
                .map(|quarter| Command::ForceMatrixQuarter { quarter, address: forced.plus(16 * u32::from(quarter)) }),
        );
    }
    commands.push(draw);
    commands.extend(rdp::TextureRectangle { st: [1, 2], step: [3, 4], ..Default::default() }.to_list());
    let task = scene.task(&commands);
    run_logged(&scene.rdram, &task)
}

/// The conformance cases check how each microcode rounds. All take the same triangles through the same matrices.
#[test]
fn one_scene_means_the_same_in_every_microcode() {
    let meaning = |microcode| {
        let (run, log) = run_common_scene(microcode);
        assert_eq!(problems(&run), [], "{microcode}");
        assert!(triangles(&run).len() >= 20, "{microcode} has {} triangles", triangles(&run).len());
        let submitted: Vec<_> = log.triangles.iter().map(|it| (it.corners.map(|it| it.vertex), it.fate)).collect();
        let others: Vec<_> = run.stream.into_iter().filter(|item| !matches!(item, Item::Triangle(_))).collect();
        (submitted, others, log.transforms, log.shadings.iter().map(|it| it.texture_scale).collect::<Vec<_>>())
    };
    let expected = meaning(Microcode::F3dex095);
    for microcode in Microcode::exact() {
        assert_eq!(meaning(microcode), expected, "{microcode}");
    }
    for microcode in [Microcode::Fast3dOld, Microcode::F3dex, Microcode::F3dex095] {
        assert!(run_common_scene(microcode).0.stream == run_common_scene(Microcode::Fast3d).0.stream, "{microcode}");
    }
}

#[test]
fn call_depth() {
    for (microcode, limit, problem) in [
        (Microcode::Fast3d, 10, Problem::CallsTooDeep { limit: 10 }),
        (Microcode::F3dex, 18, Problem::CallsTooDeep { limit: 18 }),
        (Microcode::F3dex2, 18, Problem::StackOverflow { limit: 18 }),
    ] {
        let mut scene = Scene::new(microcode);
        let run = scene.run(&[marker(1), Command::Call { address: scene.next_address() }]);
        assert_eq!((markers(&run).len(), problems(&run)), (1 + limit, vec![problem]));
    }
}

#[test]
fn fast3d_has_sixteen_slots_and_names_the_flat_corner() {
    let mut scene = Scene::new(Microcode::Fast3d);
    let mut commands =
        vec![scene.camera(&FLAT), scene.points(&CORNERS), Command::clear_geometry_mode(GeometryMode::SHADING_SMOOTH)];
    commands.extend([0, 1, 2].map(|flat_corner| Command::Triangle { slots: [0, 1, 2], flat_corner }));
    commands.push(Command::triangle([0, 1, 16]));
    let run = scene.run(&commands);
    assert_eq!(triangles(&run).iter().map(|triangle| triangle.shade[0].start >> 16).collect::<Vec<_>>(), [0, 15, 30]);
    assert_eq!(problems(&run), [Problem::SlotOutOfRange { slot: 16, last_slot: 15 }]);
}

#[test]
fn conditional_branches() {
    // The first corner is in the middle of the depth range, with w = 1.
    let by_depth = |depth| Command::BranchIfDepth { slot: 0, depth };
    let by_w = |w| Command::BranchIfW { slot: 0, w };
    for (microcode, branch, reached) in [
        (Microcode::F3dex, by_depth(512 << 16), 1),
        (Microcode::F3dex, by_depth(511 << 16), 1),
        (Microcode::F3dex, by_depth((511 << 16) - 1), 2),
        (Microcode::F3dex2, by_depth(511 << 16), 2),
        (Microcode::F3dex2, by_depth(512 << 16), 1),
        (Microcode::F3dzex, by_w(2), 1),
        (Microcode::F3dzex, by_w(1), 2),
    ] {
        let mut scene = Scene::new(microcode);
        let target = Command::RdpHalf1 { value: scene.list(&[marker(1)]).0 };
        let commands = [scene.camera(&FLAT), scene.points(&CORNERS), target, branch, marker(2)];
        assert_eq!(markers(&scene.run(&commands)), [reached], "{microcode} {branch:?}");
    }
}

#[test]
fn f3dex2_starts_with_a_guard_band_and_keeps_texturing_out_of_the_geometry_mode() {
    for microcode in Microcode::exact() {
        let mut scene = Scene::new(microcode);
        let commands = [
            Command::Texture { scale: [1, 1], level: 0, tile: 0, on: true },
            Command::clear_geometry_mode(GeometryMode(0xFF_FFFF).without(GeometryMode::CLIPPING)),
            scene.camera(&FLAT),
            scene.points(&[[0, 0, 0], [1500, 0, 0], [0, 400, 0]]),
            Command::triangle([0, 1, 2]),
        ];
        let textured: Vec<bool> =
            triangles(&scene.run(&commands)).iter().map(|triangle| triangle.has_texture).collect();
        assert_eq!(textured, if is_f3dex2(microcode) { &[true][..] } else { &[false, false] }, "{microcode}");
    }
}

#[test]
fn the_copy_of_the_other_modes() {
    let raw = rdp::Command::SetOtherMode { mode: gfxlens_gbi::OtherMode(0x4000) }.into();
    let low = |width, data| Command::OtherMode { half: ModeHalf::Low, shift: 0, width, data };
    for (microcode, after_raw, after_whole_half) in [
        (Microcode::F3dex095, 0xEF08_0CFF_0000_0001, 3),
        (Microcode::F3dex, 0xEF08_0CFF_0000_0001, 3),
        (Microcode::F3dex2, 0xEF00_0000_0000_4001, 2),
    ] {
        let run = Scene::new(microcode).run(&[raw, low(2, 1), low(32, 2)]);
        assert_eq!((run.stream[1], markers(&run)[2]), (Item::Word(after_raw), after_whole_half), "{microcode}");
    }
}

#[test]
fn unknown_microcodes_are_refused() {
    let run = Scene::new(Microcode::F3dex2).run(&[Command::LoadMicrocode { text: 0, data_size: 8 }]);
    assert!(matches!(problems(&run)[..], [Problem::NotModelled { .. }]));
}

#[test]
fn lines_and_spare_opcodes_are_passed_over_with_a_warning() {
    let line = Command::Line { slots: [0, 1], width: 0 };
    for (microcode, command) in [
        (Microcode::Fast3d, line),
        (Microcode::F3dex, line),
        (Microcode::F3dex2, line),
        (Microcode::Fast3d, Command::Unknown { word: 0x05 << 56 }),
        (Microcode::Fast3dOld, Command::Unknown { word: 0x7F << 56 }),
    ] {
        let run = Scene::new(microcode).run(&[command, marker(1)]);
        assert_eq!((markers(&run), problems(&run)), (vec![1], vec![Problem::Ignored { microcode }]));
    }
}
