//! The things that a step can do.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verb {
    #[default]
    Click,
    DoubleClick,
    TripleClick,
    RightClick,
    MiddleClick,
    MouseDown,
    MouseUp,
    Fill,
    /// Submits a form. With a value, it first fills a field with that.
    Submit,
    Select,
    Check,
    Uncheck,
    Press,
    Hover,
    Scroll,
    Navigate,
    /// Its value is where it ends.
    Drag,
    /// Drops something from outside the page on an element.
    Drop,
    Upload,
    Dialog,
    Eval,
    /// A wait is a step only if it failed.
    Wait,
    WaitUntilGone,
    Css,
    Effect,
    Override,
    Insert,
    Remove,
    SetStyle,
    SetAttr,
    SetText,
    SetHtml,
    AddClass,
    RemoveAttr,
    RemoveClass,
}

/// The verbs that only a host's own tools have.
pub(super) const HOST_VERBS: &[Verb] = &[
    Verb::Submit,
    Verb::Css,
    Verb::Effect,
    Verb::Override,
    Verb::Insert,
    Verb::Remove,
    Verb::SetStyle,
    Verb::SetAttr,
    Verb::SetText,
    Verb::SetHtml,
    Verb::AddClass,
    Verb::RemoveAttr,
    Verb::RemoveClass,
];

impl Verb {
    /// Its name in JSON, by which its messages are also looked up in `words`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Click => "click",
            Self::DoubleClick => "double_click",
            Self::TripleClick => "triple_click",
            Self::RightClick => "right_click",
            Self::MiddleClick => "middle_click",
            Self::MouseDown => "mouse_down",
            Self::MouseUp => "mouse_up",
            Self::Fill => "fill",
            Self::Submit => "submit",
            Self::Select => "select",
            Self::Check => "check",
            Self::Uncheck => "uncheck",
            Self::Press => "press",
            Self::Hover => "hover",
            Self::Scroll => "scroll",
            Self::Navigate => "navigate",
            Self::Drag => "drag",
            Self::Drop => "drop",
            Self::Upload => "upload",
            Self::Dialog => "dialog",
            Self::Eval => "eval",
            Self::Wait => "wait",
            Self::WaitUntilGone => "wait_gone",
            Self::Css => "css",
            Self::Effect => "effect",
            Self::Override => "override",
            Self::Insert => "insert",
            Self::Remove => "remove",
            Self::SetStyle => "setstyle",
            Self::SetAttr => "setattr",
            Self::SetText => "settext",
            Self::SetHtml => "sethtml",
            Self::AddClass => "addclass",
            Self::RemoveAttr => "removeattr",
            Self::RemoveClass => "removeclass",
        }
    }

    /// The click that is made with this mouse button, so many times in a row.
    pub(super) fn click(button: &str, count: u32) -> Self {
        match (button, count) {
            ("right", _) => Self::RightClick,
            ("middle", _) => Self::MiddleClick,
            (_, 0 | 1) => Self::Click,
            (_, 2) => Self::DoubleClick,
            (_, 3..) => Self::TripleClick,
        }
    }

    pub fn is_click(self) -> bool {
        use Verb::{Click, DoubleClick, MiddleClick, RightClick, TripleClick};
        matches!(self, Click | DoubleClick | TripleClick | RightClick | MiddleClick)
    }

    pub fn is_wait(self) -> bool {
        matches!(self, Self::Wait | Self::WaitUntilGone)
    }

    /// True if it runs code on the page as a whole, and so has no element.
    pub fn is_script(self) -> bool {
        matches!(self, Self::Eval | Self::Css | Self::Effect)
    }

    /// True if its value may become the content of a field, and so may be a password.
    pub fn enters_value(self) -> bool {
        matches!(self, Self::Fill | Self::Submit | Self::SetText | Self::SetAttr | Self::Override)
    }

    /// True if things may be in other places on the screen afterwards.
    pub(super) fn ends_scene(self) -> bool {
        let rearranges = matches!(self, Self::Insert | Self::Remove | Self::SetHtml);
        rearranges || self.is_script() || matches!(self, Self::Navigate | Self::Scroll)
    }
}
