//! What the user should hear about a picture, though nothing is at fault.

use indexmap::{IndexMap, IndexSet};

use crate::text::joined;

/// Things that were chosen, made up or left out. Each is told once, however many scenes have it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    sentences: IndexSet<String>,
    /// Those of the sentences that tell of a fault outside the picture.
    warnings: IndexSet<String>,
    /// Each cause, with what is left out because of it.
    left_out: IndexMap<String, IndexSet<&'static str>>,
}

impl Notes {
    /// Of whole sentences.
    pub fn of(sentences: impl IntoIterator<Item = String>) -> Self {
        Self { sentences: sentences.into_iter().collect(), ..Self::default() }
    }

    /// Adds a sentence.
    pub fn add(&mut self, sentence: impl Into<String>) {
        self.sentences.insert(sentence.into());
    }

    /// Adds a sentence about a fault that does not stop the picture.
    pub fn warn(&mut self, sentence: String) {
        self.warnings.insert(sentence.clone());
        self.add(sentence);
    }

    /// Whether a sentence was added as a warning.
    pub fn is_warning(&self, sentence: &str) -> bool {
        self.warnings.contains(sentence)
    }

    /// Says that something is not drawn. All that has one cause makes one sentence.
    pub fn leave_out(&mut self, what: &'static str, cause: &str) {
        self.left_out.entry(cause.to_owned()).or_default().insert(what);
    }

    /// Adds those of another scene.
    pub fn merge(&mut self, other: &Self) {
        self.sentences.extend(other.sentences.iter().cloned());
        self.warnings.extend(other.warnings.iter().cloned());
        for (cause, things) in &other.left_out {
            self.left_out.entry(cause.clone()).or_default().extend(things);
        }
    }

    /// Everything as sentences.
    pub fn sentences(&self) -> Vec<String> {
        let left_out =
            self.left_out.iter().map(|(cause, things)| format!("Left out: {} ({cause}).", joined(things, ", ")));
        self.sentences.iter().cloned().chain(left_out).collect()
    }
}

impl FromIterator<Self> for Notes {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        let mut merged = Self::default();
        for notes in all {
            merged.merge(&notes);
        }
        merged
    }
}
