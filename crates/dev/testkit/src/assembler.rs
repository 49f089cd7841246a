//! Assembles small programs for the RSP.
//!
//! Statements end at `;` or with their line, and `#` starts a comment. Registers go by number, as in `lw $8, 4($0)`,
//! `vadd $v1, $v2, $v3[0]` and `lqv $v1[0], 16($0)`.

use std::collections::HashMap;

/// Each of these lists has a mnemonic at the place of its function or opcode.
const SPECIAL: &str = "sll - srl sra sllv - srlv srav jr jalr - - - break - - - - - - - - - - - - - - - - - - \
    add addu sub subu and or xor nor - - slt sltu";
const OPCODES: &str = "- - j jal beq bne blez bgtz addi addiu slti sltiu andi ori xori lui - - - - - - - - - - - - - - - - \
    lb lh - lw lbu lhu - - sb sh - sw";
const BY_SIGN: &str = "bltz bgez - - - - - - - - - - - - - - bltzal bgezal";
const VECTOR: &str = "vmulf vmulu vrndp vmulq vmudl vmudm vmudn vmudh vmacf vmacu vrndn vmacq vmadl vmadm vmadn vmadh \
    vadd vsub - vabs vaddc vsubc - vsubb - - - - - vsar - - vlt veq vne vge vcl vch vcr vmrg \
    vand vnand vor vnor vxor vnxor - - vrcp vrcpl vrcph vmov vrsq vrsql vrsqh";
const MOVES: &str = "mfc2 - cfc2 - mtc2 - ctc2";
/// The middle letter of each vector load and store, with the bytes that its offset counts in.
const TRANSFERS: &str = "bsldqrpuhfwt";
const TRANSFER_UNITS: [i32; 12] = [1, 2, 4, 8, 16, 16, 8, 8, 16, 16, 16, 16];

/// The big-endian code of a program that starts at `origin` in IMEM, and the addresses of its labels.
pub fn assemble(origin: u32, source: &str) -> (Vec<u8>, HashMap<String, u32>) {
    let (mut statements, mut labels) = (Vec::new(), HashMap::new());
    for mut statement in source.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split(';')) {
        if let Some((label, rest)) = statement.split_once(':') {
            labels.insert(label.trim().to_owned(), origin + 4 * statements.len() as u32);
            statement = rest;
        }
        statements.extend(Some(statement.trim()).filter(|it| !it.is_empty()));
    }
    let mut code = Vec::new();
    for statement in statements {
        let mut parts = statement.split([' ', ',', '(', ')', '[', ']']).filter(|part| !part.is_empty());
        let mnemonic = parts.next().unwrap_or_default();
        let operands: Vec<_> = parts.map(|part| labels.get(part).copied().unwrap_or_else(|| number(part))).collect();
        let word = encode(mnemonic, &operands, origin + code.len() as u32);
        code.extend(word.unwrap_or_else(|| panic!("`{statement}` is no instruction")).to_be_bytes());
    }
    (code, labels)
}

fn number(text: &str) -> u32 {
    let text = text.trim_start_matches(['$', 'v']);
    let value = match text.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16),
        None => text.parse(),
    };
    value.unwrap_or_else(|_| panic!("`{text}` is no number or label")) as u32
}

fn encode(mnemonic: &str, operands: &[u32], at: u32) -> Option<u32> {
    let place_in = |list: &str| Some(list.split(' ').position(|name| name == mnemonic)? as u32);
    let half = |value: u32| value & 0xFFFF;
    let relative = |target: u32| half((target.wrapping_sub(at + 4) as i32 / 4) as u32);
    if let Some(function) = place_in(SPECIAL) {
        return Some(match (function, operands) {
            (0..=3, &[d, t, count]) => t << 16 | d << 11 | count << 6 | function,
            (4..=7, &[d, t, s]) | (_, &[d, s, t]) => s << 21 | t << 16 | d << 11 | function,
            (_, &[d, s]) => s << 21 | d << 11 | function,
            (_, &[s]) => s << 21 | function,
            _ => function,
        });
    }
    if let Some(opcode) = place_in(OPCODES) {
        let fields = match (opcode, operands) {
            (2 | 3, &[target]) => target / 4,
            (4 | 5, &[s, t, target]) => s << 21 | t << 16 | relative(target),
            (6 | 7, &[s, target]) => s << 21 | relative(target),
            (0x20.., &[t, constant, s]) | (_, &[t, s, constant]) => s << 21 | t << 16 | half(constant),
            (_, &[t, constant]) => t << 16 | half(constant),
            _ => return None,
        };
        return Some(opcode << 26 | fields);
    }
    Some(match (mnemonic, operands) {
        ("nop", []) => 0,
        ("word", &[word]) => word,
        ("mfc0", &[t, register]) => 0x4000_0000 | t << 16 | register << 11,
        ("mtc0", &[t, register]) => 0x4080_0000 | t << 16 | register << 11,
        (_, &[s, target]) if let Some(kind) = place_in(BY_SIGN) => 1 << 26 | s << 21 | kind << 16 | relative(target),
        (_, &[t, v, e]) if let Some(kind) = place_in(MOVES) => 0x4800_0000 | kind << 21 | t << 16 | v << 11 | e << 7,
        (_, &[d, s, t, e]) if let Some(function) = place_in(VECTOR) => {
            0x4A00_0000 | e << 21 | t << 16 | s << 11 | d << 6 | function
        }
        (_, &[t, e, offset, base]) if let &[direction, letter, b'v'] = mnemonic.as_bytes() => {
            let kind = TRANSFERS.find(char::from(letter))?;
            let opcode = if direction == b'l' { 0x32 } else { 0x3A };
            let offset = (offset as i32 / TRANSFER_UNITS[kind]) as u32 & 0x7F;
            opcode << 26 | base << 21 | t << 16 | (kind as u32) << 11 | e << 7 | offset
        }
        _ => return None,
    })
}
