//! Each emulator's save states, built here at the offsets that `docs/memory-dumps.md` gives.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use gfxlens_dump::{Dump, Error, Format, Unsupported, WordOrder, is_save_state};
use gfxlens_gbi::VideoFilters;
use gfxlens_gbi::memory::RDRAM_SIZE;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

const ORIGIN: u32 = 0x10_0280;
const HEADER: usize = 0x800;
const TASK: [u32; 16] = [1, 0, 0x2000, 0xD0, 0x2100, 0x1000, 0x1000, 0x800, 0, 0, 0, 0, 0x4000, 8, 0, 0];
const CHUNK: usize = 128 << 10;
const MD5: &[u8] = b"0123456789ABCDEF0123456789abcdef";

/// Big-endian, with a task's header and a mark at each end.
fn rdram(len: usize) -> Vec<u8> {
    let mut rdram = vec![0; len];
    rdram[..5].copy_from_slice(b"first");
    rdram[len - 4..].copy_from_slice(b"last");
    rdram[HEADER..][..64].copy_from_slice(TASK.map(u32::to_be_bytes).as_flattened());
    rdram
}

/// A state that ends with the RSP's memories.
fn state(start: &[u8], video_at: usize, rdram_at: usize, mut rdram: Vec<u8>) -> Vec<u8> {
    let mut state = start.to_vec();
    state.resize(video_at, 0);
    state.extend([0x1_3016, ORIGIN, 320].map(u32::to_le_bytes).as_flattened());
    state.resize(rdram_at, 0);
    WordOrder::Little.convert(&mut rdram);
    state.extend(rdram);
    state.extend([0; 0xFC0]);
    state.extend(TASK.map(u32::to_le_bytes).as_flattened());
    state.extend([0; 0x1000]);
    state
}

fn mupen_with(version: u32, rdram_at: usize, rdram: Vec<u8>) -> Vec<u8> {
    state(&[b"M64+SAVE", &version.to_be_bytes()[..], MD5].concat(), 0xF8, rdram_at, rdram)
}

fn mupen(version: u32, rdram_at: usize) -> Vec<u8> {
    mupen_with(version, rdram_at, rdram(RDRAM_SIZE))
}

fn project64(magic: u32, video_at: usize, rdram_at: usize, len: usize) -> Vec<u8> {
    state([magic, len as u32].map(u32::to_le_bytes).as_flattened(), video_at, rdram_at, rdram(len))
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, CompressionLevel::Uncompressed)
}

fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in entries {
        writer.start_file(*name, stored).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn blocks(blocks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut file = b"RASTATE\x01".to_vec();
    for &(tag, data) in blocks {
        file.extend(tag);
        file.extend((data.len() as u32).to_le_bytes());
        file.extend(data);
        file.resize(file.len().next_multiple_of(8), 0);
    }
    file.extend(b"END \0\0\0\0");
    file
}

fn retroarch(core: &[u8]) -> Vec<u8> {
    blocks(&[(b"MEM ", core)])
}

fn rzip(version: u8, chunk_size: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = [&b"#RZIPv"[..], &[version, b'#']].concat();
    file.extend((chunk_size as u32).to_le_bytes());
    file.extend((bytes.len() as u64).to_le_bytes());
    for chunk in bytes.chunks(chunk_size) {
        let packed = if version == 1 { zlib(chunk) } else { zstd(chunk) };
        file.extend((packed.len() as u32).to_le_bytes());
        file.extend(packed);
    }
    file
}

fn bizhawk(core_name: &str, core: &[u8]) -> Vec<u8> {
    let others = ["BizState 1.0", "BizVersion.txt", "Framebuffer.bmp", "SyncSettings.json", "UserData.txt"];
    let mut entries = others.map(|name| (name, &b"1"[..])).to_vec();
    entries.push((core_name, core));
    zip(&entries)
}

fn bizhawk_core(declared_len: u32, rdram_len: usize) -> Vec<u8> {
    [&declared_len.to_le_bytes()[..], &mupen_with(0x1_0000, 0x1BC, rdram(rdram_len))].concat()
}

#[track_caller]
fn check(file: Vec<u8>, format: Format, len: usize) {
    assert!(is_save_state(&file));
    let cut = Dump::read(file[..file.len() / 2].to_vec(), None);
    // An archive that has lost its directory is no state.
    assert!(file.starts_with(b"PK") || matches!(cut, Err(Error::Damaged { .. })), "half of it is cut short");

    let dump = Dump::read(file, None).unwrap();
    assert_eq!((dump.format, dump.len), (format, len));
    assert!(dump.rdram.to_image() == rdram(len), "RDRAM is read from its first byte to its last");
    let video = dump.video.unwrap();
    assert_eq!((video.origin.get(), video.width, video.filters), (ORIGIN, 320, VideoFilters::USUAL));
    assert!(dump.tasks(None)[0].is_last_started, "the RSP's memory is found");
}

#[track_caller]
fn refusal(file: Vec<u8>) -> Unsupported {
    assert!(is_save_state(&file));
    match Dump::read(file, None) {
        Err(Error::Unsupported(reason)) => reason,
        other => panic!("{:?}", other.map(|dump| dump.format)),
    }
}

#[track_caller]
fn damage(file: Vec<u8>) -> String {
    match Dump::read(file, None) {
        Err(Error::Damaged { cause, .. }) => cause.to_string(),
        other => panic!("{:?}", other.map(|dump| dump.format)),
    }
}

#[test]
fn mupen64plus_and_parallel_n64_are_told_apart_by_their_versions() {
    check(gzip(&mupen(0x1_0900, 0x1BC)), Format::Mupen64Plus, RDRAM_SIZE);
    check(mupen(0x1_0100, 0x1BC), Format::Mupen64Plus, RDRAM_SIZE);
    check(mupen(0x1_0001, 0x1C0), Format::ParallelN64, RDRAM_SIZE);
    check(mupen(0x1_0006, 0x1C0), Format::ParallelN64, RDRAM_SIZE);
}

#[test]
fn in_the_version_that_both_have_the_memory_tells() {
    check(gzip(&mupen(0x1_0000, 0x1BC)), Format::Mupen64Plus, RDRAM_SIZE);
    check(mupen(0x1_0000, 0x1C0), Format::ParallelN64, RDRAM_SIZE);
    check(retroarch(&mupen(0x1_0000, 0x1BC)), Format::RetroArch, RDRAM_SIZE);
    check(retroarch(&mupen(0x1_0000, 0x1C0)), Format::RetroArch, RDRAM_SIZE);
}

#[test]
fn where_that_memory_has_no_task_the_boot_words_or_the_wrapper_tell() {
    let mut blank = rdram(RDRAM_SIZE);
    blank[HEADER..][..64].fill(0);
    let mut booted = blank.clone();
    booted[0x308..][..4].copy_from_slice(&0xB000_0000_u32.to_be_bytes());
    booted[0x318..][..4].copy_from_slice(&0x80_0000_u32.to_be_bytes());
    for (file, expected) in [
        (mupen_with(0x1_0000, 0x1C0, booted.clone()), &booted),
        (retroarch(&mupen_with(0x1_0000, 0x1BC, booted.clone())), &booted),
        (mupen_with(0x1_0000, 0x1BC, blank.clone()), &blank),
        (retroarch(&mupen_with(0x1_0000, 0x1C0, blank.clone())), &blank),
    ] {
        assert!(Dump::read(file, None).unwrap().rdram.to_image() == *expected);
    }
}

#[test]
fn retroarch_states_open_with_and_without_blocks_and_compression() {
    let core = mupen(0x1_0900, 0x1BC);
    let with_replay = blocks(&[(b"RPLY", b"odd length"), (b"MEM ", &core), (b"ACHV", b"x")]);
    check(rzip(1, CHUNK, &with_replay), Format::RetroArch, RDRAM_SIZE);
    check(rzip(2, CHUNK, &with_replay), Format::RetroArch, RDRAM_SIZE);
    check(with_replay, Format::RetroArch, RDRAM_SIZE);
    check(rzip(1, CHUNK, &core), Format::RetroArch, RDRAM_SIZE);
    check(retroarch(&mupen(0x1_0006, 0x1C0)), Format::RetroArch, RDRAM_SIZE);
}

#[test]
fn project64_states_open_in_each_layout() {
    for (magic, video_at, rdram_at) in
        [(0x23D8_A6C8, 0x3E8, 0x75C), (0x25EF_3FAC, 0x468, 0xA5C), (0x25EF_3FAC, 0x46C, 0xA60)]
    {
        let small = project64(magic, video_at, rdram_at, RDRAM_SIZE / 2);
        check(zip(&[("game.dat", b"timers"), ("game.pj", &small)]), Format::Project64, RDRAM_SIZE / 2);
        check(project64(magic, video_at, rdram_at, RDRAM_SIZE), Format::Project64, RDRAM_SIZE);
    }
}

#[test]
fn mupen64_rr_states_open_and_a_list_of_hashes_is_none() {
    let state = state(MD5, 0xEC, 0x1B0, rdram(RDRAM_SIZE));
    check(gzip(&state), Format::Mupen64Rr, RDRAM_SIZE);
    check(state, Format::Mupen64Rr, RDRAM_SIZE);
    let hashes = [MD5, b"  game.z64\n"].concat().repeat(4);
    assert!(!is_save_state(&hashes) && !is_save_state(&gzip(&hashes)) && !is_save_state(MD5));
    let tar = [MD5, &[0; 257 - 32], b"ustar", &[0; 250]].concat();
    assert!(!is_save_state(&tar));
}

#[test]
fn bizhawk_states_open_with_either_size_of_memory() {
    let (small, large) = (bizhawk_core(16_788_287, RDRAM_SIZE / 2), bizhawk_core(16_788_288, RDRAM_SIZE));
    check(bizhawk("Core.bin", &large), Format::BizHawk, RDRAM_SIZE);
    check(bizhawk("Core", &small), Format::BizHawk, RDRAM_SIZE / 2);
    check(bizhawk("Core.bin", &zstd(&small)), Format::BizHawk, RDRAM_SIZE / 2);
    check(bizhawk("Core.bin.zst", &zstd(&large)), Format::BizHawk, RDRAM_SIZE);
    check(large, Format::BizHawk, RDRAM_SIZE);
}

#[test]
fn states_that_cannot_be_read_are_named() {
    let mut ares = b"BST1".to_vec();
    ares.resize(RDRAM_SIZE / 2 + 0x8000, 0);
    assert_eq!(refusal(ares), Unsupported::Ares);
    assert_eq!(refusal(zip(&[("device", b"1"), ("saves", b"2"), ("rdp_state", b"3")])), Unsupported::Gopher64);
    assert_eq!(refusal(bizhawk("Core.bin.zst", &zstd(b"the state of another core"))), Unsupported::BizHawkCore);
    assert_eq!(refusal(bizhawk("CoreText.txt", b"00")), Unsupported::BizHawkCore);
    for file in [retroarch(b"another console"), blocks(&[]), rzip(1, CHUNK, b"a game's own save")] {
        assert_eq!(refusal(file), Unsupported::RetroArchCore);
    }
    assert_eq!(refusal(rzip(3, CHUNK, b"later")), Unsupported::RetroArchCompression(3));
    assert_eq!(refusal(b"RASTATE\x02".to_vec()), Unsupported::Version { format: Format::RetroArch, version: 2 });
    assert_eq!(
        refusal(b"M64+SAVE\0\x02\0\0".to_vec()),
        Unsupported::Version { format: Format::Mupen64Plus, version: 2 }
    );
    assert_eq!(refusal(b"\xAC\x3F\xEF\x25\0\0\0\x01".to_vec()), Unsupported::Project64Memory(16 << 20));
    assert_eq!(refusal(project64(0x25EF_3FAC, 0x470, 0xA64, 0x1000)), Unsupported::Project64Length);
}

#[test]
fn damage_and_sizes_past_the_limits_are_errors() {
    let state = retroarch(&mupen(0x1_0900, 0x1BC));
    let mut flipped = rzip(1, CHUNK, &state);
    flipped[CHUNK * 2] ^= 1;
    damage(flipped);

    let mut longer_chunks = rzip(1, CHUNK, &state);
    longer_chunks[8..12].copy_from_slice(&1024_u32.to_le_bytes());
    assert!(damage(longer_chunks).contains("does not unpack to 1024 bytes"));
    assert!(damage(rzip(1, 16, &state[..0x100])).contains("chunks have 16 bytes"));
    assert!(damage(blocks(&[(b"RPLY", &b""[..]); 17])).contains("16 blocks"));
    assert!(damage(b"RASTATE\x01RPLY\xFF\xFF\xFF\xFF".to_vec()).contains("32 MiB"));

    // A zstd frame's header, with a window of 64 MiB.
    assert!(damage(bizhawk("Core.bin.zst", b"\x28\xB5\x2F\xFD\0\x80")).contains("window"));

    let mut short_block = state;
    short_block[12..16].copy_from_slice(&0x1000_u32.to_le_bytes());
    damage(short_block);
}

#[test]
fn an_archive_of_many_states_is_not_taken_for_its_first() {
    let state = project64(0x23D8_A6C8, 0x3E8, 0x75C, 0x1000);
    assert!(!is_save_state(&zip(&["1", "2", "3", "4", "5"].map(|name| (name, &state[..])))));
}
