//! For each lint, commands that trip it and no other, and commands much like them that trip none.

use gfxlens::Microcode;
use gfxlens_lint::Lint::{self, *};

/// The commands are C, with the macros of `frame.c`.
#[derive(Clone, Copy)]
pub(crate) struct Case {
    pub(crate) lint: Lint,
    pub(crate) microcode: Microcode,
    pub(crate) bad: &'static str,
    pub(crate) good: &'static str,
}

const fn case(lint: Lint, bad: &'static str, good: &'static str) -> Case {
    Case { lint, microcode: Microcode::F3dex, bad, good }
}

impl Case {
    const fn on(self, microcode: Microcode) -> Self {
        Self { microcode, ..self }
    }
}

pub(crate) const CASES: &[Case] = &[
    case(BadAddress, "gsSPVertex(0x900000, 3, 0)", "VERTICES"),
    case(BadAddress, "LOAD_FROM(0x900000, I, 8b, 8, 8)", "LOAD(I, 8b, 8, 8)"),
    case(BadAddress, "gsDPSetDepthImage(0x800000)", "gsDPSetDepthImage(0x7F0000)"),
    case(BadCommand, "{{0x55000000, 0}}", "{{0xC0000000, 0}}"),
    case(
        RunawayList,
        "gsSPBranchList(a), LIST(a), gsSPVertex(corners, 32, 0), gsSPBranchList(a)",
        "gsSPBranchList(a), LIST(a)",
    ),
    case(
        StackOverflow,
        "PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH",
        "PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH",
    )
    .on(Microcode::F3dex2),
    case(VertexRange, "gsSPVertex(corners, 3, 30)", "gsSPVertex(corners, 3, 29)"),
    case(VertexRange, "gsSP1Triangle(0, 1, 16, 0)", "gsSPVertex(corners, 1, 15), gsSP1Triangle(0, 1, 15, 0)")
        .on(Microcode::Fast3d),
    case(LoadHang, "LOAD_FROM((u8 *)texels + 2, I, 8b, 8, 8)", "LOAD_FROM((u8 *)texels + 8, I, 8b, 8, 8)"),
    case(
        LoadHang,
        "gsDPLoadTextureTile(texels, G_IM_FMT_I, G_IM_SIZ_4b, 16, 0, 0, 0, 15, 15, 0, 0, 0, 0, 0, 0, 0)",
        "gsDPLoadTextureTile_4b(texels, G_IM_FMT_I, 16, 0, 0, 0, 15, 15, 0, 0, 0, 0, 0, 0, 0)",
    ),
    case(
        ModeHang,
        "gsDPSetCycleType(G_CYC_FILL), gsDPSetRenderMode(G_RM_XLU_SURF, G_RM_XLU_SURF2), RECTANGLE",
        "gsDPSetCycleType(G_CYC_FILL), RECTANGLE",
    ),
    case(ColorImage, "gsDPSetCycleType(G_CYC_FILL), RECTANGLE -gsDPSetColorImage", "gsDPNoOp() -gsDPSetColorImage"),
    case(AfterFullSync, "gsDPFullSync(), DRAW", "DRAW, gsDPFullSync()"),
    case(MisalignedAddress, "gsSPVertex((u8 *)corners + 4, 2, 0)", "gsSPVertex((u8 *)corners + 8, 2, 0)"),
    case(MisalignedAddress, "gsDPSetDepthImage(0x200020)", "gsDPSetDepthImage(0x200040)"),
    case(MisalignedAddress, "LOAD_FROM((u8 *)texels + 10, I, 8b, 8, 8)", "LOAD_FROM((u8 *)texels + 16, I, 8b, 8, 8)"),
    case(UnsetSegment, "gsSPVertex(0x04000000, 3, 0)", "gsSPSegment(4, corners), gsSPVertex(0x04000000, 3, 0)"),
    case(
        CallDepth,
        "gsSPDisplayList(a), CALLS(a, b), CALLS(b, c), CALLS(c, d), CALLS(d, e), CALLS(e, f), CALLS(f, g), \
         CALLS(g, h), CALLS(h, i), CALLS(i, j), CALLS(j, k), LIST(k)",
        "gsSPDisplayList(a), CALLS(a, b), CALLS(b, c), CALLS(c, d), CALLS(d, e), CALLS(e, f), CALLS(f, g), \
         CALLS(g, h), CALLS(h, i), CALLS(i, j), LIST(j)",
    )
    .on(Microcode::Fast3d),
    case(
        MatrixStack,
        "PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH",
        "PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH, PUSH",
    ),
    case(MatrixStack, "POP", "PUSH, POP"),
    case(
        MatrixStack,
        "gsSPMatrix(&identity, G_MTX_PROJECTION | G_MTX_PUSH)",
        "gsSPMatrix(&identity, G_MTX_PROJECTION)",
    ),
    case(UnloadedVertex, "gsSP1Triangle(0, 1, 3, 0)", "DRAW"),
    case(IgnoredCommand, "{{0xB0000000, 0}}", "gsSPNoOp()").on(Microcode::F3dex095),
    case(
        TmemOverflow,
        "gsDPLoadTextureTile(texels, 0, G_IM_SIZ_16b, 64, 0, 0, 0, 63, 32, 0, 0, 0, 0, 0, 0, 0)",
        "gsDPLoadTextureTile(texels, 0, G_IM_SIZ_16b, 64, 0, 0, 0, 63, 31, 0, 0, 0, 0, 0, 0, 0)",
    ),
    case(TmemOverflow, "LOAD(RGBA, 32b, 32, 33)", "LOAD(RGBA, 32b, 32, 32)"),
    case(
        TmemOverflow,
        "TEXTURE_ON, LOAD(CI, 8b, 64, 33), PALETTE, DRAW",
        "TEXTURE_ON, LOAD(CI, 8b, 64, 32), PALETTE, DRAW",
    ),
    case(LoadStride, "TEXTURE_ON, LOAD(RGBA, 16b, 132, 3), DRAW", "TEXTURE_ON, LOAD(RGBA, 16b, 132, 2), DRAW"),
    case(
        LoadStride,
        "TEXTURE, gsDPSetTile(0, 2, 4, 0, 0, 0, 0, 4, 0, 0, 4, 0), DRAW",
        "TEXTURE_ON, LOAD(RGBA, 32b, 32, 32), DRAW",
    ),
    case(PaletteMismatch, "TEXTURE_ON, LOAD(CI, 8b, 8, 8), DRAW", "TEXTURE_ON, PALETTE, LOAD(CI, 8b, 8, 8), DRAW"),
    case(
        OverwrittenTexels,
        "TEXTURE_ON, LOAD(RGBA, 32b, 16, 32), LOAD_MASK(256, 32), DRAW",
        "TEXTURE_ON, LOAD(RGBA, 32b, 16, 32), LOAD_MASK(128, 32), DRAW",
    ),
    case(
        OverwrittenTexels,
        "TEXTURE_ON, LOAD(RGBA, 16b, 64, 32), gsDPLoadTLUT_pal16(3, texels), DRAW",
        "TEXTURE, gsDPLoadTLUT_pal16(3, texels), DRAW",
    ),
    case(
        PaletteMismatch,
        "TEXTURE_ON, PALETTE, LOAD(CI, 8b, 8, 8), LOAD_PALETTE_THROUGH(0), DRAW",
        "TEXTURE_ON, PALETTE, LOAD(CI, 8b, 8, 8), LOAD_PALETTE_THROUGH(7), DRAW",
    ),
    case(
        OverwrittenTexels,
        "TEXTURE_ON, PALETTE, LOAD(CI, 8b, 32, 32), LOAD_MASK(64, 16), DRAW",
        "TEXTURE_ON, PALETTE, LOAD(CI, 8b, 32, 32), LOAD_MASK(128, 16), DRAW",
    ),
    case(VertexRange, "gsSPCullDisplayList(2, 1)", "gsSPCullDisplayList(0, 2)"),
    case(
        StateLeak,
        "gsSPDisplayList(a), DRAW, LIST(a), gsDPSetRenderMode(G_RM_XLU_SURF, G_RM_XLU_SURF2), DRAW",
        "gsSPDisplayList(a), DRAW, LIST(a), gsDPSetRenderMode(G_RM_AA_OPA_SURF, G_RM_AA_OPA_SURF2), DRAW",
    ),
    case(
        StateLeak,
        "FADE, gsSPDisplayList(a), DRAW, LIST(a), gsDPSetEnvColor(1, 2, 3, 4), DRAW",
        "gsSPDisplayList(a), DRAW, LIST(a), gsDPSetEnvColor(1, 2, 3, 4), DRAW",
    ),
    case(PaletteMismatch, "PALETTE, TEXTURE, DRAW", "PALETTE, gsDPSetTextureLUT(G_TT_NONE), TEXTURE, DRAW"),
    case(
        PaletteMismatch,
        "TEXTURE_ON, gsDPSetTextureLUT(G_TT_IA16), gsDPLoadTLUT_pal16(1, texels), gsDPLoadTextureBlock_4b(texels, \
         G_IM_FMT_CI, 16, 16, 2, 0, 0, 0, 0, 0, 0), DRAW",
        "TEXTURE_ON, gsDPSetTextureLUT(G_TT_IA16), gsDPLoadTLUT_pal16(2, texels), gsDPLoadTextureBlock_4b(texels, \
         G_IM_FMT_CI, 16, 16, 2, 0, 0, 0, 0, 0, 0), DRAW",
    ),
    case(PaletteMismatch, "gsDPLoadTLUT(16, 0, texels)", "gsDPLoadTLUT(16, 256, texels)"),
    case(
        CombinerInput,
        "TEXTURE, gsDPSetCombineMode(G_CC_INTERFERENCE, G_CC_INTERFERENCE), DRAW",
        "TEXTURE, gsDPLoadMultiBlock(texels, 256, 1, 0, 2, 8, 8, 0, 0, 0, 0, 0, 0, 0), TWO_CYCLES, \
         gsDPSetCombineMode(G_CC_INTERFERENCE, G_CC_PASS2), DRAW",
    ),
    case(
        CombinerInput,
        "TEXTURE, TWO_CYCLES, gsDPSetCombineLERP(0, 0, 0, SHADE, 0, 0, 0, 1, 0, 0, 0, TEXEL1, 0, 0, 0, 1), DRAW",
        "TEXTURE, TWO_CYCLES, gsDPSetCombineLERP(0, 0, 0, SHADE, 0, 0, 0, 1, TEXEL1, 0, 0, COMBINED, 0, 0, 0, 1), \
         DRAW",
    ),
    case(
        PreviousPixel,
        "gsDPSetCombineMode(G_CC_SHADE, G_CC_PASS2), DRAW",
        "TWO_CYCLES, gsDPSetCombineMode(G_CC_SHADE, G_CC_PASS2), DRAW",
    ),
    case(
        PreviousPixel,
        "TWO_CYCLES, gsDPSetRenderMode(G_RM_XLU_SURF, G_RM_XLU_SURF2), DRAW",
        "TWO_CYCLES, gsDPSetRenderMode(G_RM_PASS, G_RM_XLU_SURF2), DRAW",
    ),
    case(
        MissingAttribute,
        "gsSPClearGeometryMode(G_SHADE), TEXTURE, gsDPSetRenderMode(G_RM_XLU_SURF, 0), DRAW",
        "TEXTURE, gsDPSetRenderMode(G_RM_XLU_SURF, 0), DRAW",
    ),
    case(MissingAttribute, "gsSPClearGeometryMode(G_SHADE), DRAW", "gsSPClearGeometryMode(G_SHADE), TEXTURE, DRAW"),
    case(MissingAttribute, "TEXTURE, gsSPTexture(1, 1, 0, 0, G_OFF), DRAW", "TEXTURE, DRAW"),
    case(
        MissingAttribute,
        "gsDPSetRenderMode(G_RM_ZB_OPA_SURF, G_RM_ZB_OPA_SURF2), DRAW",
        "gsDPSetRenderMode(G_RM_ZB_OPA_SURF, G_RM_ZB_OPA_SURF2), gsSPSetGeometryMode(G_ZBUFFER), DRAW",
    ),
    case(PrimitiveMode, "gsDPSetCycleType(G_CYC_FILL), DRAW", "gsDPSetCycleType(G_CYC_FILL), RECTANGLE"),
    case(PrimitiveMode, "TEXTURE, TEXTURED_RECTANGLE", "TEXTURE, gsDPSetTexturePersp(G_TP_NONE), TEXTURED_RECTANGLE"),
    case(
        PrimitiveMode,
        "TEXTURE, COPY, gsDPSetRenderMode(G_RM_XLU_SURF, 0), TEXTURED_RECTANGLE",
        "TEXTURE, COPY, TEXTURED_RECTANGLE",
    ),
    case(
        FogMode,
        "FOG, gsSPSetGeometryMode(G_FOG), VERTICES, DRAW",
        "FOG, gsSPSetGeometryMode(G_FOG), VERTICES, gsDPSetRenderMode(G_RM_FOG_SHADE_A, G_RM_OPA_SURF2), DRAW",
    ),
    case(
        FogMode,
        "FOG, gsSPSetGeometryMode(G_FOG), gsDPSetRenderMode(G_RM_FOG_SHADE_A, G_RM_OPA_SURF2), DRAW",
        "FOG, gsDPSetRenderMode(G_RM_FOG_PRIM_A, G_RM_OPA_SURF2), DRAW",
    ),
    case(ScissorRange, "gsDPSetScissor(0, 0, 0, 33, 32), DRAW", "gsDPSetScissor(0, 0, 0, 32, 33), DRAW"),
    case(MissingPipeSync, "DRAW, TWO_CYCLES", "DRAW, gsDPPipeSync(), TWO_CYCLES"),
    case(
        MissingPipeSync,
        "DRAW, gsDPSetEnvColor(1, 2, 3, 4)",
        "DRAW, gsDPSetPrimColor(0, 0, 1, 2, 3, 4), gsDPSetCycleType(G_CYC_1CYCLE)",
    ),
    case(MissingPipeSync, "DRAW, gsDPTileSync(), TWO_CYCLES", "gsDPPipelineMode(G_PM_1PRIMITIVE), DRAW, TWO_CYCLES"),
    case(
        MissingTileSync,
        "TEXTURE, DRAW, gsDPSetTileSize(0, 4, 4, 124, 124)",
        "TEXTURE, DRAW, gsDPSetTileSize(1, 0, 0, 4, 4), gsDPTileSync(), gsDPSetTileSize(0, 4, 4, 124, 124)",
    ),
    case(
        MissingLoadSync,
        "TEXTURE, DRAW, gsDPSetTextureImage(0, 2, 1, texels + 512), gsDPLoadBlock(7, 0, 0, 1023, 256)",
        "TEXTURE, DRAW, gsDPSetTextureImage(0, 2, 1, texels + 512), gsDPLoadSync(), gsDPLoadBlock(7, 0, 0, 1023, \
         256)",
    ),
    case(
        UnsetState,
        "gsDPSetCombineMode(G_CC_PRIMITIVE, G_CC_PRIMITIVE), DRAW",
        "gsDPSetCombineMode(G_CC_PRIMITIVE, G_CC_PRIMITIVE), gsDPSetPrimColor(0, 0, 1, 2, 3, 4), DRAW",
    ),
    case(UnsetState, "TEXTURE_ON, DRAW", "gsSPTexture(1, 1, 0, 0, G_ON), DRAW"),
    case(
        UnsetState,
        "gsSPSetGeometryMode(G_LIGHTING), VERTICES",
        "gsSPSetGeometryMode(G_LIGHTING), gsSPSetLights1(lights), VERTICES",
    ),
    case(UnsetState, "DRAW -gsSPViewport", "DRAW -gsDPSetDepthImage"),
    case(UnsetState, "DRAW -gsDPSetScissor", "DRAW -gsDPSetFillColor"),
    case(
        StateLeak,
        "gsSPDisplayList(a), DRAW, LIST(a), TWO_CYCLES, DRAW",
        "gsSPDisplayList(a), DRAW, LIST(a), TWO_CYCLES, DRAW, gsDPPipeSync(), gsDPSetCycleType(G_CYC_1CYCLE)",
    ),
    case(
        StateLeak,
        "gsSPDisplayList(a), DRAW, LIST(a), gsSPSetGeometryMode(G_CULL_BACK), DRAW",
        "gsSPDisplayList(a), DRAW, LIST(a), gsSPSetGeometryMode(G_CULL_BACK)",
    ),
    case(
        StateLeak,
        "gsSPDisplayList(a), LIST(a), PUSH, DRAW",
        "gsSPDisplayList(a), LIST(a), PUSH, DRAW, gsSPBranchList(b), LIST(b), POP",
    ),
    case(
        RedundantLoad,
        "TEXTURE, DRAW, TEXTURE, DRAW",
        "TEXTURE, DRAW, LOAD_FROM(texels + 512, I, 8b, 8, 8), DRAW, TEXTURE, DRAW",
    ),
    case(UnusedLoad, "LOAD(I, 8b, 8, 8), TEXTURE, DRAW", "TEXTURE_ON, LOAD(I, 8b, 8, 8), DRAW, TEXTURE, DRAW"),
];
