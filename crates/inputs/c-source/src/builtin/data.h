/* Macros for operands and for data other than commands. A game's header that is at hand defines some of them again. */

#fallback ALIGNED8 __attribute__((aligned(8)))
#fallback ALIGNED16 __attribute__((aligned(16)))
#fallback ARRAY_COUNT(array) ((s32) (sizeof(array) / sizeof *(array)))
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((b) > (a) ? (b) : (a))
#define SEGMENT_ADDR(segment, offset) ((offset) + ((segment) << 24))

#define _SHIFTL(value, shift, width) ((u32) (((u32) (value) & (1ull << (width)) - 1) << (shift)))
#define _SHIFTR(value, shift, width) ((u32) ((u32) (value) >> (shift) & (1ull << (width)) - 1))
#define GPACK_RGBA5551(r, g, b, a) (((r) & 248) << 8 | ((g) & 248) << 3 | ((b) & 248) >> 2 | (a) & 1)
#fallback GPACK_IA16(i, a) ((i) << 8 | (a))
#define GPACK_ZDZ(z, dz) ((z) << 2 | (dz))
#define GBL_c2(p, a, m, b) ((p) << 28 | (a) << 24 | (m) << 20 | (b) << 16)
#define GBL_c1(p, a, m, b) (GBL_c2(p, a, m, b) << 2)
#define TXL2WORDS(width, bytes) MAX((width) * (bytes) / 8, 1)
#define TXL2WORDS_4b(width) MAX((width) / 16, 1)
#define CALC_DXT(width, bytes) (2047 / TXL2WORDS(width, bytes) + 1)
#define CALC_DXT_4b(width) (2047 / TXL2WORDS_4b(width) + 1)

/* Disassemblers write fixed-point operands like this. */
#fallback qu08(x) ((u8) ((x) * 256))
#fallback qs48(x) ((s16) ((x) * 256))
#fallback qu102(x) ((u16) ((x) * 4))
#fallback qs105(x) ((s16) ((x) * 32))
#fallback qs510(x) ((s16) ((x) * 1024))
#fallback qu016(x) ((u16) ((x) * 65536))
#fallback qs1616(x) ((s32) ((x) * 65536))
#define FTOFIX32(x) ((s32) ((x) * 65536.f))

#fallback gDefAmbient(r, g, b) { r, g, b, 0, r, g, b }
#fallback gDefLight(r, g, b, x, y, z) { r, g, b, 0, r, g, b, 0, x, y, z }
#define gdSPDefLights0(r, g, b) { gDefAmbient(r, g, b) }
#ifdef F3DEX_GBI_3
#define gdSPDefLookAt(a, b, c, d, e, f) { a, b, c, 0, d, e, f }
#else
#define gdSPDefLookAt(a, b, c, d, e, f) {{ gDefLight(0, 0, 0, a, b, c), gDefLight(0, 128, 0, d, e, f) }}
#endif

#fallback VTX(x, y, z, s, t, r, g, b, a) { x, y, z, 0, s, t, r, g, b, a }
#fallback gdSPDefVtxC(x, y, z, s, t, r, g, b, a) VTX(x, y, z, qs105(s), qs105(t), r, g, b, a)
#fallback gdSPDefVtxN gdSPDefVtxC
#fallback gdSPDefVtx(x, y, z, s, t) gdSPDefVtxC(x, y, z, s, t, 0, 0, 0, 0)

/* As the Zelda decompilations have it, with the translation in the last column. Whole parts come before fractions. */
#fallback __wholes(a, b) qs1616(a) & ~0xFFFF | (u32) qs1616(b) >> 16
#fallback __fractions(a, b) qs1616(a) << 16 | (u16) qs1616(b)
#fallback __by_column(pair, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p) \
    pair(a, e), pair(i, m), pair(b, f), pair(j, n), pair(c, g), pair(k, o), pair(d, h), pair(l, p)
#fallback gdSPDefMtx(...) { __by_column(__wholes, __VA_ARGS__), __by_column(__fractions, __VA_ARGS__) }
