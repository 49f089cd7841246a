//! Where a command lies, and how the run came to it.

use std::fmt;
use std::ops::Index;

use gfxlens_gbi::Microcode;
use gfxlens_gbi::memory::{PhysicalAddr, SegmentedAddr};

/// A command's address in both forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// Counted from the address by which its list was called.
    pub segmented: SegmentedAddr,
    /// In RDRAM.
    pub physical: PhysicalAddr,
}

impl Location {
    /// So many bytes further on.
    pub fn plus(self, bytes: u32) -> Self {
        Self { segmented: self.segmented.plus(bytes), physical: self.physical.plus(bytes) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.segmented.fmt(f)?;
        if self.segmented.offset() != self.physical.get() {
            write!(f, " (RDRAM {})", self.physical)?;
        }
        Ok(())
    }
}

/// One execution of one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The command.
    pub at: Location,
    /// The visit to its list.
    pub visit: VisitId,
    /// The microcode that ran it.
    pub microcode: Microcode,
}

/// An index into a [`CallTree`]. Visits are numbered in the order in which they start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VisitId(u32);

impl VisitId {
    /// Its number, from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One pass through a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    /// The list's first command.
    pub list: Location,
    /// The call that its end returns to; none at the top. A branch hands its own caller on.
    pub caller: Option<Origin>,
    /// 1 at the top, and one more for each call.
    pub depth: u8,
    /// Whether the list before it branched here.
    pub is_branch: bool,
}

/// Every visit of a run.
#[derive(Clone, Debug, Default)]
pub struct CallTree {
    visits: Vec<Visit>,
}

impl CallTree {
    /// Adds the visit that starts next.
    pub fn add(&mut self, visit: Visit) -> VisitId {
        self.visits.push(visit);
        VisitId(self.visits.len() as u32 - 1)
    }

    /// In the order in which they start.
    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    /// The calls that led to a command, the innermost first.
    pub fn callers(&self, origin: Origin) -> impl Iterator<Item = Origin> {
        std::iter::successors(self[origin.visit].caller, |call| self[call.visit].caller)
    }
}

impl Index<VisitId> for CallTree {
    type Output = Visit;

    fn index(&self, id: VisitId) -> &Visit {
        &self.visits[id.0 as usize]
    }
}
