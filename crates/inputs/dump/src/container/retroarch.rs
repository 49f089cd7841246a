//! RetroArch's two wrappers: tagged blocks around a core's state, and RZIP compression around those.

use std::io::{self, Cursor, Read};
use std::ops::RangeInclusive;

use flate2::bufread::ZlibDecoder;

use super::{Format, Unsupported, read_array, read_word, zstd_decoder};
use crate::Error;

pub(super) const STATE_MAGIC: &[u8] = b"RASTATE";
const STATE_VERSION: u8 = 1;
const CORE_TAG: [u8; 4] = *b"MEM ";
const END_TAG: [u8; 4] = *b"END ";
const BLOCK_ALIGNMENT: u64 = 8;
/// Of the blocks before the core's. Only a replay's inputs lie there.
const MAX_SKIPPED_BLOCKS: usize = 16;
const MAX_SKIPPED_BYTES: u64 = 32 << 20;

pub(super) const RZIP_MAGIC: &[u8] = b"#RZIPv";
/// RetroArch writes 128 KiB. Each chunk sets up a decoder, so tiny ones would be slow.
const CHUNK_SIZES: RangeInclusive<u64> = 1 << 10..=32 << 20;

fn damaged(cause: io::Error) -> Error {
    Format::RetroArch.damaged(cause)
}

/// The core's own state. Old versions of RetroArch wrote no blocks around it.
pub(super) fn core_state(stream: &mut dyn Read) -> Result<Box<dyn Read + '_>, Error> {
    let start: [u8; 8] = read_array(stream).map_err(damaged)?;
    match start.strip_prefix(STATE_MAGIC) {
        Some(&[STATE_VERSION]) => {}
        Some(&[version]) => {
            return Err(Unsupported::Version { format: Format::RetroArch, version: version.into() }.into());
        }
        _ => return Ok(Box::new(Cursor::new(start).chain(stream))),
    }
    let mut skipped = 0;
    for _ in 0..=MAX_SKIPPED_BLOCKS {
        let tag = read_array(stream).map_err(damaged)?;
        let len = u64::from(read_word(stream).map_err(damaged)?);
        match tag {
            CORE_TAG => return Ok(Box::new(stream.take(len))),
            END_TAG => return Err(Unsupported::RetroArchCore.into()),
            _ => {}
        }
        let padded = len.next_multiple_of(BLOCK_ALIGNMENT);
        skipped += padded;
        if skipped > MAX_SKIPPED_BYTES {
            break;
        }
        io::copy(&mut stream.take(padded), &mut io::sink()).map_err(damaged)?;
    }
    let mebibytes = MAX_SKIPPED_BYTES >> 20;
    Err(damaged(io::Error::other(format!(
        "more than {MAX_SKIPPED_BLOCKS} blocks or {mebibytes} MiB come before the core's state"
    ))))
}

#[derive(Clone, Copy)]
enum Codec {
    Zlib,
    Zstd,
}

/// Unpacks an RZIP file, a chunk at a time.
pub(super) struct Rzip<'a> {
    codec: Codec,
    chunk_size: u64,
    /// The chunks still to come, each after its length, and how much they unpack to.
    packed: &'a [u8],
    bytes_left: u64,
    chunk: Cursor<Vec<u8>>,
}

impl<'a> Rzip<'a> {
    pub(super) fn new(mut file: &'a [u8]) -> Result<Self, Error> {
        // The magic, a version and `#`.
        let [.., version, _] = read_array::<8>(&mut file).map_err(damaged)?;
        let codec = match version {
            1 => Codec::Zlib,
            2 => Codec::Zstd,
            _ => return Err(Unsupported::RetroArchCompression(version).into()),
        };
        let chunk_size = u64::from(read_word(&mut file).map_err(damaged)?);
        if !CHUNK_SIZES.contains(&chunk_size) {
            let (least, most) = CHUNK_SIZES.into_inner();
            return Err(damaged(io::Error::other(format!(
                "its chunks have {chunk_size} bytes, not {least} to {most}"
            ))));
        }
        let bytes_left = u64::from_le_bytes(read_array(&mut file).map_err(damaged)?);
        Ok(Self { codec, chunk_size, packed: file, bytes_left, chunk: Cursor::default() })
    }

    fn unpack_chunk(&mut self) -> io::Result<Vec<u8>> {
        let packed_len = read_word(&mut self.packed)? as usize;
        let packed = self.packed.split_off(..packed_len).ok_or(io::ErrorKind::UnexpectedEof)?;
        let decoder: Box<dyn Read> = match self.codec {
            Codec::Zlib => Box::new(ZlibDecoder::new(packed)),
            Codec::Zstd => Box::new(zstd_decoder(packed)?),
        };
        let len = self.chunk_size.min(self.bytes_left);
        let mut chunk = Vec::new();
        // Asking for one byte more shows a chunk that is too long, and has zlib's checksum checked.
        decoder.take(len + 1).read_to_end(&mut chunk)?;
        if chunk.len() as u64 != len {
            return Err(io::Error::other(format!("a chunk does not unpack to {len} bytes")));
        }
        self.bytes_left -= len;
        Ok(chunk)
    }
}

impl Read for Rzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_used_up = self.chunk.position() == self.chunk.get_ref().len() as u64;
        if is_used_up && self.bytes_left > 0 {
            self.chunk = Cursor::new(self.unpack_chunk()?);
        }
        self.chunk.read(buffer)
    }
}
