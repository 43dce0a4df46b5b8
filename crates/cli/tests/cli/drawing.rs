//! Every card and state of the gallery, as the terminal view lays them out.

use tooltrail_core::Lang;
use tooltrail_protocol::SessionKey;
use tooltrail_server::Gallery;
use tooltrail_terminal::folds::{Fold, ViewState};
use tooltrail_terminal::{Layout, Line, Options};

fn gallery(width: usize, reader: &ViewState) -> Vec<Line> {
    let options = Options { width, styled: true, highlight: false, expand: false, whole: false };
    Gallery::default().backend().open(&SessionKey::parse("gallery")).unwrap().read(|session| {
        let viewer = session.viewer(Lang::En);
        let layout =
            Layout { viewer, store: session.bodies(), options, reader: Some(reader), now: None };
        viewer.entries(None).iter().flat_map(|entry| layout.entry(entry).unwrap()).collect()
    })
}

/// The gallery after every stop that is folded has been opened, `depth` times over.
fn unfolded(width: usize, depth: usize) -> String {
    let mut reader = ViewState::default();
    for _ in 0..depth {
        let stops = gallery(width, &reader).into_iter().filter_map(|line| line.tags.stop);
        let closed = stops.filter(|heading| heading.fold == Fold::Closed);
        reader.folds.extend(closed.map(|heading| (heading.stop, Fold::Open)));
    }
    let mut text = String::new();
    for line in gallery(width, &reader) {
        assert!(line.width() <= width, "{}", line.text());
        line.write(&mut text, false);
    }
    text
}

#[test]
fn every_card_and_state_at_each_width() {
    for width in [40, 80, 160] {
        insta::assert_snapshot!(format!("open-{width}"), unfolded(width, 2));
    }
    insta::assert_snapshot!("closed-80", unfolded(80, 1));
}
