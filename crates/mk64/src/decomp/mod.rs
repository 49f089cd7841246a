//! Reads a checkout of the decompilation: given its folder, a [`Track`](crate::description::Track) and perhaps a
//! [`Rom`](crate::rom::Rom) for the textures, it gives that track's [`Assets`](crate::assets::Assets).
