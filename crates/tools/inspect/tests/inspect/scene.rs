//! A 16x16 scene in which one unit is one pixel, and all that happens is known.

use gfxlens::{Level, MemoryImage, Microcode, RenderOptions, Renderer, Scene, SegmentedAddr, ViewSpec};
use gfxlens_gbi::{Command, Matrix, Vertex, Viewport};
use gfxlens_inspect::{Culled, Inspection, Show, callers};
use gfxlens_testkit::Failed;

const END: u64 = 0xB800_0000_0000_0000;
const OPAQUE: u64 = 0xB900_031D_0055_2078;
const CUT_OUT: u64 = 0xB900_031D_0055_3078;
const TRANSLUCENT: u64 = 0xB900_031D_0050_49D8;
const DECAL: u64 = 0xB900_031D_0044_2D58;
const ALIASED: u64 = 0xB900_031D_0F0A_4000;
const ALPHA_COMPARE: u64 = 0xB900_0002_0000_0001;

const PARENT: u32 = 0x400;
/// Each of these lists sets a render mode, and draws the picture's lower left half: z, RGBA, mode.
const LAYERS: [(i16, [u8; 4], u64); 5] = [
    (0, [255, 0, 0, 255], OPAQUE),
    (4, [0, 255, 0, 255], OPAQUE),
    (-4, [0, 255, 0, 0], CUT_OUT),
    (-4, [0, 255, 0, 255], DECAL),
    (-4, [0, 0, 255, 128], TRANSLUCENT),
];
const REJECTED: u32 = 0xA00;

fn layer(index: usize) -> u32 {
    0x500 + 0x100 * index as u32
}

fn call(address: u32) -> u64 {
    0x0600_0000_0000_0000 | u64::from(address)
}

fn scene() -> Scene {
    let word = |command: Command| Microcode::F3dex095.encode(&command).unwrap();
    let words = |words: &[u64]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>();
    let mut memory = vec![0; 0x2000];
    let mut put = |at: u32, bytes: &[u8]| memory[at as usize..][..bytes.len()].copy_from_slice(bytes);
    let diagonal = |scale: i32| {
        let mut matrix = Matrix([[0; 4]; 4]);
        for it in 0..4 {
            matrix.0[it][it] = if it == 3 { 1 << 16 } else { scale };
        }
        matrix.encode()
    };
    put(0x1000, &diagonal(1 << 13));
    put(0x1040, &diagonal(1 << 16));
    put(0x1080, &Viewport { scale: [32, 32, 511, 0], translate: [32, 32, 511, 0] }.encode());
    let matrix =
        |at, projection| word(Command::Matrix { address: SegmentedAddr(at), projection, load: true, push: false });
    put(
        0,
        &words(&[
            0xED00_0000_0004_0040, // scissor
            0xFE00_0000_0020_0000, // depth image, cleared as a colour image
            0xFF10_000F_0020_0000,
            0xBA00_1402_0030_0000,
            0xF700_0000_FFFC_FFFC,
            0xF603_C03C_0000_0000,
            0xFF10_000F_0010_0000, // colour image
            0xBA00_1402_0000_0000,
            0xBA00_0602_0000_00C0, // no dither
            0xFCFF_FFFF_FFFE_793C, // shade only
            0xF900_0000_0000_0080, // the alpha threshold
            0xB700_0000_0000_2205, // depth, smooth shade, cull back
            word(Command::Viewport { address: SegmentedAddr(0x1080) }),
            matrix(0x1000, true),
            matrix(0x1040, false),
            0xFD10_0000_0000_1800, // 64 bytes of texels
            0xF510_0000_0700_0000,
            0xF300_0000_0701_F000,
            call(PARENT),
            call(REJECTED),
            call(REJECTED),
            END,
        ]),
    );
    put(PARENT, &words(&[0, 1, 2, 3, 4].map(|index| call(layer(index)))));
    put(PARENT + 40, &words(&[END]));
    let vertices = |at, count| word(Command::Vertices { address: SegmentedAddr(at), first: 0, count });
    let triangle = |slots| word(Command::triangle(slots));
    let corners = |z, color| {
        [[-8, -8], [8, -8], [-8, 8], [9, 0], [12, 0], [9, 3]]
            .map(|[x, y]| Vertex { position: [x, y, z], color, ..Vertex::default() }.encode())
    };
    for (index, (z, color, mode)) in LAYERS.into_iter().enumerate() {
        put(layer(index), &words(&[mode, vertices(layer(index) + 0x80, 3), triangle([0, 1, 2]), END]));
        put(layer(index) + 0x80, corners(z, color).as_flattened());
    }
    // One that fails the alpha compare, one that faces away, one out of view, and one with no area.
    let triangles = [[0, 1, 2], [0, 2, 1], [3, 4, 5], [1, 2, 2]].map(triangle);
    put(REJECTED, &words(&[&[ALIASED, ALPHA_COMPARE, vertices(REJECTED + 0x80, 6)], &triangles[..], &[END]].concat()));
    put(REJECTED + 0x80, corners(-6, [9, 9, 9, 9]).as_flattened());
    MemoryImage::new(memory).unwrap().list(SegmentedAddr(0), Microcode::F3dex095).unwrap()
}

fn inspect(renderer: &Renderer) -> Inspection {
    Inspection::new(renderer, &scene(), RenderOptions::default()).unwrap()
}

pub(crate) fn tree_counts_and_folds() {
    let mut tree = inspect(&Renderer::cpu()).tree().unwrap();
    let [parent, rejected] = &tree.children[..] else { panic!("{tree:#?}") };
    assert_eq!((tree.totals.commands, tree.totals.texture_bytes), (22 + 6 + 5 * 4 + 2 * 8, 64));
    assert_eq!((parent.visits, parent.children.len(), parent.totals.drawn), (1, 5, 5));
    assert_eq!(
        (rejected.visits, rejected.totals.triangles, rejected.totals.drawn, rejected.totals.pixels),
        (2, 8, 2, 0)
    );
    assert_eq!(rejected.totals.culled, Culled { out_of_view: 2, facing_away: 2, no_area: 2, by_alpha: 0 });
    // The translucent layer writes last: half the picture, and all that the diagonal cuts.
    assert_eq!(parent.children.iter().map(|it| it.totals.pixels).collect::<Vec<_>>(), [0, 0, 0, 0, 16 * 17 / 2]);
    assert!(tree.to_dot().contains("n0 -> n7 [label=\"×2\"]"), "{}", tree.to_dot());
    tree.prune(1);
    assert_eq!((tree.walk().count(), tree.children[0].totals.drawn), (3, 5));
}

pub(crate) fn callers_follow_the_calls() {
    struct Fixed;
    impl Level for Fixed {
        fn scene(&self, _: &ViewSpec) -> Result<Scene, gfxlens::Error> {
            Ok(scene())
        }
    }
    let routes = |target: u32| {
        let routes = callers(&Fixed, &[ViewSpec::default()], &format!("{target:08X}")).unwrap().routes;
        routes.iter().map(|route| route.calls.iter().map(|call| call.address.0).collect()).collect::<Vec<Vec<u32>>>()
    };
    assert_eq!(routes(layer(2) + 8), [[18 * 8, PARENT + 16]]);
    assert_eq!(routes(REJECTED), [[19 * 8], [20 * 8]]);
    assert!(routes(0x1000).is_empty());
}

pub(crate) fn every_verdict(renderer: Renderer) -> Result<(), Failed> {
    let inspection = inspect(&renderer);
    let verdicts = |x, y| inspection.pick(x, y).unwrap().touches.iter().map(|it| it.verdict).collect::<Vec<_>>();
    let inside = ["drawn", "behind", "no-coverage", "off-surface", "blended", "alpha-too-low", "alpha-too-low"];
    assert_eq!(verdicts(2, 12), inside);
    assert_eq!(verdicts(8, 8)[5..], ["corner-uncovered"; 2]);
    assert!(verdicts(12, 2).is_empty() && inspection.pick(16, 0).is_err());
    Ok(())
}

pub(crate) fn pick_names_its_causes() {
    let pick = inspect(&Renderer::cpu()).pick(2, 12).unwrap();
    let (red, hidden, glass) = (&pick.touches[0], &pick.touches[1], &pick.touches[4]);
    assert_eq!((red.result, hidden.result, hidden.combined), ([248, 0, 0], [248, 0, 0], None));
    assert!(hidden.depth.is_some_and(|depth| Some(depth.own) > depth.stored));
    assert!(glass.is_author && glass.combined == Some([0, 0, 255, 128]));
    assert_eq!(glass.position, Some([-5.5, -4.5, -4.0]));
    assert_eq!(glass.calls.iter().map(|site| site.address.0).collect::<Vec<_>>(), [layer(4) + 16, PARENT + 32, 18 * 8]);
    assert_eq!((glass.vertices[1].position, glass.vertices[1].address.0), ([8, -8, -4], layer(4) + 0x90));
    let setting = |name| {
        let setting = glass.settings.iter().find(|it| it.name == name).unwrap();
        (setting.value.as_str(), setting.set_by.as_ref().map(|site| site.address.0))
    };
    assert_eq!(setting("render mode"), ("G_RM_AA_ZB_XLU_SURF, G_RM_AA_ZB_XLU_SURF2", Some(layer(4))));
    assert_eq!(setting("cycle type"), ("G_CYC_1CYCLE", Some(7 * 8)));
    assert_eq!((setting("alpha compare").1, setting("geometry mode").1), (None, Some(11 * 8)));

    let larger = scene().with_size("64x32".parse().unwrap());
    let pick = Inspection::new(&Renderer::cpu(), &larger, RenderOptions::default()).unwrap().pick(9, 24).unwrap();
    assert_eq!(pick.touches[0].position, Some([-5.63, -4.25, 0.0]));
}

/// Half of each 32-bit texel goes to the upper half of texture memory, over whatever was there.
pub(crate) fn pick_follows_a_split_load() {
    let words: [u64; 12] = [
        0xFF10_0007_0010_0000, // colour image
        0xED00_0000_0002_0020, // scissor
        0xEF20_0000_0000_0000, // copy mode
        0xFD10_0000_0000_1000, // 16-bit texels, through tile 0 at word 256
        0xF510_0100_0000_0000,
        0xF300_0000_0000_7000,
        0xFD18_0000_0000_2000, // 32-bit texels, through tile 7 at word 0
        0xF518_0000_0700_0000,
        0xF300_0000_0700_7000,
        0xE700_0000_0000_0000,
        0xE401_C01C_0000_0000, // a rectangle with tile 0
        0x0000_0000_1000_0400,
    ];
    let scene = MemoryImage::new(Vec::new()).unwrap().commands(words.map(u64::to_be_bytes).as_flattened()).unwrap();
    let mut pick = Inspection::new(&Renderer::cpu(), &scene, RenderOptions::default()).unwrap().pick(0, 0).unwrap();
    assert_eq!(pick.touches.remove(0).texture.unwrap().image.unwrap().address, SegmentedAddr(0x2000));
}

pub(crate) fn false_colors_follow_the_scene() {
    let inspection = inspect(&Renderer::cpu());
    for show in [Show::Depth, Show::Lists, Show::Overdraw] {
        let image = inspection.show(show).unwrap();
        let (inside, outside) = (image[(2, 12)], image[(12, 2)]);
        assert!(inside != outside && image[(1, 5)] == inside && outside.0 == [0, 0, 0, 255], "{show:?}");
        assert!(image.enumerate_pixels().any(|(x, _, pixel)| x >= 16 && *pixel == inside), "{show:?} lacks a swatch");
    }
    let wireframe = inspection.show(Show::Wireframe).unwrap();
    assert!(wireframe[(8, 8)][0] == 255 && wireframe[(2, 12)][0] < 128);
    assert!(inspection.show(Show::Sections).is_err());
}
