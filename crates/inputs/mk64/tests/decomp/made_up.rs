//! A small tree in the decompilation's layout.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use gfxlens_c_source::Problem;
use gfxlens_gbi::memory::{Segment, SegmentedAddr};
use gfxlens_mk64::assets::Assets;
use gfxlens_mk64::decomp::{Checkout, DecompError, Linked, TextureCounts};
use gfxlens_mk64::description::built_in;
use gfxlens_mk64::rom::Rom;
use gfxlens_mk64::{Course, Track};
use gfxlens_rom_writer::retail_image;
use gfxlens_testkit::Trial;
use image::RgbaImage;
use tempfile::TempDir;

use crate::{Drawn, drawing, segment};

const DESCRIPTION: &str = r#"
name = "Made up"
dir = "mario_raceway"
surface_map = "surfaces"
near = 1
far = 100
sky = ["000000", "000000", "000000", "000000"]
start = { pos = [0, 0, 0], yaw = 0 }
opaque = [{ master = "table" }]
"#;

const DATA: &str = "courses/mario_raceway/course_data.c";
const LISTS: &str = "courses/mario_raceway/course_displaylists.inc.c";
const OFFSETS: &str = "courses/mario_raceway/course_offsets.c";
const BANK: &str = "data/other_textures.s";
const SHARED_SYMBOLS: &str = "yamls/us/common_data.yml";
const GROUP: &str = "assets/courses/mario_raceway.json";

const FILES: [(&str, &str); 8] = [
    ("include/game.h", "typedef struct { s16 position[3], st[2]; u8 colour[4]; } Corner;\nenum { LAWN = 8 };"),
    (
        "courses/mario_raceway/course_vertices.inc.c",
        "#include <game.h>
        Corner corners[] = {
            { { 0, 0, 0 } }, { { 0, 0, 90 } }, { { 90, 0, 0 } },
            { { 0, 40, 0 }, { 0, -1024 } },
        };",
    ),
    (
        LISTS,
        r#"#include "course_textures.linkonly.h"
        #define USE(texture) gsSPTexture(-1, -1, 0, 0, G_ON), gsDPSetTextureImage(0, 2, 1, texture), \
            gsDPTileSync(), gsDPSetTile(0, 2, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0), gsDPLoadSync(), \
            gsDPLoadBlock(7, 0, 0, 1023, 256), gsSPVertex(0x04000000, 4, 0)
        Gfx floor[] = {
            gsDPTileSync(), gsDPSetTile(0, 2, 8, 0, 0, 0, 0, 5, 0, 0, 5, 0), gsDPSetTileSize(0, 4, 8, 124, 124),
            USE(gMRTextureA),
            gsSP1Triangle(0, 1, 2, 0),
            gsSPEndDisplayList(),
        };
        Gfx wall[] = { USE(gMRTextureB), gsSP1Triangle(0, 2, 3, 0), gsSPEndDisplayList() };"#,
    ),
    (
        DATA,
        r#"#include <game.h>
        u8 picture[] = {
        #include "assets/courses/mario_raceway/gTexturePicture.inc.c"
        };
        u8 colours[] = {
        #include "assets/courses/mario_raceway/gTLUTPicture.inc.c"
        };
        Gfx master[] = {
            gsSPDisplayList(floor),
            gsDPSetRenderMode(G_RM_AA_ZB_TEX_EDGE, G_RM_AA_ZB_TEX_EDGE2),
            gsSPDisplayList(wall),
            gsSPEndDisplayList(),
        };
        struct { Gfx *list; u8 type, section; u16 flags; } surfaces[] = { { floor, LAWN, 1 }, { 0 } };"#,
    ),
    (
        OFFSETS,
        "struct { u8 *block; u32 stored, decoded, unused; } list[] = {
            { gTextureA, 0, 0x800 }, { gTextureB, 0, 0x800 }, { 0 },
        };
        Gfx *table[] = { master, master, master, master };",
    ),
    (
        BANK,
        "glabel gTextureA\n.incbin \"textures/a.rgba16.mio0\"\n\nglabel gTextureB\n.incbin \"textures/b.rgba16.mio0\"",
    ),
    (
        "assets.json",
        r#"{ "textures/a.rgba16.png": { "meta": { "dims": [32, 32] }, "offsets": { "us": ["0x642000"] } } }"#,
    ),
    (
        GROUP,
        r#"{
        "gTexturePicture": { "output_dir": "mario_raceway", "block_offset": "0x0", "width": 2, "height": 2,
            "type": "ci8", "tlut": "gTLUTPicture" },
        "gTLUTPicture": { "output_dir": "mario_raceway", "block_offset": "0x4", "width": 4, "height": 1,
            "type": "rgba16" }
        }"#,
    ),
];

const PICTURE: [[u8; 4]; 4] = [[255, 0, 0, 255], [255, 255, 255, 255], [0, 0, 255, 0], [102, 102, 102, 136]];

struct Tree(TempDir);

impl Tree {
    fn new() -> Self {
        let tree = Self(TempDir::new().unwrap());
        for (file, text) in FILES {
            fs::write(tree.path(file), text).unwrap();
        }
        tree
    }

    /// The path of a file, whose folder exists from then on.
    fn path(&self, file: &str) -> PathBuf {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn replace(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(old));
        fs::write(self.path(file), text.replacen(old, new, 1)).unwrap();
    }

    fn write_png(&self, file: &str, width: u32, pixels: &[[u8; 4]]) {
        let image = RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
        image.save(self.path(file)).unwrap();
    }

    fn load(&self, rom: Option<&Rom>) -> Result<Linked, DecompError> {
        Checkout::containing(self.0.path(), &Default::default()).unwrap().load(&Track::parse(DESCRIPTION).unwrap(), rom)
    }

    fn course(&self) -> Course {
        Course::from_assets(&self.load(None).unwrap().assets, &Track::parse(DESCRIPTION).unwrap(), false).unwrap()
    }

    fn segments(&self) -> BTreeMap<Segment, Vec<u8>> {
        self.load(None).unwrap_or_else(|error| panic!("{error}")).assets.segments
    }

    fn error(&self) -> DecompError {
        self.load(None).err().expect("an error")
    }
}

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(Trial::test(concat!("made_up::", stringify!($test)), || {
            $test(&Tree::new());
            Ok(())
        })),*]
    };
}

pub(crate) fn trials() -> Vec<Trial> {
    trials![
        any_folder_or_file_leads_to_the_root,
        addresses_lead_to_symbols_and_lines,
        tile_origins_are_lost_as_in_packing,
        stand_ins_follow_the_surface_and_have_holes_in_cut_outs,
        pngs_are_converted_in_every_format,
        a_png_outranks_the_file_built_from_it,
        an_added_texture_needs_no_entry_in_a_list,
        a_png_outranks_a_rom_texture_by_texture,
        a_png_of_a_texture_with_a_shared_palette_outranks_a_rom,
        bad_files_are_named,
        a_table_has_as_many_sections_as_the_docs_say,
        other_versions_and_new_names_change_nothing,
        files_as_people_save_them_change_nothing,
        a_missing_list_is_named,
        another_tracks_mistakes_stop_nothing,
        nothing_outside_the_checkout_is_read,
    ]
}

fn any_folder_or_file_leads_to_the_root(tree: &Tree) {
    for inside in ["", "courses", "include", DATA] {
        assert_eq!(
            Checkout::containing(&tree.0.path().join(inside), &Default::default()).unwrap().root(),
            tree.0.path()
        );
    }
    fs::remove_file(tree.path(DATA)).unwrap();
    assert!(Checkout::containing(tree.0.path(), &Default::default()).is_none());
}

fn addresses_lead_to_symbols_and_lines(tree: &Tree) {
    let course = tree.course();
    let locate = |address| course.source_line(SegmentedAddr(address)).map(|at| (at.symbol, at.offset, at.line));
    assert_eq!(locate(0x0400_0032), Some(("corners".into(), 0x32, 4)));
    assert_eq!(locate(0x0700_0030), Some(("floor".into(), 0x30, 7)));
    assert_eq!(locate(0x0700_0050), Some(("floor".into(), 0x50, 8)));
    assert_eq!(locate(0x0400_0040), None);
    assert_eq!(course.source_line(SegmentedAddr(0x0600_0010)).unwrap().file, tree.path(DATA));
}

fn tile_origins_are_lost_as_in_packing(tree: &Tree) {
    assert_eq!(segment(&tree.course(), 7)[16..24], 0xF200_0000_0007_C07C_u64.to_be_bytes());
}

fn stand_ins_follow_the_surface_and_have_holes_in_cut_outs(tree: &Tree) {
    let linked = tree.load(None).unwrap();
    assert_eq!((linked.textures, linked.assets.notes.len()), (TextureCounts { rom: 0, png: 0, stand_in: 4 }, 1));
    let course = tree.course();
    let textures = drawing(&course, course.table_entries().next().unwrap().list).into_iter().filter_map(|step| {
        let Drawn::Texture(bytes) = step else { return None };
        Some(bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect::<Vec<_>>())
    });
    let [floor, wall] = <[_; 2]>::try_from(textures.collect::<Vec<_>>()).unwrap();
    let is_solid_green = |texel: &u16| texel & 1 == 1 && (texel >> 6 & 31) > (texel >> 11).max(texel >> 1 & 31) + 4;
    assert!(floor.iter().all(is_solid_green));
    assert!((256..768).contains(&wall.iter().filter(|&texel| texel & 1 == 0).count()));
}

fn pngs_are_converted_in_every_format(tree: &Tree) {
    tree.write_png("assets/courses/mario_raceway/gTexturePicture.png", 2, &PICTURE);
    tree.write_png("assets/courses/mario_raceway/gTLUTPicture.png", 4, &[2, 3, 1, 0].map(|index| PICTURE[index]));
    let cases: [(&str, &[u8]); 9] = [
        ("ci8", &[3, 2, 0, 1]),
        ("ci4", &[0x32, 0x01]),
        ("rgba32", PICTURE.as_flattened()),
        ("rgba16", &[0xF8, 0x01, 0xFF, 0xFF, 0x00, 0x3E, 0x63, 0x19]),
        ("ia16", &[85, 255, 255, 255, 85, 0, 102, 136]),
        ("ia8", &[0x5F, 0xFF, 0x50, 0x68]),
        ("ia4", &[0x5F, 0x45]),
        ("i8", &[85, 255, 85, 102]),
        ("i4", &[0x5F, 0x56]),
    ];
    let mut previous = "ci8";
    for (format, expected) in cases {
        tree.replace(GROUP, std::mem::replace(&mut previous, format), format);
        let Linked { assets, textures } = tree.load(None).unwrap();
        let size = assets.symbols.find("picture").unwrap().size as usize;
        assert_eq!((&assets.segments[&Segment::new(6)][..size], textures.png), (expected, 2), "{format}");
    }
}

fn a_png_outranks_the_file_built_from_it(tree: &Tree) {
    fs::write(tree.path("assets/courses/mario_raceway/gTLUTPicture.inc.c"), "1, 2, 3, 4, 5, 6, 7, 8,").unwrap();
    assert_eq!(segment(&tree.course(), 6)[4..6], [1, 2]);
    tree.write_png("assets/courses/mario_raceway/gTLUTPicture.png", 4, &PICTURE);
    assert_eq!(segment(&tree.course(), 6)[4..6], [0xF8, 0x01]);
}

fn an_added_texture_needs_no_entry_in_a_list(tree: &Tree) {
    tree.replace(DATA, "assets/courses/mario_raceway/gTexturePicture", "textures/mine.i8");
    tree.write_png("textures/mine.i8.png", 2, &PICTURE);
    tree.write_png("textures/b.rgba16.png", 32, &[PICTURE[0]; 1024]);
    assert_eq!(segment(&tree.course(), 6)[..4], [85, 255, 85, 102]);
    assert_eq!(segment(&tree.course(), 5)[0x800..], [0xF8, 0x01].repeat(1024));
}

fn rom_of(assets: &Assets) -> Rom {
    let tracks: Vec<_> = (0..).map_while(built_in).map(|track| (track, assets.clone())).collect();
    Rom::open(retail_image(&tracks, 0).unwrap()).unwrap()
}

fn a_png_outranks_a_rom_texture_by_texture(tree: &Tree) {
    // The palette has red twice, and the picture uses the second.
    const IN_ROM: [u8; 12] = [1, 1, 2, 3, 0xF8, 0x01, 0xF8, 0x01, 0xFF, 0xFF, 0x00, 0x3E];
    let mut assets = tree.load(None).unwrap().assets;
    assets.segments.insert(Segment::new(5), vec![0x77; 0x1000]);
    assets.segments.get_mut(&Segment::new(6)).unwrap()[..12].copy_from_slice(&IN_ROM);
    let rom = rom_of(&assets);
    let load = || {
        let Linked { assets, textures } = tree.load(Some(&rom)).unwrap();
        (
            assets.segments[&Segment::new(5)].clone(),
            assets.segments[&Segment::new(6)][..12].to_vec(),
            textures,
            assets.notes,
        )
    };
    let (listed, included, counts, notes) = load();
    assert_eq!((&listed[..0x800], &*included), (&[0x77; 0x800][..], &IN_ROM[..]));
    assert_eq!(counts, TextureCounts { rom: 3, png: 0, stand_in: 1 });
    assert!(notes[0].contains("not found in the ROM, such as `gTextureB`"), "{notes:?}");

    for file in ["textures/a.rgba16.png", "textures/b.rgba16.png"] {
        tree.write_png(file, 32, &[PICTURE[1]; 1024]);
    }
    tree.write_png("assets/courses/mario_raceway/gTexturePicture.png", 2, &[0, 0, 1, 2].map(|index| PICTURE[index]));
    assert_eq!(load(), (vec![0xFF; 0x1000], IN_ROM.to_vec(), TextureCounts { rom: 2, png: 2, stand_in: 0 }, vec![]));
    tree.write_png("assets/courses/mario_raceway/gTexturePicture.png", 2, &[1, 0, 1, 2].map(|index| PICTURE[index]));
    assert_eq!(load().1[..4], [2, 0, 2, 3]);

    tree.replace(DATA, "assets/courses/mario_raceway/gTexturePicture", "mine/gTexturePicture");
    tree.write_png("mine/gTexturePicture.png", 2, &[PICTURE[1]; 4]);
    assert_eq!(load().1[..4], [2; 4]);
}

fn a_png_of_a_texture_with_a_shared_palette_outranks_a_rom(tree: &Tree) {
    tree.replace(GROUP, r#""tlut": "gTLUTPicture""#, r#""tlut": "shell_tlut""#);
    let palette = r#""output_dir": "shell", "block_offset": "0x8", "width": 2, "height": 1, "type": "rgba16""#;
    fs::write(tree.path("assets/greenshell.json"), format!(r#"{{ "shell_tlut": {{ {palette} }} }}"#)).unwrap();
    let mut assets = tree.load(None).unwrap().assets;
    assets.segments.insert(Segment::new(0xD), [0xFF, 0xFF, 0xF8, 0x01].repeat(4));
    let rom = rom_of(&assets);
    tree.write_png("assets/courses/mario_raceway/gTexturePicture.png", 2, &[0, 1, 1, 0].map(|index| PICTURE[index]));
    assert_eq!(tree.load(Some(&rom)).unwrap().assets.segments[&Segment::new(6)][..4], [1, 0, 0, 1]);
    tree.write_png("assets/shell/shell_tlut.png", 2, &PICTURE[..2]);
    assert_eq!(tree.load(Some(&rom)).unwrap().assets.segments[&Segment::new(0xD)][8..12], [0xF8, 0x01, 0xFF, 0xFF]);
}

fn a_table_has_as_many_sections_as_the_docs_say(tree: &Tree) {
    let limits = fs::read_to_string(gfxlens_testkit::testdata().join("../docs/limits.md")).unwrap();
    let limit: usize = limits.split_once("| Sections | ").unwrap().1[..3].parse().unwrap();
    let row = "master, master, master, master";
    tree.replace(OFFSETS, row, &vec![row; limit].join(", "));
    assert_eq!(tree.course().facts().sections as usize, limit);
    tree.replace(OFFSETS, row, &[row; 2].join(", "));
    let error = Course::from_assets(&tree.load(None).unwrap().assets, &Track::parse(DESCRIPTION).unwrap(), false);
    assert!(error.err().unwrap().to_string().contains(&format!("1 to {limit}")));
}

/// Each fault is in a file that is read before those of the faults so far.
fn bad_files_are_named(tree: &Tree) {
    tree.write_png("textures/a.rgba16.png", 2, &PICTURE);
    assert!(matches!(tree.error(), DecompError::PngSize { width: 2, found: 8, expected: 0x800, .. }));
    fs::write(tree.path("textures/a.rgba16.png"), "not a picture").unwrap();
    assert!(matches!(tree.error(), DecompError::Png(Problem::Png { path, .. }) if path.ends_with("a.rgba16.png")));
    tree.replace(LISTS, "gMRTextureB", "gMRTextureC");
    assert!(tree.error().to_string().contains("course_displaylists.inc.c:11:28: `gMRTextureC` is not defined"));
    tree.replace(OFFSETS, "0x800", "0xFFFFFFFF");
    assert!(matches!(tree.error(), DecompError::TextureList { number: 1, .. }));
    tree.replace(GROUP, "{", "[");
    assert!(matches!(tree.error(), DecompError::AssetList { path, .. } if path.ends_with(GROUP)));
    fs::File::create(tree.path("assets.json")).unwrap().set_len(17 << 20).unwrap();
    assert!(
        matches!(tree.error(), DecompError::File(gfxlens_files::Error::TooLarge { path, .. }) if path.ends_with("assets.json"))
    );
}

/// Later commits rename textures and their files, move data to files of its own, and add versions of the game.
fn other_versions_and_new_names_change_nothing(tree: &Tree) {
    tree.write_png("textures/a.rgba16.png", 32, &[PICTURE[0]; 1024]);
    let before = tree.segments();
    let by_version = ".ifdef VERSION_CN\n.ifndef VERSION_JP\n.incbin \"bin/cn.bin\"\n.endif\n.else\n\
        .incbin \"textures/new name.rgba16.mio0\"\n.endif";
    tree.replace(BANK, ".incbin \"textures/a.rgba16.mio0\"", by_version);
    tree.replace("assets.json", "textures/a.", "textures/new name.");
    tree.replace("assets.json", "\"us\"", "\"jp.v11\": [\"0x700000\"], \"us\"");
    fs::rename(tree.path("textures/a.rgba16.png"), tree.path("textures/new name.rgba16.png")).unwrap();
    for file in [BANK, OFFSETS, LISTS] {
        tree.replace(file, "TextureA", "TextureLawn");
    }
    tree.replace(OFFSETS, "{ gTextureLawn", "\n#ifdef VERSION_JP\n{ absent },\n#endif\n{ gTextureLawn");
    tree.replace(DATA, "{ floor, LAWN, 1 },", "\n#include \"courses/mario_raceway/surfaces.inc.c\"\n");
    fs::write(tree.path("courses/mario_raceway/surfaces.inc.c"), "{ floor, LAWN, 1 },").unwrap();
    assert!(tree.segments() == before);
}

fn files_as_people_save_them_change_nothing(tree: &Tree) {
    tree.write_png("textures/a.rgba16.png", 32, &[PICTURE[0]; 1024]);
    let before = tree.segments();
    fs::rename(tree.path("textures/a.rgba16.png"), tree.path("textures/a.rgba16.PNG")).unwrap();
    for (file, text) in FILES {
        let comment: &[u8] = if file.ends_with(".json") { b"" } else { b"\r\n/* caf\xE9 */" };
        let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n").replace("    ", "\t"));
        fs::write(tree.path(file), [text.as_bytes(), comment].concat()).unwrap();
    }
    assert!(tree.segments() == before);
}

fn a_missing_list_is_named(tree: &Tree) {
    let with_actor = Track::parse(&format!("seg3 = [0x1234]\n{DESCRIPTION}")).unwrap();
    let found = Checkout::containing(tree.0.path(), &Default::default()).unwrap().load(&with_actor, None);
    assert!(matches!(found, Err(DecompError::Unlisted { .. })));

    tree.replace(DATA, "gsSPDisplayList(wall)", "gsSPDisplayList(D_leaf_0D000028)");
    assert!(matches!(tree.error(), DecompError::MissingList(path) if path.ends_with(SHARED_SYMBOLS)));
    fs::write(tree.path(SHARED_SYMBOLS), "D_leaf_0D000028:\r\n  offset: 0x28 # Autumn.\r\n").unwrap();
    assert!(tree.segments()[&Segment::new(6)].as_chunks().0.contains(&[0x0D, 0, 0, 0x28]));
    for list in [BANK, "assets.json"] {
        fs::remove_file(tree.path(list)).unwrap();
        assert!(matches!(tree.error(), DecompError::MissingList(path) if path.ends_with(list)));
    }
}

fn another_tracks_mistakes_stop_nothing(tree: &Tree) {
    let before = tree.segments();
    for file in ["courses/choco_mountain/course_data.c", "assets/courses/choco_mountain.json"] {
        fs::write(tree.path(file), "{ oops").unwrap();
    }
    assert!(tree.segments() == before);
}

fn nothing_outside_the_checkout_is_read(tree: &Tree) {
    let other = Tree::new();
    other.write_png("textures/b.rgba16.png", 32, &[PICTURE[0]; 1024]);
    let sibling = format!("../{}/textures/b", other.0.path().file_name().unwrap().display());
    for stem in [sibling, other.path("textures/b").display().to_string()] {
        tree.replace(BANK, "textures/b", &stem);
        assert!(matches!(tree.error(), DecompError::Outside(_)), "{stem}");
        tree.replace(BANK, &stem, "textures/b");
    }
    #[cfg(unix)]
    for name in ["textures/b.rgba16.png", "textures", "assets.json", GROUP, BANK, LISTS, "include", "courses"] {
        let tree = Tree::new();
        if tree.path(name).exists() {
            fs::rename(tree.path(name), tree.path("moved")).unwrap();
        }
        std::os::unix::fs::symlink(other.path(name), tree.path(name)).unwrap();
        assert!(matches!(tree.error(), DecompError::Outside(_)), "{name}");
    }
}
