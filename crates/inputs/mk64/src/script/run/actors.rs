//! The commands that define and place actors.

use std::collections::BTreeMap;

use gfxlens_gbi::memory::SegmentedAddr;

use super::{Fault, Machine, Placement};
use crate::description::{ActorKind, Actors, Banner, ById, Place, Shadow};
use crate::formats::{Record, RestingSpawn, Spawn};
use crate::script::routines::SPAWNERS;
use crate::script::{Command, derive};

const MAX_PLACEMENTS: usize = 4096;
/// The game has room for 100. A frame calls each list of each actor, so these two bound its work.
const MAX_ACTORS: usize = 16_384;
const MAX_MODEL_LISTS: usize = 64;

impl Machine<'_> {
    pub(super) fn set_banner(&mut self, pos: [f32; 3], lists: [SegmentedAddr; 2]) {
        let track = &mut self.loaded.track;
        track.banner = Some(Banner { pos, fog: None });
        track.models.banner = Some(lists.map(Place::from));
        track.models.fogged_banner = Some(lists.map(Place::from));
    }

    pub(super) fn define_actor(&mut self, kind: ActorKind, range: f32, yaw: u16) {
        self.loaded.track.spawns.push(Actors {
            kind,
            at: None,
            pos: None,
            yaw,
            range,
            players: None,
            lists: ById::default(),
            shadow: None,
            palette: false,
            frames: None,
            near_views: None,
            spin: None,
            circle: None,
            two_sided_from: None,
            still_ids: None,
        });
    }

    pub(super) fn last_actor_index(&self) -> Result<usize, Fault> {
        self.loaded.track.spawns.len().checked_sub(1).ok_or(Fault::Orphan("an `actor` command"))
    }

    pub(super) fn last_actor(&mut self) -> Result<&mut Actors, Fault> {
        let index = self.last_actor_index()?;
        Ok(&mut self.loaded.track.spawns[index])
    }

    pub(super) fn add_actor_list(&mut self, id: Option<i16>, list: SegmentedAddr) -> Result<(), Fault> {
        let lists = &mut self.last_actor()?.lists;
        if id.is_some() && matches!(lists, ById::Any(lists) if lists.is_empty()) {
            *lists = ById::Each(BTreeMap::new());
        }
        let lists = match (lists, id) {
            (ById::Any(lists), None) => lists,
            (ById::Each(by_id), Some(id)) => by_id.entry(id.to_string()).or_default(),
            _ => return Err(Fault::MixedLists),
        };
        if list.0 != 0 {
            lists.push(list.into());
        }
        if lists.len() > MAX_MODEL_LISTS { Err(Fault::Limit("64 lists in the model of an actor")) } else { Ok(()) }
    }

    pub(super) fn set_shadow(&mut self, range: f32, scale: f32) -> Result<(), Fault> {
        self.last_actor()?.shadow = Some(Shadow { range, scale: ById::Any(scale), lift: None });
        Ok(())
    }

    pub(super) fn last_shadow(&mut self) -> Result<&mut Shadow, Fault> {
        self.last_actor()?.shadow.as_mut().ok_or(Fault::Orphan("an `actor_shadow` command"))
    }

    pub(super) fn scale_shadow(&mut self, id: i16, scale: f32) -> Result<(), Fault> {
        match &mut self.last_shadow()?.scale {
            ById::Each(by_id) => drop(by_id.insert(id.to_string(), scale)),
            any => *any = ById::Each([(id.to_string(), scale)].into()),
        }
        Ok(())
    }

    pub(super) fn spawn_array(&mut self, actor: usize, at: SegmentedAddr) -> Result<(), Fault> {
        let (spawns, size) = match self.loaded.track.spawns[actor].kind {
            ActorKind::Jungle => {
                (self.array(at)?.into_iter().map(|RestingSpawn(spawn)| spawn).collect(), RestingSpawn::SIZE)
            }
            _ => (self.array(at)?, Spawn::SIZE),
        };
        self.loaded.track.spawns[actor].at = Some(at.into());
        self.spawn(Placement { actor, spawns, array: Some((at, size)) })
    }

    pub(super) fn spawn(&mut self, Placement { actor, mut spawns, array }: Placement) -> Result<(), Fault> {
        if self.loaded.spawns.len() == MAX_PLACEMENTS {
            return Err(Fault::Limit("4,096 placements"));
        }
        self.actors_placed += spawns.len();
        if self.actors_placed > MAX_ACTORS {
            return Err(Fault::Limit("16,384 actors"));
        }
        for spawn in &mut spawns {
            self.reflect(&mut spawn.position);
        }
        self.effect = format!("{}: {}", self.loaded.track.spawns[actor].kind.plural(), spawns.len());
        self.loaded.spawns.push(Placement { actor, spawns, array });
        Ok(())
    }

    /// One of the game's spawners, by its usual item id. It places the script's last actor of its kinds, or else the
    /// retail track's.
    ///
    /// Without an array it takes the one that the game passes on this track.
    pub(in crate::script) fn spawn_as_the_game(&mut self, item: u8, array: Option<SegmentedAddr>) -> Result<(), Fault> {
        let kinds = SPAWNERS[usize::from(item)].kinds;
        let is_meant = |actors: &Actors| kinds.contains(&actors.kind);
        let retail = self.setting.slot.spawns.iter().find(|actors| is_meant(actors));
        if let Some(retail) = retail.filter(|_| !self.loaded.track.spawns.iter().any(is_meant)) {
            let commands = derive::actor(self.setting.slot, retail, self.setting.origin.symbols());
            let commands = commands.map_err(|error| Fault::Routine(error.to_string()))?;
            for command in &commands {
                self.execute(command)?;
            }
        }
        let actor = self.loaded.track.spawns.iter().rposition(is_meant).ok_or(Fault::NoActor(kinds[0].plural()))?;
        let games_own = || derive::address(retail?.at.as_ref()?, self.setting.origin.symbols()).ok();
        let lacking = "this routine needs an array, and the course has none of its own; use `place`";
        let array = array.or_else(games_own).ok_or_else(|| Fault::Routine(lacking.to_owned()))?;
        self.loaded.declarations.push(Command::Place { item, at: array });
        self.spawn_array(actor, array)
    }
}
