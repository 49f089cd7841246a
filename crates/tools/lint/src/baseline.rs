//! The findings that a project has accepted, so that only new ones count.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Finding, Lint};

const VERSION: u32 = 1;

/// How many findings of each identity are accepted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline(BTreeMap<Identity, usize>);

/// What stays the same of a finding when lines and addresses shift around it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Identity {
    track: Option<String>,
    /// A name, so that a file still opens once a lint is gone.
    lint: String,
    /// The array or the function, or without source the list's address.
    place: String,
    /// The line without white space, or else the command or the message.
    text: String,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    count: usize,
}

/// Why a text is no baseline.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum BaselineError {
    #[error("it is no baseline: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("it has version {0}, and this gfxlens reads version {VERSION}; upgrade gfxlens")]
    Version(u32),
}

/// The check of a track may stop at either of these, so to accept one would hide whatever comes later.
fn can_be_accepted(finding: &Finding) -> bool {
    !matches!(finding.lint, Lint::RunawayList | Lint::Unpackable)
}

impl Identity {
    fn of(finding: &Finding) -> Self {
        let (place, text) = match (&finding.command, &finding.line) {
            (Some(command), _) => {
                let place = command.calls.first().filter(|_| !command.is_the_games).map(|site| match &site.source {
                    Some(source) => source.symbol.clone(),
                    None => site.list.to_string(),
                });
                (place.unwrap_or_default(), command.excerpt.as_ref().unwrap_or(&command.text))
            }
            (None, Some(line)) => (line.source.symbol.clone(), line.excerpt.as_ref().unwrap_or(&finding.message)),
            (None, None) => (String::new(), &finding.message),
        };
        let mut text: String = text.split_whitespace().collect();
        if let Some(hash) = finding.line.as_ref().and_then(|line| line.code_hash) {
            text += &format!("#{hash:08x}");
        }
        Self { track: finding.track.clone(), lint: finding.lint.name().to_owned(), place, text }
    }
}

impl Baseline {
    /// One that accepts these findings. It leaves out those that would hide others.
    pub fn of(findings: &[Finding]) -> Self {
        let mut baseline = Self::default();
        for finding in findings.iter().filter(|finding| can_be_accepted(finding)) {
            *baseline.0.entry(Identity::of(finding)).or_default() += 1;
        }
        baseline
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(text: &str) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        match serde_json::from_str(text)? {
            Header { version: VERSION } => {}
            Header { version } => return Err(BaselineError::Version(version)),
        }
        let File { findings, .. } = serde_json::from_str(text)?;
        Ok(Self(findings.into_iter().map(|Entry { identity, count }| (identity, count)).collect()))
    }

    /// It is sorted, so that it changes little from one commit to the next.
    pub fn to_json(&self) -> String {
        let findings = self.0.iter().map(|(identity, &count)| Entry { identity: identity.clone(), count }).collect();
        serde_json::to_string_pretty(&File { version: VERSION, findings }).expect("it has only text and numbers") + "\n"
    }

    /// Takes the accepted findings out, and tells how many they were. Like findings beyond the accepted count stay.
    pub fn remove_accepted(mut self, findings: &mut Vec<Finding>) -> usize {
        let before = findings.len();
        findings.retain(|finding| match self.0.get_mut(&Identity::of(finding)) {
            Some(left) if *left > 0 && can_be_accepted(finding) => {
                *left -= 1;
                false
            }
            _ => true,
        });
        before - findings.len()
    }
}
