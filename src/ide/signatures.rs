//! What the function, the entry or the action whose arguments are being typed takes.

use std::ops::Range;

use itertools::Itertools;

use super::{
    Workspace,
    analysis::Document,
    built_ins::{BuiltInFunction, built_in_functions},
    open_call::OpenCall,
};
use crate::{
    program::{About, ActionId, DefinitionId, EntryId, Owner, Program, Role, Symbol, Type},
    source::{Origin, Span},
    text::shorten,
    words::one_line,
};

/// A call as it is declared.
pub(crate) struct Signature {
    /// One line, such as `hurt(amount: Int in 0.. = 1)`.
    pub text: String,
    /// Its `##` lines, or else its label.
    pub description: Option<String>,
    pub parameters: Vec<Parameter>,
    /// The position of the parameter that the cursor is at, unless there is no such parameter.
    pub active: Option<usize>,
}

/// A parameter or an option.
pub(crate) struct Parameter {
    /// Its bytes in the signature's text.
    pub range: Range<usize>,
    pub description: Option<String>,
}

/// A parameter as it is written, and its description.
type Declared = (String, Option<String>);

/// How much of a default or of an `in` is shown.
const LONGEST_FORMULA: usize = 40;

impl Workspace {
    /// The signature of the call whose parenthesis is open at this byte.
    pub fn signature(&self, file: &Origin, offset: usize) -> Option<Signature> {
        let document = self.document(file)?;
        let (text, names) = (document.text(), &document.program().names);
        let call = OpenCall::at(text, offset)?;
        let name = &text[call.callee.clone()];
        let declared =
            |document: &Document| of_symbol(document.program(), document.name_at(call.callee.start)?.symbol()?);
        // A line that is half typed has no names yet. Without the arguments so far, it can be finished.
        let in_finished_line = || {
            let shortened = [&text[..call.arguments.start], &text[call.arguments.end..]].concat();
            let (analysis, _) = self.analysis_with_cursor(file, &shortened, call.arguments.start)?;
            declared(&Document::new(analysis.into(), file)?)
        };
        let built_in = built_in_functions().find(|function| function.name == name && !call.is_qualified);
        let may_be_declared =
            built_in.is_none() || !names.functions.get(name).is_empty() || !names.entries.get(name).is_empty();
        let found = may_be_declared.then(|| declared(&document).or_else(in_finished_line)).flatten();
        let is_open_ended = found.is_none() && matches!(name, "min" | "max" | "given");
        let mut signature = found.or_else(|| built_in.map(of_built_in))?;
        let all = signature.parameters.iter().map(|parameter| &signature.text[parameter.range.clone()]);
        let mut names = all.clone().map(|it| it.split([':', ' ']).next().unwrap_or_default());
        let is_given = |name: &str| call.all_named.iter().any(|given| &text[given.clone()] == name);
        let in_order = call.position.saturating_sub(call.all_named.len());
        signature.active = match call.named {
            _ if is_open_ended => Some(call.position.min(all.len() - 1)),
            Some(named) => names.position(|name| name == &text[named.clone()]),
            None => names.enumerate().position(|(turn, name)| turn >= in_order && !is_given(name)),
        };
        Some(signature)
    }
}

impl Signature {
    fn new(name: &str, declared: Vec<Declared>, ending: &str, description: Option<String>) -> Self {
        let (mut text, mut parameters) = (format!("{name}("), Vec::new());
        for (written, description) in declared {
            text += if parameters.is_empty() { "" } else { ", " };
            parameters.push(Parameter { range: text.len()..text.len() + written.len(), description });
            text += &written;
        }
        Self { text: format!("{text}){ending}"), description, parameters, active: None }
    }
}

fn of_built_in(function: BuiltInFunction) -> Signature {
    let inside = &function.usage[function.name.len() + 1..function.usage.len() - 1];
    let parameters = inside.split(", ").map(|parameter| (parameter.to_owned(), None)).collect();
    Signature::new(function.name, parameters, "", Some(function.description.into()))
}

fn of_symbol(program: &Program, symbol: Symbol) -> Option<Signature> {
    let (parameters, ending) = match symbol {
        Symbol::Definition(id) if let Role::Function(parameters) = &program[id].role => {
            let declared = |(about, ty): &(About, Type)| (written(program, about, ty, None, None), description(about));
            (parameters.iter().map(declared).collect(), format!(": {}", program.type_name(program[id].ty())))
        }
        Symbol::Entry(entry) if !program[entry].options.is_empty() => (options(program, entry), String::new()),
        Symbol::Action(action) => (action_parameters(program, action), String::new()),
        _ => return None,
    };
    let about = program.about(symbol);
    Some(Signature::new(&about.name, parameters, &ending, description(about)))
}

fn options(program: &Program, entry: EntryId) -> Vec<Declared> {
    let option = |id: &DefinitionId| {
        let (option, holder) = (&program[*id], Owner::Entry(entry));
        let allowed = program.allowed_for(*id, holder).map(|formula| program[formula].span);
        let default = program.formula_for(*id, holder).map(|(_, formula)| program[formula].span);
        (written(program, &option.about, option.ty(), allowed, default), description(&option.about))
    };
    program[entry].options.iter().map(option).collect()
}

fn action_parameters(program: &Program, action: ActionId) -> Vec<Declared> {
    let versions = program.versions_for(action, program[action].owner);
    let parameter = |(position, (about, ty)): (usize, &(About, Type))| {
        let allowed = program.first_of_versions(action, &versions, |it| it.body.get()?.allowed.get(position)?.as_ref());
        let default =
            program.first_of_versions(action, &versions, |it| it.body.get()?.defaults.get(position)?.as_ref());
        let label = program.first_of_versions(action, &versions, |it| it.parameters.get(position)?.0.as_deref());
        let [allowed, default] = [allowed, default].map(|term| term.map(|term| term.span));
        (written(program, about, ty, allowed, default), label.map(str::to_owned))
    };
    program[action].parameters.iter().enumerate().map(parameter).collect_vec()
}

fn written(program: &Program, about: &About, ty: &Type, allowed: Option<Span>, default: Option<Span>) -> String {
    let after = |sign: &str, span: Option<Span>| {
        let formula = span.map(|span| one_line(program.sources.text(span)));
        formula.map_or(String::new(), |formula| format!(" {sign} {}", shorten(&formula, LONGEST_FORMULA)))
    };
    format!("{}: {}{}{}", about.name, program.type_name(ty), after("in", allowed), after("=", default))
}

fn description(about: &About) -> Option<String> {
    about.doc.as_deref().or(about.label.as_deref()).map(str::to_owned)
}
