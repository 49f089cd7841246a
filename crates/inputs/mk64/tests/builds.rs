//! ROMs as modders build them, from skeletons of the tracks: other textures, moved segments and other regions.

use std::sync::LazyLock;

use gfxlens_gbi::memory::Segment;
use gfxlens_gbi::{COMMAND_SIZE, Command};
use gfxlens_mk64::description::built_in;
use gfxlens_mk64::formats::{BankOffset, Record, TextureRecord};
use gfxlens_mk64::rom::{Layout, Rom, RomError};
use gfxlens_mk64::segments::{ACTOR_TEXTURES, GEOMETRY_LISTS, OFFSETS, TEXTURES, TRACK_DATA};
use gfxlens_mk64::{Course, Game, MICROCODE, Track, View};
use gfxlens_rom_writer::Build;
use gfxlens_scene::Camera;
use gfxlens_scene::view::{Parallel, Projection};

const FARM: u8 = 9;
const BLOCK_FORT: u8 = 15;
const FIRST_COW: BankOffset = BankOffset(0x5_1C54);
/// The banner, and one each of the farm's trees, cows and item boxes.
const FARM_ACTORS: usize = 4;
const TEXTURE_ON: [u8; COMMAND_SIZE] = 0xBB00_0001_FFFF_FFFF_u64.to_be_bytes();

static PLAIN: LazyLock<Build> = LazyLock::new(Build::of_skeletons);

fn track(id: u8) -> &'static Track {
    built_in(id).unwrap()
}

fn segment(build: &mut Build, id: u8, segment: Segment) -> &mut Vec<u8> {
    build.tracks[usize::from(id)].segments.get_mut(&segment).unwrap()
}

fn with_inserted(id: u8, into: Segment, offset: usize, bytes: &[u8]) -> Build {
    let mut build = PLAIN.clone();
    segment(&mut build, id, into).splice(offset..offset, bytes.iter().copied());
    build
}

fn game(build: &Build) -> Game {
    Game::from_rom(build.image().unwrap()).unwrap()
}

fn load(build: &Build, id: u8) -> Result<Course, String> {
    game(build).load(track(id), false).map_err(|error| error.to_string())
}

fn index_of(build: &Build, texture: BankOffset) -> usize {
    build.textures.iter().position(|(name, _)| *name == texture).unwrap()
}

#[track_caller]
fn check_whole_farm(build: &Build) -> Course {
    let farm = load(build, FARM).unwrap();
    assert!(farm.segment(ACTOR_TEXTURES).unwrap() == build.texels(track(FARM).actor_textures()));
    assert_eq!((farm.facts().actors, farm.sections(), farm.notes().sentences()), (FARM_ACTORS, 23, vec![]));
    farm
}

#[test]
fn a_build_with_repainted_textures_loads_whole() {
    let mut build = PLAIN.clone();
    check_whole_farm(&build);
    for index in [0, index_of(&build, FIRST_COW)] {
        for (at, texel) in build.textures[index].1.iter_mut().enumerate() {
            *texel = (at * at / 7) as u8;
        }
    }
    check_whole_farm(&build);
}

#[test]
fn a_texture_that_has_outgrown_its_listed_length_gets_a_note() {
    let mut image = PLAIN.image().unwrap();
    let second = Rom::open(image.clone()).unwrap().row(FARM).unwrap().offsets.start as usize + TextureRecord::SIZE;
    image[second + 4..][..4].copy_from_slice(&0x20_u32.to_be_bytes());
    let notes = Game::from_rom(image).unwrap().load(track(FARM), false).unwrap().notes().sentences();
    assert!(notes[0].starts_with("Moo Moo Farm: texture 2 of its list compresses to more than the 0x20"), "{notes:?}");
    assert!(notes[0].ends_with("courses/moo_moo_farm/course_offsets.c."), "{notes:?}");
}

#[test]
fn a_texture_added_to_the_bank_and_to_a_list_moves_no_actor_or_section_table() {
    let added = TextureRecord { block: BankOffset(0xC0_0000), stored_size: 0, decoded_size: 0x800 };
    let mut record = Vec::new();
    added.write(&mut record);
    let mut build = with_inserted(FARM, OFFSETS, 0, &record);
    build.textures.insert(index_of(&build, FIRST_COW), (added.block, vec![0x77; 0x800]));
    let farm = check_whole_farm(&build);
    assert_eq!(farm.segment(TEXTURES).unwrap()[..0x800], [0x77; 0x800]);
    assert_eq!(farm.facts().tables, [OFFSETS.at(0x1E0)]);

    segment(&mut build, FARM, OFFSETS).drain(..3 * TextureRecord::SIZE);
    build.textures.retain(|(name, _)| *name != added.block);
    assert_eq!(check_whole_farm(&build).facts().tables, [OFFSETS.at(0x1B0)]);
}

#[test]
fn a_texture_that_could_be_either_of_two_is_left_out_with_a_note() {
    let mut build = PLAIN.clone();
    build.textures.insert(index_of(&build, FIRST_COW), (BankOffset(0xC0_0000), vec![0x77; 0x800]));
    let farm = load(&build, FARM).unwrap();
    assert!(build.texels(track(FARM).actor_textures()).starts_with(farm.segment(ACTOR_TEXTURES).unwrap()));
    assert!(farm.facts().actors < FARM_ACTORS);
    assert!(farm.notes().sentences()[0].contains("cannot be told from added ones"));
    assert_eq!(Rom::open(build.image().unwrap()).unwrap().bank_block(FIRST_COW), Err(RomError::NoTexture(FIRST_COW)));
}

#[test]
fn a_build_supplies_source_with_the_textures_that_it_names_by_their_us_offsets() {
    let rom = Rom::open(PLAIN.image().unwrap()).unwrap();
    for (name, texels) in &PLAIN.textures {
        assert!(rom.bank_block(*name).unwrap() == *texels, "{name:X?}");
    }
}

#[test]
fn another_block_at_the_us_offset_of_the_shared_models_is_passed_over() {
    let mut image = PLAIN.image().unwrap();
    let Layout { bank, shared, .. } = Rom::open(image.clone()).unwrap().layout();
    let us = Layout::US.shared.unwrap() as usize;
    image.copy_within(bank as usize..bank as usize + 16, us);
    assert_eq!(Rom::open(image).unwrap().layout().shared, shared);
}

#[test]
fn a_moved_segment_gets_advice_to_open_the_checkout_and_spoils_no_other_track() {
    let spawn = [0, 1, 0, 2, 0, 3, 0, 0];
    let mut without_a_record = PLAIN.clone();
    segment(&mut without_a_record, FARM, TRACK_DATA).drain(0x1_4400..0x1_4408);
    for build in [
        with_inserted(FARM, GEOMETRY_LISTS, 0, &TEXTURE_ON),
        with_inserted(FARM, TRACK_DATA, 0, &TEXTURE_ON),
        with_inserted(FARM, TRACK_DATA, 0x1_4330, &spawn),
        with_inserted(FARM, TRACK_DATA, 0x1_43E0, &spawn.repeat(2)),
        without_a_record,
    ] {
        let game = game(&build);
        let message = game.load(track(FARM), false).unwrap_err().to_string();
        assert!(message.starts_with("in this ROM, segment 6 or 7 of Moo Moo Farm has moved ("), "{message}");
        assert!(message.ends_with("open the checkout in its place") && !message.contains("script"), "{message}");
        game.load(track(BLOCK_FORT), false).unwrap();
    }
}

#[test]
fn another_list_at_the_address_of_an_arena_is_not_taken_for_it() {
    // This puts the arena's last short list where its one named list was.
    let lists = &PLAIN.tracks[usize::from(BLOCK_FORT)].segments[&GEOMETRY_LISTS];
    let is_end = |command: &[u8; COMMAND_SIZE]| MICROCODE.decode(u64::from_be_bytes(*command)) == Command::End;
    let length = lists[..0x15C0 - COMMAND_SIZE].as_chunks().0.iter().rev().position(is_end).unwrap() + 1;
    let message = load(&with_inserted(BLOCK_FORT, GEOMETRY_LISTS, 0, &TEXTURE_ON.repeat(length)), BLOCK_FORT);
    assert!(message.unwrap_err().contains("(another list starts at 0x070015C0)"));
}

#[test]
fn what_is_added_behind_all_that_the_game_names_is_no_reason_to_refuse() {
    for into in [TRACK_DATA, GEOMETRY_LISTS] {
        let end = PLAIN.tracks[usize::from(FARM)].segments[&into].len();
        check_whole_farm(&with_inserted(FARM, into, end, &TEXTURE_ON));
    }
    let farm = load(&with_inserted(FARM, GEOMETRY_LISTS, 0x6600, &TEXTURE_ON), FARM).unwrap();
    assert_eq!((farm.track().far_copies.len(), track(FARM).far_copies.len()), (2, 3));
    assert!(farm.notes().sentences()[0].contains("a map may draw them"));
}

#[test]
fn a_japanese_rom_gives_the_tracks_that_fit_and_says_why_not_the_others() {
    let build = Build { game_code: *b"NKTJ", ..with_inserted(FARM, TRACK_DATA, 0, &[0x11; 0x800]) };
    let message = load(&build, FARM).unwrap_err();
    assert!(message.starts_with("this is a Japanese ROM, which lays out Moo Moo Farm otherwise"), "{message}");
    assert!(!message.contains("script"), "{message}");
    assert!(load(&build, BLOCK_FORT).unwrap().notes().sentences()[0].starts_with("This Japanese ROM"));
}

#[test]
fn a_european_rom_sees_a_fifth_further_to_the_sides_except_in_a_map() {
    /// The matrix that is loaded as the track's projection.
    fn projection(course: &Course, camera: Camera) -> [f64; 16] {
        let scene = course.scene(&View { camera, ..View::default() }).unwrap();
        let image = scene.memory_image();
        let commands = image[0x1000..].as_chunks().0.iter().map(|&word| u64::from_be_bytes(word));
        let loads = commands.take_while(|word| word >> 56 != 0xB8).filter(|word| word >> 48 == 0x0103);
        // Those of the sky and its sprites come first.
        let matrix = &image[loads.last().unwrap() as usize & 0xFF_FFFF..];
        let element = |at: usize| i32::from_be_bytes([matrix[at], matrix[at + 1], matrix[at + 32], matrix[at + 33]]);
        std::array::from_fn(|index| f64::from(element(2 * index)) / 65536.0)
    }
    let [us, eu] = [b"NKTE", b"NKTP"].map(|&game_code| load(&Build { game_code, ..PLAIN.clone() }, FARM).unwrap());
    assert!(eu.notes().sentences()[0].starts_with("As in the European game"));
    let [in_us, in_eu] = [&us, &eu].map(|course| projection(course, View::default().camera));
    assert!((in_us[0] / in_eu[0] - 1.2).abs() < 1e-4, "{in_us:?} {in_eu:?}");
    assert_eq!(in_us[1..], in_eu[1..]);
    let map = Camera::Map(Parallel::from(Projection::Top).into());
    assert_eq!(projection(&us, map), projection(&eu, map));
}
