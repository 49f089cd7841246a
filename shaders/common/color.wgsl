// Colours, with two channels to a word.

// Red and blue, then green and alpha: the first of each in the low half. Where alpha has no meaning, it is any byte.
alias Color = vec2<Pair>;

const FULL_CHANNELS = 0xffu * BOTH_HALVES;

fn make_color(channels: vec4i) -> Color {
    return Color(make_pair(channels.rb), make_pair(channels.ga));
}

fn channels_of(color: Color) -> vec4i {
    return vec4i(signed_halves(color.x), signed_halves(color.y)).xzyw;
}

fn gray(intensity: i32) -> Color {
    return Color(in_both_halves(intensity));
}

// Red is the lowest byte, as it is in an RGBA image on the host. Alpha is left out.
fn pack_color(color: Color) -> u32 {
    return color.x | ((color.y & 0xffu) << 8u);
}

fn unpack_color(packed: u32) -> Color {
    return Color(packed, packed >> 8u) & Color(FULL_CHANNELS);
}

