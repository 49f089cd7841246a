//! Microcodes build commands in a buffer that they reuse, and do not fill in what the RDP ignores.

use gfxlens_gbi::rdp::Item;

/// `G_RDPLOADSYNC`, `G_RDPPIPESYNC`, `G_RDPTILESYNC` and `G_RDPFULLSYNC`, in the six bits that the RDP reads.
const SYNC_OPCODES: std::ops::RangeInclusive<u64> = 0x26..=0x29;
/// F3DEX2 leaves the second half of `G_NOOP` unwritten.
const NO_OP: u64 = 0x00;

/// Whether two commands are equal, or are the same sync or no-op with other left-overs after its opcode.
pub fn is_same_to_rdp(one: &Item, other: &Item) -> bool {
    let has_no_operands = |opcode| opcode == NO_OP || SYNC_OPCODES.contains(&opcode);
    match (one, other) {
        (Item::Word(one), Item::Word(other)) if has_no_operands(one >> 56 & 0x3F) => one >> 56 == other >> 56,
        _ => one == other,
    }
}
