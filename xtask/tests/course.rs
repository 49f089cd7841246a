//! Runs xtask itself. That also makes `cargo test` build it, which `.ci/run` counts on.

use std::process::Command;

#[test]
fn a_generated_course_loads() {
    let folder = tempfile::tempdir().unwrap();
    let status = Command::new(env!("CARGO_BIN_EXE_xtask")).args(["course", "1000"]).arg(folder.path()).status();
    assert!(status.unwrap().success());
    let course = gfxlens::Input::open(folder.path()).unwrap().game().unwrap().course(None, false).unwrap();
    assert!(!course.every_camera().is_empty());
}
