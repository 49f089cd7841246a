//! Which options of the one grammar each command can use. Its help shows those and no others.

use gfxlens::Key;
use gfxlens_mk64::input::{CHECKOUT, ROM_IMAGE};
use gfxlens_scene::view::*;

/// A choice of options.
pub(crate) trait Takes {
    fn takes(key: &Key) -> bool;
}

macro_rules! takes {
    ($($(#[$doc:meta])* $name:ident = |$key:ident| $test:expr;)*) => {$(
        $(#[$doc])*
        pub(crate) enum $name {}

        impl Takes for $name {
            fn takes($key: &Key) -> bool {
                $test
            }
        }
    )*};
}

takes! {
    /// For drawing any view of any input.
    Picture = |_key| true;
    /// For counting what such a picture has, before the VI.
    Counts = |key| *key != VI;
    /// For reading a view's lists.
    Lists = |key| !PICTURE.contains(&key);
    /// For a map, which any input with a camera has.
    Map = |key| match key.is_view {
        true => [&TRACK, &CAMERA, &ROTATE, &SECTION, &WHOLE, &LIST, &MIRROR, &TICK, &SIZE].contains(&key),
        false => gfxlens::kinds().iter().any(|kind| kind.takes(&CAMERA) && kind.takes(key)),
    };
    /// For whole levels of any input.
    Levels = |key| !key.is_view || *key == TRACK;
    /// For a new suite: the same, and those of views that only one kind of input has.
    Suite = |key| Levels::takes(key) || !SHARED.contains(&key);
    /// For whole tracks of Mario Kart 64.
    Tracks = |key| Levels::takes(key) && (CHECKOUT.takes(key) || ROM_IMAGE.takes(key));
    /// For what their frames cost.
    Costs = |key| Tracks::takes(key) || *key == PLAYERS;
    /// For driving one.
    Drive = |key| Tracks::takes(key) || *key == MIRROR;
    /// For filming that.
    Film = |key| Drive::takes(key) || [&WHOLE, &TICK, &SIZE].contains(&key);
}
