//! Placing units in segments, filling in addresses, and leading from an address back to the source.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use gfxlens_memory::{SEGMENT_COUNT, Segment, SegmentedAddr};

use crate::limits::SEGMENT_BYTES;
use crate::names::ByName;
use crate::unit::Object;
use crate::{Error, Limit, Location, Problem, Unit};

/// Linked units: the bytes of each segment, and the symbol and line behind each address.
#[derive(Debug)]
pub struct Program {
    segments: [Vec<u8>; SEGMENT_COUNT],
    units: Vec<Placed>,
}

/// An object that the source defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its first byte.
    pub address: SegmentedAddr,
    /// Its size in bytes.
    pub size: u32,
}

#[derive(Debug)]
struct Placed {
    base: SegmentedAddr,
    unit: Unit,
}

impl Placed {
    fn symbol(&self, object: &Object) -> Symbol<'_> {
        let name = self.unit.names.text(object.name);
        Symbol { name, address: self.base.plus(object.range.start), size: object.range.len() as u32 }
    }
}

/// Lays units out in their segments, in the order given, and resolves what they refer to.
///
/// `external` gives the address of a symbol that no unit defines.
pub fn link(
    units: impl IntoIterator<Item = (Segment, Unit)>,
    external: impl Fn(&str) -> Option<SegmentedAddr>,
) -> Result<Program, Error> {
    let mut program = Program { segments: Default::default(), units: Vec::new() };
    for (segment, mut unit) in units {
        let bytes = &mut program.segments[usize::from(segment.number())];
        let start = bytes.len().next_multiple_of(unit.data.align.max(1) as usize);
        let overflows = |object: &&Object| start + object.range.end as usize > SEGMENT_BYTES as usize;
        if let Some(object) = unit.data.objects.iter().find(overflows) {
            return Err(unit.text.error(object.at, Limit::Data));
        }
        bytes.resize(start, 0);
        bytes.extend(std::mem::take(&mut unit.data.bytes));
        program.units.push(Placed { base: segment.at(start as u32), unit });
    }

    let shared = shared_symbols(&program.units)?;
    for Placed { base, unit } in &program.units {
        let mut known = ByName::default();
        for object in &unit.data.objects {
            known.set(object.name, base.plus(object.range.start));
        }
        let bytes = &mut program.segments[usize::from(base.segment().number())][base.offset() as usize..];
        for reference in &unit.data.references {
            let name = || unit.names.text(reference.symbol);
            let slot = known.slot(reference.symbol);
            let elsewhere = || shared.get(name()).map(|(placed, object)| placed.base.plus(object.range.start));
            *slot = slot.or_else(elsewhere).or_else(|| external(name()));
            let address = slot.ok_or_else(|| unit.text.error(reference.at, Problem::Undefined(name().to_owned())))?;
            let word = bytes[reference.offset as usize..].first_chunk_mut().expect("a reference lies in its unit");
            *word = u32::from_be_bytes(*word).wrapping_add(address.0).to_be_bytes();
        }
    }
    Ok(program)
}

/// The objects that other units can refer to.
fn shared_symbols(units: &[Placed]) -> Result<HashMap<&str, (&Placed, &Object)>, Error> {
    let mut shared = HashMap::new();
    for placed in units {
        for object in placed.unit.data.objects.iter().filter(|object| !object.is_static) {
            let name = placed.unit.names.text(object.name);
            if let Some((other, first)) = shared.insert(name, (placed, object)) {
                let problem = Problem::Redefined { name: name.to_owned(), first: other.unit.text.locate(first.at) };
                return Err(placed.unit.text.error(object.at, problem));
            }
        }
    }
    Ok(shared)
}

/// The item that holds `offset`, among items in order of offset.
fn holding<T>(items: &[T], range: impl Fn(&T) -> &Range<u32>, offset: u32) -> Option<&T> {
    let after = items.partition_point(|item| range(item).start <= offset);
    items[..after].last().filter(|item| range(item).contains(&offset))
}

impl Program {
    /// The bytes of a segment, which end with its last object.
    pub fn segment(&self, segment: Segment) -> &[u8] {
        &self.segments[usize::from(segment.number())]
    }

    /// Every object, unit by unit in source order.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.units.iter().flat_map(|placed| placed.unit.data.objects.iter().map(|object| placed.symbol(object)))
    }

    /// The bytes that [`Substitute::Reserve`](crate::Substitute::Reserve) left, each under the included file's name.
    pub fn reserved(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.units.iter().flat_map(|Placed { base, unit }| {
            let reserved = unit.data.reserved.iter();
            reserved.map(|(range, name)| Symbol { name, address: base.plus(range.start), size: range.len() as u32 })
        })
    }

    /// The object that holds this byte.
    pub fn symbol_at(&self, address: SegmentedAddr) -> Option<Symbol<'_>> {
        self.object_at(address).map(|(placed, object, _)| placed.symbol(object))
    }

    /// Where the command, vertex or other array element that holds this byte is written.
    pub fn location_of(&self, address: SegmentedAddr) -> Option<Location> {
        let (Placed { unit, .. }, object, offset) = self.object_at(address)?;
        let element = holding(&unit.data.elements, |(range, _)| range, offset);
        Some(unit.text.locate(element.map_or(object.at, |&(_, at)| at)))
    }

    fn object_at(&self, address: SegmentedAddr) -> Option<(&Placed, &Object, u32)> {
        self.units.iter().filter(|placed| placed.base.segment() == address.segment()).find_map(|placed| {
            let offset = address.offset().checked_sub(placed.base.offset())?;
            Some((placed, holding(&placed.unit.data.objects, |object| &object.range, offset)?, offset))
        })
    }
}
