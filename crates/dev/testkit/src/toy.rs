//! A microcode of our own, which is as small as one can be that has calls, a private command and `G_LOAD_UCODE`.
//!
//! It has F3DEX's `G_DL`, `G_ENDDL` and `G_LOAD_UCODE`, with physical addresses. It passes the RDP's commands on, and
//! ignores all others.

use crate::assemble;

const SOURCE: &str = "
        lw $26, 0xFF0($0); lw $27, 0xFE8($0); ori $29, $0, 0            # the list, the FIFO and the stack's depth
next:   ori $2, $0, 0x400; mtc0 $2, 0; mtc0 $26, 1; ori $2, $0, 7; mtc0 $2, 2
        lw $25, 0x400($0); lw $24, 0x404($0); addi $26, $26, 8
        srl $2, $25, 24; sll $2, $2, 1; lhu $2, 0($2); jr $2; nop
call:   sw $26, 0x600($29); addi $29, $29, 4; j next; or $26, $24, $0
end:    beq $29, $0, done; addi $29, $29, -4; j next; lw $26, 0x600($29)
done:   break
hang:   j hang; nop
load:   ori $2, $0, 0x1080; mtc0 $2, 0; mtc0 $24, 1; ori $2, $0, 0x1FF; j next; mtc0 $2, 2
paint:  lui $4, 0xF700; lui $5, COLOR; jal send; ori $5, $5, COLOR
recode: lui $2, 0xD600; xor $25, $25, $2                                # to a G_FILLRECT or a G_SETSCISSOR
pass:   or $4, $25, $0; jal send; or $5, $24, $0; j next; nop
write:  ori $2, $0, 0x200; mtc0 $2, 0; mtc0 $24, 1; andi $2, $25, 0xFFF; j next; mtc0 $2, 3
send:   sw $4, 0x500($0); sw $5, 0x504($0); ori $2, $0, 0x500
";
const BY_FIFO: &str = "ori $3, $0, 1; mtc0 $3, 11; mtc0 $2, 0; mtc0 $27, 1; ori $2, $0, 7; mtc0 $2, 3
        mtc0 $27, 8; addi $2, $27, 8; jr $31; mtc0 $2, 9";
const BY_XBUS: &str = "ori $3, $0, 2; mtc0 $3, 11; mtc0 $2, 8; addi $2, $2, 8; jr $31; mtc0 $2, 9";

/// A build of it.
#[derive(Clone, Copy, Debug)]
pub struct Toy {
    /// What [`PAINT`](Self::PAINT) fills with, in RGBA16.
    pub color: u16,
    /// Whether the RDP reads from DMEM, in place of a FIFO.
    pub uses_xbus: bool,
    /// What its data says of it.
    pub version: &'static str,
}

impl Toy {
    /// The usual build.
    pub const RED: Self = Self { color: 0xF801, uses_xbus: false, version: "RSP Gfx ucode Toy 1.0" };
    /// Another, to switch to.
    pub const GREEN: Self = Self { color: 0x07C1, uses_xbus: true, ..Self::RED };

    /// With the fields of a `G_FILLRECT`: sets the fill colour to the build's own, and fills that rectangle.
    pub const PAINT: u64 = 0x20 << 56;
    /// With the fields of a `G_SETSCISSOR`: sends one.
    pub const CLIP: u64 = 0x3B << 56;
    /// Never ends.
    pub const HANG: u64 = 0x21 << 56;
    /// Copies the version string to an address. Bits 32 to 43 have the length less one.
    pub const WRITE: u64 = 0x22 << 56;
    /// `G_DL`, with the address in the low half.
    pub const CALL: u64 = 0x06 << 56;
    /// `G_ENDDL`.
    pub const END: u64 = 0xB8 << 56;
    /// `G_LOAD_UCODE`, with the text's address in the low half. All builds can share one's data.
    pub const LOAD: u64 = 0xAF << 56;

    /// The text and the data.
    pub fn build(self) -> (Vec<u8>, Vec<u8>) {
        let source = SOURCE.replace("COLOR", &self.color.to_string()) + if self.uses_xbus { BY_XBUS } else { BY_FIFO };
        let (text, labels) = assemble(0x80, &source);
        let handler = |opcode: u64| match opcode << 56 {
            Self::CALL => "call",
            Self::END => "end",
            Self::LOAD => "load",
            Self::PAINT => "paint",
            Self::CLIP => "recode",
            Self::HANG => "hang",
            Self::WRITE => "write",
            _ if opcode >= 0xE4 => "pass",
            _ => "next",
        };
        let table = (0..=0xFF).flat_map(|opcode| (labels[handler(opcode)] as u16).to_be_bytes());
        (text, table.chain(self.version.bytes()).collect())
    }
}

/// A memory image with one graphics task for a [`Toy`], which has [`Toy::GREEN`] at hand.
pub struct ToyDump(pub Vec<u8>);

impl ToyDump {
    /// The task's microcode.
    pub const TEXT: u32 = 0x4000;
    /// The text of [`Toy::GREEN`].
    pub const GREEN_TEXT: u32 = 0x5000;
    /// The task's list.
    pub const LIST: u32 = 0x1000;
    /// A colour image of 16x8 pixels.
    pub const IMAGE: u32 = 0x8000;
    const HEADER: u32 = 0x800;
    const DATA: u32 = 0x6000;

    /// The task's list sets the image and fill mode, runs `commands`, waits for the RDP and ends.
    pub fn new(toy: Toy, commands: &[u64]) -> Self {
        let mut dump = Self(vec![0; 0x9000]);
        let set_up = [0xFF10_000F_0000_0000 | u64::from(Self::IMAGE), 0xED00_0000_0004_0020, 0xEF30_0000_0000_0000];
        let list = [&set_up, commands, &[0xE900_0000_0000_0000, Toy::END]].concat();
        let ((text, data), size) = (toy.build(), 8 * list.len() as u32);
        let header =
            [1, 0, 0x3F00, 0xD0, Self::TEXT, 0x1000, Self::DATA, 0x400, 0, 0, 0x7000, 0x7800, Self::LIST, size];
        dump.put(Self::HEADER, header.map(u32::to_be_bytes).as_flattened());
        dump.put(Self::TEXT, &text);
        dump.put(Self::DATA, &data);
        dump.put(Self::GREEN_TEXT, &Toy::GREEN.build().0);
        dump.with_list(Self::LIST, &list)
    }

    /// The same with a further list.
    #[must_use]
    pub fn with_list(mut self, at: u32, commands: &[u64]) -> Self {
        self.put(at, &commands.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>());
        self
    }

    /// The same with the task of `other` too, whose list goes to `at`.
    #[must_use]
    pub fn with_task_of(mut self, other: &Self, at: u32) -> Self {
        const HEADER_SIZE: u32 = 0x40;
        const LIST_FIELD: u32 = 0x30;
        let second = Self::HEADER + HEADER_SIZE;
        self.put(second, &other.0[Self::HEADER as usize..second as usize]);
        self.put(second + LIST_FIELD, &at.to_be_bytes());
        self.put(at, &other.0[Self::LIST as usize..][..0x1000]);
        self
    }

    /// Overwrites memory.
    pub fn put(&mut self, at: u32, bytes: &[u8]) {
        self.0[at as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// The fields of a rectangle that covers four columns of the image, from column `4 * stripe` on.
    pub fn stripe(stripe: u64) -> u64 {
        (16 * stripe + 12) << 44 | 28 << 32 | (16 * stripe) << 12
    }
}
