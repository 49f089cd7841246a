//! The differences between microcodes that can be seen, in the console's arithmetic and in a large picture's.

use gfxlens_gbi::rdp::{Scale, Triangle};
use gfxlens_gbi::{Command, GeometryMode, Light, LookAtAxis, Matrix, Microcode, Vertex};
use gfxlens_rsp::{Problem, Task, run, run_logged};

use crate::microcodes::{CORNERS, PERSPECTIVE};
use crate::{FLAT, Scene, problems, triangles};

const SCALES: [Option<Scale>; 2] = [None, Some(Scale { from: (320, 240), to: (1920, 1440) })];
const TRIANGLE: Command = Command::triangle([0, 1, 2]);

fn drawn(scene: &mut Scene, commands: &[Command], scale: Option<Scale>) -> Vec<Triangle> {
    let task = Task { scale, ..scene.task(commands) };
    let run = run(&scene.rdram, &task);
    assert_eq!(problems(&run), []);
    triangles(&run)
}

/// The colour and the texture coordinates of a vertex at the origin.
fn lit(scene: &mut Scene, state: &[Command], normal: [u8; 3], scale: Option<Scale>) -> ([u8; 4], [i16; 2]) {
    let vertex = Vertex { color: [normal[0], normal[1], normal[2], 255], ..Vertex::default() };
    let before = [scene.camera(&FLAT), Command::set_geometry_mode(GeometryMode::LIGHTING)];
    let after = [Command::LightCount { count: 1 }, scene.vertices(&[vertex; 3]), TRIANGLE];
    let task = Task { scale, ..scene.task(&[&before, state, &after].concat()) };
    let corner = run_logged(&scene.rdram, &task).1.triangles[0].corners[0];
    (corner.color, corner.st)
}

#[test]
fn builds_without_near_clipping_draw_up_to_the_eye() {
    use Microcode::{F3dex, F3dex2, F3dex2NoN, F3dexNoN, F3dlx, F3dlxNoN, F3dzex, F3dzex208};
    for scale in SCALES {
        for microcode in [F3dex, F3dlx, F3dex2, F3dexNoN, F3dlxNoN, F3dex2NoN, F3dzex, F3dzex208] {
            let mut scene = Scene::new(microcode);
            // The near plane is about 10 away.
            let commands = [scene.camera(&PERSPECTIVE), scene.points(&[[0, 0, -5], [2, 0, -5], [0, 2, -5]]), TRIANGLE];
            let depths: Vec<_> = drawn(&mut scene, &commands, scale).iter().map(|it| it.depth.start >> 21).collect();
            let clips = matches!(microcode, F3dex | F3dlx | F3dex2);
            assert_eq!(depths, if clips { &[][..] } else { &[0] }, "{microcode} at {scale:?}");
        }
    }
}

#[test]
fn f3dex2_keeps_fog_smooth_under_flat_shading() {
    for scale in SCALES {
        for (microcode, is_smooth) in [(Microcode::F3dex, false), (Microcode::F3dex2, true)] {
            let mut scene = Scene::new(microcode);
            let commands = [
                scene.camera(&FLAT),
                Command::clear_geometry_mode(GeometryMode::SHADING_SMOOTH),
                Command::set_geometry_mode(GeometryMode::FOG),
                Command::Fog { multiplier: 256, offset: 0 },
                scene.points(&[[0, 0, 0], [400, 0, 800], [0, 400, 0]]),
                TRIANGLE,
            ];
            let [red, _, _, fog] = drawn(&mut scene, &commands, scale)[0].shade;
            assert_eq!((red.dx, fog.dx > 0), (0, is_smooth), "{microcode} at {scale:?}");
        }
    }
}

#[test]
fn f3dex2_has_another_curve_for_linear_texture_generation() {
    for scale in SCALES {
        // With g = 0.349, s / 16384 is 1/2 + 0.681 g + 1.453 g^3, or 1/2 + 0.538 g + 1.849 g^3.
        for (microcode, s) in [(Microcode::F3dex, 130), (Microcode::F3dex2, 125)] {
            let mut scene = Scene::new(microcode);
            let state = [
                Command::set_geometry_mode(GeometryMode::TEXTURE_GEN | GeometryMode::TEXTURE_GEN_LINEAR),
                Command::Texture { scale: [0x8000; 2], level: 0, tile: 0, on: true },
                Command::LookAt { axis: LookAtAxis::X, address: scene.put(&Light::new([0; 3], [127, 0, 0]).encode()) },
            ];
            assert_eq!(lit(&mut scene, &state, [90, 0, 90], scale).1[0] / 100, s, "{microcode} at {scale:?}");
        }
    }
}

#[test]
fn a_point_light_fades_with_distance() {
    let red_at = |microcode, height: i16, scale| {
        let mut record = Light::new([255; 3], [0; 3]).encode();
        (record[3], record[7]) = (8, 100);
        record[10..12].copy_from_slice(&height.to_be_bytes());
        let mut scene = Scene::new(microcode);
        let light = Command::Light { index: 0, address: scene.put(&record) };
        let state = [Command::set_geometry_mode(GeometryMode::LIGHTING_POSITIONAL), light];
        lit(&mut scene, &state, [0, 127, 0], scale).0[0]
    };
    for scale in SCALES {
        // 255 * (127 / 128) / (1 + 100 * height / 32768)
        assert_eq!([100, 1000].map(|height| red_at(Microcode::F3dzex208, height, scale)), [193, 62]);
        // The earlier release takes the position's bytes for a direction, here along z.
        assert_eq!(red_at(Microcode::F3dzex, 100, scale), 0);
    }
}

#[test]
fn a_point_light_is_reported_where_it_is_taken_for_a_directional_one() {
    let warning = |microcode| vec![Problem::NoPointLights { microcode }];
    for (microcode, constant, expected) in [
        (Microcode::F3dex2, 8, warning(Microcode::F3dex2)),
        (Microcode::F3dex2, 0, vec![]),
        (Microcode::F3dzex208, 8, vec![]),
    ] {
        let mut scene = Scene::new(microcode);
        let commands = [
            Command::set_geometry_mode(GeometryMode::LIGHTING | GeometryMode::LIGHTING_POSITIONAL),
            Command::LightCount { count: 1 },
            Command::LightColor { index: 0, copy: false, color: [9, 9, 9, constant] },
            scene.points(&CORNERS),
        ];
        assert_eq!(problems(&scene.run(&commands)), expected);
    }
}

#[test]
fn f3dlx_clips_only_under_its_flag() {
    for scale in SCALES {
        for (cleared, pieces) in [(GeometryMode::NONE, 2), (GeometryMode::CLIPPING, 1)] {
            let mut scene = Scene::new(Microcode::F3dlx);
            let points = scene.points(&[[0, 0, 0], [1500, 0, 0], [0, 400, 0]]);
            let commands = [scene.camera(&FLAT), Command::clear_geometry_mode(cleared), points, TRIANGLE];
            assert_eq!(drawn(&mut scene, &commands, scale).len(), pieces);
        }
    }
}

#[test]
fn f3dlx_has_no_outcodes_for_what_it_loaded_without_clipping() {
    for command in [TRIANGLE, Command::CullList { first: 0, last: 2 }] {
        let mut scene = Scene::new(Microcode::F3dlx);
        let [off, on] = [Command::clear_geometry_mode, Command::set_geometry_mode].map(|it| it(GeometryMode::CLIPPING));
        let commands = [scene.camera(&FLAT), off, scene.points(&CORNERS), on, command];
        assert_eq!(problems(&scene.run(&commands)), [Problem::LoadedWithoutClipping { slot: 0 }]);
    }
}

#[test]
fn f3dex2_cannot_light_without_a_count() {
    for (microcode, expected) in [(Microcode::F3dex, &[][..]), (Microcode::F3dex2, &[Problem::NoLightCount])] {
        let mut scene = Scene::new(microcode);
        let commands = [Command::set_geometry_mode(GeometryMode::LIGHTING), scene.points(&CORNERS)];
        assert_eq!(problems(&scene.run(&commands)), expected);
    }
}

#[test]
fn f3dex2_loses_a_change_to_a_stale_combined_matrix() {
    for (microcode, moves) in [(Microcode::F3dex, true), (Microcode::F3dex2, false)] {
        let mut scene = Scene::new(microcode);
        let (camera, points) = (scene.camera(&FLAT), scene.points(&CORNERS));
        // The fraction of the translation in x.
        let insert = Command::InsertMatrix { offset: 56, value: 0x4000_0000 };
        let [plain, changed] =
            [Command::NoOp, insert].map(|it| drawn(&mut scene, &[camera, it, points, TRIANGLE], None));
        assert_eq!(plain != changed, moves, "{microcode}");
    }
}

#[test]
fn fast3d_pushes_ten_matrices() {
    let mut scene = Scene::new(Microcode::Fast3d);
    let push = scene.matrix(&Matrix::IDENTITY, false, true);
    assert_eq!(problems(&scene.run(&[push; 11])), [Problem::MatrixStackFull { limit: 10 }]);
}
