//! The 20 real tracks: their descriptions against the source, and the ROM reader against the source reader.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

use gfxlens_gbi::Command;
use gfxlens_gbi::memory::Segment;
use gfxlens_mk64::decomp::Checkout;
use gfxlens_mk64::description::{built_in, built_in_folders};
use gfxlens_mk64::formats::{Record, TextureRecord, read_array};
use gfxlens_mk64::rom::{ByteOrder, Layout, us};
use gfxlens_mk64::segments::{ACTOR_TEXTURES, GEOMETRY_LISTS, OFFSETS, SHARED, TEXTURES};
use gfxlens_mk64::{Course, Game, MICROCODE, Reason, Track, View};
use gfxlens_rom_writer::{Build, places, retail_image_of};
use gfxlens_scene::Camera;
use gfxlens_testkit::Failed;

/// What the game's own routine keeps, by track id. Choco Mountain's is without its guard rail.
const SURFACE_TRIANGLES: [usize; 20] =
    [1291, 1278, 1458, 647, 1876, 1435, 2203, 1904, 1501, 1909, 1854, 1730, 502, 1566, 2138, 553, 504, 296, 2798, 656];

fn main() -> ExitCode {
    type Check = fn(&Inputs, &Track) -> Result<(), Failed>;
    let checks: [(&str, Check); 6] = [
        ("symbols_have_their_addresses", symbols_have_their_addresses),
        ("the_image_has_the_retail_row", the_image_has_the_retail_row),
        ("images_equal_the_source", images_equal_the_source),
        ("the_us_facts_are_the_sources", the_us_facts_are_the_sources),
        ("a_build_with_other_textures_loads_whole", a_build_with_other_textures_loads_whole),
        ("every_view_runs", every_view_runs),
    ];
    let decomp = &gfxlens_testkit::decomp();
    let trials = checks.into_iter().flat_map(|(name, check)| {
        (0..).zip(built_in_folders()).map(move |(id, dir)| {
            decomp.trial(format!("{name}::{dir}"), move |root| check(Inputs::shared(root), built_in(id).unwrap()))
        })
    });
    gfxlens_testkit::run(trials.collect())
}

struct Inputs {
    checkout: Checkout,
    /// The US layout in each byte order, then with only the table moved, then with everything moved.
    images: Vec<Game>,
    /// With other textures, and with one more at the start of each texture list.
    build: (Build, Game),
}

impl Inputs {
    fn shared(root: PathBuf) -> &'static Self {
        static INPUTS: OnceLock<Inputs> = OnceLock::new();
        INPUTS.get_or_init(|| {
            let checkout = Checkout::containing(&root, &Default::default()).expect("a checkout");
            let us = retail_image_of(&checkout, 0).unwrap();
            let in_each_order = ByteOrder::ALL.map(|order| {
                let mut image = us.clone();
                order.convert(&mut image);
                image
            });
            let mut table_moved = us;
            let table = Layout::US.table as usize;
            table_moved[0x1000..table + 20 * 0x30].rotate_right(20 * 0x30);
            let all = in_each_order.into_iter().chain([table_moved, retail_image_of(&checkout, 0x200).unwrap()]);
            let images: Vec<_> = all.map(|image| Game::from_rom(image).unwrap()).collect();
            let tables: Vec<_> = images.iter().map(|game| game.rom().unwrap().layout().table as usize).collect();
            assert_eq!(tables, [table, table, table, 0x1000, table + 0x200]);

            let link = |track| checkout.load(track, None).unwrap().assets;
            let tracks: Vec<_> = (0..).map_while(built_in).map(link).collect();
            let mut build = Build::new(tracks.clone(), tracks[0].segments[&SHARED].clone());
            for assets in &mut build.tracks {
                let offsets = assets.segments.get_mut(&OFFSETS).unwrap();
                offsets.splice(..0, offsets[..TextureRecord::SIZE].to_vec());
            }
            let game = Game::from_rom(build.image().unwrap()).unwrap();
            Self { checkout, images, build: (build, game) }
        })
    }
}

fn symbols_have_their_addresses(inputs: &Inputs, track: &Track) -> Result<(), Failed> {
    let symbols = inputs.checkout.load(track, None)?.assets.symbols;
    for place in places(track) {
        let symbol = place.symbol.as_ref().ok_or_else(|| format!("{place:?} has no symbol"))?;
        let linked = symbols.find(&symbol.name).map(|object| object.address.plus(symbol.offset));
        assert_eq!(linked, place.address, "{}", symbol.name);
    }
    Ok(())
}

/// The row is worked out from the data, so this shows that everything fits its retail place, and that the vertices'
/// block has its retail length.
fn the_image_has_the_retail_row(inputs: &Inputs, track: &Track) -> Result<(), Failed> {
    assert_eq!(Some(inputs.images[0].rom().unwrap().row(track.id)?), track.row);
    Ok(())
}

/// The segments, less the bank offsets and stored sizes in the texture list: those of a moved texture differ.
fn comparable_segments(course: &Course) -> Vec<(Segment, Vec<u8>)> {
    let comparable = |(segment, bytes): (_, &[u8])| {
        let mut bytes = bytes.to_vec();
        if segment == OFFSETS {
            let textures = read_array::<TextureRecord>(&bytes).unwrap().len();
            for record in bytes.chunks_mut(16).take(textures) {
                record[..8].fill(0);
            }
        }
        (segment, bytes)
    };
    course.segments().map(comparable).collect()
}

/// Everything that a frame's memory holds, but for the texture list.
fn comparable_memory(course: &Course, camera: Camera) -> Vec<u8> {
    let mut rdram = course.scene(&View { camera, tick: 77, ..View::default() }).unwrap().rdram().clone();
    let offsets = comparable_segments(course).into_iter().find(|(segment, _)| *segment == OFFSETS).unwrap().1;
    rdram.write(course.unpatched_memory().1.resolve(OFFSETS.at(0)), &offsets);
    rdram.to_image()
}

fn images_equal_the_source(inputs: &Inputs, track: &Track) -> Result<(), Failed> {
    let assets = inputs.checkout.load(track, None)?.assets;
    for mirror in [false, true] {
        let source = Course::from_assets(&assets, track, mirror)?;
        for (index, image) in inputs.images.iter().enumerate() {
            let course = image.load(track, mirror)?;
            assert!(comparable_segments(&course) == comparable_segments(&source), "image {index}");
            assert_eq!(course.facts(), source.facts());
            // Between them, the images see every view.
            for camera in source.every_camera().into_iter().skip(index).step_by(inputs.images.len()) {
                assert!(comparable_memory(&course, camera) == comparable_memory(&source, camera), "{camera:?}");
            }
        }
    }
    Ok(())
}

fn the_us_facts_are_the_sources(inputs: &Inputs, track: &Track) -> Result<(), Failed> {
    let assets = inputs.checkout.load(track, None)?.assets;
    let listed: Vec<TextureRecord> = read_array(&assets.segments[&OFFSETS])?;
    let in_source: BTreeSet<_> = listed.iter().map(|record| (record.block, record.decoded_size as usize)).collect();
    let known = us::BANK.iter().filter(|block| block.tracks >> track.id & 1 == 1);
    assert_eq!(known.map(|block| (block.offset, block.size)).collect::<BTreeSet<_>>(), in_source);

    let (offset, lists_before) = us::LAST_NAMED_LISTS[usize::from(track.id)];
    let commands = assets.segments[&GEOMETRY_LISTS][..offset as usize].as_chunks().0.iter();
    assert_eq!(
        commands.filter(|&&word| MICROCODE.decode(u64::from_be_bytes(word)) == Command::End).count(),
        lists_before
    );

    // The loader looks at the bytes before each array, so no repainting may change those.
    let arrays = track.paths.iter().chain(track.spawns.iter().flat_map(|actors| &actors.at)).chain(&track.surface_map);
    for at in arrays.filter_map(|place| place.address).filter(|at| at.offset() > 0) {
        assert!(assets.symbols.texture_at(at.segment().at(at.offset() - 1)).is_none(), "a texture ends at {at}");
    }
    Ok(())
}

fn a_build_with_other_textures_loads_whole(inputs: &Inputs, track: &Track) -> Result<(), Failed> {
    let (build, game) = &inputs.build;
    let (course, in_us) = (game.load(track, false)?, inputs.images[0].load(track, false)?);
    let actor_textures = build.texels(track.actor_textures());
    assert!(course.segment(ACTOR_TEXTURES)? == actor_textures);
    assert_eq!((course.facts().actors, course.notes()), (in_us.facts().actors, in_us.notes()));
    assert!(course.table_entries().map(|entry| entry.list).eq(in_us.table_entries().map(|entry| entry.list)));

    let source = inputs.checkout.load(track, game.rom())?.assets.segments;
    let listed: Vec<TextureRecord> = read_array(&source[&OFFSETS])?;
    assert!(source[&TEXTURES] == build.texels(listed.iter().map(|record| record.block)));
    assert!(source[&ACTOR_TEXTURES] == actor_textures);
    Ok(())
}

fn every_view_runs(inputs: &Inputs, track: &Track) -> Result<(), Failed> {
    for mirror in [false, true] {
        let course = inputs.images[0].load(track, mirror)?;
        assert_eq!(course.facts().surface_triangles, SURFACE_TRIANGLES[usize::from(track.id)]);
        for note in course.notes().sentences() {
            assert!(
                note.starts_with("Left out: ") && note.contains("0x0D"),
                "only shared models may be missing: {note}"
            );
        }
        let mut masters = Vec::new();
        for camera in course.every_camera() {
            let frame = course.frame(&View { camera, ..View::default() })?;
            assert_eq!(frame.scene.run(None, false).diagnostics, [], "{camera:?}");
            masters.extend(frame.roots.0.iter().map(|root| root.reason));
        }
        let is_called = |wanted| masters.iter().any(|reason| matches!(reason, Reason::Master(_, it) if *it == wanted));
        assert!(course.table_entries().all(is_called));

        // Kalimari Desert's grid is before the end of the last section.
        let start = course.frame(&View::default())?.viewpoint.section.map(|(section, _)| section);
        assert_eq!(start, track.sections.map(|last| if track.dir == "kalimari_desert" { last.get() } else { 1 }));
    }
    Ok(())
}
