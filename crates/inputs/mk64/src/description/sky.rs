//! The part of a description for the sprites of the sky.

use serde::Deserialize;

use super::Texture;

/// Clouds or stars: white pictures that keep their bearing and their height above the horizon.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkySprites {
    /// Its frames are the pictures, and its alpha their shape.
    pub texture: Texture,
    /// With two players, they are this many rows of the whole screen lower.
    #[serde(default)]
    pub split_drop: i16,
    /// Whether they show below the horizon too.
    #[serde(default)]
    pub all_round: bool,
    /// The two alphas between which a sprite flickers, for one sprite after another.
    #[serde(default)]
    pub twinkle: Vec<[u8; 2]>,
    /// In the order of drawing.
    pub sprites: Vec<SkySprite>,
}

/// One picture in the sky, written as an array of these four.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct SkySprite {
    /// It is in the middle of the picture when this and the camera's yaw make a whole turn.
    pub bearing: u16,
    /// Pixels above the horizon.
    pub height: i16,
    /// Its size.
    pub percent: i16,
    /// Its frame of the texture.
    pub picture: u8,
}
