//! Suites as a stranger might change them: they reach nothing outside their project.

mod common;

use common::Sandbox;
use gfxlens_testkit::write_ring_road;

/// Fills 8x8 pixels, as a list or as RDP commands.
const FILL: [u64; 5] =
    [0xFF10_0007_0010_0000, 0xED00_0000_0002_0020, 0xEF30_0000_0000_0000, 0xF700_0000_F801_F801, 0xF601_C01C_0000_0000];

/// A repository, with private files beside it and in its `.git`.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["repo/fill", "repo/.git/config", "private/key"] {
        sandbox.write(name, FILL.map(u64::to_be_bytes).as_flattened());
    }
    sandbox
}

fn write_suite(sandbox: &Sandbox, top: &str, view: &str) {
    sandbox.write("repo/tests/gfxlens.toml", format!("{top}\nviews = [{{ name = 'a', {view} }}]"));
}

const INSIDE: &str = "input = '../fill', rdp = '../fill'";

#[test]
fn a_suite_reads_no_private_file() {
    let sandbox = repository();
    let views = [
        "input = '../../private/key', rdp = '../fill'".to_owned(),
        format!("input = '{}', rdp = '../fill'", sandbox.path("private/key").display()),
        "input = '../fill', rdp = '../../private/key'".to_owned(),
        "input = '../.git/config', rdp = '../fill'".to_owned(),
        "input = 'demo', script = '../../private/key'".to_owned(),
        "input = 'demo', rom = '../../private/key'".to_owned(),
    ];
    for view in &views {
        write_suite(&sandbox, "", view);
        sandbox.run("test repo/tests --update", 2).says(&[
            "gfxlens.toml:2",
            "outside the suite's project",
            "--allow-path",
        ]);
    }
    write_suite(&sandbox, "", &views[0]);
    sandbox.run("test repo/tests --update --allow-path private", 0);
    write_suite(&sandbox, "", INSIDE);
    sandbox.run("test repo/tests", 0);
}

#[test]
fn tracks_may_lie_anywhere() {
    let sandbox = repository();
    write_ring_road(&sandbox.path("ring"), 0).unwrap();
    sandbox.run("pack ring -o ring.z64", 0);
    for input in ["ring", "ring/course.toml", "ring.z64"] {
        write_suite(&sandbox, "", &format!("input = '../../{input}'"));
        sandbox.run("test repo/tests --update", 0);
    }
}

#[test]
fn a_new_suite_runs_on_what_the_command_line_names() {
    let sandbox = repository();
    sandbox.run("test repo --init private/key --rdp repo/fill --update", 0).says(&["in later runs", "--allow-path"]);
    sandbox.run("test repo", 2);
}

#[test]
fn a_suite_writes_nothing_outside() {
    let sandbox = repository();
    for folder in ["../../private", "new/../../../private/new", "../.git/hooks"] {
        write_suite(&sandbox, &format!("goldens = '{folder}'"), INSIDE);
        sandbox.run("test repo/tests --update", 2).says(&["outside the suite's project"]);
    }
    assert_eq!([sandbox.files("private"), sandbox.files("repo/.git")], [["key"], ["config"]]);
}

#[test]
#[cfg(unix)]
fn links_count_as_what_they_lead_to() {
    let links = [
        ("fill", "private/key"),
        ("tests/gfxlens.toml", "private/key"),
        ("tests/goldens", "private"),
        ("tests/goldens/a.png", "private/key"),
        ("tests/goldens/gfxlens.hashes", "private/key"),
        ("tests/goldens/gfxlens.lists", "private/key"),
        ("report", "private"),
        ("report/gfxlens-pictures", "private"),
        ("report/junit.xml", "private/key"),
    ];
    for (link, target) in links {
        let sandbox = repository();
        let run = || {
            let mut command = sandbox.command("test tests --update --report report --junit report/junit.xml");
            command.current_dir(sandbox.path("repo")).output().unwrap()
        };
        write_suite(&sandbox, "", INSIDE);
        assert!(run().status.success());
        let link = sandbox.path("repo").join(link);
        std::fs::remove_file(&link).or_else(|_| std::fs::remove_dir_all(&link)).unwrap();
        std::os::unix::fs::symlink(sandbox.path(target), &link).unwrap();

        let (key, output) = (sandbox.read("private/key"), run());
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let is_refused = said.contains("outside the suite's project") || said.contains("leads through a link");
        assert!(output.status.code() == Some(2) && is_refused, "{}: {said}", link.display());
        assert_eq!((sandbox.files("private"), sandbox.read("private/key")), (vec!["key".to_owned()], key));
    }
}

#[test]
fn no_cut_in_a_stored_file_makes_a_changed_view_pass() {
    let sandbox = repository();
    write_suite(&sandbox, "store = 'hashes'", INSIDE);
    sandbox.run("test repo/tests --update", 0);
    sandbox.write("repo/fill", FILL.map(|word| (word & !0xF800_0000).to_be_bytes()).as_flattened());
    sandbox.run("test repo/tests", 1);
    for file in ["gfxlens.toml", "goldens/gfxlens.hashes", "goldens/gfxlens.lists"] {
        let name = format!("repo/tests/{file}");
        let whole = sandbox.read(&name);
        for len in (0..whole.len()).step_by(5) {
            sandbox.write(&name, &whole[..len]);
            let status = sandbox.command("test repo/tests").output().unwrap().status.code();
            // A manifest only explains.
            assert!(status == Some(1) || status == Some(2) && !file.ends_with("lists"), "{file} at {len}: {status:?}");
        }
        sandbox.write(&name, whole);
    }
}
