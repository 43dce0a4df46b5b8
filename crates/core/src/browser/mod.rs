//! What an agent does in a browser, or on a desktop, as steps in human words.
//!
//! Invariant: a step comes from the transcript alone, and from nothing later than
//! its own result. A session read live and one read afresh tell the same story.

pub mod families;
pub mod results;
pub mod secrets;
pub mod state;

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verb {
    #[default]
    Click,
    Fill,
    Select,
    Check,
    Uncheck,
    Press,
    Hover,
    Scroll,
    Navigate,
    Drag,
    Upload,
    Dialog,
    Eval,
}

impl Verb {
    /// Its name in JSON and among the words.
    pub fn key(self) -> &'static str {
        match self {
            Self::Click => "click",
            Self::Fill => "fill",
            Self::Select => "select",
            Self::Check => "check",
            Self::Uncheck => "uncheck",
            Self::Press => "press",
            Self::Hover => "hover",
            Self::Scroll => "scroll",
            Self::Navigate => "navigate",
            Self::Drag => "drag",
            Self::Upload => "upload",
            Self::Dialog => "dialog",
            Self::Eval => "eval",
        }
    }
}

/// Pixels from the top left of the viewport. A point has no size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// One thing that a call does to the page.
#[derive(Clone, Debug, Default)]
pub struct Step {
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
    pub is_password: bool,
    /// It sets any kind of field, where another fill only types.
    pub is_form: bool,
    /// Its place among the actions of a batch.
    pub action: usize,
    /// The [scene](story::Story) that it was aimed at.
    pub scene: u32,
}

/// What an image in a call's result shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shot {
    /// The viewport, in the pixels that areas are given in.
    Aligned,
    /// The viewport, at a scale that is not known.
    Scaled,
    /// An element, or the page's whole length.
    Partial,
}

/// A call of a page tool. With no steps it only reads the page.
#[derive(Clone, Debug, Default)]
pub struct BrowserCall {
    pub steps: Vec<Step>,
    pub is_desktop: bool,
    /// For each image of its result: what it shows, and how many of the steps came before it.
    /// The last stands for any further images.
    pub shots: Vec<(Shot, usize)>,
    /// The page's address and scene once it had ended.
    pub url: Option<String>,
    pub scene: u32,
    /// The action at which a batch failed.
    pub failed_action: Option<usize>,
}

impl Area {
    pub fn point(x: f32, y: f32) -> Option<Self> {
        (x.is_finite() && y.is_finite()).then_some(Self { x, y, width: 0.0, height: 0.0 })
    }

    pub fn centre(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }
}

impl Step {
    pub fn new(verb: Verb) -> Self {
        Self { verb, ..Self::default() }
    }

    /// A step to an address, or to `back`, `forward` or `reload`.
    pub fn navigate(place: Option<String>) -> Self {
        let is_way =
            place.as_deref().is_some_and(|place| ["back", "forward", "reload"].contains(&place));
        let (value, url) = if is_way { (place, None) } else { (None, place) };
        Self { value, url, ..Self::new(Verb::Navigate) }
    }

    /// Filling a checkbox ticks or unticks it, and filling a list selects from it.
    pub fn fit_to(&mut self, role: &str) {
        match (self.verb, if self.is_form { role } else { "" }) {
            (Verb::Fill, "checkbox" | "radio" | "switch") => {
                self.verb = if self.value.take().is_some_and(|value| value == "true") {
                    Verb::Check
                } else {
                    Verb::Uncheck
                };
            }
            (Verb::Fill, "combobox" | "listbox") => self.verb = Verb::Select,
            _ => {}
        }
    }
}
