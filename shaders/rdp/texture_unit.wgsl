// The texture unit's two cycles: each picks its tile, and then filters or converts from YUV.

struct Texels {
    first: vec4i,
    second: vec4i,
    detail_fraction: i32,
}

// Reads red, green and blue as u, v and y. The results have nine bits.
fn convert_yuv(mode: Mode, texel: vec4i) -> vec4i {
    let k = mode.yuv_factors;
    let u = sign_extend(texel.r, 9u);
    let v = sign_extend(texel.g, 9u);
    let from_chroma = (vec3i(k.x * v, k.y * u + k.z * v, k.w * u) + 0x80) >> vec3u(8u);
    return unwrap_channels(vec4i(from_chroma, 0) + texel.b);
}

// Neighbouring pixels may want different tiles. Offering each in turn keeps a tile's data the same for all lanes.
fn sample_tile(mode: Mode, primitive: Primitive, offered: vec2u, number: i32, st: vec2i, filters: bool) -> vec4i {
    var texel = Texel(0u);
    var chroma_bias = 0;
    for (var index = offered.x; index < offered.y; index++) {
        let tile = tiles[index];
        if tile.number == number {
            texel |= filter_tile(mode, primitive.texture_memory, tile, st, filters);
            chroma_bias |= select(0, 0x80, tile.format == TEXEL_CHROMA);
        }
    }
    let channels = unpack_texel(texel) - vec4i(chroma_bias, chroma_bias, 0, 0);
    if filters {
        return channels;
    }
    return convert_yuv(mode, channels);
}

fn sample_textures(mode: Mode, primitive: Primitive, stw: vec3i) -> Texels {
    var texels: Texels;
    if mode.texture_cycles == 0u && !has(mode, MODE_NEEDS_DETAIL) {
        return texels;
    }
    let here = project(mode, stw);
    var numbers = (vec2i(0, 1) + primitive.first_tile) & vec2i(TILE_COUNT - 1);
    if has(mode, MODE_NEEDS_DETAIL) {
        let detail = level_of_detail(mode, primitive, stw, here);
        numbers = detail.tiles;
        texels.detail_fraction = detail.fraction;
    }
    texels.first = sample_tile(mode, primitive, primitive.tile_ranges[0], numbers.x, here.st, has(mode, MODE_FILTERS));
    if mode.texture_cycles == 2u {
        let filters = has(mode, MODE_FILTERS << 1u);
        if has(mode, MODE_CONVERT_FIRST_TEXEL) && !filters {
            texels.second = convert_yuv(mode, texels.first);
        } else {
            texels.second = sample_tile(mode, primitive, primitive.tile_ranges[1], numbers.y, here.st, filters);
        }
    }
    return texels;
}

