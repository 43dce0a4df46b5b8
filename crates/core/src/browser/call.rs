//! A call of a browser tool, and its steps.

use serde::{Deserialize, Serialize};

use super::Verb;
use super::passwords::names_password_field;

/// Pixels from the top left of the viewport. A point has no size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// One thing that a call does to the page.
#[derive(Clone, Debug, Default)]
pub struct BrowserStep {
    pub verb: Verb,
    /// The element's name, from a snapshot or the call's result.
    pub name: Option<String>,
    /// The input's own words for the element.
    pub description: Option<String>,
    /// A snapshot's reference, or a selector.
    pub reference: Option<String>,
    pub area: Option<Area>,
    pub value: Option<String>,
    /// Where it goes, if it navigates.
    pub url: Option<String>,
    /// Where it ends, if it drags. The words for that place are its `value`.
    pub drag_end: Option<Box<DragEnd>>,
    pub is_password: bool,
    pub is_on_link: bool,
    /// Its tool can set a field of any kind, such as a checkbox. Other tools that fill only type.
    pub sets_any_field: bool,
    /// The index of its action in a batch.
    pub action: usize,
    /// The scene that it was aimed at. A scene lasts until the page navigates, scrolls or runs a script.
    pub scene: u32,
}

#[derive(Clone, Debug)]
pub struct DragEnd {
    /// A snapshot's reference, or a selector.
    pub reference: Option<String>,
    pub area: Option<Area>,
    /// A snapshot has given the element's name, which no other source improves on.
    pub is_named: bool,
}

/// What an image in a call's result shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenshotKind {
    /// The viewport, in the pixels that areas are given in.
    Aligned,
    /// The viewport, at a scale that is not known.
    Scaled,
    /// An element, or the page's whole length.
    Partial,
}

/// A call of a browser tool. With no steps it only reads the page.
#[derive(Clone, Debug, Default)]
pub struct BrowserCall {
    pub steps: Vec<BrowserStep>,
    /// Its waits. One that fails is moved to the steps, and the others stay unseen.
    pub(super) waits: Vec<BrowserStep>,
    pub is_desktop: bool,
    /// For each image of its result: what it shows, and how many of the steps came before it.
    /// The last stands for any further images.
    pub screenshots: Vec<(ScreenshotKind, usize)>,
    /// The page's address and scene once it had ended.
    pub url: Option<String>,
    pub scene: u32,
    /// The action at which a batch failed.
    pub failed_action: Option<usize>,
}

impl BrowserCall {
    /// Adds a step, or a wait, that is part of the action with this index.
    pub(super) fn add(&mut self, action: usize, step: BrowserStep) {
        let list = if step.verb.is_wait() { &mut self.waits } else { &mut self.steps };
        list.push(BrowserStep { action, ..step });
    }

    /// If the action that failed is a wait, makes it a step.
    pub(super) fn show_failed_wait(&mut self, action: usize) {
        let Some(index) = self.waits.iter().position(|wait| wait.action == action) else { return };
        let position = self.steps.partition_point(|step| step.action < action);
        self.steps.insert(position, self.waits.remove(index));
        for (_, steps_before) in &mut self.screenshots {
            if *steps_before > position {
                *steps_before += 1;
            }
        }
    }
}

impl Area {
    pub fn point(x: f32, y: f32) -> Option<Self> {
        (x.is_finite() && y.is_finite()).then_some(Self { x, y, width: 0.0, height: 0.0 })
    }

    /// `(10, 20)`.
    pub fn label(self) -> String {
        format!("({}, {})", self.x, self.y)
    }

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self { x, y, width: right - x, height: bottom - y }
    }

    pub fn centre(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }
}

impl BrowserStep {
    pub fn new(verb: Verb) -> Self {
        Self { verb, ..Self::default() }
    }

    /// A step to an address, or to `back`, `forward` or `reload`.
    pub fn navigate(destination: Option<String>) -> Self {
        let step = Self::new(Verb::Navigate);
        match destination.as_deref() {
            Some("back" | "forward" | "reload") => Self { value: destination, ..step },
            _ => Self { url: destination, ..step },
        }
    }

    /// Says where a drag ends, in as many ways as its input does.
    pub(super) fn set_drag_end(
        &mut self,
        description: Option<String>,
        reference: Option<String>,
        area: Option<Area>,
    ) {
        self.value = description.or(reference.clone()).or(area.map(Area::label));
        self.drag_end = Some(Box::new(DragEnd { reference, area, is_named: false }));
    }

    /// Corrects the verb for an element with this `role`. Filling a checkbox ticks or unticks it,
    /// and filling a list selects from it.
    pub fn fit_verb_to(&mut self, role: &str) {
        if self.verb != Verb::Fill || !self.sets_any_field {
            return;
        }
        match role {
            "checkbox" | "radio" | "switch" => {
                let is_ticked = self.value.take().is_some_and(|value| value == "true");
                self.verb = if is_ticked { Verb::Check } else { Verb::Uncheck };
            }
            "combobox" | "listbox" => self.verb = Verb::Select,
            _ => {}
        }
    }

    /// Sets `is_password` if the words for its element suggest a password field.
    pub(crate) fn detect_password(&mut self) {
        for text in [&self.name, &self.description, &self.reference].into_iter().flatten() {
            if names_password_field(text) {
                self.is_password = true;
            }
        }
    }
}
