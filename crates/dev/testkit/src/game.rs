//! A checkout in the decompilation's layout with a track, game code and headers of our own, which can be broken in the
//! ways that the real one can.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::write_file;

/// The offset of each list of segment 7. The game's code has those of the retail track whose place this one takes.
const OFFSETS: [usize; 8] = [0, 0x230, 0x450, 0xAC0, 0xB58, 0xD20, 0xDE8, 0x1018];
const COMMANDS_PER_LIST: usize = 14;
const VERTICES_PER_LIST: usize = 8;

const CODE: &str = "#include <ultra64.h>
#include \"absent.h\"

void render_big_donut(View *view) {
    if (is_outside(view)) {
        call(head++, (Gfx *) 0x07000DE8);
    }
    call(head++, (Gfx *) 0x07000450);
    call(head++, (Gfx *) 0x07000AC0);
    set_fog(990);
    call(head++, (Gfx *) 0x07000D20);
    call(head++, (Gfx *) 0x07000230);
}

void course_generate_collision_mesh(void) {
    switch (gCurrentCourseId) {
        case COURSE_BLOCK_FORT:
            add_floor(0x070015C0, 1);
            break;
        case COURSE_BIG_DONUT:
            add_floor(0x07001018, 6);
            add_floor(0x07000450, 6);
            add_floor(0x07000AC0, 6);
            add_floor(0x07000B58, 6);
            add_floor(0x07000230, 6);
            break;
        default:
            add_floor(0x07000008, 2);
    }
}
";

const DATA: &str = "s16 d_course_big_donut_item_box_spawns[][4] = { { -32768 } };
Vtx corners[3] = { 0 };
Gfx tree[] = { gsSPVertex(corners, 3, 0), gsSP1Triangle(0, 1, 2, 0), gsSPEndDisplayList() };
";

const TEXTURE_LIST: &str =
    "struct { u8 *block; u32 stored, decoded, unused; } list[] = { { gTextureRoad, 0, 0x800 }, { 0 } };\n";

/// The checkout, in a folder of its own.
pub struct MadeUpGame(TempDir);

impl MadeUpGame {
    /// The retail track whose place its track takes.
    pub const TRACK: &str = "big_donut";
    /// The game's code.
    pub const CODE: &str = "src/racing/render_courses.c";
    /// Segment 4. Vertex `n` has an s of `1000 + n`.
    pub const VERTICES: &str = "courses/big_donut/course_vertices.inc.c";
    /// Segment 6.
    pub const DATA: &str = "courses/big_donut/course_data.c";
    /// Segment 7. Every list loads the same texture, and each is followed by spare commands up to the next.
    pub const LISTS: &str = "courses/big_donut/course_displaylists.inc.c";
    /// The header with the count of vertices.
    pub const COUNTS: &str = "courses/all_course_model.h";
    /// The header with the end of the lists.
    pub const END: &str = "courses/big_donut/course_displaylists.inc.h";

    /// Writes it.
    #[expect(clippy::new_without_default, reason = "it writes files")]
    pub fn new() -> Self {
        let game = Self(TempDir::new().expect("a folder can be made"));
        let count = OFFSETS.len() * VERTICES_PER_LIST;
        game.write(Self::CODE, CODE);
        game.write(Self::DATA, DATA);
        game.write(Self::VERTICES, &vertices(count));
        game.write(Self::LISTS, &lists());
        game.write(Self::COUNTS, &format!("extern CourseVtx d_course_big_donut_vertex[{count:#X}];\n"));
        game.write(
            Self::END,
            "#define d_course_big_donut_packed_end GET_PACKED_END(d_course_big_donut_packed_dl_1018)\n",
        );
        game.write("courses/big_donut/course_offsets.c", TEXTURE_LIST);
        game.write("data/other_textures.s", "glabel gTextureRoad\n.incbin \"textures/road.rgba16.mio0\"\n");
        game.write("assets.json", "{}");
        game.write("assets/trees.json", &actor_textures());
        game
    }

    /// Its top folder.
    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// The whole path of one of its files.
    pub fn path(&self, file: &str) -> PathBuf {
        self.root().join(file)
    }

    /// Adds or replaces a file.
    pub fn write(&self, file: &str, text: &str) {
        write_file(self.path(file), text);
    }

    /// The text of a file.
    pub fn text(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).expect("the file is there")
    }

    /// Replaces the first of some text in a file.
    #[track_caller]
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.text(file);
        assert!(text.contains(old), "{file} has no {old}");
        self.write(file, &text.replacen(old, new, 1));
    }

    /// Puts commands at the start of the list with this offset in its name.
    #[track_caller]
    pub fn insert(&self, list: &str, commands: &str) {
        let head = format!("_dl_{list}[] = {{\n");
        self.replace(Self::LISTS, &head, &format!("{head}    {commands}\n"));
    }
}

/// Replaces the first hexadecimal number in a line, counted from 1.
#[track_caller]
pub fn write_number(file: &Path, line: u32, number: &str) {
    let text = std::fs::read_to_string(file).expect("the file is there");
    let before: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
    let start = before + text[before..].lines().next().and_then(|line| line.find("0x")).expect("it has a number");
    let length = text[start..].chars().take_while(char::is_ascii_alphanumeric).count();
    write_file(file, [&text[..start], number, &text[start + length..]].concat());
}

/// A list of the textures that every track loads for its actors.
fn actor_textures() -> String {
    const BANK: u32 = 0x64_1F70;
    let common = include_str!("../../../inputs/mk64/tracks/common.toml");
    let offsets =
        common.split_once("common_seg3 = [").and_then(|(_, rest)| rest.split_once(']')).expect("it has them").0;
    let entry = |digits: &str| {
        let place = BANK + u32::from_str_radix(digits, 16).expect("it is hexadecimal");
        format!(
            r#""gActor{digits}": {{ "output_dir": "a", "rom_offset": "{place:#X}", "width": 32, "height": 32, "type": "rgba16" }}"#
        )
    };
    let entries: Vec<_> = offsets.split(',').filter_map(|word| word.trim().strip_prefix("0x")).map(entry).collect();
    format!("{{ {} }}", entries.join(",\n"))
}

/// Squares of floor in a row, which begins under the start.
fn vertices(count: usize) -> String {
    let mut text = "struct { s16 position[3], st[2]; u8 colour[4]; } d_course_big_donut_vertex[] = {\n".to_owned();
    for index in 0..count {
        let [x, z] = [[0, 400], [0, 700], [100, 700], [100, 400]][index % 4];
        let x = x + 100 * (index as i32 / 4) - 250;
        let _ = writeln!(text, "    {{ {{ {x}, 190, {z} }}, {{ {}, {z} }}, {{ 200, 200, 200, 0 }} }},", 1000 + index);
    }
    text + "};\n"
}

fn lists() -> String {
    let mut text = String::new();
    for (index, offset) in OFFSETS.into_iter().enumerate() {
        let [first, second] = [0, 4].map(|vertex| 0x0400_0000 + 16 * (index * VERTICES_PER_LIST + vertex));
        let _ = writeln!(
            text,
            "Gfx d_course_big_donut_packed_dl_{offset:X}[] = {{
    gsDPSetCombineMode(G_CC_MODULATEIA, G_CC_MODULATEIA),
    gsDPTileSync(),
    gsDPSetTile(G_IM_FMT_RGBA, G_IM_SIZ_16b, 8, 0, G_TX_RENDERTILE, 0, 0, 5, 0, 0, 5, 0),
    gsDPSetTileSize(G_TX_RENDERTILE, 0, 0, 0x7C, 0x7C),
    gsDPSetTextureImage(G_IM_FMT_RGBA, G_IM_SIZ_16b, 1, gBDTextureRoad),
    gsDPTileSync(),
    gsDPSetTile(G_IM_FMT_RGBA, G_IM_SIZ_16b, 0, 0, G_TX_LOADTILE, 0, 0, 0, 0, 0, 0, 0),
    gsDPLoadSync(),
    gsDPLoadBlock(G_TX_LOADTILE, 0, 0, 1023, 256),
    gsSPVertex({first:#010X}, 4, 0),
    gsSP2Triangles(0, 1, 2, 0, 0, 2, 3, 0),
    gsSPVertex({second:#010X}, 4, 0),
    gsSP2Triangles(0, 1, 2, 0, 0, 2, 3, 0),
    gsSPEndDisplayList(),
}};"
        );
        if let Some(next) = OFFSETS.get(index + 1) {
            let spare = "gsSPEndDisplayList(), ".repeat((next - offset) / 8 - COMMANDS_PER_LIST);
            let _ = writeln!(text, "Gfx spare_{index}[] = {{ {spare}}};");
        }
    }
    text
}
