//! Prints what the tables in `data/` would say of a checkout of the decompilation.
//!
//! `cargo run -p gfxlens-mk64 --example record -- code|vertices CHECKOUT`

use std::error::Error;

use gfxlens_mk64::decomp::Checkout;
use gfxlens_mk64::description::built_in;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [table, path] = &arguments[..] else { return Err("give `code` or `vertices`, and a checkout".into()) };
    let checkout = Checkout::containing(path.as_ref(), &Default::default()).ok_or("that is no checkout")?;
    for track in (0..).map_while(built_in) {
        let [code, vertices] = checkout.record(track)?;
        if table == "code" { print!("[{}]\n{code}", track.dir) } else { print!("{vertices}") }
    }
    Ok(())
}
