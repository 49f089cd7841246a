//! A small course in the manner of the game's own. Its lists load vertices by number, rely on the state that others
//! leave and load textures that are there already, and much of it is out of every camera's sight.

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;
use gfxlens_testkit::write_file;

const SECTIONS: usize = 3;
/// The first of a section is its road. The others are walls, of which every other one stands under the ground.
const PIECES_PER_SECTION: usize = 7;
const QUADS_PER_PIECE: usize = 3;
const TEXTURES: usize = 5;
const SECTION_LENGTH: i32 = 600;

const DESCRIPTION: &str = r#"name = "Village"
sources = { 4 = ["vertices.c"], 5 = ["textures.c"], 6 = ["data.c"], 7 = ["lists.c"] }
opaque = [{ master = "sections" }]
surface_map = "surfaces"
paths = ["driving_line"]
spawns = [{ kind = "billboard", at = "tree_spawns", range = 200, lists = ["tree"] }]
"#;

const MODES: [&str; 3] = ["AA_ZB_OPA_SURF", "AA_ZB_TEX_EDGE", "AA_ZB_XLU_SURF"];
const COMBINERS: [&str; 2] = ["G_CC_MODULATEI", "G_CC_MODULATEIA"];

fn array(declaration: &str, elements: impl IntoIterator<Item = String>) -> String {
    let elements: String = elements.into_iter().map(|element| format!("    {element},\n")).collect();
    format!("{declaration} = {{\n{elements}}};\n")
}

fn list(name: &str, commands: impl IntoIterator<Item = String>) -> String {
    array(&format!("Gfx {name}[]"), commands.into_iter().chain(["gsSPEndDisplayList()".to_owned()]))
}

fn modes(rng: &mut Rng) -> [String; 3] {
    let (mode, combiner) = (rng.choice(MODES).unwrap(), rng.choice(COMBINERS).unwrap());
    [
        "gsDPPipeSync()".to_owned(),
        format!("gsDPSetRenderMode(G_RM_{mode}, G_RM_{mode}2)"),
        format!("gsDPSetCombineMode({combiner}, {combiner})"),
    ]
}

fn load(texture: usize) -> impl Iterator<Item = String> {
    let commands = [
        "gsSPTexture(0xFFFF, 0xFFFF, 0, G_TX_RENDERTILE, G_ON)",
        "gsDPSetTile(G_IM_FMT_RGBA, G_IM_SIZ_16b, 1, 0, G_TX_RENDERTILE, 0, G_TX_WRAP, 2, 0, G_TX_WRAP, 2, 0)",
        "gsDPSetTileSize(G_TX_RENDERTILE, 0, 0, 12, 12)",
        "gsDPSetTextureImage(G_IM_FMT_RGBA, G_IM_SIZ_16b, 1, texture_{})",
        "gsDPSetTile(G_IM_FMT_RGBA, G_IM_SIZ_16b, 0, 0, G_TX_LOADTILE, 0, 0, 0, 0, 0, 0, 0)",
        "gsDPLoadSync()",
        "gsDPLoadBlock(G_TX_LOADTILE, 0, 0, 15, 2048)",
    ];
    commands.into_iter().map(move |command| command.replace("{}", &texture.to_string()))
}

fn corners_of(section: usize, piece: usize, quad: usize, rng: &mut Rng) -> [[i32; 3]; 4] {
    let length = SECTION_LENGTH / QUADS_PER_PIECE as i32;
    let near = -(section as i32 * SECTION_LENGTH + quad as i32 * length);
    if piece == 0 {
        return [[-90, 0, near], [90, 0, near], [90, 0, near - length], [-90, 0, near - length]];
    }
    let (x, y, height) = (rng.i32(-400..400), if piece.is_multiple_of(2) { -900 } else { 0 }, rng.i32(20..90));
    [[x, y, near], [x + 50, y, near - 9], [x + 50, y + height, near - 9], [x, y + height, near]]
}

/// The vertices, and a list for each piece and each section.
fn geometry(rng: &mut Rng) -> [String; 2] {
    let (mut vertices, mut lists) = (Vec::new(), String::new());
    for section in 0..SECTIONS {
        let mut texture = 0;
        for piece in 0..PIECES_PER_SECTION {
            let mut commands = Vec::new();
            // Some pieces take the texture of the one before, and some load it again.
            if piece % 3 == 0 {
                texture = rng.usize(..TEXTURES);
            }
            commands.extend(load(texture).filter(|_| piece % 3 != 2));
            commands.extend(modes(rng).into_iter().filter(|_| piece % 4 == 1));
            commands.push(format!(
                "gsSPVertex({:#010X}, {}, 0)",
                0x0400_0000 + 16 * vertices.len(),
                4 * QUADS_PER_PIECE
            ));
            for quad in 0..QUADS_PER_PIECE {
                for [x, y, z] in corners_of(section, piece, quad, rng) {
                    let [s, t, grey] = [rng.i32(0..512), rng.i32(0..512), rng.i32(150..250)];
                    vertices
                        .push(format!("{{{{{{{x}, {y}, {z}}}, 0, {{{s}, {t}}}, {{{grey}, {grey}, {grey}, 255}}}}}}"));
                }
                let [a, b, c, d] = [0, 1, 2, 3].map(|corner| 4 * quad + corner);
                commands.push(format!("gsSP2Triangles({a}, {b}, {c}, 0, {a}, {c}, {d}, 0)"));
            }
            lists += &list(&format!("piece_{section}_{piece}"), commands);
        }
        let calls = (0..PIECES_PER_SECTION).map(|piece| format!("gsSPDisplayList(piece_{section}_{piece})"));
        lists += &list(&format!("section_{section}"), calls);
    }
    [array("Vtx vertices[]", vertices), lists]
}

/// The master lists and their table, the surface map, the driving line and the trees.
fn data(rng: &mut Rng) -> String {
    let mut text = String::new();
    for entry in 0..4 * SECTIONS {
        let mut commands = Vec::from(modes(rng));
        for section in (0..SECTIONS).filter(|&section| section == entry / 4 || (entry + 1) >> section & 1 == 1) {
            commands.push(format!("gsSPDisplayList(section_{section})"));
        }
        text += &list(&format!("master_{entry}"), commands);
    }
    text += &array("Gfx *sections[]", (0..4 * SECTIONS).map(|entry| format!("master_{entry}")));
    let floors = (0..SECTIONS).map(|section| format!("{{piece_{section}_0, 1, {}, 0}}", section + 1));
    let walls = (0..SECTIONS).map(|section| format!("{{piece_{section}_1, 255, 255, 0}}"));
    let surfaces = floors.chain(walls).chain(["{0}".to_owned()]);
    text += &array("struct { Gfx *list; u8 surface, section; u16 flags; } surfaces[]", surfaces);

    let along = (50..SECTIONS as i32 * SECTION_LENGTH).step_by(100);
    let end = || ["{-32768}".to_owned()];
    let line = along.clone().map(|way| format!("{{0, 0, {}, {}}}", -way, way / SECTION_LENGTH + 1));
    text += &array("s16 driving_line[][4]", line.chain(end()));
    let trees: Vec<_> = along.step_by(3).map(|way| format!("{{{}, 0, {}, 0}}", rng.i32(-500..500), -way)).collect();
    text += &array("s16 tree_spawns[][4]", trees.into_iter().chain(end()));
    let corners =
        [[-9, 0], [9, 0], [0, 40]].map(|[x, y]| format!("{{{{{{{x}, {y}, 0}}, 0, {{{y}, {x}}}, {{9, 99, 9, 255}}}}}}"));
    text += &array("Vtx tree_vertices[]", corners);
    let triangle = ["gsSPVertex(tree_vertices, 3, 0)", "gsSP1Triangle(0, 1, 2, 0)"].map(str::to_owned);
    text + &list("tree", modes(rng).into_iter().chain(triangle))
}

pub(crate) fn write(folder: &Path) {
    let rng = &mut Rng::with_seed(1);
    let (mut header, mut textures) = ("#include <ultra64.h>\n".to_owned(), String::new());
    for texture in 0..TEXTURES {
        let texels: Vec<_> = (0..16).map(|_| format!("{:#06X}", rng.u16(..) | 1)).collect();
        textures += &array(&format!("u16 texture_{texture}[]"), texels);
        writeln!(header, "extern u16 texture_{texture}[];").unwrap();
    }
    for section in 0..SECTIONS {
        writeln!(header, "extern Gfx section_{section}[], piece_{section}_0[], piece_{section}_1[];").unwrap();
    }
    let [vertices, lists] = geometry(rng);
    for (name, text) in [("vertices.c", vertices), ("lists.c", lists), ("textures.c", textures), ("data.c", data(rng))]
    {
        write_file(folder.join(name), header.clone() + &text);
    }
    write_file(folder.join("course.toml"), DESCRIPTION);
}
