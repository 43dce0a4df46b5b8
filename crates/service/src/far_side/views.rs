//! Sends a session's views.

use std::time::Duration;

use serde::Serialize;
use tooltrail_link::ReplySender;
use tooltrail_redact::{Mask, Searched};

use crate::error::Error;
use crate::feed::Feed;
use crate::messages::{Outcome, View};
use crate::views::{MaskInput, SessionViews};

/// Changes that come faster than this are sent together. It is a little longer than the pause of the
/// near side's server, so that updates do not pile up there.
const PAUSE_BETWEEN_UPDATES: Duration = Duration::from_millis(30);

pub fn answer(views: &dyn SessionViews, view: View, replies: &ReplySender) -> Outcome {
    match view {
        View::FollowOutline => follow(views.follow_outline(replies.waker()), replies),
        View::FollowNewest => follow(views.follow_newest(replies.waker()), replies),
        View::FollowAsked => follow(views.follow_asked(replies.waker()), replies),
        View::Asked { is_masked } => {
            let mask_input: MaskInput<'_> = if is_masked { Some(&masked_json) } else { None };
            send(views.asked(mask_input), replies)
        }
        View::Parts(keys) => send(views.parts(&keys), replies),
        View::Find(text) => send(views.find(&text), replies),
        View::Locate(location) => send(views.locate(&location), replies),
        View::EntryNumbers(locations) => send(views.entry_numbers(&locations), replies),
        View::FirstUnseen(seen) => send(views.first_unseen(seen), replies),
        View::MarkableBlocks => send(views.markable_blocks(), replies),
        View::Usage(zone) => send(views.usage(&zone.name()), replies),
        View::CommitFiles(id) => send(views.commit_files(&id), replies),
        View::FileHistory(path) => send(views.file_history(&path), replies),
        View::Misfit { ask, replies: given } => send(views.misfit(&ask, &given), replies),
    }
}

fn send(view: Result<impl Serialize, Error>, replies: &ReplySender) -> Outcome {
    Ok(replies.send(&view?)?)
}

fn follow<T: Serialize>(mut feed: Box<dyn Feed<T>>, replies: &ReplySender) -> Outcome {
    loop {
        replies.wait_for_room()?;
        let mut pause = Duration::ZERO;
        if let Some(value) = feed.next() {
            replies.send(&value)?;
            pause = PAUSE_BETWEEN_UPDATES;
        }
        replies.wait_for_change(pause, Duration::MAX)?;
    }
}

fn masked_json(json: &str) -> String {
    String::from_utf8_lossy(&Mask::default().apply_to(Searched::json(json.into()))).into_owned()
}
