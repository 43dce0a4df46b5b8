//! Reads a step's element and value from a tool's input, whichever family it is of.

use super::{Area, BrowserStep, Verb, results};
use crate::body;
use crate::json::Json;

/// The keys under which an input names its element.
const REFERENCE_KEYS: &[&str] = &["target", "ref", "uid", "index", "selector", "name"];
/// The keys under which a drag names the element that it starts on.
const DRAG_START_KEYS: &[&str] =
    &["from_uid", "startTarget", "startRef", "source", "from", "ref", "selector", "name"];
const DRAG_END_KEYS: &[&str] = &["to_uid", "endTarget", "endRef", "to", "target"];

/// A step with all that `input` says about its element, and no value.
pub fn step_on_element(verb: Verb, input: Json<'_>) -> BrowserStep {
    let reference = reference(input, REFERENCE_KEYS);
    let description = description(input, "element", reference.as_deref());
    // Anthropic's toolsets describe the element in an object.
    let area = pair(input.get("coordinate"))
        .or(point(input, "x", "y"))
        .or(point(input, "coordinate_x", "coordinate_y"))
        .or(point(input.get("target"), "x", "y"));
    BrowserStep { description, reference, area, ..BrowserStep::new(verb) }
}

pub fn drag_step(input: Json<'_>) -> BrowserStep {
    let start_reference = reference(input, DRAG_START_KEYS);
    let start_area = pair(input.get("start_coordinate"))
        .or(point(input, "startX", "startY"))
        .or(point(input.get("from"), "x", "y"));
    let mut step = BrowserStep {
        description: description(input, "startElement", start_reference.as_deref())
            .or(input.get("element").non_blank()),
        reference: start_reference,
        area: start_area,
        ..BrowserStep::new(Verb::Drag)
    };
    let end_reference = reference(input, DRAG_END_KEYS);
    let end_description = description(input, "endElement", end_reference.as_deref());
    let end_area = pair(input.get("coordinate")).or(point(input, "endX", "endY")).or(point(
        input.first_of(&["to", "target"]),
        "x",
        "y",
    ));
    step.set_drag_end(end_description.or(input.get("value").non_blank()), end_reference, end_area);
    step
}

pub fn wait_step(input: Json<'_>) -> BrowserStep {
    let awaited = text_of(input.first_of(&["text", "url", "state", "expression", "value"]));
    let awaited = awaited.filter(|text| !text.is_empty());
    if awaited.is_none()
        && let Some(text) = input.get("textGone").non_blank()
    {
        return BrowserStep { value: Some(text), ..BrowserStep::new(Verb::WaitUntilGone) };
    }
    BrowserStep { value: awaited, ..step_on_element(Verb::Wait, input) }
}

/// What a step types, selects, presses or runs.
pub fn value(verb: Verb, input: Json<'_>) -> Option<String> {
    let keys: &[&str] = match verb {
        Verb::Fill | Verb::Submit | Verb::Select => &["value", "text", "values"],
        Verb::Press => &["key", "text", "value"],
        Verb::Eval => &["function", "code", "text", "script", "expression", "source", "value"],
        Verb::Css => &["css", "code", "source", "text", "value"],
        Verb::Effect => &["value", "effect", "name", "text"],
        Verb::Scroll => &["scroll_direction", "direction", "value"],
        Verb::Upload | Verb::Drop => &["paths", "filePaths", "filePath", "files", "value"],
        Verb::Dialog if input.get("accept").exists() => {
            let answer = if input.get("accept").is_true() { "accept" } else { "dismiss" };
            return Some(input.get("promptText").non_blank().unwrap_or_else(|| answer.to_owned()));
        }
        Verb::Dialog => &["promptText", "value", "action"],
        Verb::Override | Verb::Insert | Verb::SetText | Verb::SetHtml => &["value", "text", "html"],
        Verb::SetStyle => &["value", "style", "css"],
        Verb::SetAttr | Verb::RemoveAttr => &["value", "attribute", "attr"],
        Verb::AddClass | Verb::RemoveClass => &["value", "class", "className"],
        // The `text` of a click is the keys that are held.
        _ => &[],
    };
    text_of(input.first_of(keys))
}

fn text_of(given: Json<'_>) -> Option<String> {
    if given.is_array() {
        Some(given.items().map(body::plain).collect::<Vec<_>>().join(", "))
    } else if given.exists() {
        Some(body::plain(given))
    } else {
        None
    }
}

/// A snapshot's reference or a selector, which may be inside an object as its `ref`.
fn reference(input: Json<'_>, keys: &[&str]) -> Option<String> {
    let mut candidates = keys.iter().map(|key| input.get(key).get("ref").or(input.get(key)));
    let reference = body::plain(candidates.find(|value| value.exists() && !value.is_object())?);
    // agent-browser writes a reference as `@e3`.
    let reference = reference.trim_start_matches('@');
    if reference.is_empty() { None } else { Some(reference.to_owned()) }
}

fn description(input: Json<'_>, key: &str, reference: Option<&str>) -> Option<String> {
    input.get(key).non_blank().or_else(|| results::name_in_code(reference?))
}

fn point(object: Json<'_>, x_key: &str, y_key: &str) -> Option<Area> {
    Area::point(object.get(x_key).number()?, object.get(y_key).number()?)
}

/// The point that is written as `[x, y]`.
fn pair(array: Json<'_>) -> Option<Area> {
    let mut numbers = array.items();
    Area::point(numbers.next()?.number()?, numbers.next()?.number()?)
}
