//! State that differs: modes, colours, textures, matrices and lights, and what the game does to a list.

use gfxlens_gbi::Command;
use gfxlens_scene::contents::Motion;
use gfxlens_scene::text::{counted, joined};

use super::Sides;
use crate::explain::builder::Setter;
use crate::explain::clue::{Clue, MAX_EXCERPTS, Rank};
use crate::explain::flat::ROOT;
use crate::explain::live::Live;
use crate::explain::payload::{Payload, is_stand_in};
use crate::explain::stand_ins;
use crate::explain::states::StateChange;
use crate::inventory::Aspect;
use crate::{Cause, Excerpt};

/// Such as `render mode and combiner`.
fn names_of(change: &StateChange) -> String {
    let mut names: Vec<_> = change.aspects.iter().map(Aspect::name).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last.to_owned() } else { format!("{} and {last}", joined(names, ", ")) }
}

fn motion_of<'a>(live: &'a Live, setter: &Setter) -> Option<&'a Motion> {
    let command = setter.cause.origin()?.at.physical;
    live.inventory.contents.motions.iter().find(|(at, _)| *at == command).map(|(_, motion)| motion)
}

impl Sides<'_> {
    pub(super) fn state_changes(&self, changes: Vec<StateChange>) -> Vec<Clue> {
        let mut merged: Vec<StateChange> = Vec::new();
        for change in changes {
            match merged.iter_mut().rfind(|earlier| earlier.aspect == Aspect::Matrix) {
                Some(earlier) if self.builds_on_earlier_matrix(&change) => earlier.pairs.extend(change.pairs),
                _ => merged.push(change),
            }
        }
        merged.iter().map(|change| self.state_change(change)).collect()
    }

    fn builds_on_earlier_matrix(&self, change: &StateChange) -> bool {
        let command = self.new_setter(change, change.aspect).map(|it| it.cause.microcode.decode(it.cause.word));
        change.aspect == Aspect::Matrix
            && matches!(command, Some(Command::Matrix { load: false, .. } | Command::PopMatrix { .. }))
    }

    fn new_setter(&self, change: &StateChange, aspect: Aspect) -> Option<&Setter> {
        self.present.setter(self.new.run_of(change.pairs[0].1).setter(aspect)?, aspect)
    }

    fn old_setter(&self, change: &StateChange, aspect: Aspect) -> Option<(&Live, &Setter)> {
        let past = self.past?;
        Some((past, past.setter(self.old.run_of(change.pairs[0].0).setter(aspect)?, aspect)?))
    }

    fn state_change(&self, change: &StateChange) -> Clue {
        let drawing = self.new.visit_of(change.pairs[0].1);
        let setter = change.setters.1.zip(self.new_setter(change, change.aspect));
        let clue = if change.aspects.contains(Aspect::Motion) {
            self.animation(change, drawing)
        } else if change.aspect == Aspect::Mirroring {
            self.mirroring(change, drawing)
        } else if let Some((set, setter)) = setter
            && !change.is_dropped
        {
            self.edited_command(change, self.new.sets[set].visit, setter)
        } else {
            self.dropped_command(change, drawing)
        };
        let (old, new): (Vec<_>, Vec<_>) = change.pairs.iter().copied().unzip();
        self.showing(clue, drawing, &old, &new)
    }

    /// The first primitive that a change reaches, with what it now gets.
    pub(super) fn consequence(&self, change: &StateChange) -> Excerpt {
        let (present, primitive) = (self.present, change.pairs[0].1);
        let (name, cause) = (change.aspect.name(), present.sources.primitives[primitive].cause);
        let is_inherited = self.new.run_of(primitive).value(change.aspect) == Some(Aspect::INHERITED);
        let text = match self.new_setter(change, change.aspect) {
            Some(setter) if !is_inherited => match present.place_of(setter.cause).source {
                Some(source) => format!("this now has its {name} from {}: {}", source.brief(), setter.cause.text()),
                None => format!("this now has its {name} from {}", setter.cause.text()),
            },
            None if !is_inherited => format!("this has another {name}"),
            _ => format!("this now has whatever {name} the game has left"),
        };
        present.excerpt(present.place_of(cause), text)
    }

    /// A command that gives the old value, if a manifest is all there is and holds that value itself.
    fn stored_command(&self, change: &StateChange, aspect: Aspect) -> Option<String> {
        let microcode = self.present.sources.primitives[change.pairs[0].1].cause.microcode;
        aspect
            .command_text(self.old.run_of(change.pairs[0].0).value(aspect)?, microcode)
            .filter(|_| self.past.is_none())
    }

    fn quote_old_commands(&self, change: &StateChange) -> Vec<Excerpt> {
        let setters = change.aspects.iter().take(MAX_EXCERPTS).filter_map(|aspect| self.old_setter(change, aspect));
        setters.map(|(past, setter)| past.quote(setter.cause)).collect()
    }

    fn dropped_command(&self, change: &StateChange, drawing: usize) -> Clue {
        let partner = change.setters.0.and_then(|set| self.calls.partners[self.old.sets[set].visit]);
        let visit = partner.unwrap_or(drawing);
        let deed = if change.setters.0.is_some() { "no longer sets the" } else { "draws with another" };
        let summary = format!("{} {deed} {}", self.subject(visit), names_of(change));
        let mut clue = self.blaming(visit, Cause::Commands, summary);
        let mut consequence = self.consequence(change);
        if let Some(command) = self.stored_command(change, change.aspect) {
            consequence.text += &format!(", in place of {command}");
        }
        clue.excerpts = self.quote_old_commands(change);
        clue.excerpts.push(consequence);
        clue
    }

    fn edited_command(&self, change: &StateChange, visit: usize, setter: &Setter) -> Clue {
        let (present, subject) = (self.present, self.subject(visit));
        let summary = format!("{subject} sets another {}", names_of(change));
        let cause = if visit == ROOT && present.recording().scene.is_built() { Cause::Frame } else { Cause::Commands };
        let mut clue = self.blaming(visit, cause, summary);
        // A macro is many commands, and which of them differs first depends on what came before it.
        let place = present.place_of(setter.cause);
        clue.tag = match place.source {
            _ if cause == Cause::Frame => change.aspect.key().to_owned(),
            Some(source) => source.line.to_string(),
            None => place.address.to_string(),
        };

        if let Some(payload) = &setter.payload {
            clue.excerpts = self.quote_payload(change, payload);
            if change.aspect.is_texels() {
                return self.texels(change, setter, payload, &subject, clue);
            }
            if change.aspect.is_data() && cause != Cause::Frame {
                clue = Clue { cause: Cause::Data, tag: String::new(), ..clue }.at(payload.address);
            }
        }
        clue.excerpts.extend(self.quote_old_commands(change));
        for aspect in change.aspects.iter().take(MAX_EXCERPTS) {
            let Some(mut excerpt) = self.new_setter(change, aspect).map(|it| present.quote(it.cause)) else { continue };
            if let Some(command) = self.stored_command(change, aspect) {
                excerpt.text += &format!(", in place of {command}");
            }
            clue.excerpts.push(excerpt);
        }
        clue
    }

    /// The first byte that differs, or where the data starts. What the frame's own list stores has no place.
    fn quote_payload(&self, change: &StateChange, new: &Payload) -> Vec<Excerpt> {
        let present = self.present;
        if new.address.segment().number() == 0
            && present.recording().scene.is_built()
            && present.place(new.address).source.is_none()
        {
            return Vec::new();
        }
        let bytes = new.bytes(present.recording());
        let old =
            self.old_setter(change, change.aspect).and_then(|(past, setter)| Some((past, setter.payload.as_ref()?)));
        // Lights are loaded one by one, and the last command stands for them all.
        let text = match change.aspect {
            Aspect::Lights => "this light, or one that is set with it".to_owned(),
            _ => format!("among the {} from here", counted(bytes.len(), "byte")),
        };
        let roughly = vec![present.excerpt(present.place(new.address_of(0)), text)];
        let Some((past, old)) = old else { return roughly };
        let old_bytes = old.bytes(past.recording());
        let mut differing = old_bytes.iter().zip(&bytes).enumerate().filter(|(_, (then, now))| then != now);
        let Some((index, (then, now))) = differing.next() else { return roughly };
        let text = format!("byte {now:#04X}; {} of the {} loaded differ", 1 + differing.count(), bytes.len());
        vec![
            past.excerpt(past.place(old.address_of(index)), format!("byte {then:#04X}")),
            present.excerpt(present.place(new.address_of(index)), text),
        ]
    }

    fn texels(&self, change: &StateChange, setter: &Setter, payload: &Payload, subject: &str, mut clue: Clue) -> Clue {
        let (then, now) = (self.old.run_of(change.pairs[0].0), self.new.run_of(change.pairs[0].1));
        let names = then.texture().zip(now.texture()).filter(|_| change.aspect == Aspect::Texels);
        clue.cause = Cause::Texels;
        if let Some((old, new)) = names.filter(|(old, new)| old.symbol != new.symbol) {
            clue.summary = format!("{subject} loads the texture {} in place of {}", new.symbol, old.symbol);
            clue.excerpts = self.quote_old_commands(change);
            clue.excerpts.push(self.present.quote(setter.cause));
            // An edit to a track's list of textures shows in every list that loads one.
            return Clue { tag: format!("{} {}", old.symbol, new.symbol), span: 0..0, ..clue };
        }

        if let Some(clue) = then.texture().zip(now.texture()).and_then(|(old, new)| stand_ins::swap(old, new, &clue)) {
            return clue;
        }
        let scene = &self.present.recording().scene;
        let is_stand_in = is_stand_in(scene, payload.address);
        let name = scene.texture_symbol(payload.address);
        let kind = if is_stand_in { "stand-in texture" } else { "texture" };
        let values = || format!("{:?} {:?}", then.value(change.aspect), now.value(change.aspect));
        let called = name.clone().unwrap_or_else(|| format!("at {}", payload.address));
        clue.summary = format!("{subject} loads other texels, from the {kind} {called}");
        clue.excerpts.push(self.present.quote(setter.cause));
        let was_stand_in = then.texture().is_some_and(|old| old.is_stand_in);
        let rank = if is_stand_in && was_stand_in { Rank::SideEffect } else { Rank::Shared };
        Clue { rank, tag: name.unwrap_or_else(values), span: 0..0, ..clue }
    }

    fn animation(&self, change: &StateChange, drawing: usize) -> Clue {
        let (present, setter) = (self.present, self.new_setter(change, Aspect::Motion));
        let motion = setter.and_then(|setter| motion_of(present, setter)).map_or("no longer moves", |it| &it.text);
        let mut clue =
            self.blaming(drawing, Cause::Animation, format!("what {} draws {motion}", self.subject(drawing)));
        if let Some((past, setter)) = self.old_setter(change, Aspect::Motion) {
            let old = motion_of(past, setter);
            clue.excerpts.extend(old.map(|old| past.excerpt(past.place_of(setter.cause), &old.text)));
        }
        let in_a_list = setter.map(|setter| setter.cause).filter(|&cause| present.place_of(cause).source.is_some());
        let cause = in_a_list.unwrap_or(present.sources.primitives[change.pairs[0].1].cause);
        clue.excerpts.push(present.excerpt(present.place_of(cause), motion));
        let line = setter.and_then(|setter| motion_of(present, setter)?.line.as_deref());
        if let Some(line) = line {
            let place = crate::Place { source: Some(line.clone()), ..present.place_of(cause) };
            clue.excerpts.push(present.excerpt(place, "this says so"));
        }
        // One motion may move many lists, and each view starts with another of them.
        let values =
            [self.old.run_of(change.pairs[0].0), self.new.run_of(change.pairs[0].1)].map(|it| it.value(Aspect::Motion));
        Clue { tag: format!("{values:?}"), span: 0..0, ..clue }
    }

    fn mirroring(&self, change: &StateChange, drawing: usize) -> Clue {
        let summary = format!("mirror mode now draws {} otherwise", self.subject(drawing));
        let text = "whether it is mirrored depends on the segments of this command and of its vertices";
        let place = self.present.quote_primitive(change.pairs[0].1).place;
        Clue {
            excerpts: vec![self.present.excerpt(place, text)],
            span: 0..0,
            ..self.blaming(drawing, Cause::Mirror, summary)
        }
    }
}
