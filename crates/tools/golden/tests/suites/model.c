// A box in parts. Its base faces down, and its lid has a matrix, a light and a texture with a palette.
#define V(x, y, z, s, t, r, g, b) { { { x, y, z }, 0, { s, t }, { r, g, b, 255 } } }
#define QUAD(corners) gsSPVertex(corners, 4, 0), gsSP2Triangles(0, 1, 2, 0, 0, 2, 3, 0)
#define SCALE 1
#define P(x, y, z) V((x) * SCALE, (y) * SCALE, (z) * SCALE, 0, 0, 0, 127, 0)
#define RAISED(y) { { { 0x10000, 0, 1, 0 }, { 0, 0x10000, y, 1 }, { 0, 0, 0, 0 }, { 0, 0, 0, 0 } } }
#define COLOR(r, g, b) gsDPPipeSync(), gsDPSetCombineMode(G_CC_PRIMITIVE, G_CC_PRIMITIVE), gsDPSetPrimColor(0, 0, r, g, b, 255)

Vtx front_corners[] = { P(-50, 0, 50), P(50, 0, 50), P(50, 60, 50), P(-50, 60, 50) };
Vtx back_corners[] = { P(50, 0, -50), P(-50, 0, -50), P(-50, 60, -50), P(50, 60, -50) };
Vtx base_corners[] = { P(-50, 0, -50), P(50, 0, -50), P(50, 0, 50), P(-50, 0, 50) };
Vtx lid_corners[] = { P(-50, 60, 50), P(50, 60, 50), P(50, 60, -50), P(-50, 60, -50) };
Vtx far_corners[] = { P(-9, 9, 0), P(9, 9, 0), P(9, 30, 0), P(-9, 30, 0) };
Vtx bounds[] = {
    P(-50, 0, -50), P(50, 0, -50), P(-50, 60, -50), P(50, 60, -50),
    P(-50, 0, 50), P(50, 0, 50), P(-50, 60, 50), P(50, 60, 50),
};
u16 colors[] = { 0xF801, 0x07C1, 0x003F, 0xFFFF };
u8 indices[] = { 0, 1, 0, 1, 2, 2, 1, 0, 0, 1, 0, 1, 2, 2, 1, 0 };
Lights1 sun = gdSPDefLights1(60, 60, 60, 200, 200, 200, 0, 127, 0);
Mtx lift = RAISED(0);
Mtx stay = RAISED(0);

Gfx red[] = { COLOR(255, 0, 0), gsSPEndDisplayList() };
Gfx blue[] = { COLOR(0, 0, 255), gsSPEndDisplayList() };
Gfx front[] = { QUAD(front_corners), gsSPEndDisplayList() };
Gfx back[] = { QUAD(back_corners), gsSPEndDisplayList() };
Gfx walls[] = {
    gsSPVertex(bounds, 8, 0), gsSPCullDisplayList(0, 7),
    gsSPDisplayList(red), gsSPDisplayList(front),
    gsSPDisplayList(blue), gsSPDisplayList(back),
    gsSPEndDisplayList(),
};

Gfx near[] = { gsSPEndDisplayList() };
Gfx inside[] = {
    COLOR(9, 9, 9),
    gsSPVertex(far_corners, 1, 0), gsSPBranchLessZraw(near, 0, 0x7FFFFFFF),
    QUAD(far_corners),
    gsSPEndDisplayList(),
};

Gfx base[] = {
    COLOR(0, 255, 0),
    QUAD(base_corners),
    gsSPEndDisplayList(),
};
Gfx base_mat_override_wet[] = { COLOR(0, 99, 0), QUAD(base_corners), gsSPEndDisplayList() };

Gfx lid[] = {
    gsSPMatrix(&lift, G_MTX_MODELVIEW | G_MTX_MUL | G_MTX_PUSH),
    gsSPSetGeometryMode(G_LIGHTING), gsSPSetLights1(sun),
    gsDPPipeSync(), gsDPSetCombineMode(G_CC_MODULATEI, G_CC_MODULATEI), gsSPTexture(0xFFFF, 0xFFFF, 0, 0, G_ON),
    gsDPSetTextureLUT(G_TT_RGBA16), gsDPLoadTLUT(4, 256, colors),
    gsDPLoadTextureBlock(indices, G_IM_FMT_CI, G_IM_SIZ_8b, 8, 2, 0, 0, 0, 3, 1, 0, 0),
    QUAD(lid_corners),
    gsSPMatrix(&stay, G_MTX_MODELVIEW | G_MTX_MUL | G_MTX_NOPUSH),
    QUAD(lid_corners),
    gsSPPopMatrix(G_MTX_MODELVIEW),
    gsSPEndDisplayList(),
};
