/* A frame that sets all that a shaded triangle needs, and the parts that the cases are made of. */

#define DRAW gsSP1Triangle(0, 1, 2, 0)
#define VERTICES gsSPVertex(corners, 3, 0)
#define RECTANGLE gsDPFillRectangle(0, 0, 8, 8)
#define TEXTURED_RECTANGLE gsSPTextureRectangle(0, 0, 32, 32, 0, 0, 0, 1024, 1024)
#define TWO_CYCLES gsDPSetCycleType(G_CYC_2CYCLE)
#define COPY gsDPSetCycleType(G_CYC_COPY), gsDPSetTexturePersp(G_TP_NONE)
#define TEXTURE_ON gsSPTexture(-1, -1, 0, 0, G_ON), gsDPSetCombineMode(G_CC_DECALRGB, G_CC_DECALRGB)
#define LOAD_FROM(address, format, size, width, height) \
    gsDPLoadTextureBlock(address, G_IM_FMT_##format, G_IM_SIZ_##size, width, height, 0, 0, 0, 0, 0, 0, 0)
#define LOAD(format, size, width, height) LOAD_FROM(texels, format, size, width, height)
#define LOAD_MASK(word, side) gsDPLoadMultiBlock_4b(texels, word, 1, G_IM_FMT_I, side, side, 0, 0, 0, 0, 0, 0, 0)
#define LOAD_PALETTE_THROUGH(tile) gsDPSetTile(0, 0, 0, 256, tile, 0, 0, 0, 0, 0, 0, 0), gsDPLoadTLUTCmd(tile, 15)
#define TEXTURE TEXTURE_ON, LOAD(RGBA, 16b, 32, 32)
#define PALETTE gsDPSetTextureLUT(G_TT_RGBA16), gsDPLoadTLUT_pal256(texels)
#define FOG TWO_CYCLES, gsDPSetFogColor(1, 2, 3, 4), gsSPFogPosition(900, 1000)
#define FADE gsDPSetCombineLERP(SHADE, 0, ENVIRONMENT, 0, 0, 0, 0, 1, SHADE, 0, ENVIRONMENT, 0, 0, 0, 0, 1)
#define PUSH gsSPMatrix(&identity, G_MTX_PUSH | G_MTX_MUL)
#define POP gsSPPopMatrix(G_MTX_MODELVIEW)
#define LIST(name) gsSPEndDisplayList() }; Gfx name[] = { gsSPNoOp()
#define CALLS(name, called) LIST(name), gsSPDisplayList(called)

extern Gfx a[], b[], c[], d[], e[], f[], g[], h[], i[], j[], k[];
u64 texels[2048] = { 1 };
Vtx corners[] = { {{{ 0, 0, 0 }}}, {{{ 1, 0, 0 }}}, {{{ 0, 1, 0 }}} };
Mtx identity = {{{ 0x10000, 0, 1, 0 }, { 0, 0x10000, 0, 1 }}};
Vp viewport = {{{ 64, 64, 511 }, { 64, 64, 511 }}};
Lights1 lights = gdSPDefLights1(1, 1, 1, 2, 2, 2, 0, 127, 0);

Gfx frame[] = {
    gsDPSetColorImage(G_IM_FMT_RGBA, G_IM_SIZ_16b, 32, 0x100000),
    gsDPSetDepthImage(0x200000),
    gsDPSetScissor(G_SC_NON_INTERLACE, 0, 0, 32, 32),
    gsDPSetCycleType(G_CYC_1CYCLE),
    gsDPSetRenderMode(G_RM_OPA_SURF, G_RM_OPA_SURF2),
    gsDPSetCombineMode(G_CC_SHADE, G_CC_SHADE),
    gsDPSetFillColor(0),
    gsSPSetGeometryMode(G_SHADE),
    gsSPViewport(&viewport),
    gsSPMatrix(&identity, G_MTX_PROJECTION | G_MTX_LOAD),
    gsSPMatrix(&identity, G_MTX_MODELVIEW | G_MTX_LOAD),
    VERTICES,
    CASE,
    gsSPEndDisplayList(),
};
