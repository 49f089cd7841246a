//! The commands for the parts of a description that say how things move.

use super::Command;
use crate::description::{Actors, Circle, Span};

/// What completes an actor, after its shadow.
pub(crate) fn manner(actors: &Actors) -> impl Iterator<Item = Command> {
    let commands = [
        actors.players.map(|Span { first, last }| Command::ActorPlayers { first, last }),
        actors.spin.map(|step| Command::ActorSpin { step }),
        actors.circle.map(|Circle { radius, step, phase }| Command::ActorCircle { phase, radius, step }),
        actors.two_sided_from.map(|from| Command::ActorTwoSided { from }),
        actors.still_ids.map(|Span { first, last }| Command::ActorStillIds { first, last }),
        actors.shadow.as_ref().and_then(|shadow| shadow.lift).map(|height| Command::ActorShadowLift { height }),
    ];
    commands.into_iter().flatten()
}
