//! What a function of the game does on one track: its statements, less the cases for other tracks.

use std::ops::Range;

use gfxlens_c_source::Code;

use super::code::after_token;

const TRACK_SWITCH: &[&str] = &["switch", "(", "gCurrentCourseId", ")", "{"];
/// Deeper statements are taken as plain tokens, which bounds the recursion.
const MAX_DEPTH: usize = 100;

/// Braces are where the meaning has them, whether or not they are written.
pub(super) enum Fragment {
    Open,
    Close,
    /// A simple statement, a label, or the head of an `if` or a loop.
    Tokens(Range<usize>),
}

/// `case` is the track's constant.
pub(super) fn outline(code: &Code, body: Range<usize>, case: &str) -> Vec<Fragment> {
    let mut reader = Reader { code, case, next: body.start, end: body.end, fragments: Vec::new() };
    reader.statement(0);
    reader.fragments
}

struct Reader<'a> {
    code: &'a Code,
    case: &'a str,
    next: usize,
    end: usize,
    fragments: Vec<Fragment>,
}

impl Reader<'_> {
    fn is_at(&self, spellings: &[&str]) -> bool {
        self.code.has_at(self.next, spellings)
    }

    fn is_in_block(&self) -> bool {
        self.next < self.end && !self.is_at(&["}"])
    }

    /// Moves past the next `last` that is in no brackets.
    fn skip_through(&mut self, last: &str) {
        while self.is_in_block() {
            let is_last = self.is_at(&[last]);
            self.next = after_token(self.code, self.next);
            if is_last {
                return;
            }
        }
    }

    /// Reads one, and tells whether it is sure to leave the case that it is in.
    fn statement(&mut self, depth: usize) -> bool {
        let (start, may_nest) = (self.next, depth < MAX_DEPTH);
        match self.code.spelling(start) {
            b";" => self.next += 1,
            b"{" if may_nest => {
                self.next += 1;
                let mut leaves = false;
                while self.is_in_block() {
                    leaves |= self.statement(depth + 1);
                }
                self.next += 1;
                return leaves;
            }
            b"switch" if may_nest && self.is_at(TRACK_SWITCH) => self.own_case(depth + 1),
            keyword @ (b"if" | b"for" | b"while" | b"switch") if may_nest => {
                self.with_body(after_token(self.code, start + 1), depth);
                if keyword == b"if" && self.is_at(&["else"]) {
                    self.with_body(self.next + 1, depth);
                }
            }
            b"do" if may_nest => self.with_body(start + 1, depth),
            first => {
                self.skip_through(if matches!(first, b"case" | b"default") { ":" } else { ";" });
                self.fragments.push(Fragment::Tokens(start..self.next));
                return matches!(first, b"break" | b"return");
            }
        }
        false
    }

    /// Reads a head, and the statement that it governs.
    fn with_body(&mut self, end_of_head: usize, depth: usize) {
        self.fragments.extend([Fragment::Tokens(self.next..end_of_head), Fragment::Open]);
        self.next = end_of_head;
        self.statement(depth + 1);
        self.fragments.push(Fragment::Close);
    }

    /// Keeps of a switch on the track only what runs for this one.
    fn own_case(&mut self, depth: usize) {
        self.next += TRACK_SWITCH.len();
        let first = self.fragments.len();
        let (mut own, mut default, mut exits) = (None, None, Vec::new());
        while self.is_in_block() {
            if self.is_at(&["case", self.case, ":"]) {
                own = Some(self.fragments.len());
            } else if self.is_at(&["default"]) {
                default = Some(self.fragments.len());
            }
            if self.is_at(&["case"]) || self.is_at(&["default"]) {
                self.skip_through(":");
            } else if self.statement(depth) {
                exits.push(self.fragments.len());
            }
        }
        self.next += 1;
        let start = own.or(default).unwrap_or(self.fragments.len());
        if let Some(&end) = exits.iter().find(|&&exit| exit > start) {
            let ends_with_break =
                matches!(&self.fragments[end - 1], Fragment::Tokens(last) if self.code.has_at(last.start, &["break"]));
            self.fragments.truncate(end - usize::from(ends_with_break));
        }
        self.fragments.drain(first..start);
    }
}
