//! `G_LOAD_UCODE`: which microcode goes on, and with what state.

use gfxlens_gbi::memory::{Segment, SegmentedAddr};
use gfxlens_gbi::other_mode::{CycleType, TextureFilter};
use gfxlens_gbi::rdp::{self, Item};
use gfxlens_gbi::{Command, GeometryMode, Matrix, Microcode};
use gfxlens_rsp::{Problem, Run, Severity};

use crate::{FLAT, Scene, marker, markers, problems, triangles};

const CORNERS: [[i16; 3]; 3] = [[-500, -500, 0], [500, -500, 0], [0, 500, 0]];
const TRIANGLE: Command = Command::triangle([0, 1, 2]);

/// `gsSPLoadUcode`, with data that holds a version string.
fn load(scene: &mut Scene, version: &str) -> Vec<Command> {
    let data = scene.put(&[&[0; 0x138], b"RSP Gfx ucode ".as_slice(), version.as_bytes(), &[0; 0x700]].concat());
    vec![Command::RdpHalf1 { value: data.0 }, Command::LoadMicrocode { text: 0, data_size: 0x800 }]
}

fn microcodes(run: &Run) -> Vec<Microcode> {
    run.origins.iter().map(|origin| origin.microcode).collect()
}

#[test]
fn a_frame_switches_in_a_called_list_and_back() {
    let mut scene = Scene::new(Microcode::F3dex2);
    let (there, back) = (load(&mut scene, "F3DZEX.NoN fifo 2.06H"), load(&mut scene, "F3DEX fifo 2.08"));
    let call = Command::Call { address: scene.list(&there) };
    // F3DZEX reads this word as `G_BRANCH_W`.
    let branch = Command::BranchIfDepth { slot: 99, depth: 0 };
    let mut task = scene.task(&[vec![marker(1), call, marker(2), branch], back, vec![marker(3)]].concat());
    task.keep_going = true;
    let run = gfxlens_rsp::run(&scene.rdram, &task);
    assert_eq!(markers(&run), [1, 2, 3]);
    assert_eq!(microcodes(&run), [Microcode::F3dex2, Microcode::F3dzex, Microcode::F3dex2]);
    assert_eq!(run.diagnostics.iter().map(|it| it.mnemonic).collect::<Vec<_>>(), [Some("G_BRANCH_W")]);
}

#[test]
fn f3dex2_keeps_transforms_and_resets_modes_and_vertices() {
    let mut scene = Scene::new(Microcode::F3dex2);
    let (camera, points) = (scene.camera(&FLAT), scene.points(&CORNERS));
    let reload = load(&mut scene, "F3DEX fifo 2.08");
    // No vertex follows this matrix before the load, so the old combined matrix stands.
    let unused = scene.matrix(&Matrix([[0; 4]; 4]), false, false);
    let run = scene.run(&[vec![camera, points, TRIANGLE, unused], reload, vec![TRIANGLE, points, TRIANGLE]].concat());
    let [before, after] = triangles(&run)[..] else { panic!("{:?}", run.stream) };
    assert_eq!((after.major, after.upper, after.lower), (before.major, before.upper, before.lower));
    assert_eq!((before.has_shade, after.has_shade), (true, false));
    assert_eq!(problems(&run), [Problem::UnloadedSlot { slot: 0 }]);
}

#[test]
fn only_f3dex2_keeps_segments_and_other_modes() {
    for (microcode, version, base, cycles) in [
        (Microcode::F3dex2, "F3DEX fifo 2.08", 0x1000, CycleType::Fill),
        (Microcode::F3dex, "F3DLX 1.23", 0, CycleType::One),
    ] {
        let mut scene = Scene::new(microcode);
        let before = vec![Command::SetSegment { segment: Segment::new(1), base: 0x1000 }, CycleType::Fill.into()];
        let image = rdp::Command::SetDepthImage { address: SegmentedAddr(0x0100_0008) };
        let reload = load(&mut scene, version);
        let run = scene.run(&[before, reload, vec![TextureFilter::Point.into(), image.into()]].concat());
        let [_, Item::Word(modes), _] = run.stream[..] else { panic!("{:?}", run.stream) };
        assert_eq!((gfxlens_gbi::OtherMode(modes).cycle_type(), markers(&run)[2]), (cycles, base + 8), "{microcode}");
    }
}

#[test]
fn f3dex_forgets_its_calls_and_its_matrices() {
    let mut scene = Scene::new(Microcode::F3dex);
    let (camera, points) = (scene.camera(&FLAT), scene.points(&CORNERS));
    let shade = Command::set_geometry_mode(GeometryMode::SHADE);
    let inner = [vec![points, TRIANGLE], load(&mut scene, "F3DLX 1.23"), vec![shade, points, TRIANGLE, marker(1)]];
    let call = Command::Call { address: scene.list(&inner.concat()) };
    let run = scene.run(&[camera, call, marker(2)]);
    assert_eq!((triangles(&run).len(), markers(&run), problems(&run)), (1, vec![1], vec![]));
    assert_eq!(microcodes(&run), [Microcode::F3dex, Microcode::F3dlx]);
}

#[test]
fn a_load_that_is_not_modelled_is_reported() {
    for (version, severity) in [
        ("ZSort fifo 0.33", Severity::Error),
        ("F3DEX 1.23", Severity::Error),
        ("F3DLX.Rej fifo 2.08", Severity::Warning),
        ("F3DEX fifo 2.05", Severity::Warning),
        ("F3DZEX fifo 2.08I", Severity::Warning),
    ] {
        let mut scene = Scene::new(Microcode::F3dex2);
        let commands = load(&mut scene, version);
        assert_eq!(problems(&scene.run(&commands)).iter().map(Problem::severity).collect::<Vec<_>>(), [severity]);
    }
}
