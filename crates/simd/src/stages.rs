//! What a kernel that runs in stages needs between them.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

/// How many vectors pass through one stage before the next. Their rows should stay in the first level of cache.
pub const GROUP: usize = 32;

const EVERYONE: [u32; GROUP] = {
    let (mut members, mut member) = ([0; GROUP], 0);
    while member < GROUP {
        members[member] = member as u32;
        member += 1;
    }
    members
};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// Memory in which a kernel's values wait for their next stage. Using it again saves allocations.
#[derive(Debug, Default)]
pub struct Scratch(Vec<CacheLine>);

impl Scratch {
    /// A row of cells for each member of a group.
    #[doc(hidden)]
    #[inline]
    pub fn rows<Cell: Pod, const CELLS: usize>(&mut self) -> &mut [[Cell; CELLS]; GROUP] {
        let bytes = size_of::<[[Cell; CELLS]; GROUP]>();
        let lines = bytes.div_ceil(size_of::<CacheLine>());
        if self.0.len() < lines {
            self.0.resize(lines, CacheLine::zeroed());
        }
        bytemuck::from_bytes_mut(&mut bytemuck::cast_slice_mut(&mut self.0)[..bytes])
    }
}

/// Puts a value in a cell.
#[inline(always)]
pub fn keep<T: NoUninit, Cell: Pod>(cell: &mut Cell, value: T) {
    bytemuck::bytes_of_mut(cell)[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
}

/// Gives what was put in a cell.
#[inline(always)]
pub fn kept<T: CheckedBitPattern, Cell: Pod>(cell: &Cell) -> T {
    *bytemuck::checked::from_bytes(&bytemuck::bytes_of(cell)[..size_of::<T>()])
}

/// The vectors of a group that still run.
#[derive(Debug)]
pub struct Group {
    members: [u32; GROUP],
    len: usize,
    kept: usize,
}

#[allow(clippy::len_without_is_empty)]
impl Group {
    /// The first of this many vectors.
    #[inline(always)]
    pub fn of(count: usize) -> Self {
        Self { members: EVERYONE, len: count.min(GROUP), kept: 0 }
    }

    /// How many run.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The place in the whole group of one that runs.
    #[inline(always)]
    pub fn member(&self, index: usize) -> usize {
        self.members[index % GROUP] as usize % GROUP
    }

    /// Says of each member in turn whether it goes on. That takes no branch, which could not be predicted.
    #[inline(always)]
    pub fn keep_if(&mut self, member: usize, goes_on: bool) {
        self.members[self.kept % GROUP] = member as u32;
        self.kept += usize::from(goes_on);
    }

    /// Leaves only those that go on.
    #[inline(always)]
    pub fn drop_the_rest(&mut self) {
        self.len = std::mem::take(&mut self.kept);
    }
}
