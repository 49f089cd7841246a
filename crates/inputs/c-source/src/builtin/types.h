/* The types that display-list source expects. */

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
/* The decompilations' name for the bytes of an image. */
typedef u8 Texture;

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
typedef union { Ambient_t l; u64 aligned; } Ambient;
#ifdef F3DEX_GBI_3
typedef struct { u8 col[3], type, colc[3], pad2; s8 dir[3]; u8 pad3, pad4[3], size; } Light_t;
typedef struct { u8 col[3], kc, colc[3], kl; s16 pos[3]; u8 kq, size; } PointLight_t;
typedef union { Light_t l; PointLight_t p; u64 aligned; } Light;
typedef struct { Ambient a; } Lights0;
typedef struct { Light l[9]; Ambient a; } Lightsn;
typedef struct { s8 dir[3], pad1; } LookAt_t;
typedef union { struct { LookAt_t l; } l[2]; u64 aligned; } LookAt;
#else
typedef struct { u8 col[3], pad1, colc[3], pad2; s8 dir[3]; u8 pad3; } Light_t;
#ifdef F3DEX_GBI_2
typedef struct { u8 col[3], kc, colc[3], kl; s16 pos[3]; u8 kq; } PointLight_t;
typedef union { Light_t l; PointLight_t p; u64 aligned; } Light;
#else
typedef union { Light_t l; u64 aligned; } Light;
#endif
typedef struct { Ambient a; Light l[1]; } Lights0;
typedef struct { Ambient a; Light l[7]; } Lightsn;
typedef struct { Light l[2]; } LookAt;
#endif
typedef struct { s32 x1, y1, x2, y2; } Hilite_t;
typedef union { Hilite_t h; u64 aligned; } Hilite;
