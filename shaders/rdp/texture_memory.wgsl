// Texture memory (TMEM): 4 KiB, held as big-endian words, and the formats of its texels.

const TEXTURE_MEMORY_WORDS = 1024u;
// Palettes, the blue and alpha of RGBA32 and the luma of YUV lie in the upper half.
const UPPER_HALF = TEXTURE_MEMORY_WORDS / 2u;

const TEXEL_RGBA16 = 0u;
const TEXEL_RGBA32 = 1u;
const TEXEL_IA4 = 2u;
const TEXEL_IA8 = 3u;
const TEXEL_IA16 = 4u;
const TEXEL_I4 = 5u;
const TEXEL_I8 = 6u;
// A four-bit index with the palette off shows as an intensity.
const TEXEL_INDEX4 = 7u;
// A 16- or 32-bit size in a format that has none: the two bytes repeat.
const TEXEL_BYTE_PAIR = 8u;
const TEXEL_PALETTE4 = 9u;
const TEXEL_PALETTE8 = 10u;
// The host makes two tiles of a YUV tile. One gives u and v as red and green, the other y as blue and alpha.
const TEXEL_CHROMA = 11u;
const TEXEL_LUMA = 12u;

// Red and green, then blue and alpha: the first of each in the high half.
alias Texel = vec2<Pair>;

fn unpack_texel(texel: Texel) -> vec4i {
    return vec4i(vec4u(texel.x >> 16u, texel.x & 0xffu, texel.y >> 16u, texel.y & 0xffu));
}

// Odd rows have the two halves of each 64-bit word exchanged, so that a footprint lies in four different banks.
fn texel_address(tile: Tile, texel: Pair) -> u32 {
    let nibble = tile.address + pair_dot(texel, tile.strides);
    return (u32(nibble) ^ ((texel >> 13u) & 8u)) & u32(tile.address_mask);
}

// Gives the bits from a nibble on, at the top of a word. The formats below all take their texel in that form.
fn read_nibbles(memory: u32, nibble: u32) -> u32 {
    return texture_memories[memory + (nibble >> 3u)] << ((nibble & 7u) << 2u);
}

// Each entry is stored four times, once for each texel of a footprint.
fn read_palette(memory: u32, tile: Tile, bits: u32, bank: u32) -> u32 {
    var index = bits >> 24u;
    if tile.format == TEXEL_PALETTE4 {
        index = tile.palette | (bits >> 28u);
    }
    return read_nibbles(memory + UPPER_HALF, (index << 4u) | (bank << 2u));
}

// A five-bit channel repeats its top bits below it, which is to multiply by 33 / 4. The factors allow for its place.
fn decode_rgba16(bits: u32) -> Texel {
    let twice = low_and_high(bits >> 16u, bits);
    let red_green = pair_mul_high(twice & 0xf80007c0u, make_pair(vec2i(33 << 8u, 33 << 3u)));
    let blue_alpha = pair_mul(twice & 0x003e0001u, make_pair(vec2i(255 << 3u, 33)));
    return Texel(red_green, (blue_alpha >> 3u) & (0xffu * BOTH_HALVES));
}

fn gray(intensity: u32, alpha: u32) -> Texel {
    return Texel(intensity << 16u) | Texel(intensity, alpha);
}

fn byte_pair(bits: u32) -> u32 {
    return ((bits >> 8u) & 0xff0000u) | ((bits >> 16u) & 0xffu);
}

fn fetch_texel(mode: Mode, memory: u32, tile: Tile, address: u32, bank: u32) -> Texel {
    var bits = read_nibbles(memory + select(0u, UPPER_HALF, tile.format == TEXEL_LUMA), address);
    var format = tile.format;
    if has(mode, MODE_PALETTE) {
        bits = read_palette(memory, tile, bits, bank);
        format = select(TEXEL_RGBA16, TEXEL_IA16, has(mode, MODE_PALETTE_IS_IA));
    }
    if format == TEXEL_RGBA16 {
        return decode_rgba16(bits);
    }
    let byte = bits >> 24u;
    let nibble = bits >> 28u;
    switch format {
        case TEXEL_RGBA32: {
            return Texel(byte_pair(bits), byte_pair(read_nibbles(memory + UPPER_HALF, address)));
        }
        case TEXEL_IA4: {
            let three_bit = nibble >> 1u;
            return gray((three_bit << 5u) | (three_bit << 2u) | (three_bit >> 1u), (nibble & 1u) * 0xffu);
        }
        case TEXEL_IA8: {
            return gray(nibble * 0x11u, (byte & 0xfu) * 0x11u);
        }
        case TEXEL_IA16: {
            return gray(byte, (bits >> 16u) & 0xffu);
        }
        case TEXEL_I4: {
            return Texel(nibble * 0x11u * BOTH_HALVES);
        }
        case TEXEL_I8: {
            return Texel(byte * BOTH_HALVES);
        }
        case TEXEL_INDEX4: {
            return Texel((tile.palette | nibble) * BOTH_HALVES);
        }
        case TEXEL_CHROMA: {
            return Texel(byte_pair(bits), 0u);
        }
        case TEXEL_LUMA: {
            return Texel(0u, byte * BOTH_HALVES);
        }
        default: {
            return Texel(byte_pair(bits));
        }
    }
}

