//! The arguments of an action, with their defaults and their `in`.

use itertools::Itertools;

use super::{Flow, Run, Scope, Stop};
use crate::{
    diagnostic::{Code, Problem},
    eval::{Fault, Style},
    program::{ActionCall, Datum, Term},
    source::Span,
    suggest::enumeration,
};

impl Run<'_> {
    /// Gives the action's scope its first locals. `previous` gets its caller's arguments where it is given no others.
    pub(super) fn bind_arguments(&mut self, call: &ActionCall, caller: &Scope, scope: &mut Scope) -> Flow {
        let (program, versions) =
            (self.program, scope.action.clone().map(|(_, versions)| versions).unwrap_or_default());
        for (position, argument) in call.arguments.iter().enumerate() {
            let own = caller.locals.get(position).filter(|_| call.is_previous);
            let default =
                program.first_of_versions(call.action, &versions, |it| it.body.get()?.defaults[position].as_ref());
            let value = match (argument, own, default) {
                (Some(argument), ..) => self.value(argument, caller)?,
                (None, Some(own), _) => own.clone(),
                (None, None, Some(default)) => self.value(default, scope)?,
                (None, None, None) => return Err(Stop::Failed(Fault::Broken, call.span)),
            };
            let allowed =
                program.first_of_versions(call.action, &versions, |it| it.body.get()?.allowed[position].as_ref());
            if let Some(allowed) = allowed.filter(|_| own != Some(&value)) {
                let (name, span) = (
                    &program[call.action].parameters[position].0.name,
                    argument.as_ref().map_or(call.span, |it| it.span),
                );
                for item in value.items().iter().filter(|item| **item != Datum::None) {
                    self.demand_allowed(name, item, span, allowed, scope)?;
                }
            }
            scope.locals.push(value);
        }
        Ok(())
    }

    fn demand_allowed(&mut self, name: &str, item: &Datum, span: Span, allowed: &Term, scope: &mut Scope) -> Flow {
        scope.locals.push(item.clone());
        let is_allowed = self.holds(allowed, scope)?;
        scope.locals.pop();
        if is_allowed {
            return Ok(());
        }
        let problem = self.ask(scope.this, span, |evaluator, frame| {
            let limits = evaluator.allowed_by(allowed, frame, &scope.locals);
            let mut words = |value: &Datum| evaluator.brief(value, Style::Words);
            let takes = match (limits.low.as_ref().map(&mut words), limits.high.as_ref().map(&mut words), &limits.list)
            {
                (Some(low), Some(high), _) => format!("{low} to {high}"),
                (Some(low), None, _) => format!("{low} or more"),
                (None, Some(high), _) => format!("{high} or less"),
                (.., Some(list)) if !list.items().is_empty() => {
                    format!("only {}", enumeration(list.items().iter().take(1000).map(&mut words).collect_vec(), "or"))
                }
                _ => "nothing at present".into(),
            };
            Ok(Problem::error(Code::NotAllowed, span, format!("`{name}` cannot be {}", words(item)))
                .note(format!("it takes {takes}")))
        })?;
        Err(Stop::Refused(Box::new(problem.related(allowed.span, "what is allowed"))))
    }
}
