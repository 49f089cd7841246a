//! Accepts the demo's present pictures as its goldens.

use anyhow::ensure;
use gfxlens::Renderer;
use gfxlens_golden::{Options, Suite};

use crate::in_repository;

pub(crate) fn update() -> anyhow::Result<()> {
    let suite = Suite::load(in_repository("testdata/golden/gfxlens.toml"))?;
    let outcome =
        suite.plan(&[])?.run(&Renderer::cpu(), Options { update: true, prune: true, ..Options::default() })?;
    println!("{outcome}");
    ensure!(outcome.is_success(), "some goldens could not be updated");
    Ok(())
}
