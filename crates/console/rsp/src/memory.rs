//! Reads through the segment table, as the RSP's DMA does.

use std::borrow::Cow;

use gfxlens_gbi::Light;
use gfxlens_gbi::memory::{PhysicalAddr, Rdram, SegmentTable, SegmentedAddr};
use gfxlens_gbi::microcode::Version;

use crate::{Location, Problem};

/// The RSP reads memory in aligned blocks of this many bytes, and drops the address bits below that.
const DMA_ALIGNMENT: u32 = 8;

pub(crate) struct Memory<'a> {
    rdram: &'a Rdram,
    pub(crate) segments: SegmentTable,
    /// Where the region of the last command starts, and its bytes. The next one nearly always lies there too.
    list_region: (usize, &'a [u8]),
}

impl<'a> Memory<'a> {
    pub(crate) fn new(rdram: &'a Rdram, segments: SegmentTable) -> Self {
        Self { rdram, segments, list_region: (0, &[]) }
    }

    #[inline(always)]
    pub(crate) fn command(&mut self, at: Location) -> Result<u64, Problem> {
        let (start, bytes) = self.list_region;
        if let Some(&word) = bytes.get((at.physical.get() as usize).wrapping_sub(start)..).and_then(<[u8]>::first_chunk)
        {
            return Ok(u64::from_be_bytes(word));
        }
        self.command_in_new_region(at)
    }

    #[cold]
    fn command_in_new_region(&mut self, at: Location) -> Result<u64, Problem> {
        self.list_region = self.rdram.region_at(at.physical).unwrap_or_default();
        self.array_at(at).map(u64::from_be_bytes)
    }

    pub(crate) fn locate(&self, segmented: SegmentedAddr) -> Location {
        let physical = PhysicalAddr::new(self.segments.resolve(segmented).get() & !(DMA_ALIGNMENT - 1));
        Location { segmented, physical }
    }

    #[inline]
    pub(crate) fn read_at(
        &self,
        Location { segmented: address, physical }: Location,
        len: usize,
    ) -> Result<Cow<'a, [u8]>, Problem> {
        self.rdram.read(physical, len).map_err(|_| Problem::Unsupplied { address, physical, len })
    }

    #[inline]
    fn array_at<const N: usize>(&self, at: Location) -> Result<[u8; N], Problem> {
        let mut array = [0; N];
        array.copy_from_slice(&self.read_at(at, N)?);
        Ok(array)
    }

    pub(crate) fn array<const N: usize>(&self, address: SegmentedAddr) -> Result<[u8; N], Problem> {
        self.array_at(self.locate(address))
    }

    /// What the microcode with this data says of itself. The address is physical.
    pub(crate) fn microcode_version(&self, data: u32, len: usize) -> Option<Version> {
        Version::find(&self.rdram.read_or_zero(PhysicalAddr::new(data), len))
    }

    /// An ambient light is only half as long as what the microcode reads, so the rest need not be there.
    pub(crate) fn light(&self, address: SegmentedAddr) -> Result<[u8; Light::SIZE], Problem> {
        let mut bytes = [0; Light::SIZE];
        let at = self.locate(address);
        self.read_at(at, Light::AMBIENT_SIZE)?;
        bytes.copy_from_slice(&self.rdram.read_or_zero(at.physical, Light::SIZE));
        Ok(bytes)
    }
}
