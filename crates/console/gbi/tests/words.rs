//! Each command pinned to literal words, since a wrong row would still survive a round trip.

use gfxlens_gbi::Command::{self, *};
use gfxlens_gbi::memory::{Segment, SegmentedAddr};
use gfxlens_gbi::{GeometryMode as Flags, LookAtAxis, Microcode, ModeHalf, VertexAttribute, other_mode, rdp};

const ADDRESS: SegmentedAddr = SegmentedAddr(0x0700_1230);
/// The microcode has no such command.
const NONE: u64 = u64::MAX;

/// The words are for Fast3D, old Fast3D, F3DEX 0.95, F3DEX 1.x and F3DEX2.
#[track_caller]
fn check(command: Command, [fast3d, old, early, f3dex, f3dex2]: [u64; 5]) {
    use Microcode::*;
    let all = [(Fast3d, fast3d), (Fast3dOld, old), (F3dex095, early), (F3dex, f3dex), (F3dlx, f3dex), (F3dex2, f3dex2)];
    let f3dzex = (!matches!(command, BranchIfDepth { .. })).then_some((F3dzex, f3dex2));
    for (microcode, word) in all.into_iter().chain(f3dzex) {
        let found = microcode.encode(&command).unwrap_or(NONE);
        assert!(found == word, "{microcode} encodes {command:?} as {found:016X}, not {word:016X}");
        assert!(word == NONE || microcode.decode(word) == command, "{microcode} decodes {word:016X} otherwise");
    }
}

/// For a command that all before F3DEX2 encode alike.
#[track_caller]
fn check_two(command: Command, first: u64, f3dex2: u64) {
    check(command, [first, first, first, first, f3dex2]);
}

/// For a command that both Fast3Ds encode alike, and both early F3DEXes.
#[track_caller]
fn check_three(command: Command, fast3d: u64, f3dex: u64, f3dex2: u64) {
    check(command, [fast3d, fast3d, f3dex, f3dex, f3dex2]);
}

#[test]
fn flow() {
    check_two(NoOp, 0, 0xE0000000_00000000);
    check_two(Call { address: ADDRESS }, 0x06000000_07001230, 0xDE000000_07001230);
    check_two(Branch { address: ADDRESS }, 0x06010000_07001230, 0xDE010000_07001230);
    check_two(End, 0xB8000000_00000000, 0xDF000000_00000000);
    check_two(SetSegment { segment: Segment::new(7), base: 0x80123450 }, 0xBC001C06_80123450, 0xDB06001C_80123450);
    let early = 0xBE000050_00000190;
    check(CullList { first: 2, last: 9 }, [early, early, early, 0xBE000004_00000012, 0x03000004_00000012]);
    check(BranchIfDepth { slot: 3, depth: 0x1234 }, [NONE, NONE, NONE, 0xB000F006_00001234, 0x0400F006_00001234]);
    check(
        LoadMicrocode { text: 0x100, data_size: 0x800 },
        [NONE, NONE, NONE, 0xAF0007FF_00000100, 0xDD0007FF_00000100],
    );
    assert_eq!(Microcode::F3dzex.encode(&BranchIfW { slot: 3, w: 900 }), Ok(0x0400F006_00000384));
}

#[test]
fn matrices_and_view() {
    let matrix = |projection, load, push| Matrix { address: ADDRESS, projection, load, push };
    check_two(matrix(true, false, false), 0x01010040_07001230, 0xDA380005_07001230);
    check_two(matrix(false, true, false), 0x01020040_07001230, 0xDA380003_07001230);
    check_two(matrix(false, false, true), 0x01040040_07001230, 0xDA380000_07001230);
    check_two(PopMatrix { count: 1 }, 0xBD000000_00000000, 0xD8380002_00000040);
    check_two(PopMatrix { count: 3 }, NONE, 0xD8380002_000000C0);
    for (quarter, parameter) in (0..).zip([0x9E, 0x98, 0x9A, 0x9C]) {
        check_two(ForceMatrixQuarter { quarter, address: ADDRESS }, 0x03000010_07001230 | parameter << 48, NONE);
    }
    check_two(ForceMatrix { address: ADDRESS }, NONE, 0xDC38000E_07001230);
    check_two(KeepCombinedMatrix { keep: true }, NONE, 0xDB0C0000_00010000);
    check_two(InsertMatrix { offset: 0x18, value: 5 }, 0xBC001800_00000005, 0xDB000018_00000005);
    check_two(Viewport { address: ADDRESS }, 0x03800010_07001230, 0xDC080008_07001230);
    check_two(ClipRatio { side: 0, ratio: 3 }, 0xBC000404_00000003, 0xDB040004_00000003);
    check_two(ClipRatio { side: 3, ratio: -3 }, 0xBC001C04_0000FFFD, 0xDB04001C_0000FFFD);
    let (moved, own) = (0xBC00000E_0000001D, 0xB4000000_0000001D);
    check(PerspectiveNormalize { scale: 29 }, [moved, own, own, moved, 0xDB0E0000_0000001D]);
}

#[test]
fn lights() {
    check_two(Light { index: 0, address: ADDRESS }, 0x03860010_07001230, 0xDC08060A_07001230);
    check_two(Light { index: 7, address: ADDRESS }, 0x03940010_07001230, 0xDC081B0A_07001230);
    check_two(LookAt { axis: LookAtAxis::X, address: ADDRESS }, 0x03840010_07001230, 0xDC08000A_07001230);
    check_two(LookAt { axis: LookAtAxis::Y, address: ADDRESS }, 0x03820010_07001230, 0xDC08030A_07001230);
    check_two(LightCount { count: 2 }, 0xBC000002_80000060, 0xDB020000_00000030);
    check_two(LightColor { index: 1, copy: false, color: [1, 2, 3, 0] }, 0xBC00200A_01020300, 0xDB0A0018_01020300);
    check_two(LightColor { index: 2, copy: true, color: [1, 2, 3, 0] }, 0xBC00440A_01020300, 0xDB0A0034_01020300);
}

#[test]
fn modes() {
    check_two(Fog { multiplier: 0x6400, offset: -0x6300 }, 0xBC000008_64009D00, 0xDB080000_64009D00);
    check_two(
        Texture { scale: [0x8000, 0xFFFF], level: 2, tile: 5, on: true },
        0xBB001501_8000FFFF,
        0xD7001502_8000FFFF,
    );
    let flags = Flags::SHADING_SMOOTH | Flags::CULL_BACK | Flags::LIGHTING | Flags::ZBUFFER;
    check_two(Command::set_geometry_mode(flags), 0xB7000000_00022201, 0xD9FFFFFF_00220401);
    check_two(Command::clear_geometry_mode(flags), 0xB6000000_00022201, 0xD9DDFBFE_00000000);
    check_two(GeometryMode { clear: Flags::CULL_FRONT, set: Flags::FOG }, NONE, 0xD9FFFDFF_00010000);
    check_two(Command::other_mode(other_mode::CYCLE_TYPE, 1), 0xBA001402_00100000, 0xE3000A01_00100000);
    let render_mode = OtherMode { half: ModeHalf::Low, shift: 3, width: 29, data: 0x00552078 };
    check_two(render_mode, 0xB900031D_00552078, 0xE200001C_00552078);
}

#[test]
fn geometry() {
    let vertices = |first, count| Vertices { address: ADDRESS, first, count };
    check_three(vertices(2, 14), 0x04D200E0_07001230, 0x040438DF_07001230, 0x0100E020_07001230);
    check_three(vertices(0, 32), NONE, 0x040081FF_07001230, 0x01020040_07001230);
    let modify = ModifyVertex { slot: 3, attribute: VertexAttribute::TextureCoordinates, value: 9 };
    let points = 0xBC008C0C_00000009;
    check(modify, [points, points, points, 0xB2140006_00000009, 0x02140006_00000009]);
    check_three(Command::triangle([1, 2, 15]), 0xBF000000_000A1496, 0xBF000000_0002041E, 0x0502041E_00000000);
    check_three(Triangle { slots: [1, 2, 3], flat_corner: 2 }, 0xBF000000_020A141E, NONE, NONE);
    check_three(TrianglePair { first: [1, 2, 3], second: [4, 5, 31] }, NONE, 0xB1020406_00080A3E, 0x06020406_00080A3E);
    check(Quad { slots: [1, 2, 3, 4] }, [NONE, NONE, 0xB5000000_08020406, NONE, NONE]);
    let line = 0xB5000000_000A1407;
    check(Line { slots: [1, 2], width: 7 }, [line, line, NONE, 0xB5000000_00020407, 0x08020407_00000000]);
    assert_eq!(Microcode::F3dex2.decode(0x07020406_00020608), TrianglePair { first: [1, 2, 3], second: [1, 3, 4] });
}

#[test]
fn for_the_rdp() {
    let [b2, b3, b4, e1, f1] = [0xB2, 0xB3, 0xB4, 0xE1, 0xF1].map(|opcode: u64| opcode << 56 | 7);
    check(RdpHalf1 { value: 7 }, [b4, b3, b3, b4, e1]);
    check(RdpHalf2 { value: 7 }, [b3, b2, b2, b3, f1]);
    check_two(rdp::Command::NoOp.into(), 0xC0000000_00000000, 0);
    check_two(rdp::Command::SyncPipe.into(), 0xE7000000_00000000, 0xE7000000_00000000);
}

#[test]
fn words_without_a_meaning_survive() {
    for microcode in Microcode::ALL {
        let mut kept = 0;
        for word in (0..=u8::MAX).map(|opcode| u64::from(opcode) << 56 | 0x00FD_B975_3102_4683) {
            let command = microcode.decode(word);
            if let Unknown { .. }
            | Ignored { .. }
            | OtherMove { .. }
            | Extension { .. }
            | Hint { .. }
            | ForgetMaterial { .. }
            | Rdp(rdp::Command::Other { .. }) = command
            {
                assert_eq!(microcode.encode(&command), Ok(word), "{microcode}");
                kept += 1;
            }
        }
        assert!(kept > 200, "{microcode} keeps {kept} opcodes");
    }
}

#[test]
fn the_flags_of_f3dex3s_effects() {
    assert_eq!(Microcode::F3dex3.geometry_bits(gfxlens_gbi::GeometryMode::F3DEX3_EFFECTS), 0xF980);
}

#[test]
fn names() {
    for microcode in Microcode::ALL {
        assert_eq!(microcode.to_string().to_uppercase().parse(), Ok(microcode));
    }
    assert!("s2dex".parse::<Microcode>().unwrap_err().to_string().contains("f3dex, f3dex-0.95, f3dex-1.23"));
    for (released, full) in [
        ("fast3d-old", "fast3d-2.0d"),
        ("fast3d", "fast3d-2.0h"),
        ("f3dex", "f3dex-1.23"),
        ("f3dlx", "f3dlx-1.23"),
        ("f3dex2", "f3dex2-2.08"),
        ("f3dzex", "f3dzex-2.06h-non"),
    ] {
        assert_eq!(full.parse().map(Microcode::name), Ok(released));
    }
    assert_eq!(Microcode::F3dex095.mnemonic(0xBC000008_00000000), Some("G_MW_FOG"));
    assert_eq!(Microcode::F3dex2.mnemonic(0xF5000000_00000000), Some("G_SETTILE"));
    assert_eq!(Microcode::F3dex2.mnemonic(0xB8000000_00000000), None);
}

#[test]
fn a_build_picks_its_microcode_by_macros() {
    for (defined, microcode) in [
        ("", None),
        ("F3D_NEW", Some(Microcode::Fast3d)),
        ("F3D_OLD", Some(Microcode::Fast3dOld)),
        ("F3DEX_GBI", Some(Microcode::F3dex)),
        ("F3DEX_GBI F3D_OLD", Some(Microcode::F3dex095)),
        ("F3DEX_GBI F3D_OLD F3DEX_GBI_2", Some(Microcode::F3dex2)),
        ("F3DEX_GBI_2 F3DEX_GBI_3", Some(Microcode::F3dex3)),
    ] {
        assert_eq!(Microcode::for_build(|name| defined.split(' ').any(|it| it == name)), microcode, "{defined}");
    }
}
