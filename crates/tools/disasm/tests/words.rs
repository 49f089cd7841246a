//! Any words survive printing and compiling, and those of a macro come back as a macro.

mod common;

use gfxlens::Microcode;
use gfxlens_disasm::{Listing, Style};
use gfxlens_gbi::macros::{List, MAX_ARGUMENTS, command_macros, command_text};
use proptest::collection::vec;
use proptest::prelude::*;

use common::reassemble;

fn print(words: &[u64], microcode: Microcode, style: Style) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    Listing::of_bytes(&bytes, microcode).unwrap().to_c(style)
}

fn survive(words: &[u64], microcode: Microcode, style: Style) -> Result<(), TestCaseError> {
    let again = reassemble(&print(words, microcode, style), microcode, |_| None);
    let first_change = words.iter().zip(&again).find(|(word, again)| word != again);
    let shown =
        first_change.map(|(&word, again)| format!("{word:016X} {} {again:016X}", command_text(microcode, word)));
    prop_assert_eq!((shown, again.len()), (None, words.len()), "{}", microcode);
    Ok(())
}

/// Even noise is nearly all stray bits, so some words have fewer bits set.
fn word() -> impl Strategy<Value = u64> {
    (any::<u8>(), any::<[u64; 4]>(), 1..=4_usize)
        .prop_map(|(opcode, noise, count)| u64::from(opcode) << 56 | noise[..count].iter().fold(!0, |a, b| a & b) >> 8)
}

/// Mostly numbers that a macro takes.
fn argument() -> impl Strategy<Value = i32> {
    prop_oneof![4 => 0..4, 3 => 0..16, 2 => (0..32).prop_map(|bit| 1 << bit), 1 => -1100..1100, 1 => any::<i32>()]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_words_survive(words in vec(word(), 2000), with_words in any::<bool>()) {
        for microcode in Microcode::ALL {
            survive(&words, microcode, Style { words: with_words, ..Style::default() })?;
            // The same commands without the bits that nothing reads.
            let plain: Vec<_> = words.iter().filter_map(|&word| microcode.encode(&microcode.decode(word)).ok()).collect();
            survive(&plain, microcode, Style::default())?;
        }
    }

    #[test]
    fn the_words_of_random_macros_survive_even_with_a_bit_flipped(
        calls in vec((any::<prop::sample::Index>(), vec(argument(), MAX_ARGUMENTS), 0..2048_usize), 600),
    ) {
        let macros: Vec<_> = command_macros().collect();
        for microcode in Microcode::ALL {
            let (mut list, mut words) = (List::new(microcode), Vec::new());
            for (which, arguments, flip) in &calls {
                let arguments: Vec<i64> = arguments.iter().map(|&argument| argument.into()).collect();
                if list.expand(macros[which.index(macros.len())], &arguments).is_ok() {
                    let flipped = |index| if index == flip / 64 { 1 << (flip % 64) } else { 0 };
                    words.extend(list.commands().iter().enumerate().map(|(index, made)| made.word ^ flipped(index)));
                }
            }
            survive(&words, microcode, Style::default())?;
        }
    }
}

/// The macros that `source` is printed as, after it has been compiled.
fn reprinted(source: &str, microcode: Microcode) -> String {
    let words = reassemble(&format!("Gfx list[] = {{ {source} }};"), microcode, |_| None);
    let text = print(&words, microcode, Style::default());
    text.lines().filter_map(|line| line.strip_prefix("    ")?.strip_suffix(',')).collect::<Vec<_>>().join(", ")
}

#[test]
fn macros_of_several_commands_are_folded_and_modes_are_named() {
    let sampling = "G_TX_MIRROR | G_TX_WRAP, G_TX_NOMIRROR | G_TX_CLAMP, 5, G_TX_NOMASK, G_TX_NOLOD, 2";
    let sources = [
        format!("gsDPLoadTextureBlock(0x05000800, G_IM_FMT_RGBA, G_IM_SIZ_16b, 32, 64, 0, {sampling})"),
        format!("gsDPLoadTextureBlock_4bS(0x05000800, G_IM_FMT_CI, 64, 32, 3, {sampling})"),
        format!("gsDPLoadMultiBlock(0x05000800, 0x0100, 1, G_IM_FMT_IA, G_IM_SIZ_8b, 16, 16, 0, {sampling})"),
        format!("gsDPLoadTextureTile_4b(0x05000800, G_IM_FMT_I, 320, 0, 16, 8, 47, 23, 0, {sampling})"),
    ];
    let others = [
        "gsDPLoadTLUT_pal16(3, 0x06000100)",
        "gsDPLoadTLUT_pal256(0x06000100)",
        "gsDPLoadTLUT(40, 0x0110, 0x06000100)",
        "gsSPSetLights2(*(Lightsn *)0x09000010)",
        "gsSPLightColor(LIGHT_2, 0x11223300)",
        "gsSPLookAt(0x01000000)",
        "gsSPForceMatrix(0x01000040)",
        "gsSPClipRatio(FRUSTRATIO_3)",
        "gsSPFogPosition(995, 1000)",
        "gsSPCullDisplayList(0, 7)",
        "gsSPTextureRectangle(0x0004, 0x0008, 0x0044, 0x0048, G_TX_RENDERTILE, 0, -0x0020, 0x0400, 0x0400)",
        "gsDPSetRenderMode(G_RM_FOG_SHADE_A, G_RM_AA_ZB_TEX_EDGE2)",
        "gsDPSetCombineMode(G_CC_MODULATEIA, G_CC_PASS2)",
        "gsDPSetPrimColor(0xFF, 0x80, 0x01, 0x02, 0x03, 0x04)",
    ];
    for microcode in Microcode::exact() {
        for source in sources.iter().map(String::as_str).chain(others) {
            assert_eq!(reprinted(source, microcode), source, "{microcode}");
        }
    }
}

#[test]
fn f3dex3_and_the_sprite_microcodes_have_macros_of_their_own() {
    let f3dex3 = [
        "gsSPVertex(0x06000000, 56, 0)",
        "gsSPMatrix(0x01000040, G_MTX_NOPUSH | G_MTX_LOAD | G_MTX_MODELVIEW)",
        "gsSPSegment(0x08, 0x06000100)",
        "gsSPPerspNormalize(0x0040)",
        "gsSPSetLights0(*(Lightsn *)0x09000010)",
        "gsSPSetLights9(*(Lightsn *)0x09000010)",
        "gsSPLight(0x09000010, 9)",
        "gsSPAmbient(0x09000010, 10)",
        "gsSPLightColor(LIGHT_10, 0x11223300)",
        "gsSPLookAt(0x01000000)",
        "gsSPCameraWorld(0x01000000)",
        "gsSPOcclusionPlane(0x01000000)",
        "gsSPSetGeometryMode(G_LIGHTING | G_PACKED_NORMALS | G_LIGHTTOALPHA | G_LIGHTING_SPECULAR)",
        "gsSPAlphaCompareCull(G_ALPHA_COMPARE_CULL_ABOVE, 128)",
        "gsSPTriSnake(1, 2, 3, 4, G_SNAKE_RIGHT, 5 | G_SNAKE_LAST, G_SNAKE_LEFT, 0, G_SNAKE_RIGHT, 0, G_SNAKE_RIGHT)",
        "gsSPDisplayListHint(0x06000000, 5)",
        "gsSPMemset(0x00100000, 0xFFFC, 0x25800)",
        "gsSPFresnel(0x0100, 0x0020)",
        "gsSPAmbOcclusionDir(0xA000)",
        "gsSPLightToRDP(2, 255, 0xF8000000)",
        "gsSPDontSkipTexLoadsAcross()",
        "gsSPFlush()",
    ];
    let sprites = [
        "gsSPBgRect1Cyc(0x06000000)",
        "gsSPBgRectCopy(0x06000000)",
        "gsSPObjRectangleR(0x06000000)",
        "gsSPObjMatrix(0x06000000)",
        "gsSPObjSubMatrix(0x06000000)",
        "gsSPObjLoadTxSprite(0x06000000)",
        "gsSPObjRenderMode(G_OBJRM_BILERP | G_OBJRM_WIDEN)",
        "gsSPSetStatus(4, 0x00000010)",
        "gsSPSelectBranchDL(0x06012340, 8, 0x00000001, 0x00000003)",
    ];
    let lines = ["gsSPLine3D(1, 2, 0)", "gsSPLineW3D(1, 2, 7, 0)"];
    for (microcodes, sources) in [
        ([Microcode::F3dex3, Microcode::F3dex3BrW], &f3dex3[..]),
        ([Microcode::S2dex, Microcode::S2dex2], &sprites),
        ([Microcode::L3dex, Microcode::L3dex2], &lines),
    ] {
        for microcode in microcodes {
            for &source in sources {
                assert_eq!(reprinted(source, microcode), source, "{microcode}");
            }
        }
    }
}

#[test]
fn only_macros_of_the_microcode_are_printed() {
    let cases = [
        (
            Microcode::Fast3d,
            "gsSP2Triangles(0, 1, 2, 0, 3, 4, 5, 0)",
            "gsSP1Triangle(0, 1, 2, 0), gsSP1Triangle(3, 4, 5, 0)",
        ),
        (
            Microcode::F3dex,
            "gsSPGeometryMode(G_FOG, G_SHADE)",
            "gsSPClearGeometryMode(G_FOG), gsSPSetGeometryMode(G_SHADE)",
        ),
        (Microcode::F3dex2, "gsSPGeometryMode(G_FOG, G_SHADE)", "gsSPGeometryMode(G_FOG, G_SHADE)"),
        (Microcode::F3dex, "gsSP2Triangles(0, 1, 2, 0, 0, 2, 3, 0)", "gsSP1Quadrangle(0, 1, 2, 3, 0)"),
        // Its quadrangle is another command.
        (Microcode::F3dex095, "gsSP2Triangles(0, 1, 2, 0, 0, 2, 3, 0)", "gsSP2Triangles(0, 1, 2, 0, 0, 2, 3, 0)"),
        (Microcode::Fast3d, "{{0xB1000204, 0x00000406}}", "{{0xB1000204, 0x00000406}}"),
        (Microcode::F3dex, "{{0xB8000000, 0x00000001}}", "{{0xB8000000, 0x00000001}} /* G_ENDDL */"),
    ];
    for (microcode, source, expected) in cases {
        assert_eq!(reprinted(source, microcode), expected, "{microcode}");
    }
}

#[test]
fn a_list_with_no_end_is_printed_once_round_the_address_space() {
    let memory = gfxlens::MemoryImage::new(vec![0; 8]).unwrap();
    let listing = Listing::of_scene(&memory.list(gfxlens::SegmentedAddr(0), Microcode::F3dex095).unwrap()).unwrap();
    assert_eq!(listing.lists.iter().map(|list| list.words.len()).collect::<Vec<_>>(), [(1 << 24) / 8]);
}

#[test]
fn a_repeated_word_prints_by_what_follows_it_each_time() {
    let (half_1, half_2, sync) = (0xB400_0000_0000_0001, 0xB300_0000_0000_0002, 0xE700_0000_0000_0000);
    let text = print(&[half_1, sync, half_1, half_2, half_1, sync, sync], Microcode::F3dex, Style::default());
    let [lone, synced] = [half_1, sync].map(|word| command_text(Microcode::F3dex, word));
    let lines: Vec<_> = text.lines().filter_map(|line| line.trim().strip_suffix(',')).collect();
    assert_eq!(lines, [&lone, &synced, "gsDPWord(0x00000001, 0x00000002)", &lone, &synced, &synced]);
}
