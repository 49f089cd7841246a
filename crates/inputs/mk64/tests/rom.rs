//! Opening ROMs and finding tracks, on an image in the retail layout with made-up contents.

use std::io::Write;
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_mk64::assets::Assets;
use gfxlens_mk64::custom::CustomCourse;
use gfxlens_mk64::description::built_in;
use gfxlens_mk64::formats::{BankOffset, TextureRecord, read_array, write_array};
use gfxlens_mk64::rom::{ByteOrder, Layout, Rom, RomError};
use gfxlens_mk64::segments::{OFFSETS, SHARED, TEXTURES, TRACK_DATA};
use gfxlens_mk64::{Game, LoadError};
use gfxlens_rom_writer::{NoSymbols, retail_image};

const TABLE: std::ops::Range<usize> = Layout::US.table as usize..Layout::US.table as usize + 20 * 0x30;

/// Every track has its own texture for the same place in the bank, and one that all share.
fn image(shift: u16) -> Vec<u8> {
    let record = |block, decoded_size| TextureRecord { block: BankOffset(block), stored_size: 0x100, decoded_size };
    let track = |id| {
        let segments = [
            (TRACK_DATA, vec![id; 64]),
            (TEXTURES, [vec![id; 32], vec![0xAB; 64]].concat()),
            (OFFSETS, write_array(&[record(0x100, 32), record(0x200, 64)])),
            (SHARED, vec![0xD; 16]),
        ];
        let assets = Assets {
            sky: None,
            key_lines: Default::default(),
            stored_vertices: Vec::new(),
            segments: segments.into(),
            symbols: Arc::new(NoSymbols),
            notes: Vec::new(),
            build: Default::default(),
        };
        (built_in(id).unwrap(), assets)
    };
    retail_image(&(0..20).map(track).collect::<Vec<_>>(), shift).unwrap()
}

static US: LazyLock<Vec<u8>> = LazyLock::new(|| image(0));

fn check(image: Vec<u8>, layout: Layout) {
    let rom = Rom::open(image).unwrap();
    assert_eq!(rom.layout(), layout);
    assert_eq!(rom.shared_data().unwrap(), layout.shared.map(|_| vec![0xD; 16]));
    for id in 0..20 {
        assert_eq!(rom.track_data(id).unwrap(), [id; 64]);
        let list = rom.row(id).unwrap().offsets;
        let records: Vec<TextureRecord> = read_array(&rom.range(list.start, list.end).unwrap()).unwrap();
        assert_eq!(rom.bank_block(records[0].block).unwrap(), [id; 32]);
        assert_eq!(records[1].block, BankOffset(0x200));
    }
}

#[test]
fn the_us_layout_opens_in_every_byte_order_and_at_any_length() {
    assert_eq!(US.len(), 12 << 20);
    for (order, size) in ByteOrder::ALL.into_iter().zip([12 << 20, 0x97_0000, 16 << 20]) {
        let mut image = US.clone();
        image.resize(size, 0);
        order.convert(&mut image);
        check(image, Layout::US);
    }
}

#[test]
fn a_version_with_everything_later_is_found_by_shape() {
    check(image(0x120), Layout { table: 0x12_24B0, bank: 0x64_2090, shared: Some(0x13_2C70) });
}

#[test]
fn a_hack_that_moves_only_the_table_is_found_by_shape() {
    let mut image = US.clone();
    image.copy_within(TABLE, 0xB0_0004);
    image[TABLE].fill(0);
    check(image, Layout { table: 0xB0_0004, ..Layout::US });
}

#[test]
fn what_is_not_the_game_gets_its_own_message() {
    let error = |image: &[u8]| Rom::open(image.to_vec()).err().unwrap();
    assert_eq!([error(b""), error(b"PK\x03\x04"), error(&US[..8])], [const { RomError::NotARom }; 3]);
    assert_eq!(error(&US[..0x10_0000]), RomError::NoTable { name: "MARIOKART64".to_owned(), size: 0x10_0000 });
    assert_eq!(error(&US[..0x80_0000]), RomError::Truncated { size: 0x80_0000, needed: 0x96_6260 });
    let mut without_bank = US.clone();
    without_bank[Layout::US.bank as usize..][..0x1000].fill(0);
    assert_eq!(error(&without_bank), RomError::NoBank { table: TABLE.start });
}

#[test]
fn a_damaged_track_spoils_no_other_and_its_error_has_the_rom_offset() {
    let mut image = US.clone();
    image[0x82_84D0] = 0;
    let game = Game::from_rom(image).unwrap();
    assert_eq!(game.rom().unwrap().track_data(1).unwrap(), [1; 64]);
    assert_eq!(
        game.load(built_in(0).unwrap(), false).err().unwrap().to_string(),
        "Mario Raceway is damaged in this ROM: at ROM offset 0x8284D0, there is no MIO0 header; dump or build it again"
    );
}

#[test]
fn tracks_are_found_by_id_or_by_name_in_any_spelling() {
    let game = Game::from_rom(US.clone()).unwrap();
    for name in ["0x0A", "10", "toads-turnpike", "Toad's Turnpike", "TOADS_TURNPIKE", "Toad\u{2019}s Turnpike"] {
        assert_eq!(game.find_track(name).unwrap().id, 10, "{name}");
    }
    assert_eq!(game.tracks().filter(|track| game.find_track(&track.name).unwrap().id == track.id).count(), 20);
    let error = |name| game.find_track(name).unwrap_err().to_string();
    assert_eq!(error("rainbow"), "there is no track `rainbow`; did you mean Rainbow Road (13)?");
    assert_eq!(error("sherbert land"), "there is no track `sherbert land`; did you mean Sherbet Land (12)?");
    assert_eq!(error("roayl"), "there is no track `roayl`; did you mean Royal Raceway (7)?");
    assert!(error("20").contains("choose from Mario Raceway (0), Choco Mountain (1), "));
}

#[test]
fn a_course_of_ones_own_takes_the_shared_data_from_a_rom() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.c"), "Gfx list[] = { gsSPEndDisplayList() };").unwrap();
    let description = "sources = ['a.c']\nopaque = [{ call = 'list' }]\ncommon_seg3 = [0x200]";
    let course = CustomCourse::open(&folder.path().join("course.toml"), description, &Default::default()).unwrap();
    let game = Game::from_custom(course, Some(Rom::open(US.clone()).unwrap()));
    let course = game.load(game.tracks().next().unwrap(), false).unwrap();
    let segments: Vec<_> = course.segments().map(|(segment, bytes)| (segment.number(), bytes[0])).collect();
    assert_eq!(segments, [(3, 0xAB), (6, 0xB8), (13, 0xD)]);
    assert_eq!(course.track().models.item_box, Some(SegmentedAddr(0x0D00_3090).into()));
}

#[test]
fn an_overkart_rom_is_known_by_its_table_or_its_name() {
    let tracks = |image: &[u8]| Rom::open(image.to_vec()).unwrap().overkart_tracks();
    let mut image = US.to_vec();
    image.resize(13 << 20, 0xFF);
    assert_eq!(tracks(&image), None);
    image[0x20..0x2A].copy_from_slice(b"OVERKART64");
    assert_eq!(tracks(&image), Some(0));
    image[0x20..0x2A].copy_from_slice(b"SOME HACK ");
    image[0xBE_9178..][..8].copy_from_slice([0xC0_0000, 0xC8_0000].map(u32::to_be_bytes).as_flattened());
    assert_eq!(tracks(&image), Some(2));
}

#[test]
fn a_file_opens_as_its_bytes_do_in_any_order_layout_and_length() {
    const END_OF_DATA: usize = 0x97_0001;
    for (order, mut image, len) in [
        (ByteOrder::Native, image(0x1230), END_OF_DATA),
        (ByteOrder::Swapped, US.clone(), 16 << 20),
        (ByteOrder::Reversed, US.clone(), END_OF_DATA),
    ] {
        image.resize(len, 0xFF);
        order.convert(&mut image);
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&image).unwrap();
        let outline = |rom: Rom| {
            let blocks = [rom.track_data(19).unwrap(), rom.bank_block(BankOffset(0x200)).unwrap()];
            (rom.header(), rom.layout(), rom.size(), rom.byte_order(), blocks, rom.shared_data().unwrap())
        };
        assert_eq!(outline(Rom::open(file).unwrap()), outline(Rom::open(image).unwrap()));
    }
}

#[test]
fn a_file_that_changes_while_it_is_open_is_not_mistaken_for_a_track() {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&US).unwrap();
    let game = Game::from_rom(file.try_clone().unwrap()).unwrap();
    let is_refused = || matches!(game.load(built_in(0).unwrap(), false), Err(LoadError::Rom(RomError::Changed)));
    assert!(!is_refused());
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert!(is_refused());
}
