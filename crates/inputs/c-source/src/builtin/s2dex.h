/* The structures that the sprite microcodes read, and the macros that fill them in. */

#fallback __background u16 imageX, imageW; s16 frameX; u16 frameW, imageY, imageH; s16 frameY; u16 frameH; \
    u64 *imagePtr; u16 imageLoad; u8 imageFmt, imageSiz; u16 imagePal, imageFlip
typedef struct { __background; u16 tmemW, tmemH, tmemLoadSH, tmemLoadTH, tmemSizeW, tmemSize; } uObjBg_t;
typedef struct { __background; u16 scaleW, scaleH; s32 imageYorig; u8 padding[4]; } uObjScaleBg_t;
typedef union { uObjBg_t b; uObjScaleBg_t s; u64 aligned; } uObjBg;

typedef struct {
    s16 objX; u16 scaleW, imageW, paddingX;
    s16 objY; u16 scaleH, imageH, paddingY;
    u16 imageStride, imageAdrs; u8 imageFmt, imageSiz, imagePal, imageFlags;
} uObjSprite_t;
typedef union { uObjSprite_t s; u64 aligned; } uObjSprite;

typedef struct { s32 A, B, C, D; s16 X, Y; u16 BaseScaleX, BaseScaleY; } uObjMtx_t;
typedef union { uObjMtx_t m; u64 aligned; } uObjMtx;
typedef struct { s16 X, Y; u16 BaseScaleX, BaseScaleY; } uObjSubMtx_t;
typedef union { uObjSubMtx_t m; u64 aligned; } uObjSubMtx;

#fallback __object_load(...) struct { u32 type; u64 *image; u16 __VA_ARGS__, sid; u32 flag, mask; }
typedef __object_load(tmem, tsize, tline) uObjTxtrBlock_t;
typedef __object_load(tmem, twidth, theight) uObjTxtrTile_t;
typedef __object_load(phead, pnum, zero) uObjTxtrTLUT_t;
typedef union { uObjTxtrBlock_t block; uObjTxtrTile_t tile; uObjTxtrTLUT_t tlut; u64 aligned; } uObjTxtr;
typedef struct { uObjTxtr txtr; uObjSprite sprite; } uObjTxSprite;

/* Texture memory is counted in words of 64 bits. */
#define GS_PIX2TMEM(texels, size) ((texels) >> 4 - (size))
#define GS_CALC_DXT(words) (2047 / (words) + 1)
#define GS_PIX2DXT(texels, size) GS_CALC_DXT(GS_PIX2TMEM(texels, size))
#define GS_TB_TSIZE(texels, size) (GS_PIX2TMEM(texels, size) - 1)
#define GS_TB_TLINE GS_PIX2DXT
#define GS_TT_TWIDTH(texels, size) (GS_PIX2TMEM(texels, size) * 4 - 1)
#define GS_TT_THEIGHT(texels, size) ((texels) * 4 - 1)
#define GS_PAL_HEAD(first) (256 + (first))
#define GS_PAL_NUM(count) ((count) - 1)

#define gsSPBgRectangle(opcode, address) gsDma0p(opcode, address, 0)
