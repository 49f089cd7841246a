/* What F3DEX3 adds to the types and to the macros that have rows. */

typedef struct { s16 pos[3], pad; } PlainVtx_t;
typedef union { PlainVtx_t c; u64 aligned; } PlainVtx;
typedef struct { s16 c0, c1, c2, c3, c4, c5, c6, c7, kx, ky, kz, kc; } OcclusionPlane_t;
typedef union { OcclusionPlane_t o; s16 c[12]; u64 aligned; } OcclusionPlane;

#define LIGHT_TYPE_POINT(kc) kc

#define gsMoveHalfwd(target, offset, value) gsDma1p(G_MOVEWORD, value, (offset) & 4095 | G_MW_HALFWORD_FLAG, target)
#define gsSPSetLights(count, object) \
    gsSPNumLights(count), gsDma2p(G_MOVEMEM, &(object), (count) * 16 + 8, G_MV_LIGHT, 16)
#define gsSPAmbOcclusion(ambient, directional, point) \
    gsSPAmbOcclusionAmbDir(ambient, directional), gsSPAmbOcclusionPoint(point)
#define gsSPLightToPrimColor(light, alpha, level, fraction) \
    gsSPLightToRDP(light, alpha, __join(G_SETPRIMCOLOR << 8, __join((level) & 255, fraction, 8), 16))
#define gsSPLightToFogColor(light, alpha) gsSPLightToRDP(light, alpha, __join(G_SETFOGCOLOR, 0, 24))

/* A snake goes on in words that have no opcode. A strip or a fan ends before the first slot that is -1. */
#fallback __snake_steps(a, ta, b, tb, c, tc, d, td) \
    __rgba((a) * 2 | (ta), (b) * 2 | (tb), (c) * 2 | (tc), (d) * 2 | (td))
#define gsSPContinueSnake(a, ta, b, tb, c, tc, d, td, ...) \
    {{ __snake_steps(a, ta, b, tb, c, tc, d, td), __snake_steps(__VA_ARGS__) }}
#fallback __last_before(slot, next) ((slot) | ((next) & 128 ? G_SNAKE_LAST : 0))
#fallback __short_snake(turn, a, b, c, d, e, f, g) gsSPTriSnake(a, b, __last_before(c, d), __last_before(d, e), turn, \
    __last_before(e, f), G_SNAKE_LEFT, __last_before(f, g), turn, (g) | G_SNAKE_LAST, G_SNAKE_LEFT)
#define gsSPTriStrip(...) __short_snake(G_SNAKE_RIGHT, __VA_ARGS__)
#define gsSPTriFan(...) __short_snake(G_SNAKE_LEFT, __VA_ARGS__)
