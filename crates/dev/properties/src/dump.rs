//! Memory dumps and save states, and the step that tells what any file is.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use gfxlens::Input;
use gfxlens_dump::{Dump, Format, WordOrder, choose};
use gfxlens_gbi::memory::RDRAM_SIZE;

use crate::files::Folder;
use crate::{Checked, Property, sample};

const HEADER: usize = 0x40;
const VERSION: usize = 0x100;
const LIST: u32 = 0x200;
/// What follows RDRAM in a save state: the RSP's two memories.
const RSP_MEMORIES: usize = 0x2000;
/// RetroArch's is 128 KiB. With larger ones, a whole state fits a fuzzer's input.
const RZIP_CHUNK: usize = 4 << 20;

fn memory() -> Vec<u8> {
    let list = sample::filled_frame(LIST.into(), 0xF801_F801);
    let header = [1, 0, 0x2000, 0xD0, 0x2100, 0x1000, VERSION as u32, 0x800, 0, 0, 0, 0, LIST, 0x30, 0, 0];
    let mut memory = vec![0; LIST as usize];
    let mut put = |at: usize, bytes: &[u8]| memory[at..][..bytes.len()].copy_from_slice(bytes);
    put(HEADER, header.map(u32::to_be_bytes).as_flattened());
    put(VERSION, b"RSP Gfx ucode F3DEX         1.23 ");
    [memory, list].concat()
}

fn reversed(mut memory: Vec<u8>) -> Vec<u8> {
    WordOrder::Little.convert(&mut memory);
    memory
}

fn state(magic: &[u8], rdram_at: usize, rdram_len: usize) -> Vec<u8> {
    let mut state = magic.to_vec();
    state.resize(rdram_at, 0);
    state.extend(reversed(memory()));
    state.resize(rdram_at + rdram_len + RSP_MEMORIES, 0);
    state
}

fn project64() -> Vec<u8> {
    state([0x23D8_A6C8, 0x400].map(u32::to_le_bytes).as_flattened(), 0x75C, 0x400)
}

fn wide_project64() -> Vec<u8> {
    state([0x25EF_3FAC, 0x400].map(u32::to_le_bytes).as_flattened(), 0xA60, 0x400)
}

/// Of the version whose layout only the content shows.
fn mupen(rdram_at: usize, rdram_len: usize) -> Vec<u8> {
    state(b"M64+SAVE\0\x01\0\0", rdram_at, rdram_len)
}

fn with_length(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

fn retroarch() -> Vec<u8> {
    [&b"RASTATE\x01RPLY"[..], &with_length(&[0; 8]), b"MEM ", &with_length(&mupen(0x1C0, RDRAM_SIZE))].concat()
}

fn rzipped(version: u8, compress: fn(&[u8]) -> Vec<u8>, bytes: &[u8]) -> Vec<u8> {
    let mut file = [&b"#RZIPv"[..], &[version, b'#']].concat();
    file.extend((RZIP_CHUNK as u32).to_le_bytes());
    file.extend((bytes.len() as u64).to_le_bytes());
    for chunk in bytes.chunks(RZIP_CHUNK) {
        file.extend(with_length(&compress(chunk)));
    }
    file
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    // Stored, so that a mutation reaches the entry's own bytes.
    let stored = zip::write::SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in entries {
        writer.start_file(*name, stored).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub(crate) const DUMP: Property = Property { name: "dump", seeds: dump_seeds, cases: 100, check: check_dump };

fn dump_seeds() -> Vec<Vec<u8>> {
    let bizhawk_core = zstd(&with_length(&mupen(0x1BC, RDRAM_SIZE / 2)));
    vec![
        memory(),
        reversed(memory()),
        project64(),
        wide_project64(),
        zipped(&[("game.pj", &project64())]),
        gzipped(&project64()),
        gzipped(&state(&[b'A'; 32], 0x1B0, RDRAM_SIZE)),
        rzipped(1, zlib, &retroarch()),
        rzipped(2, zstd, &retroarch()),
        zipped(&[("BizVersion.txt", b"2.9"), ("Core.bin", &bizhawk_core)]),
    ]
}

fn check_dump(input: &[u8]) -> Checked {
    let dump = Dump::read(input.to_vec(), None)?;
    assert!(dump.len <= RDRAM_SIZE);
    assert_eq!(gfxlens_dump::is_save_state(input), dump.format != Format::Raw, "a state is known by its first bytes");
    let other = reversed(input.to_vec());
    if dump.format == Format::Raw && dump.word_order.is_some() && !gfxlens_dump::is_save_state(&other) {
        let same = Dump::read(other, None).expect("the other word order shows as well");
        assert!(same.rdram.to_image() == dump.rdram.to_image(), "the word order does not matter");
    }
    let tasks = dump.tasks(None);
    assert!(choose(&tasks, None)?.task.microcode.is_some(), "the chosen task can be run");
    Ok(())
}

pub(crate) const ANY_FILE: Property = Property { name: "any_file", seeds: file_seeds, cases: 60, check: check_file };

fn file_seeds() -> Vec<Vec<u8>> {
    vec![
        memory(),
        zipped(&[("game.pj", &project64())]),
        sample::PACKED.bytes.clone(),
        sample::EXAMPLE_DESCRIPTION.into(),
        b"Gfx a[] = { gsSPEndDisplayList() };".into(),
    ]
}

fn check_file(input: &[u8]) -> Checked {
    let folder = Folder::new();
    let open = |name| Input::open(folder.write(name, input));
    let (found, renamed) = (open("input"), open("INPUT.Z64"));
    let kind = |opened: &Result<Input, _>| opened.as_ref().ok().map(|input| input.kind().id);
    assert_eq!(kind(&renamed), kind(&found), "the content decides, and not the name");
    if let Ok(memory) = found?.memory() {
        memory.frame()?.commands(true).expect("a frame that keeps going has commands");
    }
    Ok(())
}
