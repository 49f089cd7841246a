//! Changes to the lists that leave what is drawn as it was.

use std::fs;

use fastrand::Rng;
use regex_lite::Regex;

use crate::source::{Change, Line, lines_of};
use crate::uses::Uses;

const TRIES: usize = 200;

type Maker = fn(&Uses, &mut Rng) -> Option<Change>;

pub(crate) const KINDS: [(&str, Maker); 6] = [
    ("renamed", renamed),
    ("moved", moved),
    ("inlined", inlined),
    ("split", |uses, rng| split(uses, rng, "gsSPDisplayList({}), gsSPEndDisplayList(),")),
    ("split_by_a_branch", |uses, rng| split(uses, rng, "gsSPBranchList({}),")),
    ("needless_load_dropped", needless_load_dropped),
];

/// The first line of a list that has lines of its own.
fn any_list<'a>(uses: &'a Uses, rng: &mut Rng) -> Option<&'a Line> {
    (0..TRIES).find_map(|_| rng.choice(uses.lists.values()).filter(|list| list.array_lines().len() > 3))
}

fn renamed(uses: &Uses, rng: &mut Rng) -> Option<Change> {
    let list = (0..TRIES).find_map(|_| any_list(uses, rng).filter(|list| !uses.described.contains(&list.array)))?;
    let name = Regex::new(&format!(r"\b{}\b", list.array)).unwrap();
    let paths = fs::read_dir(list.file.parent()?).unwrap().map(|entry| entry.unwrap().path());
    let sources = paths.filter(|path| path.extension().is_some_and(|it| it == "c" || it == "h"));
    let rename = |line: String| name.replace_all(&line, "a_better_name").into_owned();
    let files = sources.map(|path| (path.clone(), lines_of(&path).into_iter().map(rename).collect())).collect();
    Some(Change { what: format!("renamed {}", list.array), files })
}

fn moved(uses: &Uses, rng: &mut Rng) -> Option<Change> {
    // One list of Yoshi Valley has no end, and runs on into the next.
    let stands_alone = |list: &&Line| {
        let (whole, lines) = (list.array_lines(), lines_of(&list.file));
        let last_command = |before: usize| lines[..before].iter().rfind(|line| line.trim().starts_with("gs"));
        [whole.start, whole.end].map(last_command).iter().flatten().all(|line| line.contains("gsSPEndDisplayList"))
    };
    let list = (0..TRIES).find_map(|_| any_list(uses, rng).filter(stands_alone))?;
    let mut lines = lines_of(&list.file);
    let definition: Vec<_> = lines.splice(list.array_lines(), [format!("extern Gfx {}[];", list.array)]).collect();
    lines.extend(definition);
    Some(Change { what: format!("moved {} to the end", list.array), files: vec![(list.file.clone(), lines)] })
}

/// Only within a file, since mirror mode goes by the segment.
fn inlined(uses: &Uses, rng: &mut Rng) -> Option<Change> {
    let call = Regex::new(r"^\s*gsSPDisplayList\((\w+)\),$").unwrap();
    (0..TRIES).find_map(|_| {
        let line = rng.choice(&uses.calls)?;
        let callee = uses.lists.get(&call.captures(&line.text())?[1]).filter(|callee| callee.file == line.file)?;
        let (whole, lines) = (callee.array_lines(), lines_of(&callee.file));
        let (end, body) = lines.get(whole.start + 1..whole.end - 1)?.split_last()?;
        let is_plain = end.trim() == "gsSPEndDisplayList()," && !body.concat().contains("gsSPCullDisplayList");
        (is_plain && !uses.described.contains(&callee.array)).then(|| line.replaced_by(body.to_vec()))
    })
}

/// `link` is what the first half ends with.
fn split(uses: &Uses, rng: &mut Rng, link: &str) -> Option<Change> {
    (0..TRIES).find_map(|_| {
        let list = any_list(uses, rng)?;
        let (whole, mut lines) = (list.array_lines(), lines_of(&list.file));
        let cut = rng.usize(whole.start + 2..whole.end - 1);
        if !lines[cut].trim_start().starts_with("gs") {
            return None;
        }
        let ending = [link.replace("{}", "second_half"), "};".to_owned(), "Gfx second_half[] = {".to_owned()];
        lines.splice(cut..cut, ending);
        lines.insert(whole.start, "extern Gfx second_half[];".to_owned());
        Some(Change { what: format!("split {} at line {cut}", list.array), files: vec![(list.file.clone(), lines)] })
    })
}

fn needless_load_dropped(uses: &Uses, rng: &mut Rng) -> Option<Change> {
    let line =
        (0..TRIES).find_map(|_| rng.choice(&uses.needless_loads).filter(|it| it.text().contains("gsDPLoadBlock(")))?;
    Some(line.replaced_by([]))
}
