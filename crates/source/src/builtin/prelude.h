/* The names and layouts that display-list source expects. Constants and commands are in gfxlens-macros. */

typedef unsigned char u8, uint8_t;
typedef signed char s8, int8_t;
typedef unsigned short u16, uint16_t;
typedef short s16, int16_t;
typedef unsigned u32, uint32_t, uintptr_t, size_t;
typedef int s32, int32_t, intptr_t, ptrdiff_t;
typedef unsigned long long u64, uint64_t;
typedef long long s64, int64_t;
typedef float f32;
typedef double f64;

/* The `u64` in each union gives it the alignment that the RSP's transfers need. */
typedef struct { u32 w0, w1; } Gwords;
typedef union { Gwords words; u64 aligned; } Gfx;

typedef struct { s16 ob[3]; u16 flag; s16 tc[2]; u8 cn[4]; } Vtx_t;
typedef struct { s16 ob[3]; u16 flag; s16 tc[2]; s8 n[3]; u8 a; } Vtx_tn;
typedef union { Vtx_t v; Vtx_tn n; u64 aligned; } Vtx;

typedef s32 Mtx_t[4][4];
typedef union { Mtx_t m; u64 aligned; } Mtx;

typedef struct { s16 vscale[4], vtrans[4]; } Vp_t;
typedef union { Vp_t vp; u64 aligned; } Vp;

typedef struct { u8 col[3], pad1, colc[3], pad2; } Ambient_t;
typedef struct { u8 col[3], pad1, colc[3], pad2; s8 dir[3]; u8 pad3; } Light_t;
typedef union { Ambient_t l; u64 aligned; } Ambient;
typedef union { Light_t l; u64 aligned; } Light;
typedef struct { Ambient a; Light l[1]; } Lights0;
typedef struct { Ambient a; Light l[7]; } Lightsn;
typedef struct { Light l[2]; } LookAt;

#define __ambient(r, g, b) { r, g, b, 0, r, g, b }
#define __light(r, g, b, x, y, z) { r, g, b, 0, r, g, b, 0, x, y, z }
#define gdSPDefLights0(r, g, b) { __ambient(r, g, b) }
#define gdSPDefLookAt(a, b, c, d, e, f) {{ __light(0, 0, 0, a, b, c), __light(0, 128, 0, d, e, f) }}

#define _SHIFTL(value, shift, width) ((u32) (((u32) (value) & (1ull << (width)) - 1) << (shift)))
#define GPACK_RGBA5551(r, g, b, a) (((r) & 248) << 8 | ((g) & 248) << 3 | ((b) & 248) >> 2 | (a) & 1)
#define GPACK_ZDZ(z, dz) ((z) << 2 | (dz))
#define GBL_c2(p, a, m, b) ((p) << 28 | (a) << 24 | (m) << 20 | (b) << 16)
#define GBL_c1(p, a, m, b) (GBL_c2(p, a, m, b) << 2)
#define __dxt(words) (2047 / ((words) < 1 ? 1 : (words)) + 1)
#define CALC_DXT(width, bytes) __dxt((width) * (bytes) / 8)
#define CALC_DXT_4b(width) __dxt((width) / 16)

/* Disassemblers write fixed-point operands like this. */
#define qu102(x) ((u16) ((x) * 4))
#define qs105(x) ((s16) ((x) * 32))
#define qs510(x) ((s16) ((x) * 1024))
#define qu016(x) ((u16) ((x) * 65536))

/* What models use of their games' headers. A header that is there defines them again. */
typedef u8 Texture;
#define ALIGNED8 __attribute__((aligned(8)))
#define ALIGNED16 __attribute__((aligned(16)))
#define VTX(x, y, z, s, t, r, g, b, a) { x, y, z, 0, s, t, r, g, b, a }

#define gsDPSetCombineMode(first, second) gsDPSetCombineLERP(first, second)
