//! Where each emulator puts RDRAM and the VI's registers. All write little-endian words, and the RSP's data memory
//! right after RDRAM.

use std::io::{self, Read};

use gfxlens_gbi::memory::RDRAM_SIZE;
use gfxlens_rsp_emulator::os_task::{self, Words};

use super::{Format, Unpacked, Unsupported, VideoRegisters};
use crate::{Error, WordOrder, word_order};

/// Enough of a state's start to tell whose it is.
pub(super) const PREFIX_LEN: u64 = 512;

const MUPEN_MAGIC: &[u8] = b"M64+SAVE";
const PROJECT64_MAGIC: [u8; 4] = 0x23D8_A6C8_u32.to_le_bytes();
const PROJECT64_WIDE_MAGIC: [u8; 4] = 0x25EF_3FAC_u32.to_le_bytes();
const ARES_MAGIC: &[u8] = b"BST1";
/// Mupen64-rr has no magic number. It starts with the ROM's MD5 in hexadecimal.
const MD5_DIGITS: usize = 32;

/// The RSP's data memory and instruction memory.
const RSP_MEMORIES: usize = 0x2000;
const TASK_IN_DMEM: usize = os_task::IN_DMEM as usize;

/// Where the VI's registers and RDRAM start in a state.
#[derive(Clone, Copy)]
struct Offsets {
    video: usize,
    rdram: usize,
}

const MUPEN: Offsets = Offsets { video: 0xF8, rdram: 0x1BC };
/// It has had one more word of audio state since October 2017.
const PARALLEL_N64: Offsets = Offsets { video: 0xF8, rdram: 0x1C0 };
const BIZHAWK: Offsets = Offsets { video: 4 + MUPEN.video, rdram: 4 + MUPEN.rdram };
const MUPEN_RR: Offsets = Offsets { video: 0xEC, rdram: 0x1B0 };
const PROJECT64: Offsets = Offsets { video: 0x3E8, rdram: 0x75C };
/// With 64-bit registers: from October 2023, and from June 2024, when the program counter was widened too.
const PROJECT64_WIDE: [Offsets; 2] = [Offsets { video: 0x468, rdram: 0xA5C }, Offsets { video: 0x46C, rdram: 0xA60 }];

/// As much of a state's layout as its first bytes tell.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    format: Format,
    rdram_len: usize,
    placement: Placement,
}

#[derive(Clone, Copy)]
enum Placement {
    Fixed(Offsets),
    /// Version 1.0, which parallel-n64 kept until May 2026. The content tells [`MUPEN`] from [`PARALLEL_N64`].
    MupenOrParallel,
    /// The length tells which of [`PROJECT64_WIDE`].
    Project64Wide,
}

impl Layout {
    /// `None` if no state begins like this.
    pub(super) fn of(prefix: &[u8]) -> Option<Result<Self, Unsupported>> {
        if prefix.starts_with(ARES_MAGIC) {
            return Some(Err(Unsupported::Ares));
        }
        if let Some(layout) = Self::of_bizhawk(prefix).or_else(|| Self::of_mupen_rr(prefix)) {
            return Some(Ok(layout));
        }
        Self::of_mupen(prefix).or_else(|| Self::of_project64(prefix))
    }

    /// The state of a libretro core, inside RetroArch's file.
    pub(super) fn in_retroarch(prefix: &[u8]) -> Result<Self, Unsupported> {
        let layout = Self::of_mupen(prefix).ok_or(Unsupported::RetroArchCore)??;
        Ok(Self { format: Format::RetroArch, ..layout })
    }

    /// BizHawk's `Core.bin`, if it is of the Mupen64Plus core: a length, and then that emulator's state.
    pub(super) fn of_bizhawk(prefix: &[u8]) -> Option<Self> {
        /// The least that a state has with the Expansion Pak.
        const EXPANDED_LEN: u32 = 16_788_288;
        let (len, state) = prefix.split_first_chunk()?;
        let rdram_len = if u32::from_le_bytes(*len) < EXPANDED_LEN { RDRAM_SIZE / 2 } else { RDRAM_SIZE };
        let layout = Self { format: Format::BizHawk, rdram_len, placement: Placement::Fixed(BIZHAWK) };
        state.starts_with(MUPEN_MAGIC).then_some(layout)
    }

    fn of_mupen(prefix: &[u8]) -> Option<Result<Self, Unsupported>> {
        let &[high, low, minor, patch] = prefix.strip_prefix(MUPEN_MAGIC)?.first_chunk()?;
        // Mupen64Plus counts in the third byte and parallel-n64 in the fourth. Both add their new fields after RDRAM.
        let (format, placement) = match (u16::from_be_bytes([high, low]), minor, patch) {
            (1, 0, 0) => (Format::Mupen64Plus, Placement::MupenOrParallel),
            (1, 0, _) => (Format::ParallelN64, Placement::Fixed(PARALLEL_N64)),
            (1, _, _) => (Format::Mupen64Plus, Placement::Fixed(MUPEN)),
            (major, ..) => {
                return Some(Err(Unsupported::Version { format: Format::Mupen64Plus, version: major.into() }));
            }
        };
        Some(Ok(Self { format, rdram_len: RDRAM_SIZE, placement }))
    }

    fn of_project64(prefix: &[u8]) -> Option<Result<Self, Unsupported>> {
        let (magic, rest) = prefix.split_first_chunk()?;
        let placement = match *magic {
            PROJECT64_MAGIC => Placement::Fixed(PROJECT64),
            PROJECT64_WIDE_MAGIC => Placement::Project64Wide,
            _ => return None,
        };
        Some(match u32::from_le_bytes(*rest.first_chunk()?) as usize {
            rdram_len @ ..=RDRAM_SIZE => Ok(Self { format: Format::Project64, rdram_len, placement }),
            rdram_len => Err(Unsupported::Project64Memory(rdram_len)),
        })
    }

    fn of_mupen_rr(prefix: &[u8]) -> Option<Self> {
        const TAR_MAGIC_AT: usize = 257;
        let (md5, registers) = prefix.split_at_checked(MD5_DIGITS)?;
        // A text that starts with a hash has no zero byte after it. A tar file has, if a hash names its first member.
        let is_tar = prefix.get(TAR_MAGIC_AT..).is_some_and(|rest| rest.starts_with(b"ustar"));
        let is_state = md5.iter().all(u8::is_ascii_hexdigit) && registers.contains(&0) && !is_tar;
        is_state.then_some(Self {
            format: Format::Mupen64Rr,
            rdram_len: RDRAM_SIZE,
            placement: Placement::Fixed(MUPEN_RR),
        })
    }

    /// Reads no further than the RSP's memories can reach, however much the rest would unpack to.
    pub(super) fn read(self, state: &mut dyn Read) -> Result<Unpacked, Error> {
        let Self { mut format, rdram_len, placement } = self;
        let task_end = |offsets: Offsets| offsets.rdram + rdram_len + TASK_IN_DMEM + size_of::<Words>();
        let project64_len = |offsets: Offsets| offsets.rdram + rdram_len + RSP_MEMORIES;
        let wanted = match placement {
            Placement::Fixed(offsets) => task_end(offsets),
            Placement::MupenOrParallel => task_end(PARALLEL_N64),
            // One more byte shows whether the state ends there.
            Placement::Project64Wide => project64_len(PROJECT64_WIDE[1]) + 1,
        };
        let mut bytes = Vec::with_capacity(wanted);
        state.take(wanted as u64).read_to_end(&mut bytes).map_err(|cause| format.damaged(cause))?;
        let cut_short = move || format.damaged(io::ErrorKind::UnexpectedEof.into());

        let offsets = match placement {
            Placement::Fixed(offsets) => offsets,
            Placement::MupenOrParallel if !is_parallel_n64(&bytes, format) => MUPEN,
            Placement::MupenOrParallel => {
                if format == Format::Mupen64Plus {
                    format = Format::ParallelN64;
                }
                PARALLEL_N64
            }
            Placement::Project64Wide if bytes.len() == wanted => return Err(Unsupported::Project64Length.into()),
            Placement::Project64Wide => {
                PROJECT64_WIDE.into_iter().find(|&it| project64_len(it) == bytes.len()).ok_or_else(cut_short)?
            }
        };
        if bytes.len() < task_end(offsets) {
            return Err(cut_short());
        }
        let video = VideoRegisters::new(words_at(&bytes, offsets.video));
        let task_in_rsp = words_at(&bytes, offsets.rdram + rdram_len + TASK_IN_DMEM);
        bytes.truncate(offsets.rdram + rdram_len);
        bytes.drain(..offsets.rdram);
        Ok(Unpacked { format, rdram: bytes, video, task_in_rsp: Some(task_in_rsp) })
    }
}

/// Whether a state of version 1.0 has RDRAM where parallel-n64 puts it. Four bytes off, task headers are not aligned
/// and the boot code's words are not in their places. Where memory shows neither, RetroArch speaks for its core.
fn is_parallel_n64(state: &[u8], format: Format) -> bool {
    let signs_at = |offsets: Offsets| {
        let mut rdram: Vec<u8> = state.iter().skip(offsets.rdram).take(RDRAM_SIZE).copied().collect();
        WordOrder::Little.convert(&mut rdram);
        word_order::signs(&rdram)
    };
    let (parallel, mupen) = (signs_at(PARALLEL_N64), signs_at(MUPEN));
    if parallel == mupen { format == Format::RetroArch } else { parallel > mupen }
}

fn words_at<const N: usize>(bytes: &[u8], offset: usize) -> [u32; N] {
    let (words, _) = bytes[offset..].as_chunks();
    std::array::from_fn(|index| u32::from_le_bytes(words[index]))
}
