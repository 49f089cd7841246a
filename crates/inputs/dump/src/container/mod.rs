//! Takes RDRAM and the registers that matter out of a save state.
//!
//! [`wrapper`] finds the emulator's own bytes in a file, and [`layout`] finds the parts in those.

mod layout;
mod retroarch;
mod wrapper;

use std::fmt;
use std::io::{self, Read};

use gfxlens_gbi::VideoFilters;
use gfxlens_gbi::memory::{PhysicalAddr, RDRAM_SIZE};
use gfxlens_rsp_emulator::os_task::Words;

use crate::Error;

/// The most that a zstd decoder may have to remember. zstd's levels up to 19 need 8 MiB.
const MAX_ZSTD_WINDOW: u64 = 32 << 20;

/// What holds a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Nothing: the file is RDRAM.
    Raw,
    /// A save state of Mupen64Plus or simple64.
    Mupen64Plus,
    /// A save state of the libretro core parallel-n64, without RetroArch's blocks around it.
    ParallelN64,
    /// A save state of RetroArch, with the core Mupen64Plus-Next or parallel-n64.
    RetroArch,
    /// A save state of Project64, in either of its formats.
    Project64,
    /// A save state of Mupen64-rr.
    Mupen64Rr,
    /// A save state of BizHawk, with its Mupen64Plus core.
    BizHawk,
}

impl Format {
    fn damaged(self, cause: io::Error) -> Error {
        Error::Damaged { format: self, cause }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Raw => "a memory image",
            Self::Mupen64Plus => "a Mupen64Plus save state",
            Self::ParallelN64 => "a parallel-n64 save state",
            Self::RetroArch => "a RetroArch save state",
            Self::Project64 => "a Project64 save state",
            Self::Mupen64Rr => "a Mupen64-rr save state",
            Self::BizHawk => "a BizHawk save state",
        })
    }
}

/// A save state that gfxlens knows and cannot read, and what to do instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
#[non_exhaustive]
pub enum Unsupported {
    #[error(
        "this is an ares save state, in which RDRAM has no fixed place; load it in ares, choose RDRAM under Tools > \
         Memory, press Export, and open that file"
    )]
    Ares,
    #[error(
        "this is a gopher64 save state, in which RDRAM has no fixed place; run the same ROM in Mupen64Plus, RetroArch \
         or Project64, and open a state of that"
    )]
    Gopher64,
    #[error(
        "this is a BizHawk file without a binary state of its Mupen64Plus core; load it in BizHawk, choose the domain \
         RDRAM under Tools > Hex Editor, save that as binary, and open the result"
    )]
    BizHawkCore,
    #[error(
        "this is a RetroArch file without a state of a known N64 core; save a state (not a game's save) with the core \
         Mupen64Plus-Next or ParaLLEl N64, and open that"
    )]
    RetroArchCore,
    #[error(
        "this is a compressed RetroArch file of the unknown version {0}; turn Save State Compression off under \
         Settings > Saving, and save the state again"
    )]
    RetroArchCompression(u8),
    #[error("this is {format} of the unknown version {version}; {RAW_ADVICE}")]
    Version { format: Format, version: u32 },
    #[error("this is a Project64 save state with {0} bytes of RDRAM, more than a console has; {RAW_ADVICE}")]
    Project64Memory(usize),
    #[error("this is a Project64 save state that is longer than any known one; {RAW_ADVICE}")]
    Project64Length,
}

const RAW_ADVICE: &str = "dump up to 8 MiB of RDRAM from the emulator's debugger, and open that";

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

/// Whether a file is a save state, of a kind that can be read or not. It stops unpacking once it has the state's first bytes.
pub fn is_save_state(file: &[u8]) -> bool {
    wrapper::with_state(file, &|_, _| Ok(())).is_some()
}

pub(crate) fn unpack(file: Vec<u8>) -> Result<Unpacked, Error> {
    match wrapper::with_state(&file, &|layout, state| layout.read(state)) {
        Some(state) => state,
        None if file.len() > RDRAM_SIZE => Err(Error::TooLarge(file.len())),
        None => Ok(Unpacked { format: Format::Raw, rdram: file, video: None, task_in_rsp: None }),
    }
}

fn read_array<const N: usize>(stream: &mut dyn Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn read_word(stream: &mut dyn Read) -> io::Result<u32> {
    read_array(stream).map(u32::from_le_bytes)
}

fn zstd_decoder(stream: impl Read) -> io::Result<impl Read> {
    ruzstd::decoding::StreamingDecoder::new_with_max_window_size(stream, MAX_ZSTD_WINDOW).map_err(io::Error::other)
}
