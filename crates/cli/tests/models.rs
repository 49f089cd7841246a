//! Models in C, from the command line.

mod common;

use common::Sandbox;
use serde_json::{Value, json};

const LIGHTHOUSE: &str = include_str!("../../../examples/lighthouse/model.c");
const RED: &str = "255, 0, 0, 255";
const NORMAL: &str = "0, 0, 127, 255";
const BACKDROP: [u8; 3] = [72, 80, 96];
const LOAD: &str = "gsDPLoadTextureBlock(tex, G_IM_FMT_RGBA, G_IM_SIZ_16b, 4, 4, 0, 0, 0, 2, 2, 0, 0),";

/// A list `square` that runs `before` and then draws a square which faces +z.
fn square(colour: &str, before: &str) -> String {
    let corners = ["-50, -50", "50, -50", "50, 50", "-50, 50"]
        .map(|at| format!("{{{{{{{at}, 0}}, 0, {{0, 0}}, {{{colour}}}}}}}"));
    format!(
        "Vtx corners[] = {{{}}};\nGfx square[] = {{\n{before}\ngsSPVertex(corners, 4, 0),\n\
         gsSP1Triangle(0, 1, 2, 0), gsSP1Triangle(0, 2, 3, 0), gsSPEndDisplayList()}};\n",
        corners.join(", ")
    )
}

fn green_texture() -> String {
    format!("u16 tex[] = {{{}}};\n", ["0x07C1"; 16].join(", "))
}

fn with(source: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("model.c", source);
    sandbox
}

/// The colour in the middle of the picture.
#[track_caller]
fn middle(sandbox: &Sandbox, options: &str) -> [u8; 3] {
    sandbox.run(&format!("render model.c --vi off -o out.png {options}"), 0);
    let [red, green, blue, _] = sandbox.picture("out.png").get_pixel(150, 110).0;
    [red, green, blue].map(|channel| channel & 0xF8)
}

fn info(sandbox: &Sandbox, options: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.run(&format!("info model.c --json {options}"), 0).stdout).unwrap()["model"]
        .take()
}

#[test]
fn the_lists_that_nothing_calls_are_drawn_opaque_first_and_fill_the_picture() {
    let sandbox = with(LIGHTHOUSE);
    let parts = info(&sandbox, "")["parts"].take();
    let summary = |part: &Value| {
        json!([part["lists"][0]["symbol"], part["state"]["cycles"], part["state"]["lighting"], part["state"]["layer"]])
    };
    assert_eq!(
        parts.as_array().unwrap().iter().map(summary).collect::<Vec<_>>(),
        [json!(["lighthouse_mesh", "2", "on", "opaque"]), json!(["sea_mesh", "1", "off", "translucent"])]
    );
    assert_eq!(info(&sandbox, "-D SEA_ALPHA=255")["parts"][0]["lists"][0]["symbol"], "sea_mesh");

    for options in ["", "--orbit 200,60", "--facing e --size 160x240"] {
        middle(&sandbox, options);
        let picture = sandbox.picture("out.png");
        let (width, height) = picture.dimensions();
        let drawn = picture.enumerate_pixels().filter(|(.., pixel)| *pixel != picture.get_pixel(0, 0));
        let margin = drawn.map(|(x, y, _)| x.min(y).min(width - 1 - x).min(height - 1 - y)).min().unwrap();
        assert!((3..20).contains(&margin), "{options}: {margin}");
    }
}

#[test]
fn what_the_lists_make_plain_is_inferred_and_options_override_it() {
    assert_eq!(middle(&with(square(RED, "")), ""), [248, 0, 0]);
    let lit = with(square(NORMAL, ""));
    assert!(matches!(middle(&lit, ""), [red @ 128..=255, green, blue] if red == green && green == blue));
    assert_eq!(middle(&lit, "--lighting off"), [0, 0, 120]);

    let fog = with(square(RED, "gsDPSetRenderMode(G_RM_FOG_SHADE_A, G_RM_AA_ZB_OPA_SURF2),"));
    assert_eq!((middle(&fog, ""), &info(&fog, "")["parts"][0]["state"]["cycles"]), ([248, 0, 0], &json!("2")));
    let all_fog =
        with(square(RED, "gsSPClearGeometryMode(G_FOG), gsDPSetRenderMode(G_RM_FOG_SHADE_A, G_RM_AA_ZB_OPA_SURF2),"));
    all_fog.run("render model.c", 0).says(&["model.c:5", "all fog colour"]);

    let white = "255, 255, 255, 255";
    assert_eq!(middle(&with(green_texture() + &square(white, LOAD)), ""), [0, 248, 0]);
    let holes = with(green_texture().replace("07C1", "07C0") + &square(white, LOAD));
    assert_eq!((middle(&holes, ""), middle(&holes, "--layer opaque")), (BACKDROP, [0, 248, 0]));

    let material = format!("{}Gfx material[] = {{{LOAD} gsSPEndDisplayList()}};\n", green_texture());
    assert_eq!(middle(&with(material.clone() + &square(white, "")), ""), [0, 248, 0]);
    let apart = with(square(white, "") + &material);
    assert_eq!(middle(&apart, ""), [248; 3]);
    assert_eq!(middle(&apart, "--setup material"), [0, 248, 0]);
    assert_eq!(middle(&apart, "--list material --list square"), [0, 248, 0]);
    assert_eq!((middle(&apart, "--facing s"), middle(&apart, "--facing s --cull none")), (BACKDROP, [248; 3]));
}

#[test]
fn every_microcode_draws_the_model_and_raw_words_name_theirs() {
    let sandbox = with(square(RED, ""));
    for microcode in gfxlens::Microcode::ALL.into_iter().filter(|microcode| microcode.row().dialect.has_triangles()) {
        assert_eq!(middle(&sandbox, &format!("--ucode {microcode}")), [248, 0, 0], "{microcode}");
    }
    assert_eq!(info(&sandbox, "")["microcode"], "f3dex2");
    assert_eq!(info(&sandbox, "-D F3D_OLD")["microcode"], "fast3d-old");
    let raw = with(square(RED, "").replace("gsSPEndDisplayList()", "{{0xB8000000, 0}}"));
    assert_eq!((&info(&raw, "")["microcode"], middle(&raw, "")), (&json!("f3dex"), [248, 0, 0]));
}

#[test]
fn a_model_that_turns_lighting_on_and_counts_no_lights_has_its_bounds() {
    let [unlit, lit] = ["", "gsSPSetGeometryMode(G_LIGHTING),"].map(|mode| info(&with(square(RED, mode)), ""));
    let bounds = |info: &Value| info["parts"][0]["bounds"].clone();
    assert!(bounds(&lit).is_array() && bounds(&lit) == bounds(&unlit), "{lit}");
}

#[test]
fn point_lights_choose_their_microcode() {
    let sandbox = with(square(RED, "gsSPSetGeometryMode(G_LIGHTING_POSITIONAL),"));
    assert_eq!((&info(&sandbox, "")["microcode"], middle(&sandbox, "")), (&json!("f3dzex-2.08i-non"), [248, 0, 0]));
}

#[test]
fn f3dex3_source_draws_unless_it_uses_a_feature_that_needs_the_binary() {
    let cull = |mode| format!("gsSPAlphaCompareCull(G_ALPHA_COMPARE_CULL_{mode}, 128),");
    let kept = with(square(RED, &cull("BELOW")));
    assert_eq!((&info(&kept, "")["microcode"], middle(&kept, "")), (&json!("f3dex3"), [248, 0, 0]));
    assert_eq!(middle(&with(square(RED, &cull("ABOVE"))), ""), BACKDROP);
    for feature in
        ["gsSPSetGeometryMode(G_PACKED_NORMALS),", "gsSPFresnel(1, 2),", "gsSPTriFan(0, 1, 2, -1, -1, -1, -1),"]
    {
        with(square(RED, feature)).run("render model.c", 2).says(&["f3dex3", "--ucode-text"]);
    }
}

#[test]
fn lines_and_sprites_need_their_binaries() {
    with(square(RED, "")).run("render model.c --ucode l3dex2-2.08", 2).says(&["--ucode-text"]);
    let sprite = "uObjSprite sprite; Gfx list[] = { gsSPObjSprite(&sprite), gsSPEndDisplayList() };".to_owned();
    with(sprite).run("render model.c", 2).says(&["G_OBJ_SPRITE", "--ucode-text"]);
}

#[test]
fn the_camera_takes_in_what_only_a_binary_draws() {
    let lines = square(RED, "").replace("gsSP1Triangle(0, 1, 2, 0), gsSP1Triangle(0, 2, 3, 0)", "gsSPLine3D(0, 2, 0)");
    let eye = |source: String, microcode: &str| {
        let options =
            gfxlens::OpenOptions { options: gfxlens::options([("ucode", microcode)]).unwrap(), ..Default::default() };
        let sandbox = with(source);
        let input = gfxlens::Input::open_with(&sandbox.path("model.c"), options).unwrap();
        let view = Default::default();
        input.model().unwrap().scene(&view).unwrap().lens().unwrap().eye
    };
    assert_eq!(eye(lines, "l3dex2-2.08"), eye(square(RED, ""), "f3dex2"));
}

#[test]
fn f3dlx_is_told_to_clip() {
    let sandbox = with(square(RED, ""));
    for (microcode, is_told) in [("f3dlx-1.23", true), ("f3dlx-0.95", true), ("f3dex-1.23", false)] {
        let state = sandbox.run(&format!("pick model.c 150,110 --ucode {microcode}"), 0).stdout;
        assert_eq!(state.contains("G_CLIPPING"), is_told, "{microcode}");
    }
}

#[test]
fn what_the_game_or_another_file_would_supply_is_named() {
    let white = "255, 255, 255, 255";
    let sandbox = with(square(white, LOAD));
    sandbox.write("texture.c", green_texture());
    sandbox.run("render model.c", 2).says(&["no file defines `tex`", "model.c:3"]);
    assert_eq!(middle(&sandbox, "texture.c"), [0, 248, 0]);
    assert!(sandbox.run("pick model.c texture.c 150,110", 0).stdout.contains("square (model.c:5)"));
    sandbox.run("render model.c --list sqare", 2).says(&["did you mean `square`?"]);

    let segments =
        LOAD.replace("tex,", "0x08000000,") + "gsSPDisplayList(0x09000000), gsSPMatrix(0x0D000040, G_MTX_LOAD),";
    let sandbox = with(green_texture() + &square(white, &segments));
    let advice = ["--bind 8=SYMBOL", "--bind 9=empty", "--bind 13=identity", "model.c:4"];
    sandbox.run("render model.c --keep-going", 2).says(&advice);
    assert_eq!(middle(&sandbox, "--bind 8=tex --bind 9=empty --bind 0xD=identity"), [0, 248, 0]);
}

#[test]
fn a_png_stands_for_its_include_but_only_within_the_models_folders() {
    let indexed = "gsDPLoadTLUT_pal16(0, pal), gsDPLoadTextureBlock_4b(tex, G_IM_FMT_CI, 16, 16, 0, 0, 0, 4, 4, 0, 0),";
    let array = |name: &str, file: &str| format!("u8 {name}[] = {{\n#include \"{file}\"\n}};\n");
    for (arrays, load) in [
        (array("tex", "actors/cat/fur.rgba16.inc.c"), LOAD),
        (array("tex", "fur.ci4.inc.c") + &array("pal", "fur.ci4.pal"), indexed),
    ] {
        let sandbox = with(arrays + &square("255, 255, 255, 255", load));
        let png = gfxlens::encode_png(&image::RgbaImage::from_pixel(16, 16, [0, 0, 255, 255].into()));
        ["fur.rgba16.png", "fur.ci4.png"].iter().for_each(|name| sandbox.write(name, &png));
        assert_eq!(middle(&sandbox, ""), [0, 0, 248]);

        sandbox.write("inner/model.c", array("tex", "../fur.rgba16.inc.c") + &square(RED, LOAD));
        sandbox.run("render inner/model.c", 2).says(&["`../fur.rgba16.png` lies outside", "give -I"]);
    }
}

#[test]
fn a_texture_that_is_missing_is_named_and_spoils_an_export() {
    let array = "u8 tex[] = {\n#include \"fur.rgba16.inc.c\"\n};\n";
    let sandbox = with(array.to_owned() + &square(RED, LOAD));
    for output in ["x.rdram", "x.rdp", "x.glb"] {
        sandbox.run(&format!("export model.c -o {output}"), 2).says(&["fur.rgba16.png"]);
        assert!(!sandbox.path(output).exists());
    }
    assert!(sandbox.run("lint model.c", 1).stdout.contains("fur.rgba16.png"));
}

#[test]
fn all_four_sides_come_with_the_notes_of_one() {
    let sandbox = with(LIGHTHOUSE);
    assert_eq!(sandbox.run("render model.c --all --size 8x8 -o out", 0).stderr.matches("--list picks").count(), 1);
}

#[test]
fn a_model_has_the_parallel_cameras() {
    let sandbox = with(square(RED, ""));
    sandbox.run("render model.c --camera isometric --rotate 180 --size 64x64 --vi off -o out.png", 0);
    let picture = sandbox.picture("out.png");
    let red_in = |x| (0..64).filter(|&y| picture[(x, y)].0[..2] == [255, 0]).count();
    // In perspective, the nearer edge of the square would be the longer one.
    assert!(red_in(20) > 30 && red_in(20).abs_diff(red_in(44)) <= 1, "{} and {}", red_in(20), red_in(44));
}

#[test]
fn the_tools_give_file_and_line() {
    let sandbox = with(LIGHTHOUSE);
    let line = |text: &str| 1 + LIGHTHOUSE.lines().position(|line| line.contains(text)).unwrap();
    assert!(
        sandbox.run("tree model.c", 0).stdout.contains(&format!("mat_bricks (model.c:{})", line("Gfx mat_bricks") + 1))
    );
    assert!(sandbox.run("tree model.c --callers band_tris", 0).stdout.contains("lighthouse_mesh"));
    let listing = sandbox.run("disasm model.c --list sea_mesh", 0).stdout;
    assert!(listing.contains("gsSPVertex(sea_vtx, 4, 0)") && listing.matches("[] = {").count() == 1, "{listing}");
    assert!(sandbox.run("disasm model.c --list mat_bricks", 0).stdout.contains("Gfx mat_bricks[] = {"));
    sandbox.run("export model.c -o model.glb", 0);
    sandbox.run("export model.c --textures textures", 0);
    assert!(sandbox.files("textures")[0].starts_with("bricks_ci4"));
    sandbox.run("render model.c --all -o sides", 0);
    assert_eq!(sandbox.files("sides/model"), ["e.png", "n.png", "s.png", "w.png"]);
    sandbox.run("lint model.c", 0);

    sandbox.write("edited.c", LIGHTHOUSE.replace("255, 230, 110", "110, 230, 255"));
    let edit = format!("edited.c:{}", line("255, 230, 110"));
    assert!(sandbox.run("diff model.c edited.c", 1).stdout.contains(&edit));
    sandbox.write("edited.c", LIGHTHOUSE.replace("sea_vtx, 4", "sea_vtx, 3"));
    let finding = format!("edited.c:{}", line("sea_vtx, 4") + 1);
    assert!(sandbox.run("lint edited.c --list sea_mesh", 1).stdout.contains(&finding));

    sandbox.run("test --init model.c -D SEA_ALPHA=255 --backdrop 000000 --update", 0);
    assert!(sandbox.run("test", 0).stdout.contains("5 passed"));
    sandbox.write("model.c", LIGHTHOUSE.replace("150\n", "100\n"));
    sandbox.run("test", 0);
    sandbox.write("model.c", LIGHTHOUSE.replace("255, 230, 110", "110, 230, 255"));
    // Goldens keep a digest of each list, so they name the list and not the command.
    let list = format!("lighthouse_mesh (model.c:{})", line("Gfx lighthouse_mesh") + 1);
    assert!(sandbox.run("test", 1).stdout.contains(&list));
}

#[test]
fn a_suite_reads_no_model_files_outside_its_project() {
    let (sandbox, elsewhere) = (with(square(RED, "")), with(green_texture()));
    for (key, path) in [("with", elsewhere.path("model.c")), ("include", elsewhere.path(""))] {
        sandbox.write(
            "gfxlens.toml",
            format!("input = 'model.c'\nmodel.{key} = ['{}']\nviews = [{{}}]\n", path.display()),
        );
        sandbox.run("test --update", 2).says(&["outside"]);
    }
}

#[test]
fn options_of_other_inputs_are_refused() {
    let sandbox = with(square(RED, ""));
    for (arguments, cause) in [
        ("render model.c --section 2", "--section does not apply to a model in C"),
        ("render model.c --entry 0", "it is for a save state or a memory image"),
        ("render model.c --eye 0,0,0 --look-at 0,0,0", "apart"),
        ("render model.c --whole", "--whole does not apply"),
        ("render model.c --camera top --clip 1,2", "--clip cannot be used with --camera"),
        ("views model.c", "no tracks"),
        ("render demo -D X", "it is for a model in C"),
        ("render demo --orbit 30", "it is for a model in C"),
        ("render demo --list 0 --list 8", "one --list"),
    ] {
        sandbox.run(arguments, 2).says(&[cause]);
    }
}
