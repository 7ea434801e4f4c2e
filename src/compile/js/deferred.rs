//! Compiling a deferred function, on its first call.

use super::analysis::{Summaries, analyse_deferred};
use super::hidden::Hidden;
use super::lower;
use crate::bytecode::{Constant, FunctionId, Language, Name, Unit};
use crate::compile::Settings;
use crate::compile::emitter::Emitter;
use crate::scope::Builder;
use crate::syntax::{Arena, Atoms, SyntaxError, js};

/// A unit whose function 0 takes the place of function `id` of `outer`.
pub fn deferred(outer: &Unit, id: FunctionId, settings: Settings) -> Result<Unit, SyntaxError> {
    let stand_in = &outer.functions[id as usize];
    let deferred = stand_in.deferred.as_ref().expect("only a deferred function has no code");
    let (arena, mut atoms, mut builder) =
        (Arena::default(), Atoms::new(), Builder::new(settings.mimics_v8));
    let hidden = Hidden::new(&mut atoms);
    let mut atom = |name: Name| match &outer.constants[name as usize] {
        Constant::String(text) => atoms.intern(text.units()),
        other => unreachable!("the emitter makes {other:?} no name"),
    };
    let variables = deferred.surroundings.iter().map(|&at| outer.surroundings[at as usize]);
    let variables: Vec<_> = variables.map(|(name, settled)| (atom(name), settled)).collect();
    let name = atom(stand_in.name);
    builder.enter_surroundings(&variables, deferred.environments);

    let (source, summaries) = (&outer.source, &mut Summaries::new(hidden));
    let place = (deferred.bookmark, settings.deferral);
    let parsed = js::parse_deferred(&arena, source, &mut atoms, place, summaries)?;
    let facts = analyse_deferred(parsed, &mut builder, &mut atoms, hidden);
    let plan = builder.finish(settings.policy)?;
    let mut emitter = Emitter::new(&plan, &mut atoms);
    lower::lower_deferred(parsed.0, &facts, &mut emitter);
    let (name, start) = (emitter.name(name), stand_in.span.start);
    emitter.notes.extend(outer.note_at(start).map(|note| (start, note.clone())));
    let mut unit = emitter.finish(source.clone(), Language::JavaScript, Vec::new())?;
    unit.functions[0].name = name;
    assert_eq!(unit.functions[0].capture_names.len(), stand_in.capture_names.len());
    Ok(unit)
}
