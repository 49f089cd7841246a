//! Segmented and physical addresses, and the table that leads from one to the other.

use std::fmt;
use std::str::FromStr;

/// How many segments the RSP's table holds.
pub const SEGMENT_COUNT: usize = 16;
const OFFSET_BITS: u32 = 24;
const OFFSET_MASK: u32 = (1 << OFFSET_BITS) - 1;

/// One of the RSP's 16 segments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Segment(u8);

impl Segment {
    /// The segment with this number. Like the microcode, it looks at the low four bits only.
    pub const fn new(number: u8) -> Self {
        Self(number % SEGMENT_COUNT as u8)
    }

    /// The number, 0 to 15.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The address `offset` bytes into this segment.
    pub const fn at(self, offset: u32) -> SegmentedAddr {
        SegmentedAddr((self.0 as u32) << OFFSET_BITS | offset & OFFSET_MASK)
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Takes a number in decimal, or else in hexadecimal.
impl FromStr for Segment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text.parse().or_else(|_| text.parse().map(|SegmentedAddr(number)| number));
        match number {
            Ok(number) if number < SEGMENT_COUNT as u32 => Ok(Self(number as u8)),
            _ => Err("a segment is 0 to 15, or 0x0 to 0xF"),
        }
    }
}

/// An address as a command holds it: a segment number in bits 24 to 27, above a 24-bit offset.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SegmentedAddr(pub u32);

impl SegmentedAddr {
    /// The segment that the offset counts from.
    pub const fn segment(self) -> Segment {
        Segment::new((self.0 >> OFFSET_BITS) as u8)
    }

    /// Bytes from the segment's base.
    pub const fn offset(self) -> u32 {
        self.0 & OFFSET_MASK
    }

    /// The address `bytes` further on. The offset wraps and the segment stays.
    pub const fn plus(self, bytes: u32) -> Self {
        Self(self.0 & !OFFSET_MASK | self.0.wrapping_add(bytes) & OFFSET_MASK)
    }
}

impl fmt::Display for SegmentedAddr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:08X}", self.0)
    }
}

impl fmt::Debug for SegmentedAddr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text that is not an address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an address; write it in hexadecimal, as 07003508, 07:003508 or 0x07003508")]
pub struct ParseAddressError(String);

impl FromStr for SegmentedAddr {
    type Err = ParseAddressError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let hex = |digits: &str| {
            let digits = digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")).unwrap_or(digits);
            u32::from_str_radix(digits, 16).ok()
        };
        let address = match text.trim().split_once(':') {
            None => hex(text.trim()).map(Self),
            Some((segment, offset)) => hex(segment)
                .zip(hex(offset))
                .filter(|&(segment, offset)| segment < SEGMENT_COUNT as u32 && offset <= OFFSET_MASK)
                .map(|(segment, offset)| Segment::new(segment as u8).at(offset)),
        };
        address.ok_or_else(|| ParseAddressError(text.to_owned()))
    }
}

/// A 24-bit RDRAM address. It may lie outside the memory that an input supplies, so reads can fail.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PhysicalAddr(u32);

impl PhysicalAddr {
    /// Keeps the 24 bits that the RSP and the RDP decode, so a CPU address such as `0x80123450` works too.
    pub const fn new(address: u32) -> Self {
        Self(address & OFFSET_MASK)
    }

    /// Bytes from the start of RDRAM.
    pub const fn get(self) -> u32 {
        self.0
    }

    /// The address `bytes` further on, wrapped to 24 bits.
    pub const fn plus(self, bytes: u32) -> Self {
        Self::new(self.0.wrapping_add(bytes))
    }

    /// Whether no console has memory there.
    pub const fn is_past_rdram(self) -> bool {
        self.0 as usize >= super::RDRAM_SIZE
    }
}

impl fmt::Display for PhysicalAddr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:06X}", self.0)
    }
}

impl fmt::Debug for PhysicalAddr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The base of each segment. All start at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SegmentTable {
    bases: [u32; SEGMENT_COUNT],
}

impl SegmentTable {
    /// Sets a base. All 32 bits are kept, because the microcode passes the high ones on to the RDP.
    pub fn set(&mut self, segment: Segment, base: u32) {
        self.bases[usize::from(segment.0)] = base;
    }

    /// The same for a base that is itself a segmented address.
    pub fn set_relative(&mut self, segment: Segment, base: u32) {
        self.set(segment, self.resolve_unmasked(SegmentedAddr(base)));
    }

    /// Base plus offset with no masking, as the microcode writes it into the RDP's image commands.
    pub fn resolve_unmasked(&self, address: SegmentedAddr) -> u32 {
        self.bases[usize::from(address.segment().0)].wrapping_add(address.offset())
    }

    /// Where a segmented address lies in RDRAM.
    pub fn resolve(&self, address: SegmentedAddr) -> PhysicalAddr {
        PhysicalAddr::new(self.resolve_unmasked(address))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_address() {
        for text in ["07003508", "07:003508", "0x07003508", "7:3508", " 0X7003508 "] {
            assert_eq!(text.parse(), Ok(SegmentedAddr(0x0700_3508)), "{text}");
        }
        for text in ["", "0x", "10:000000", "07:1000000", "123456789", "d_course_dl"] {
            assert!(text.parse::<SegmentedAddr>().is_err(), "{text}");
        }
    }

    #[test]
    fn resolving_ignores_the_top_four_bits_and_wraps() {
        let mut table = SegmentTable::default();
        table.set(Segment::new(7), 0x80FF_FFF0);
        assert_eq!(table.resolve(SegmentedAddr(0xF700_0020)), PhysicalAddr::new(0x10));
        assert_eq!(table.resolve_unmasked(SegmentedAddr(0x0700_0020)), 0x8100_0010);
    }
}
