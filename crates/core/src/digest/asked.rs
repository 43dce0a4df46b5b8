//! Says in a line what a session waits for.

use serde::{Deserialize, Serialize};

use crate::body::{BodyStore, Stale};
use crate::classify::tools::Tool;
use crate::text;
use crate::view::Viewer;
use crate::words::Words;

const MAX_ASKS: usize = 3;
const MAX_CHARS: usize = 400;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Asked {
    /// `Question`, or `Allow Bash?`.
    pub label: String,
    /// The question, the plan's title, or the call's command or path.
    pub text: String,
    /// True if the text is not prose.
    pub is_code: bool,
}

impl Asked {
    /// The first few things that a session waits for. `mask_input` is as for [`Viewer::call_gist`].
    pub fn all(
        viewer: &Viewer<'_>,
        bodies: &dyn BodyStore,
        mask_input: &dyn Fn(&str) -> String,
        words: &Words,
    ) -> Result<Vec<Self>, Stale> {
        let mut asks = Vec::new();
        for view in viewer.waiting_on().into_iter().take(MAX_ASKS) {
            let call = viewer.session().call(view.id);
            let gist = text::excerpt(&viewer.call_gist(view, bodies, mask_input)?, MAX_CHARS);
            asks.push(match call.tool {
                Tool::Ask => {
                    Self { label: words.say("digest.question"), text: gist, is_code: false }
                }
                Tool::Plan => Self {
                    label: words.say("digest.plan"),
                    text: gist.trim_start_matches(['#', ' ']).to_owned(),
                    is_code: false,
                },
                _ => Self {
                    label: words.named("digest.permission", &call.name),
                    text: text::revealed(&gist),
                    is_code: true,
                },
            });
        }
        Ok(asks)
    }
}
