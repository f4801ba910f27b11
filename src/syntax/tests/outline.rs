//! Writes a tree in short, with every grouping shown and no spans.

use itertools::Itertools;

use crate::syntax::*;

/// The statements of a file, one a line.
pub fn file(file: &File) -> String {
    file.items.iter().map(|it| statement(it, item)).join("\n")
}

fn statement<T>(statement: &Statement<T>, write: fn(&T) -> String) -> String {
    maybe(&statement.doc, |doc| format!("#{doc:?} ")) + &write(&statement.kind)
}

fn block<T>(body: &[Statement<T>], write: fn(&T) -> String) -> String {
    format!(" {{{}}}", body.iter().map(|it| statement(it, write)).join("; "))
}

fn maybe<T>(part: &Option<T>, write: impl Fn(&T) -> String) -> String {
    part.as_ref().map(write).unwrap_or_default()
}

fn named(name: &Name, label: &Option<Text>) -> String {
    name.text.to_string() + &maybe(label, |label| format!(" {:?}", label.text))
}

fn typed(annotation: &TypeExpr) -> String {
    fn write(annotation: &TypeExpr) -> String {
        match &annotation.kind {
            TypeKind::Named(name) => name.to_string(),
            TypeKind::Character(book) => format!("character({})", book.text),
            TypeKind::List(item) => format!("[{}]", write(item)),
            TypeKind::Optional(inner) => format!("{}?", write(inner)),
        }
    }
    format!(": {}", write(annotation))
}

fn each_level(is_marked: bool) -> &'static str {
    if is_marked { " each level" } else { "" }
}

fn after(word: &str, part: &Option<Expr>) -> String {
    maybe(part, |part| format!(" {word} {}", formula(part)))
}

fn item(item: &ItemKind) -> String {
    match item {
        ItemKind::Book { name, label } => format!("Book {}", named(name, label)),
        ItemKind::UseBook(name) => format!("Use {}", name.text),
        ItemKind::UsePath(path) => format!("Use {:?}", path.text),
        ItemKind::Levels { mode, first, last } => format!("{mode:?} levels {first} {last:?}"),
        ItemKind::Value(mode, it) => format!("{mode:?} {}", value(it)),
        ItemKind::Function(mode, it) => {
            let parameters = it.parameters.iter().map(|(name, its)| name.text.to_string() + &typed(its)).join(", ");
            let (name, result) = (named(&it.name, &it.label), maybe(&it.result, typed));
            format!("{mode:?} fn {name}({parameters}){result} = {}", formula(&it.body))
        }
        ItemKind::Kind(mode, it) => {
            let parent = maybe(&it.parent, |parent| format!(" is {}", parent.text));
            let entries = it.entries.iter().map(|(name, label)| format!(" | {}", named(name, label))).join("");
            format!("{mode:?} kind {}{parent}{entries}{}", named(&it.name, &it.label), block(&it.body, member))
        }
        ItemKind::Entry(mode, it) => {
            format!("{mode:?} entry {} {}{}", it.kind.text, named(&it.name, &it.label), block(&it.body, member))
        }
        ItemKind::Entries { kind, rows: its } => format!("Entries {}{}", kind.text, rows(its)),
        ItemKind::Table(mode, it) => {
            let word = if it.is_grid { "grid" } else { "table" };
            format!("{mode:?} {word} {}{}{}", named(&it.name, &it.label), maybe(&it.annotation, typed), rows(&it.rows))
        }
        ItemKind::Columns(its) => format!("Columns{}", rows(its)),
        ItemKind::Choice(mode, it) => {
            let head = named(&it.name, &it.label) + &maybe(&it.annotation, typed) + each_level(it.each_level);
            let head = head + it.now.map_or("", |_| " now");
            format!("{mode:?} choice {head}{}{}", after("in", &it.allowed), block(&it.body, member))
        }
        ItemKind::Section(mode, it) => {
            format!(
                "{mode:?} section {}{}{}",
                named(&it.name, &it.label),
                after("when", &it.when),
                block(&it.body, show)
            )
        }
        ItemKind::Action(mode, it) => action(*mode, it),
        ItemKind::Character { name, label, body } => format!("Character {}{}", named(name, label), block(body, line)),
        ItemKind::Test { title, character, body } => {
            format!("Test {:?}{}{}", title.text, maybe(character, |it| format!(" for {}", it.text)), block(body, line))
        }
        ItemKind::Remove { kind, name } => format!("Remove {} {}", kind.text, name.text),
        ItemKind::Broken(it) => broken(it),
    }
}

fn broken(broken: &Broken) -> String {
    format!("Broken({}){}", broken.names.iter().join(" "), if broken.may_be_use { " or anything" } else { "" })
}

fn value(it: &ValueDecl) -> String {
    let head = named(&it.name, &it.label) + &maybe(&it.annotation, |its| typed(its)) + each_level(it.each_level);
    let head = head + it.now.map_or("", |_| " now");
    format!("{:?} {head}{}{}", it.role, after("in", &it.allowed.as_deref().cloned()), after("=", &it.formula))
}

fn member(kind: &MemberKind) -> String {
    match kind {
        MemberKind::Value(it) => value(it),
        MemberKind::Columns(its) => format!("Columns{}", rows(its)),
        MemberKind::Choice(mode, it) => format!("{mode:?} Choice {}{}", it.name.text, block(&it.body, member)),
        MemberKind::Effect(it) => {
            let tail = maybe(&it.bonus, |bonus| format!(" as {}", bonus.text)) + &after("when", &it.when);
            format!("{:?} {} by {}{tail}", it.operation, formula(&it.target), formula(&it.amount))
        }
        MemberKind::Grant { picks, when } => format!("Grant {}{}", formulas(picks), after("when", when)),
        MemberKind::Require { each_level: each, condition, message } => {
            format!("Require{} {}{}", each_level(*each), formula(condition), after("else", message))
        }
        MemberKind::Warn { message, when } => format!("Warn {}{}", formula(message), after("when", when)),
        MemberKind::For { clauses: its, body } => format!("For{}{}", clauses(its), block(body, member)),
        MemberKind::Action(mode, it) => action(*mode, it),
        MemberKind::RemoveRequire => "RemoveRequire".into(),
        MemberKind::RemoveEffect(target) => format!("RemoveEffect {}", formula(target)),
        MemberKind::Broken(it) => broken(it),
    }
}

fn action(mode: Mode, it: &ActionDecl) -> String {
    let parameter = |it: &ParameterDecl| {
        [named(&it.name, &it.label), typed(&it.annotation), after("in", &it.allowed), after("=", &it.default)].concat()
    };
    let parameters = it.parameters.iter().map(parameter).join(", ");
    format!("{mode:?} action {}({parameters}){}", named(&it.name, &it.label), block(&it.body, action_line))
}

fn action_line(kind: &ActionLineKind) -> String {
    let (line, when) = match kind {
        ActionLineKind::Let { name, annotation, value } => {
            (format!("Let {}{} {}", name.text, maybe(annotation, typed), formula(value)), &None)
        }
        ActionLineKind::Set { target, change, value, when } => {
            (format!("{change:?} {} {}", formula(target), formula(value)), when)
        }
        ActionLineKind::Require { condition, message, when } => {
            (format!("Require {}{}", formula(condition), after("else", message)), when)
        }
        ActionLineKind::Say { message, when } => (format!("Say {}", formula(message)), when),
        ActionLineKind::Do { call, when } => (format!("Do {}", formula(call)), when),
        ActionLineKind::For { clauses: its, body } => {
            (format!("For{}{}", clauses(its), block(body, action_line)), &None)
        }
        ActionLineKind::Broken(it) => (broken(it), &None),
    };
    line + &after("when", when)
}

fn rows(rows: &Rows) -> String {
    let cell = |cell: &Cell| match &cell.content {
        Content::Empty => "Empty".into(),
        Content::Words(words) => format!("Words({words})"),
        Content::Column { name, label, annotation } => {
            format!("Column({}{})", named(name, label), maybe(annotation, typed))
        }
        Content::Key(it) => key(it),
        Content::Formula(it) => formula(it),
    };
    match rows {
        Rows::From(source) => format!(" from {:?}", source.path.text),
        Rows::Written(rows) => {
            let row = |row: &Row| maybe(&row.doc, |doc| format!("#{doc:?} ")) + &row.kind.iter().map(cell).join(" | ");
            format!(" {{{}}}", rows.iter().map(row).join("; "))
        }
    }
}

/// A table's key.
pub fn key(key: &Key) -> String {
    match key {
        Key::Value(value) => format!("Key({})", formula(value)),
        Key::Range(first, last) => format!("Keys({}, {})", maybe(first, formula), maybe(last, formula)),
    }
}

fn show(line: &Show) -> String {
    let shown = |it: &Shown| {
        let label = maybe(&it.label, |label| format!(" {:?}", label.text));
        let notation = format!(" {:?}", it.notation).replace(" Plain", "");
        [formula(&it.formula), label, notation, after("of", &it.maximum), after("rolls", &it.rolls)].concat()
    };
    let items = |values: &[Shown], buttons: &[Button]| {
        let button =
            |it: &Button| format!("Do {}{}", formula(&it.action), maybe(&it.label, |it| format!(" {:?}", it.text)));
        values.iter().map(shown).chain(buttons.iter().map(button)).join(", ")
    };
    match line {
        Show::Values { values, buttons, when } => {
            format!("Values {}{}", items(values, buttons), after("when", when))
        }
        Show::Table { list, label, columns, buttons, when } => {
            let head = formula(list) + &after("as", &label.as_deref().cloned());
            format!("Table {head}: {}{}", items(columns, buttons), after("when", when))
        }
        Show::For { clauses: its, body } => format!("For{}{}", clauses(its), block(body, show)),
        Show::Broken => "Broken".into(),
    }
}

/// A line of a character.
pub fn line(kind: &LineKind) -> String {
    match kind {
        LineKind::Set { target, change, value } => format!("{change:?} {} {}", formula(target), formula(value)),
        LineKind::Let { name, value } => format!("Let {} {}", name.text, formula(value)),
        LineKind::Level { first, last, body, .. } => format!("Level {first} {last}{}", block(body, line)),
        LineKind::Now(body) => format!("Now{}", block(body, line)),
        LineKind::Expect(condition) => format!("Expect {}", formula(condition)),
        LineKind::Do { call, throws } => format!("Do {}{}", formula(call), after("throws", throws)),
        other => format!("{other:?}"),
    }
}

fn formulas(formulas: &[Expr]) -> String {
    formulas.iter().map(formula).join(", ")
}

fn clauses(clauses: &[Clause]) -> String {
    let clause = |clause: &Clause| match clause {
        Clause::For(name, list) => format!(" for {} in {}", name.text, formula(list)),
        Clause::If(condition) => format!(" if {}", formula(condition)),
    };
    clauses.iter().map(clause).join("")
}

/// A formula, with `<…>` around each operation.
pub fn formula(whole: &Expr) -> String {
    let boxed = |part: &Option<Box<Expr>>| maybe(part, |part| formula(part));
    match &whole.kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Number(value) => format!("Number({value})"),
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Text(pieces) => {
            let piece = |piece: &Piece| match piece {
                Piece::Plain(text) => format!("{text:?}"),
                Piece::Formula(inner) => formula(inner),
            };
            format!("Text({})", pieces.iter().map(piece).join(" "))
        }
        ExprKind::Dice { count, sides, keep, explodes } => {
            format!("Dice({} d{sides} {keep:?}{})", boxed(count), if *explodes { " !" } else { "" })
        }
        ExprKind::From(names) => format!("{} from {}", names.0.text, names.1.text),
        ExprKind::Qualified(names) => format!("{}::{}", names.0.text, names.1.text),
        ExprKind::Group(inner) => format!("({})", formula(inner)),
        ExprKind::List(items) => format!("[{}]", formulas(items)),
        ExprKind::Conditional { item, condition } => format!("<{} when {}>", formula(item), formula(condition)),
        ExprKind::Comprehension { item, clauses: its, key } => {
            format!("[{}{}{}]", formula(item), clauses(its), after("by", &key.as_deref().cloned()))
        }
        ExprKind::Field { owner, name, optional } => {
            format!("{}{}{}", formula(owner), if *optional { "?." } else { "." }, name.text)
        }
        ExprKind::Index { owner, keys } => format!("{}[{}]", formula(owner), formulas(keys)),
        ExprKind::Call { callee, arguments } => {
            let argument = |it: &Argument| maybe(&it.name, |name| formula(name) + " = ") + &formula(&it.value);
            format!("{}({})", formula(callee), arguments.iter().map(argument).join(", "))
        }
        ExprKind::Unary(operator, operand) => format!("<{operator:?} {}>", formula(operand)),
        ExprKind::Chain { first, links } => {
            let links = links.iter().map(|link| format!(" {:?} {}", link.operator, formula(&link.operand))).join("");
            format!("<{}{links}>", formula(first))
        }
        ExprKind::Range(first, last) => format!("<{}..{}>", boxed(first), boxed(last)),
        ExprKind::If { branches, otherwise } => {
            let branches = branches.iter().map(|(test, value)| format!("{} -> {}, ", formula(test), formula(value)));
            format!("<if {}{}>", branches.format(""), formula(otherwise))
        }
        ExprKind::Let { name, value, body } => format!("<let {} = {}, {}>", name.text, formula(value), formula(body)),
        other => format!("{other:?}"),
    }
}
