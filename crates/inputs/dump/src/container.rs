//! Takes RDRAM and the registers that matter out of a save state.

use std::fmt;
use std::io::{Cursor, Read};

use flate2::read::GzDecoder;
use gfxlens_gbi::VideoFilters;
use gfxlens_gbi::memory::{PhysicalAddr, RDRAM_SIZE};

use crate::Error;
use crate::header::{HEADER_WORDS, Words};

const MUPEN_MAGIC: &[u8] = b"M64+SAVE";
/// Later minor versions add their fields at the end.
const MUPEN_MAJOR_VERSION: u16 = 1;
const PROJECT64_MAGIC: [u8; 4] = 0x23D8_A6C8_u32.to_le_bytes();
/// States that are only named, by how they begin.
const OTHER_STATES: [(&[u8], &str); 3] = [
    (&0x25EF_3FAC_u32.to_le_bytes(), "a Project64 save state in that emulator's second format"),
    (b"RASTATE", "a RetroArch save state"),
    (b"#RZIPv", "a compressed RetroArch save state"),
];
/// Enough for each magic number and the word after it.
const PREFIX: usize = 12;
/// Project64 packs a state with one more small file. An archive with more is something else.
const MAX_ZIP_ENTRIES: usize = 4;
/// Deflate adds little even to noise, so a larger archive is no state, and its directory is not read.
const MAX_ZIP_BYTES: usize = 2 * RDRAM_SIZE;
/// Where libultra puts a task's header in the RSP's data memory.
const TASK_IN_DMEM: usize = 0xFC0;

/// What holds a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Nothing: the file is RDRAM.
    Raw,
    /// A save state of Mupen64Plus, with or without gzip.
    Mupen64Plus,
    /// A save state of Project64, alone or in a zip archive.
    Project64,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Raw => "a memory image",
            Self::Mupen64Plus => "a Mupen64Plus save state",
            Self::Project64 => "a Project64 save state",
        })
    }
}

/// What the video interface reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VideoRegisters {
    /// `VI_ORIGIN`. libultra points it a row or two into the colour image.
    pub origin: PhysicalAddr,
    /// `VI_WIDTH`: pixels in a row.
    pub width: u32,
    /// The filters that `VI_CONTROL` turns on.
    pub filters: VideoFilters,
    /// `OS_VI_GAMMA_DITHER_ON`, which adds random noise to the lowest bit of each channel.
    pub has_gamma_dither: bool,
}

impl VideoRegisters {
    /// From the VI's first three registers. `None` if it shows nothing.
    fn new([control, origin, width]: [u32; 3]) -> Option<Self> {
        /// The upper bit of the pixel type. The types 0 and 1 are blank.
        const SHOWS_PIXELS: u32 = 1 << 1;
        const GAMMA_DITHER: u32 = 1 << 2;
        (control & SHOWS_PIXELS != 0).then(|| Self {
            origin: PhysicalAddr::new(origin),
            width,
            filters: VideoFilters::of_control(control),
            has_gamma_dither: control & GAMMA_DITHER != 0,
        })
    }
}

pub(crate) struct Unpacked {
    pub(crate) format: Format,
    /// In the file's word order.
    pub(crate) rdram: Vec<u8>,
    pub(crate) video: Option<VideoRegisters>,
    pub(crate) task_in_rsp: Option<Words>,
}

/// Where a state has its parts. All are little-endian words, and the RSP's data memory follows RDRAM.
struct Layout {
    format: Format,
    video: usize,
    rdram: usize,
    rdram_len: usize,
}

impl Layout {
    /// `None` if no state begins like this.
    fn of(prefix: &[u8; PREFIX]) -> Option<Result<Self, Error>> {
        if prefix.starts_with(MUPEN_MAGIC) {
            return Some(match u16::from_be_bytes([prefix[8], prefix[9]]) {
                MUPEN_MAJOR_VERSION => {
                    Ok(Self { format: Format::Mupen64Plus, video: 0xF8, rdram: 0x1BC, rdram_len: RDRAM_SIZE })
                }
                version => Err(Error::Unsupported(format!("a Mupen64Plus save state of version {version}"))),
            });
        }
        if prefix.starts_with(&PROJECT64_MAGIC) {
            return Some(match word_at(prefix, 4) as usize {
                rdram_len @ ..=RDRAM_SIZE => {
                    Ok(Self { format: Format::Project64, video: 0x3E8, rdram: 0x75C, rdram_len })
                }
                len => Err(Error::Unsupported(format!("a Project64 save state with {len} bytes of RDRAM"))),
            });
        }
        let (_, name) = OTHER_STATES.iter().find(|(magic, _)| prefix.starts_with(magic))?;
        Some(Err(Error::Unsupported((*name).to_owned())))
    }

    /// Reads no further than the parts reach, however much the rest would unpack to.
    fn read(self, state: &mut dyn Read) -> Result<Unpacked, Error> {
        let Self { format, video, rdram, rdram_len } = self;
        let task = rdram + rdram_len + TASK_IN_DMEM;
        let mut bytes = vec![0; task + size_of::<Words>()];
        state.read_exact(&mut bytes).map_err(|cause| Error::Damaged { format, cause })?;
        let video = VideoRegisters::new([0, 4, 8].map(|offset| word_at(&bytes, video + offset)));
        let task_in_rsp = std::array::from_fn::<_, HEADER_WORDS, _>(|index| word_at(&bytes, task + 4 * index));
        bytes.truncate(rdram + rdram_len);
        bytes.drain(..rdram);
        Ok(Unpacked { format, rdram: bytes, video, task_in_rsp: Some(task_in_rsp) })
    }
}

fn word_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|index| bytes[offset + index]))
}

/// Calls `work` with the save state that a file is or wraps, if there is one.
fn with_state<T>(file: &[u8], work: impl Fn(Result<Layout, Error>, &mut dyn Read) -> T) -> Option<T> {
    let attempt = |stream: &mut dyn Read| {
        let mut prefix = [0; PREFIX];
        stream.read_exact(&mut prefix).ok()?;
        Some(work(Layout::of(&prefix)?, &mut prefix.chain(stream)))
    };
    if file.starts_with(b"PK") && file.len() <= MAX_ZIP_BYTES {
        let mut archive = zip::ZipArchive::new(Cursor::new(file)).ok().filter(|it| it.len() <= MAX_ZIP_ENTRIES)?;
        return (0..archive.len()).find_map(|index| attempt(&mut archive.by_index(index).ok()?));
    }
    attempt(&mut Cursor::new(file)).or_else(|| attempt(&mut GzDecoder::new(file)))
}

/// Whether a file is a save state, of a kind that can be read or not. It unpacks only the first bytes.
pub fn is_save_state(file: &[u8]) -> bool {
    with_state(file, |_, _| ()).is_some()
}

pub(crate) fn unpack(file: Vec<u8>) -> Result<Unpacked, Error> {
    match with_state(&file, |layout, state| layout?.read(state)) {
        Some(state) => state,
        None if file.len() > RDRAM_SIZE => Err(Error::TooLarge(file.len())),
        None => Ok(Unpacked { format: Format::Raw, rdram: file, video: None, task_in_rsp: None }),
    }
}
