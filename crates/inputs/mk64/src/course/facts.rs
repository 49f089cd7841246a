//! What the game reads of a track beside its lists.

use std::collections::{BTreeMap, HashMap};

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::contents::{Fact, Spot, Topic, float_bits};

use super::props::ReadyProp;
use super::surface::{MeshPart, surface};
use super::{Course, reflect};
use crate::description::{Color, Pass, Place, Prop, Step};
use crate::formats::{PathPoint, Record, SurfaceRecord, addresses_from, point, words};
use crate::script::{Command, DeriveError, Placement, describe};

impl Course {
    /// In the order in which the game has them.
    pub(crate) fn unlisted_facts(&self) -> Vec<Fact> {
        let mut facts: Vec<_> = self.mesh_parts.iter().map(|part| self.surface_fact(part)).collect();
        facts.extend((0..self.paths.len()).map(|index| self.path_fact(index)));
        facts.extend(self.placements.iter().map(|placement| self.spawn_fact(placement)));

        let track = &self.track;
        let in_this_mode = |position| reflect(position, self.mirror).into();
        // A start that the track does not name is our guess, and follows from the rest.
        if let Some(start) = track.start {
            let spots = vec![Spot::point(in_this_mode(start.pos), start.yaw.into(), None)];
            facts.push(Fact { spots, ..self.fact(Topic::Start, "start", "the start".to_owned(), Vec::new()) });
        }
        if let Some(banner) = track.banner {
            let spots = vec![Spot::point(in_this_mode(banner.pos), 0, None)];
            facts.push(Fact { spots, ..self.fact(Topic::Spawn, "banner", "the banner".to_owned(), Vec::new()) });
        }
        let sky = track.sky.map(|Color([red, green, blue])| i32::from_be_bytes([0, red, green, blue]));
        facts.push(self.fact(Topic::Setting, "sky", "the colours of the sky".to_owned(), sky.into()));
        for (key, distance) in [("near", track.near), ("far", track.far)] {
            let text = format!("the {key} plane, at {distance}");
            facts.push(self.fact(Topic::Setting, key, text, vec![float_bits(distance)]));
        }
        for pass in Pass::ALL {
            let (key, steps) = (pass.key(), track.pass(pass));
            let conditional = steps.iter().filter(|step| step.depends_on_position() || step.players.is_some());
            let mut conditions: Vec<_> = conditional.map(|step| self.condition_of(step)).collect();
            conditions.dedup();
            for settings in conditions {
                facts.push(self.fact(Topic::Setting, key, format!("a condition in the {key} pass"), settings));
            }
        }
        // Views draw each model once, and so do not say where the ids of one end and those of the next begin.
        for group in &self.scenery.groups {
            let first_ids: Vec<_> = group.samples.iter().skip(1).map(|sample| sample.id.into()).collect();
            if !first_ids.is_empty() {
                let text = format!("which ids of the {} share a model", group.kind.plural());
                facts.push(self.fact(Topic::Setting, "spawns", text, first_ids));
            }
        }
        for ready in &self.scenery.props {
            facts.extend(self.prop_facts(ready));
        }
        if let Some(sprites) = &track.sky_sprites {
            let settings = fact_words(describe::sky_sprites(sprites, &zero_address));
            facts.push(self.fact(Topic::Setting, "sky_sprites", "the sky's clouds or stars".to_owned(), settings));
        }
        facts
    }

    /// Its copies with all their motions and conditions, its route, and its animations.
    fn prop_facts(&self, ready: &ReadyProp) -> Vec<Fact> {
        let prop = &self.track.props[ready.index];
        let fact = |topic, text, settings| self.fact(topic, "props", text, settings);
        let mut facts = vec![fact(
            Topic::Setting,
            format!("where the {} are and how they move", prop.name),
            fact_words(describe::prop(&nameless(prop), &zero_address)),
        )];
        let route = prop.route.as_ref().and_then(|route| route.path.address);
        // A driving line has a fact of its own, and an edit to it is one cause.
        if let Some(line) = self.track.paths.iter().position(|path| route.is_some() && path.address == route) {
            facts.push(fact(Topic::Setting, format!("which line the {} follow", prop.name), vec![line as i32]));
        } else if let Some(at) = route {
            let points = ready.path.iter().zip(records_in(Some((at, PathPoint::SIZE))));
            let spots = points.map(|(&point, at)| Spot::point(point.into(), 0, at)).collect();
            facts.push(Fact {
                at: Some(at),
                spots,
                ..fact(Topic::Path, format!("the route of the {}", prop.name), Vec::new())
            });
        }
        for (part, armature) in prop.parts.iter().zip(&ready.armatures) {
            let Some((skeleton, armature)) = part.skeleton.as_ref().zip(armature.as_ref()) else { continue };
            let animation =
                fact(Topic::Setting, format!("the animation of the {}", prop.name), armature.fact_words().collect());
            facts.push(Fact { at: skeleton.clips.address, ..animation });
        }
        facts
    }

    /// Where the camera and the kart must be for a step, in which views of either mode it is taken, and for how many.
    fn condition_of(&self, step: &Step) -> Vec<i32> {
        let mut numbers = vec![step.camera_outside.into()];
        for height in [step.camera_below, step.kart_above] {
            numbers.extend([height.is_some().into(), float_bits(height.unwrap_or_default())]);
        }
        for is_mirrored in [false, true] {
            numbers.extend(self.table_views().map(|entry| i32::from(step.is_for(entry, is_mirrored))));
        }
        numbers.extend(step.players.iter().flat_map(|it| [it.first, it.last].map(i32::from)));
        numbers
    }

    /// One without a place. `key` is that of the description which gives it.
    fn fact(&self, topic: Topic, key: &str, text: String, settings: Vec<i32>) -> Fact {
        Fact { topic, text, settings, at: None, line: self.key_lines.get(key).cloned(), spots: vec![Spot::default()] }
    }

    fn surface_fact(&self, &MeshPart { record, at, ref faces }: &MeshPart) -> Fact {
        let text = match record.section {
            SurfaceRecord::NO_SECTION => format!("{} in no section", surface(record.surface)),
            section => format!("{} in section {section}", surface(record.surface)),
        };
        // These two have done their work once the faces are chosen.
        let flags = record.flags & !(SurfaceRecord::NO_FLOORS | SurfaceRecord::NO_WALLS);
        let text = if flags == 0 { text } else { format!("{text}, with flags {flags:#06X}") };
        let settings = vec![record.surface.into(), record.section.into(), flags.into()];
        let spots = self.mesh.faces[faces.clone()].iter().map(|face| Spot {
            corners: face.corners.map(Into::into),
            detail: face.flag.into(),
            at: Some(face.command),
        });
        Fact { at, spots: spots.collect(), ..self.fact(Topic::Surface, "surface_lists", text, settings) }
    }

    fn path_fact(&self, index: usize) -> Fact {
        let at = self.track.paths.get(index).and_then(|path| path.address);
        let points = self.paths[index].iter().zip(records_in(at.map(|at| (at, PathPoint::SIZE))));
        let spots = points.map(|(point, at)| Spot::point(point.place().into(), point.section.into(), at));
        let fact = self.fact(Topic::Path, "paths", format!("driving line {}", index + 1), vec![index as i32]);
        Fact { at, spots: spots.collect(), ..fact }
    }

    fn spawn_fact(&self, &Placement { actor, ref spawns, array }: &Placement) -> Fact {
        let actors = &self.track.spawns[actor];
        let shadow_range = actors.shadow.as_ref().map_or(0.0, |shadow| shadow.range);
        let mut settings =
            vec![actors.kind as i32, actors.yaw.into(), float_bits(actors.range), float_bits(shadow_range)];
        settings.extend(actors.players.iter().flat_map(|it| [it.first, it.last].map(i32::from)));
        // The samples of a view show the rest of a manner.
        let (manner, usual) = (actors.manner(), actors.kind.manner());
        if (manner.spin, manner.circle) != (usual.spin, usual.circle) {
            settings.push(manner.spin.into());
            settings.extend(manner.circle.iter().flat_map(|it| [it.radius, it.step, it.phase.into()].map(float_bits)));
        }
        if manner.still_ids != usual.still_ids {
            settings.extend(manner.still_ids.iter().flat_map(|it| [it.first, it.last].map(i32::from)));
        }
        let spawns = spawns.iter().zip(records_in(array)).filter(|(spawn, _)| actors.lists.get(spawn.id).is_some());
        let spots = spawns.map(|(spawn, at)| Spot::point(point(spawn.position).into(), spawn.id.into(), at));
        let key = if array.is_some() { "spawns" } else { "fixed" };
        let fact = self.fact(Topic::Spawn, key, format!("the {}", actors.kind.plural()), settings);
        Fact { spots: spots.collect(), ..fact }
    }
}

/// No address goes into a fact.
fn zero_address(_: &Place) -> Result<SegmentedAddr, DeriveError> {
    Ok(SegmentedAddr(0))
}

/// A prop with numbers for names, and only the timelines that it plays, in the order of their first use.
fn nameless(prop: &Prop) -> Prop {
    let mut plain = Prop { name: "prop".to_owned(), timelines: BTreeMap::new(), ..prop.clone() };
    let mut numbers = HashMap::new();
    for name in plain.copies.iter_mut().flat_map(|copy| &mut copy.plays) {
        let next = numbers.len().to_string();
        let number: &String = numbers.entry(name.clone()).or_insert(next);
        plain.timelines.entry(number.clone()).or_insert_with(|| prop.timelines[name].clone());
        name.clone_from(number);
    }
    for part in &mut plain.parts {
        // Views cover what the lists issue, however it is divided among them.
        part.calls.truncate(1);
    }
    plain
}

/// The words of some commands, which no release changes.
fn fact_words(commands: Result<Vec<Command>, DeriveError>) -> Vec<i32> {
    let commands = commands.expect("they have come from a script");
    let bytes: Vec<u8> = commands.iter().flat_map(Command::encode).collect();
    words(&bytes).map(u32::cast_signed).collect()
}

/// The address of each record, or without an array `None` for ever.
fn records_in(array: Option<(SegmentedAddr, usize)>) -> impl Iterator<Item = Option<SegmentedAddr>> {
    let addresses = array.into_iter().flat_map(|(first, size)| addresses_from(first, size));
    addresses.map(Some).chain(std::iter::repeat(None))
}
