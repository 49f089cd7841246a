//! F3DEX3, and the microcodes whose lists the interpreter reads but does not draw.

use gfxlens_gbi::memory::{Segment, SegmentedAddr};
use gfxlens_gbi::other_mode::DepthMode;
use gfxlens_gbi::rdp::{Image, ImageFormat, TexelSize};
use gfxlens_gbi::{Command, GeometryMode, Light, Matrix, Microcode, Vertex, rdp};
use gfxlens_rsp::{Fate, Problem, run_logged};

use crate::microcodes::CORNERS;
use crate::{FLAT, SCREEN, Scene, markers, problems, triangles};

const TRIANGLE: Command = Command::triangle([0, 1, 2]);

/// The usual camera, with the viewport in F3DEX3's form.
fn f3dex3() -> (Scene, [Command; 2]) {
    let mut scene = Scene::new(Microcode::F3dex3);
    let camera = [scene.camera(&FLAT), Command::Viewport { address: scene.put(&SCREEN.to_f3dex3().encode()) }];
    (scene, camera)
}

#[test]
fn f3dex3_draws_as_f3dex2_from_all_its_slots() {
    let mut plain = Scene::new(Microcode::F3dex2);
    let commands = [plain.camera(&FLAT), plain.points(&CORNERS), TRIANGLE];
    let expected = triangles(&plain.run(&commands));

    let (mut scene, [camera, viewport]) = f3dex3();
    let Command::Vertices { address, .. } = scene.points(&CORNERS) else { unreachable!() };
    let last = [Command::Vertices { address, first: 53, count: 3 }, Command::triangle([53, 54, 55])];
    let run = scene.run(&[camera, viewport, last[0], last[1], Command::triangle([0, 1, 56])]);
    assert_eq!((triangles(&run), expected.len()), (expected, 1));
    assert_eq!(problems(&run).last(), Some(&Problem::SlotOutOfRange { slot: 56, last_slot: 55 }));
}

#[test]
fn f3dex3_has_no_far_plane() {
    let (mut scene, [camera, viewport]) = f3dex3();
    let points = scene.points(&CORNERS.map(|[x, y, _]| [x, y, 2000]));
    assert_eq!(triangles(&scene.run(&[camera, viewport, points, TRIANGLE])).len(), 1);
}

#[test]
fn f3dex3_culls_by_alpha() {
    for (mode, threshold, fate) in [
        (0, 200, Fate::Sent),
        (1, 30, Fate::Sent),
        (1, 31, Fate::AlphaCulled),
        (-1, 10, Fate::AlphaCulled),
        (-1, 11, Fate::Sent),
    ] {
        let (mut scene, [camera, viewport]) = f3dex3();
        let corner =
            |index: usize| Vertex { position: CORNERS[index], color: [10 + 10 * index as u8; 4], ..Vertex::default() };
        let points = scene.vertices(&[0, 1, 2].map(corner));
        let task = scene.task(&[camera, viewport, points, Command::CullByAlpha { mode, threshold }, TRIANGLE]);
        assert_eq!(run_logged(&scene.rdram, &task).1.triangles[0].fate, fate, "{mode} {threshold}");
    }
}

#[test]
fn f3dex3_loads_from_no_lights_to_nine_at_once() {
    for count in [0, 1, 9] {
        let (mut scene, [camera, viewport]) = f3dex3();
        let mut lights = Light::new([20, 0, 0], [0, 0, 127]).encode().repeat(count.into());
        lights.extend(&Light::new([0, 100, 0], [0; 3]).encode()[..Light::AMBIENT_SIZE]);
        let commands = [
            camera,
            viewport,
            Command::LightCount { count: count.into() },
            Command::Lights { first: 0, count, address: scene.put(&lights) },
            Command::set_geometry_mode(GeometryMode::LIGHTING),
            scene.vertices(&[Vertex { color: [0, 0, 127, 255], ..Vertex::default() }; 3]),
            TRIANGLE,
        ];
        let task = scene.task(&commands);
        let [red, green, _, alpha] = run_logged(&scene.rdram, &task).1.triangles[0].corners[0].color;
        assert!(red.abs_diff(20 * count) <= 3 && green == 100 && alpha >= 254, "{count}: {red} {green} {alpha}");
    }
}

#[test]
fn f3dex3_sets_a_segment_within_another() {
    let run = Scene::new(Microcode::F3dex3).run(&[
        Command::SetSegment { segment: Segment::new(6), base: 0x1000 },
        Command::SetRelativeSegment { segment: Segment::new(8), base: 0x0600_0200 },
        Command::Hint { word: 0xD4 << 56 },
        rdp::Command::SetDepthImage { address: SegmentedAddr(0x0800_0030) }.into(),
    ]);
    assert_eq!((markers(&run), problems(&run)), (vec![0x1230], vec![]));
}

#[test]
fn what_only_the_binary_can_do_is_an_error() {
    let extension = |opcode: u64| Command::Extension { word: opcode << 56 };
    for (microcode, mode, command) in [
        (Microcode::F3dex3, GeometryMode::NONE, extension(0x08)),
        (Microcode::F3dex3, GeometryMode::NONE, Command::Extension { word: 0xDB02_0000_0000_8010 }),
        (Microcode::F3dex3, GeometryMode(0x800), TRIANGLE),
        (Microcode::L3dex, GeometryMode::NONE, TRIANGLE),
        (Microcode::L3dex2, GeometryMode::NONE, Command::Line { slots: [0, 1], width: 0 }),
    ] {
        let mut scene = Scene::new(microcode);
        let model = scene.matrix(&Matrix::IDENTITY, false, false);
        let commands = [model, Command::set_geometry_mode(mode), scene.points(&CORNERS), command];
        assert!(
            matches!(problems(&scene.run(&commands))[..], [Problem::NeedsBinary { .. }]),
            "{microcode} {command:?}"
        );
    }
    for microcode in [Microcode::S2dex, Microcode::S2dex2] {
        assert!(matches!(problems(&Scene::new(microcode).run(&[extension(0x02)]))[..], [Problem::NeedsBinary { .. }]));
    }
}

#[test]
fn f3dex3_steepens_decals_alone() {
    let slope_of = |(mut scene, camera): (Scene, Vec<Command>), mode: DepthMode| {
        let points = scene.points(&CORNERS);
        triangles(&scene.run(&[&camera[..], &[mode.into(), points, TRIANGLE]].concat()))[0].depth.dy >> 16
    };
    let third = || {
        let (scene, camera) = f3dex3();
        (scene, camera.to_vec())
    };
    let mut second = Scene::new(Microcode::F3dex2);
    let camera = vec![second.camera(&FLAT)];
    // The triangle is level, at half the greatest depth.
    assert_eq!(slope_of(third(), DepthMode::Decal), 256);
    assert_eq!([slope_of(third(), DepthMode::Opaque), slope_of((second, camera), DepthMode::Decal)], [0, 0]);
}

#[test]
fn f3dex3_loads_a_repeated_material_once() {
    const LOAD: rdp::Command = rdp::Command::LoadBlock { tile: 7, s_low: 0, t_low: 0, s_high: 3, dxt: 0 };
    let loads = |microcode, between: &dyn Fn(Command) -> Command| {
        let mut scene = Scene::new(microcode);
        let image = Image { format: ImageFormat::Rgba, size: TexelSize::Bits16, width: 1, address: SegmentedAddr(0) };
        let [one, other] = [(); 2].map(|()| Command::Call {
            address: scene.list(&[rdp::Command::SetTextureImage { image }.into(), LOAD.into()]),
        });
        let run = scene.run(&[one, between(other), one]);
        run.stream.iter().filter(|item| item.command() == Some(LOAD)).count()
    };
    assert_eq!(loads(Microcode::F3dex3, &|_| Command::NoOp), 1);
    assert_eq!(loads(Microcode::F3dex2, &|_| Command::NoOp), 2);
    assert_eq!(loads(Microcode::F3dex3, &|other| other), 3);
    assert_eq!(loads(Microcode::F3dex3, &|_| Command::ForgetMaterial { word: 0xDB00_0016_FFFF_FFFF }), 2);
}
