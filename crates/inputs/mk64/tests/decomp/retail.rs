//! The 20 real tracks.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use gfxlens_mk64::assets::Assets;
use gfxlens_mk64::build_report::BuildFaultKind;
use gfxlens_mk64::decomp::Checkout;
use gfxlens_mk64::description::{built_in, built_in_folders};
use gfxlens_mk64::formats::{BankOffset, TextureRecord, packed, read_array};
use gfxlens_mk64::rom::Rom;
use gfxlens_mk64::segments::{ACTOR_TEXTURES, OFFSETS, SHARED, TEXTURES, TRACK_DATA};
use gfxlens_mk64::{Course, View};
use gfxlens_rom_writer::{actor_texture_sizes, retail_image};
use gfxlens_testkit::{Failed, Trial};
use sha1::{Digest, Sha1};

use crate::{drawing, segment};

pub(crate) fn trials() -> Vec<Trial> {
    let decomp = gfxlens_testkit::decomp();
    let hashes = (0..).zip(built_in_folders()).map(|(id, dir)| {
        decomp.trial(format!("retail::hashes::{dir}"), move |root| segments_have_the_known_hashes(&root, id))
    });
    let others = [
        decomp.trial("retail::an_edited_course_draws_the_same", an_edited_course_draws_the_same),
        decomp.trial("retail::a_rom_supplies_every_texture", a_rom_supplies_every_texture),
        decomp.trial("retail::edits_to_segment_6_do_not_mix_up_textures", edits_to_segment_6_do_not_mix_up_textures),
        decomp.trial("retail::no_two_names_share_a_stand_in", no_two_names_share_a_stand_in),
    ];
    hashes.chain(others).collect()
}

/// The rows about one track in a table of `testdata/mk64`, by column.
fn rows(table: &str, dir: &str) -> Vec<HashMap<String, String>> {
    let text = fs::read_to_string(gfxlens_testkit::testdata().join("mk64").join(table)).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect::<HashMap<_, _>>()).filter(|row| row["name"] == dir).collect()
}

fn load(root: &Path, id: u8, mirror: bool) -> Result<Course, Failed> {
    let track = built_in(id).unwrap();
    let linked = Checkout::containing(root, &Default::default()).ok_or("not a checkout")?.load(track, None)?;
    Ok(Course::from_assets(&linked.assets, track, mirror)?)
}

fn segments_have_the_known_hashes(root: &Path, id: u8) -> Result<(), Failed> {
    let (course, mirrored) = (load(root, id, false)?, load(root, id, true)?);
    let dir = &course.track().dir;
    let report = course.build_report();
    assert_eq!((&report.faults[..], &report.changed_code[..]), (&[][..], &[][..]));
    let (checkout, track) = (Checkout::containing(root, &Default::default()).unwrap(), built_in(id).unwrap());
    assert_eq!(checkout.load(track, None)?.assets.sky, Some(track.sky), "the metadata is found, and has the same sky");
    let [_, vertices] = checkout.record(track)?;
    assert!(include_str!("../../data/vertices.txt").replace('\r', "").contains(&vertices));
    let mut track_data = segment(&course, 6).to_vec();
    for range in rows("seg6_textures.tsv", dir) {
        track_data[range["offset"].parse()?..][..range["size"].parse()?].fill(0);
    }
    let packed = packed::pack(segment(&course, 7))?;
    let expected = &rows("segments.tsv", dir)[0];
    for (name, bytes) in [
        ("seg4", segment(&course, 4)),
        ("seg6", &track_data),
        ("seg7", segment(&course, 7)),
        ("seg9", segment(&course, 9)),
        ("packed", &packed),
        ("seg4_mirror", segment(&mirrored, 4)),
        ("seg7_mirror", segment(&mirrored, 7)),
    ] {
        assert_eq!(bytes.len().to_string(), expected[&format!("{}_size", name.trim_end_matches("_mirror"))], "{name}");
        assert_eq!(format!("{:x}", Sha1::digest(bytes)), expected[&format!("{name}_sha1")], "{name}");
    }
    assert_eq!(segment(&course, 5).len().to_string(), expected["seg5_size"]);
    Ok(())
}

/// Copies the files, at any depth, that are not pictures.
fn copy_text(from: &Path, to: &Path) -> std::io::Result<()> {
    if from.is_dir() {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            copy_text(&entry.path(), &to.join(entry.file_name()))?;
        }
        return Ok(());
    }
    if from.extension().is_some_and(|ending| ["c", "h", "s", "json"].iter().any(|text| ending == *text)) {
        fs::create_dir_all(to.parent().unwrap())?;
        fs::write(to, fs::read(from)?)?;
    }
    Ok(())
}

/// Something is added at the start of every segment, one tree goes, and the section table gains a row.
fn an_edited_course_draws_the_same(root: PathBuf) -> Result<(), Failed> {
    let copy = tempfile::tempdir()?;
    for part in ["courses/mario_raceway", "include", "assets", "assets.json", "data/other_textures.s"] {
        copy_text(&root.join(part), &copy.path().join(part))?;
    }
    let original = load(copy.path(), 0, false)?;
    let edit = |file: &str, change: &dyn Fn(&str) -> String| {
        let path = copy.path().join("courses/mario_raceway").join(file);
        let before = fs::read_to_string(&path).unwrap();
        assert_ne!(change(&before), before);
        fs::write(path, change(&before)).unwrap();
    };
    let prepend =
        |file, before: &str, new: &str| edit(file, &|text| text.replacen(before, &format!("{new}{before}"), 1));
    prepend("course_vertices.inc.c", "    { {", "{ { 1, 2, 3 } }, { { 4, 5, 6 } },\n");
    edit("course_displaylists.inc.c", &|text| text.replace("gsSPVertex(0x04", "gsSPVertex(2 * sizeof(Vtx) + 0x04"));
    let added = "Gfx added[] = { gsSPVertex(0x04000000, 3, 0), gsSP1Triangle(0, 1, 2, 0), gsSPEndDisplayList() };\n";
    prepend("course_displaylists.inc.c", "Gfx d_course", added);
    prepend("course_data.c", "Gfx d_course", "u8 padding[100] = { 1 };\n");
    edit("course_data.c", &|text| {
        let (before, spawns) = text.split_once("d_course_mario_raceway_tree_spawns[] = {").unwrap();
        format!("{before}d_course_mario_raceway_tree_spawns[] = {{{}", spawns.split_once("} },").unwrap().1)
    });
    prepend("course_offsets.c", "    { gTexture", "{ gTextureGrass3, 0, 0x800, 0 },\n");
    edit("course_offsets.c", &|text| format!("{} added, added, added, added }};", text.rsplit_once("};").unwrap().0));

    let edited = load(copy.path(), 0, false)?;
    assert_eq!((edited.facts().sections, edited.facts().actors + 1), (18, original.facts().actors));
    assert_eq!(edited.facts().surface_triangles, original.facts().surface_triangles);
    let lists = |course: &Course| {
        let roots = course.frame(&View::default()).unwrap().roots;
        let fixed = roots.0.iter().map(|root| root.list).filter(|list| list.segment().number() == 7);
        fixed.chain(course.table_entries().map(|master| master.list)).collect::<Vec<_>>()
    };
    assert!(lists(&original).len() > 17 * 4);
    for (before, after) in lists(&original).into_iter().zip(lists(&edited)) {
        assert_ne!(before, after);
        assert!(drawing(&original, before) == drawing(&edited, after), "{before} and {after} differ");
    }
    // The copy has no code, so nothing says that its numbers have been corrected.
    let faults = &edited.build_report().faults;
    assert!(faults.len() == 11 && faults.iter().all(|fault| fault.kind == BuildFaultKind::MovedList), "{faults:?}");
    assert_eq!(segment(&load(copy.path(), 0, true)?, 7)[8..16], [0xBF, 0, 0, 0, 0, 4, 2, 0]);
    Ok(())
}

/// The ROM is an image of the checkout's own data, in which each texture is filled with a number of its own.
fn a_rom_supplies_every_texture(root: PathBuf) -> Result<(), Failed> {
    let checkout = Checkout::containing(&root, &Default::default()).ok_or("not a checkout")?;
    let load = |track| checkout.load(track, None).map(|linked| (track, linked.assets));
    let mut tracks = (0..).map_while(built_in).map(load).collect::<Result<Vec<_>, _>>()?;
    // Stand-ins must fit the places that the game's code fixes.
    retail_image(&tracks, 0)?;

    let numbered = |BankOffset(offset), size: usize| offset.to_be_bytes().repeat(size / 4);
    for (track, assets) in &mut tracks {
        let (sizes, segments) = (actor_texture_sizes(assets), &mut assets.segments);
        let listed: Vec<TextureRecord> = read_array(&segments[&OFFSETS])?;
        let textures = listed.iter().flat_map(|record| numbered(record.block, record.decoded_size as usize));
        segments.insert(TEXTURES, textures.collect());
        let actors = track.actor_textures().zip(sizes).flat_map(|(block, size)| numbered(block, size));
        segments.insert(ACTOR_TEXTURES, actors.collect());
        segments.entry(SHARED).and_modify(|shared| shared.fill(0x55));
        for range in rows("seg6_textures.tsv", &track.dir) {
            let bytes = &mut segments.get_mut(&TRACK_DATA).unwrap()[range["offset"].parse()?..];
            for (index, byte) in bytes[..range["size"].parse()?].iter_mut().enumerate() {
                *byte = (index >> 8) as u8;
            }
        }
    }
    // Each segment 6 lies as in the US version, then a texture's length later, and then a word later.
    for shift in [0, 0x800, 4] {
        let mut shifted = tracks.clone();
        for (_, assets) in &mut shifted {
            assets.segments.get_mut(&TRACK_DATA).unwrap().splice(..0, vec![0x33; shift]);
        }
        let rom = Rom::open(retail_image(&shifted, 0)?)?;
        for (track, expected) in &tracks {
            let linked = checkout.load(track, Some(&rom))?;
            assert_eq!(linked.assets.notes, [""; 0], "{}, {shift}", track.name);
            assert_eq!((linked.textures.png, linked.textures.stand_in), (0, 0));
            assert!(linked.assets.segments == expected.segments, "{}, {shift}", track.name);
        }
    }
    Ok(())
}

/// The edits keep the segment's size. The ROM is from before each, or is built after it.
fn edits_to_segment_6_do_not_mix_up_textures(root: PathBuf) -> Result<(), Failed> {
    const TEXTURES: [&str; 3] =
        ["d_course_mario_raceway_piranha_plant_tlut", "d_course_mario_sign_left", "d_course_mario_sign_right"];
    let copy = tempfile::tempdir()?;
    for part in ["courses/mario_raceway", "include", "assets", "assets.json", "data/other_textures.s"] {
        copy_text(&root.join(part), &copy.path().join(part))?;
    }
    let (track, data) = (built_in(0).unwrap(), copy.path().join("courses/mario_raceway/course_data.c"));
    let load = |rom| Checkout::containing(copy.path(), &Default::default()).unwrap().load(track, rom).unwrap().assets;
    let range = |assets: &Assets, name| {
        let object = assets.symbols.find(name).unwrap();
        object.address.offset() as usize..(object.address.offset() + object.size) as usize
    };
    let build = || {
        let mut assets = load(None);
        for (number, name) in (1..).zip(TEXTURES) {
            let range = range(&assets, name);
            assets.segments.get_mut(&TRACK_DATA).unwrap()[range].fill(number);
        }
        // Every track gets these assets, less the actors' textures, which would not fit the places of the others' own.
        let mut for_others = assets.clone();
        for_others.segments.remove(&ACTOR_TEXTURES);
        let mut tracks: Vec<_> = (0..).map_while(built_in).map(|it| (it, for_others.clone())).collect();
        tracks[0].1 = assets;
        Rom::open(retail_image(&tracks, 0).unwrap()).unwrap()
    };
    let (original, source) = (build(), fs::read_to_string(&data)?);
    let definition = |name: &str| {
        let start = source.find(&format!("u8 {name}[]")).unwrap();
        &source[start..start + source[start..].find("};").unwrap() + 2]
    };
    let [palette, left, right] = TEXTURES.map(definition);
    let swapped = source.replace(left, "").replace(right, &format!("{right}\n{left}"));
    let moved = source.replace(palette, "").replace(right, &format!("{right}\n{palette}"));
    fs::write(&data, &moved)?;
    let rebuilt = build();
    for (edited, rom) in [(&swapped, &original), (&moved, &original), (&moved, &rebuilt)] {
        fs::write(&data, edited)?;
        let assets = load(Some(rom));
        for (number, name) in (1..).zip(TEXTURES) {
            assert!(assets.segments[&TRACK_DATA][range(&assets, name)].iter().all(|&byte| byte == number), "{name}");
        }
    }
    Ok(())
}

fn no_two_names_share_a_stand_in(root: PathBuf) -> Result<(), Failed> {
    let checkout = Checkout::containing(&root, &Default::default()).ok_or("no checkout")?;
    let mut names = HashMap::new();
    for track in (0..).map_while(built_in) {
        let assets = checkout.load(track, None)?.assets;
        for texture in assets.symbols.textures().iter().filter(|it| it.is_stand_in && !it.name.is_empty()) {
            let start = texture.place.address.offset() as usize;
            let texels = &assets.segments[&texture.place.address.segment()][start..][..texture.place.size as usize];
            assert_eq!(*names.entry(texels.to_vec()).or_insert_with(|| texture.name.clone()), texture.name);
        }
    }
    assert!(names.len() > 300);
    Ok(())
}
