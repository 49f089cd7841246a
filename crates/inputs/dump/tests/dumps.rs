//! Made-up dumps, with what real ones hold: two buffers, stale copies, audio tasks and several colour images.

use std::io::Write;

use gfxlens_dump::{ChoiceError, Condition, Dump, Error, Format, MemoryImage, Merit, WordOrder, choose, main_target};
use gfxlens_gbi::Microcode;
use gfxlens_gbi::memory::{PhysicalAddr, RDRAM_SIZE, SegmentedAddr};
use proptest::prelude::*;

const KSEG0: u32 = 0x8000_0000;
const DATA: u32 = 0x1000;
const LISTS: [u32; 2] = [0x4000, 0x6000];
const IMAGES: [u32; 2] = [0x10_0000, 0x20_0000];
const FILL: u64 = 0xF601_C01C_0000_0000;
const ENDING: [u64; 2] = [0xE900_0000_0000_0000, 0xDF00_0000_0000_0000];

#[derive(Clone)]
struct Memory(Vec<u8>);

fn header(kind: u32, list: u32, size: u32) -> [u32; 16] {
    let base = list & KSEG0;
    [kind, 0, base + 0x2000, 0xD0, base + 0x2100, 0x1000, base + DATA, 0x800, 0, 0, 0, 0, list, size, 0, 0]
}

fn frame(image: u32) -> Vec<u64> {
    [0xFF10_013F_0000_0000 | u64::from(image), 0xED00_0000_0050_03C0, FILL].into_iter().chain(ENDING).collect()
}

impl Memory {
    fn new(version: &str) -> Self {
        let mut memory = Self(vec![0; 0x1_0000]);
        memory.put(DATA + 0x138, version.as_bytes());
        memory
    }

    /// Two whole frames for F3DEX2, with headers at 0x800 and 0x840, and an audio task.
    fn double_buffered() -> Self {
        let mut memory = Self::new("RSP Gfx ucode F3DEX       fifo 2.08  Someone 1999");
        for index in 0..2 {
            memory.list(LISTS[index], &frame(IMAGES[index]));
            memory.header(0x800 + 0x40 * index as u32, header(1, KSEG0 + LISTS[index], 40));
        }
        memory.header(0x880, header(2, KSEG0 + 0x8000, 40));
        memory
    }

    fn put(&mut self, at: u32, bytes: &[u8]) {
        self.0[at as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn list(&mut self, at: u32, words: &[u64]) {
        self.put(at, &words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>());
    }

    fn header(&mut self, at: u32, words: [u32; 16]) {
        self.put(at, words.map(u32::to_be_bytes).as_flattened());
    }

    fn in_order(&self, order: WordOrder) -> Vec<u8> {
        let mut bytes = self.0.clone();
        order.convert(&mut bytes);
        bytes
    }

    fn dump(&self) -> Dump {
        Dump::read(self.0.clone(), None).unwrap()
    }

    /// The offsets are those in states that Mupen64Plus 2.5.9 writes, in its own format and in Project64's.
    fn state(&self, format: Format, origin: u32, in_rsp: [u32; 16]) -> Vec<u8> {
        let (magic, video, rdram) = match format {
            Format::Mupen64Plus => (&b"M64+SAVE\0\x01\x08\0"[..], 0xF8, 0x1BC),
            _ => (&b"\xC8\xA6\xD8\x23\0\0\x80\0"[..], 0x3E8, 0x75C),
        };
        let mut state = Self(vec![0; rdram as usize + RDRAM_SIZE + 0x2000]);
        state.put(0, magic);
        state.put(video, [0x311E, origin, 320].map(u32::to_le_bytes).as_flattened());
        state.put(rdram, &self.in_order(WordOrder::Little));
        state.put(rdram + RDRAM_SIZE as u32 + 0xFC0, in_rsp.map(u32::to_le_bytes).as_flattened());
        state.0
    }
}

fn chosen(dump: &Dump) -> Result<(u32, Merit), ChoiceError> {
    choose(&dump.tasks(None), None).map(|choice| (choice.task.list.get(), choice.merit))
}

#[test]
fn two_whole_frames_are_ambiguous_until_something_tells_them_apart() {
    let mut memory = Memory::double_buffered();
    let tasks = memory.dump().tasks(None);
    assert_eq!(tasks.len(), 2, "the audio task is none of them");
    assert!(choose(&tasks, None).unwrap_err().to_string().contains("--task"));
    for wanted in [KSEG0 + 0x840, LISTS[1]] {
        assert_eq!(choose(&tasks, Some(PhysicalAddr::new(wanted))).unwrap().task.list.get(), LISTS[1]);
    }
    memory.header(0x900, header(1, LISTS[1], 40));
    assert_eq!(chosen(&memory.dump()), Ok((LISTS[1], Merit::LastStarted)));
}

#[test]
fn a_half_built_or_overwritten_list_loses() {
    let blank = [0; 3];
    let longer = [FILL, FILL, ENDING[0], ENDING[1]];
    for (broken, tail) in [(0, &blank[..]), (1, &blank), (0, &[0x4200_0000_0000_0000]), (1, &longer)] {
        let mut memory = Memory::double_buffered();
        memory.list(LISTS[broken] + 16, tail);
        assert_eq!(chosen(&memory.dump()), Ok((LISTS[1 - broken], Merit::MostComplete)), "{tail:X?}");
    }
}

#[test]
fn a_header_may_count_a_second_ending() {
    let condition_with = |tail: &[u64]| {
        let mut memory = Memory::double_buffered();
        memory.list(LISTS[0] + 40, tail);
        memory.header(0x800, header(1, KSEG0 + LISTS[0], 40 + 8 * tail.len() as u32));
        memory.dump().tasks(None).remove(0).condition
    };
    assert_eq!(condition_with(&ENDING), Condition::Complete);
    for tail in [&[FILL, ENDING[1]][..], &[0, 0], &[FILL, ENDING[0], ENDING[1]]] {
        assert_eq!(condition_with(tail), Condition::OtherLength, "{tail:X?}");
    }
}

#[test]
fn a_frame_has_the_filters_of_its_states_vi() {
    let filters_with = |control: u32| {
        let mut state = Memory::double_buffered().state(Format::Mupen64Plus, IMAGES[0], header(1, LISTS[0], 40));
        state[0xF8..][..4].copy_from_slice(&control.to_le_bytes());
        let memory = MemoryImage::new(state).unwrap();
        let (frame, list) = (memory.frame().unwrap(), memory.list(SegmentedAddr(LISTS[0]), Microcode::F3dex2).unwrap());
        assert_eq!(list.video_filters(), frame.video_filters());
        frame.video_filters().map(|filters| filters.names().join(", "))
    };
    assert_eq!(filters_with(0x1_3016).unwrap(), "anti-aliasing, dither filter, divot filter");
    assert_eq!(filters_with(0x330B).unwrap(), "gamma");
    assert_eq!(filters_with(0x1_3010), None, "the VI is blank");
}

#[test]
fn a_list_that_runs_through_blank_memory_into_another_is_not_drawn() {
    let mut memory = Memory::double_buffered();
    memory.list(LISTS[0] + 16, &[0; 3]);
    memory.header(0x840, [0; 16]);
    assert_eq!(memory.dump().tasks(None)[0].condition, Condition::Unfinished(PhysicalAddr::new(LISTS[0] + 16)));
    assert!(matches!(chosen(&memory.dump()), Err(ChoiceError::NoneWhole(_))));
}

#[test]
fn copies_of_one_frame_are_not_ambiguous() {
    let mut memory = Memory::double_buffered();
    memory.list(LISTS[1], &frame(IMAGES[0]));
    memory.header(0x900, header(1, KSEG0 + LISTS[0], 8));
    assert_eq!(chosen(&memory.dump()), Ok((LISTS[0], Merit::Only)));
}

#[test]
fn the_word_order_shows_in_the_content_or_is_asked_for() {
    let memory = Memory::double_buffered();
    for order in [WordOrder::Big, WordOrder::Little] {
        let dump = Dump::read(memory.in_order(order), None).unwrap();
        assert_eq!((dump.word_order, dump.rdram.to_image()), (Some(order), memory.0.clone()));
    }
    let mut both = memory.in_order(WordOrder::Little);
    both[0x900..0x940].copy_from_slice(&memory.0[0x800..0x840]);
    both[0x1400..0x1440].copy_from_slice(&memory.0[0x1138..0x1178]);
    assert!(matches!(Dump::read(both.clone(), None), Err(Error::AmbiguousOrder)));
    assert_eq!(Dump::read(both, Some(WordOrder::Little)).unwrap().tasks(None).len(), 2);
}

#[test]
fn version_strings_name_their_microcodes() {
    for (text, microcode) in [
        ("RSP SW Version: 2.0D, 04-01-96", Some(Microcode::Fast3dOld)),
        ("RSP SW Version: 2.0H, 02-12-97", Some(Microcode::Fast3d)),
        ("RSP Gfx ucode F3DEX         0.95 ", Some(Microcode::F3dex095)),
        ("RSP Gfx ucode F3DLX         0.95 ", Some(Microcode::F3dlx095)),
        ("RSP Gfx ucode F3DEX.NoN     1.21 ", Some(Microcode::F3dexNoN)),
        ("RSP Gfx ucode F3DLP.Rej     1.23 ", Some(Microcode::F3dlx)),
        ("RSP Gfx ucode F3DEX       xbus 2.08 ", Some(Microcode::F3dex2)),
        ("RSP Gfx ucode F3DZEX.NoN  fifo 2.06H ", Some(Microcode::F3dzex)),
        ("RSP Gfx ucode S2DEX       fifo 2.05 ", Some(Microcode::S2dex2)),
        ("RSP Gfx ucode L3DEX         1.23 ", Some(Microcode::L3dex)),
        ("F3DEX3_BrW_NOC_B by Sauraen", Some(Microcode::F3dex3BrW)),
        ("RSP Gfx ucode ZSortp 0.33 ", None),
        ("", None),
    ] {
        let mut memory = Memory::new(text);
        memory.header(0x800, header(1, KSEG0 + LISTS[0], 40));
        memory.list(LISTS[0], &[0x4200_0000_0000_0000]);
        let dump = memory.dump();
        assert_eq!(dump.tasks(None)[0].microcode, microcode, "{text}");
        assert_eq!(matches!(chosen(&dump), Err(ChoiceError::UnknownMicrocode(_))), microcode.is_none());
        assert_eq!(dump.tasks(Some(Microcode::F3dex))[0].microcode, Some(Microcode::F3dex));
    }
}

#[test]
fn save_states_say_which_task_ran_last_or_is_on_screen() {
    let memory = Memory::double_buffered();
    let gzip = |state: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
        encoder.write_all(state).unwrap();
        encoder.finish().unwrap()
    };
    let zip = |state: &[u8]| {
        let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        writer.start_file("game.pj", stored).unwrap();
        writer.write_all(state).unwrap();
        writer.finish().unwrap().into_inner()
    };
    let after_graphics = memory.state(Format::Mupen64Plus, IMAGES[0] + 640, header(1, LISTS[1], 40));
    let after_audio = memory.state(Format::Project64, IMAGES[0] + 640, header(2, 0x8000, 40));
    for (file, expected) in [
        (gzip(&after_graphics), (LISTS[1], Merit::LastStarted)),
        (zip(&after_audio), (LISTS[0], Merit::OnScreen)),
        (after_audio, (LISTS[0], Merit::OnScreen)),
    ] {
        assert!(gfxlens_dump::is_save_state(&file));
        assert_eq!(chosen(&Dump::read(file, None).unwrap()), Ok(expected));
    }
    assert!(matches!(Dump::read(gzip(&after_graphics[..0x9000]), None), Err(Error::Damaged { .. })));
    assert!(!gfxlens_dump::is_save_state(&gzip(&memory.0)) && !gfxlens_dump::is_save_state(&zip(&memory.0)));
}

#[test]
fn the_picture_is_not_the_depth_image_or_a_small_one_drawn_last() {
    let mut memory = Memory::double_buffered();
    let top_half_last = [0xFF10_013F_0010_0000, 0xED00_0000_0050_03C0, FILL, 0xED00_0000_0050_01E0, FILL];
    let depth = [0xFE00_0000_0030_0000, 0xFF10_013F_0030_0000, 0xED00_0000_0050_03C0, FILL];
    let shadow = [0xFF10_003F_0038_0000, 0xED00_0000_0010_0100, FILL];
    memory.list(LISTS[0], &[&top_half_last[..], &depth, &shadow, &ENDING].concat());
    let targets = &memory.dump().tasks(None)[0].targets;
    let picture = main_target(targets, None).unwrap();
    assert_eq!((targets.len(), picture.address.get(), picture.width, picture.height), (3, IMAGES[0], 320, 240));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_dump_gives_a_task_with_a_microcode_or_an_error(
        damage in prop::collection::vec((prop_oneof![0x800..0x880_usize, 0x1138..0x1160_usize], any::<u8>()), 1..6),
    ) {
        let mut memory = Memory::double_buffered();
        // A list that starts anywhere then ends at once.
        memory.list(0x6100, &[ENDING[1]; 0x1300]);
        damage.into_iter().for_each(|(at, byte)| memory.0[at] = byte);
        let tasks = memory.dump().tasks(None);
        prop_assert!(choose(&tasks, None).ok().is_none_or(|choice| choice.task.microcode.is_some()));
    }
}
