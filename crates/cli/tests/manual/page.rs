//! The Markdown pages.
//!
//! A block in `sh` or `console` runs as a [`Script`], unless it runs `cargo` and not `gfxlens`, or
//! `<!-- not run: REASON -->` stands before it. A block with a file's name after its language, as in `c dusk.c`, is that
//! file for the page's later scripts.

use std::path::PathBuf;

use gfxlens_testkit::Failed;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::common::in_repository;
use crate::script::Script;

const OUTSIDE_DOCS: [&str; 3] = ["README.md", "CHANGELOG.md", "testdata/conformance/README.md"];

#[derive(Default)]
pub(crate) struct Page {
    /// From the repository's root.
    name: String,
    blocks: Vec<Block>,
    links: Vec<String>,
    anchors: Vec<String>,
}

struct Block {
    line: usize,
    language: String,
    file: Option<String>,
    text: String,
    is_marked: bool,
}

impl Block {
    fn is_script(&self) -> bool {
        let runs = |program| self.text.lines().any(|line| line.starts_with(program));
        let is_cargos = runs("cargo ") && !runs("gfxlens ");
        ["sh", "console"].contains(&&*self.language) && !self.is_marked && !is_cargos
    }
}

impl Page {
    pub(crate) fn all() -> Vec<Self> {
        let docs = std::fs::read_dir(in_repository("docs")).unwrap();
        let docs = docs.map(|file| format!("docs/{}", file.unwrap().file_name().display()));
        docs.filter(|name| name.ends_with(".md")).chain(OUTSIDE_DOCS.map(str::to_owned)).map(Self::read).collect()
    }

    fn read(name: String) -> Self {
        let markdown = std::fs::read_to_string(in_repository(&name)).unwrap();
        let mut page = Self { name, ..Self::default() };
        let (mut text, mut is_marked) = (String::new(), false);
        let mut fence = String::new();
        for (event, range) in Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Html(comment) => is_marked |= comment.starts_with("<!-- not run: "),
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into())
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    fence = if let CodeBlockKind::Fenced(words) = kind { words.into() } else { String::new() };
                }
                Event::End(TagEnd::CodeBlock) => {
                    let mut words = fence.split_whitespace().map(str::to_owned);
                    page.blocks.push(Block {
                        line: markdown[..range.start].lines().count() + 1,
                        language: words.next().unwrap_or_default(),
                        file: words.next(),
                        text: text.clone(),
                        is_marked: std::mem::take(&mut is_marked),
                    });
                }
                _ => {}
            }
        }
        page
    }

    pub(crate) fn scripts(&self) -> Vec<Script> {
        let (mut scripts, mut files) = (Vec::new(), Vec::new());
        for block in &self.blocks {
            files.extend(block.file.clone().map(|name| (name, block.text.clone())));
            if block.is_script() {
                scripts.push(Script::new(format!("{}:{}", self.name, block.line), &block.text, files.clone()));
            }
        }
        scripts
    }

    fn path(&self) -> PathBuf {
        in_repository(&self.name).canonicalize().unwrap()
    }

    fn reaches(&self, link: &str, pages: &[Self]) -> bool {
        let (file, anchor) = link.split_once('#').map_or((link, None), |(file, anchor)| (file, Some(anchor)));
        let target = if file.is_empty() { self.path() } else { self.path().with_file_name(file) };
        let Ok(target) = target.canonicalize() else { return false };
        let has = |anchor| pages.iter().any(|page| page.path() == target && page.anchors.iter().any(|it| it == anchor));
        anchor.is_none_or(has)
    }
}

/// The name that GitHub gives to a heading.
fn anchor(heading: &str) -> String {
    let is_dropped = |character: char| !character.is_alphanumeric() && !" -_".contains(character);
    heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")
}

/// Fails with all the faults, if there are any.
pub(crate) fn none_of(faults: impl IntoIterator<Item = String>) -> Result<(), Failed> {
    let faults: Vec<_> = faults.into_iter().collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

pub(crate) fn links_lead_somewhere() -> Result<(), Failed> {
    let pages = Page::all();
    let links = pages.iter().flat_map(|page| page.links.iter().map(move |link| (page, link)));
    let broken = links.filter(|(page, link)| !link.starts_with("https://") && !page.reaches(link, &pages));
    none_of(broken.map(|(page, link)| format!("{}: {link} leads nowhere", page.name)))
}

pub(crate) fn the_readme_lists_every_page() -> Result<(), Failed> {
    let links = Page::read("README.md".to_owned()).links;
    let names = Page::all().into_iter().map(|page| page.name);
    none_of(names.filter(|name| name.starts_with("docs/") && !links.contains(name)))
}

pub(crate) fn commands_run_or_are_marked() -> Result<(), Failed> {
    let mut faults = Vec::new();
    for page in Page::all() {
        let unnamed = page.blocks.iter().filter(|block| block.language.is_empty());
        faults.extend(unnamed.map(|block| format!("{}:{}: give the block a language", page.name, block.line)));
        for script in page.scripts() {
            let foreign = script.lines().filter(|line| !line.starts_with("gfxlens "));
            faults.extend(foreign.map(|line| format!("{}: `{line}` cannot run here; mark its block", page.name)));
        }
    }
    none_of(faults)
}
