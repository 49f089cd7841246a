//! Which lists there are, and which of them make the model.

use std::collections::HashSet;

use gfxlens_c_source::{Contents, Program};
use gfxlens_gbi::memory::{PhysicalAddr, Rdram, SegmentedAddr};
use gfxlens_gbi::{COMMAND_SIZE, Command, rdp};

use crate::keys::{BIND, Binding, SETUP};
use crate::{Error, List, Source};

pub(crate) fn of(program: &Program, rdram: &Rdram) -> Vec<List> {
    let list_at = |address| program.symbol_at(address).filter(|symbol| symbol.contents == Contents::Commands);
    // A table of the game's may name a list too, but that says only that the game draws it.
    let callee = |from: SegmentedAddr| {
        let target = u32::from_be_bytes(rdram.read_array(PhysicalAddr::new(from.0)).ok()?);
        let (caller, callee) = (list_at(from)?, list_at(SegmentedAddr(target))?);
        (caller.address != callee.address).then_some(callee.address)
    };
    let called: HashSet<_> = program.references().filter_map(|reference| callee(reference.from)).collect();
    let lists = program.symbols().filter(|symbol| symbol.contents == Contents::Commands && symbol.size > 0);
    let list = |symbol: gfxlens_c_source::Symbol| List {
        name: symbol.name.to_owned(),
        address: symbol.address,
        commands: symbol.size as usize / COMMAND_SIZE,
        is_called: called.contains(&symbol.address),
    };
    lists.map(list).collect()
}

impl List {
    /// Whether it is Fast64's copy of a mesh with another material, which a game draws in the mesh's place.
    pub(crate) fn is_override(&self) -> bool {
        self.name.contains("_mat_override_")
    }

    /// Whether it is the empty list with which Fast64 aligns a texture.
    pub(crate) fn is_aligner(&self) -> bool {
        self.name.ends_with("_aligner")
    }
}

impl Source {
    /// A list by its symbol, or by an address within it.
    pub(crate) fn list_named(&self, name: &str) -> Result<SegmentedAddr, Error> {
        let address = self.program.find(name).map(|symbol| symbol.address).or_else(|| name.parse().ok());
        let holds = |list: &List, address: &SegmentedAddr| {
            address.0.checked_sub(list.address.0).is_some_and(|offset| (offset as usize) < list.commands * COMMAND_SIZE)
        };
        let address = address.filter(|address| self.lists.iter().any(|list| holds(list, address)));
        address.ok_or_else(|| self.no_such(name, Some(Contents::Commands)))
    }

    /// The lists that nothing calls, but for those that the options use, and the empty list with which Fast64 aligns
    /// each texture.
    pub(crate) fn uncalled(&self) -> impl Iterator<Item = &List> {
        let mut used: Vec<String> = self.options.all(&SETUP);
        used.extend(self.options.all(&BIND).into_iter().map(|Binding { target, .. }| target));
        self.lists.iter().filter(move |list| {
            !list.is_called && !used.contains(&list.name) && self.command_at(list.address) != Some(Command::End)
        })
    }

    pub(crate) fn branches_by_depth(&self) -> bool {
        self.lists.iter().flat_map(|list| self.commands_of(list)).any(|command| command.branches_by_depth())
    }

    /// Whether a list that draws nothing prepares for drawing, as opposed to cleaning up after it.
    pub(crate) fn is_material(&self, list: &List) -> bool {
        let turns_off = |command| matches!(command, Command::Texture { on: false, .. });
        let loads = |command| {
            matches!(
                command,
                Command::Rdp(rdp::Command::SetTextureImage { .. }) | Command::Light { .. } | Command::Lights { .. }
            )
        };
        !list.name.contains("revert") && (self.commands_of(list).any(loads) || !self.commands_of(list).any(turns_off))
    }
}
