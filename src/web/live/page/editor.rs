//! The controls for a value of any type. Each has a `data-shape`, by which the page's script reads it.

use maud::{Markup, html};
use serde_json::json;

use crate::{
    builder::form::{Editor, MenuItem, OptionControl, PickEditor},
    web::prose,
};

/// The controls of an editor. The first has this id.
pub(super) fn editor(editor: &Editor, id: &str, label: &str) -> Markup {
    html! {
        @match editor {
            Editor::Switch(is_on) => input id=(id) type="checkbox" data-shape="truth" checked[*is_on];,
            Editor::Menu(items) => select id=(id) aria-label=(label) data-shape="plain" {
                option value="" { "—" }
                (menu(items))
            },
            Editor::WholeNumber { written, low, high } => {
                input id=(id) aria-label=(label) data-shape="plain" type="number" value=(written) min=[low] max=[high];
            },
            // A browser drops the line break that starts a text area.
            Editor::Typed { written, has_lines: true } => textarea id=(id) aria-label=(label) data-shape="plain" {
                "\n" (written)
            },
            Editor::Typed { written, .. } => {
                input id=(id) aria-label=(label) data-shape="plain" autocomplete="off" value=(written);
            },
            Editor::List { items, next } => (list(items, next, id, label)),
            Editor::LongList(items) => p.faint data-shape="kept" data-value=(json!(items)) {
                (items.len()) " items, to be changed in the file"
            },
            Editor::Pick(editor) => (pick(editor, id, label)),
        }
    }
}

/// A control for each option of a pick.
pub(super) fn options(options: &[OptionControl], id: &str) -> Markup {
    html! {
        @for option in options {
            @let id = format!("{id}.{}", option.name);
            div.field.wide data-option=(option.name) {
                label for=(id) { (option.label) @if option.is_missing { " " small { "needed" } } }
                (editor(&option.editor, &id, &option.label))
                @if let Some(description) = &option.description { p.faint { (prose(description)) } }
            }
        }
    }
}

fn list(items: &[Editor], next: &Editor, id: &str, label: &str) -> Markup {
    html! {
        div.items data-shape="list" {
            @for (position, item) in items.iter().chain([next]).enumerate() {
                @let own_id = if position == 0 { id.to_owned() } else { format!("{id}.{position}") };
                @let (own_label, is_blank) = (format!("{label} {}", position + 1), position == items.len());
                div.item.blank[is_blank] {
                    (editor(item, &own_id, &own_label))
                    @if !is_blank { button type="button" data-clear aria-label={ "Remove " (own_label) } { "×" } }
                }
            }
        }
    }
}

fn pick(pick: &PickEditor, id: &str, label: &str) -> Markup {
    html! {
        div.pick data-shape="pick" data-entry=[&pick.entry] {
            select id=(id) aria-label=(label) {
                @if pick.can_be_empty { option value="" { "—" } }
                @if pick.taken.is_empty() { (menu(&pick.others)) } @else {
                    optgroup label="Taken" { (menu(&pick.taken)) }
                    optgroup label="Others" { (menu(&pick.others)) }
                }
                @if !pick.barred.is_empty() { optgroup label="Against the rules at present" { (menu(&pick.barred)) } }
            }
            @if !pick.options.is_empty() {
                details.options open[pick.options_matter] { summary { "Options" } (options(&pick.options, id)) }
            }
        }
    }
}

fn menu(items: &[MenuItem]) -> Markup {
    html! { @for item in items { option value=(item.value) selected[item.is_selected] { (item.label) } } }
}
