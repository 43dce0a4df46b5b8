//! Works out a page session's poster and replay from its screenshots.
//!
//! Invariant: a place is given only with a frame of the same scene, which it lies inside.

use serde::Serialize;

use super::{CallView, ImageView};
use crate::browser::{Area, BrowserCall, Shot};

/// What the camera adds at the sides of a place and above and below it, and its least size.
const MARGIN: (f32, f32) = (150.0, 110.0);
const LEAST: (f32, f32) = (360.0, 240.0);
const DOTS: usize = 3;

#[derive(Default)]
pub struct Replay {
    /// Without any there is no screen.
    pub frames: Vec<Frame>,
    /// One for each step.
    pub takes: Vec<Take>,
    /// Places on the last frame, the newest last.
    pub dots: Vec<Area>,
}

pub struct Frame {
    pub call: CallView,
    /// Its place among the call's images.
    pub index: usize,
    pub image: ImageView,
    /// How many steps came before it.
    after: usize,
    /// Its scene, if places can be found on it.
    scene: Option<u32>,
}

/// How one step is played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Take {
    /// The frames on screen before it and after it.
    pub before: usize,
    pub after: usize,
    /// Where it acts on the frame before, and what the camera shows of that.
    pub place: Option<(Area, Area)>,
    /// The place is still there on the frame after.
    pub stays: bool,
}

#[derive(Default)]
pub(super) struct Scenes {
    /// Each step's scene and place.
    steps: Vec<(u32, Option<Area>)>,
    frames: Vec<Frame>,
}

impl Frame {
    fn size(&self) -> Option<(f32, f32)> {
        self.image.image.size.map(|(width, height)| (width as f32, height as f32))
    }

    fn holds(&self, area: Area) -> bool {
        let (x, y) = area.centre();
        self.size().is_some_and(|(width, height)| {
            (0.0..=width).contains(&x) && (0.0..=height).contains(&y)
        })
    }

    fn camera(&self, area: Area) -> Area {
        let ((x, y), (most_x, most_y)) = (area.centre(), self.size().unwrap_or_default());
        let width = (area.width + 2.0 * MARGIN.0).max(LEAST.0).min(most_x);
        let height = (area.height + 2.0 * MARGIN.1).max(LEAST.1).min(most_y);
        Area {
            x: (x - width / 2.0).clamp(0.0, most_x - width),
            y: (y - height / 2.0).clamp(0.0, most_y - height),
            width,
            height,
        }
    }
}

impl Scenes {
    pub fn add(&mut self, call: CallView, page: &BrowserCall, images: &[ImageView]) {
        for (index, image) in images.iter().enumerate() {
            let Some(&(shot, after)) = page
                .shots
                .get(index)
                .or(page.shots.last())
                .filter(|(shot, _)| *shot != Shot::Partial)
            else {
                continue;
            };
            let scene = page.steps.get(after).map_or(page.scene, |next| next.scene);
            let scene = (shot == Shot::Aligned).then_some(scene);
            self.frames.push(Frame {
                call,
                index,
                image: image.clone(),
                after: self.steps.len() + after,
                scene,
            });
        }
        self.steps.extend(page.steps.iter().map(|step| (step.scene, step.area)));
    }

    pub fn replay(self) -> Replay {
        let Some(last) = self.frames.last() else { return Replay::default() };
        let shown = |steps: usize| {
            self.frames.partition_point(|frame| frame.after <= steps).saturating_sub(1)
        };
        // To reach what is out of sight the browser scrolls, by nobody knows how much.
        let mut scrolled = None;
        let mut takes = Vec::new();
        for (index, &(scene, area)) in self.steps.iter().enumerate() {
            let (before, after) = (shown(index), shown(index + 1));
            let frame = &self.frames[before];
            if area.is_some_and(|area| !frame.holds(area)) {
                scrolled = Some(scene);
                takes
                    .iter_mut()
                    .zip(&self.steps)
                    .filter(|(_, step)| step.0 == scene)
                    .for_each(|(take, _): (&mut Take, _)| take.stays = take.before == take.after);
            }
            let place = area
                .filter(|_| frame.scene == Some(scene) && scrolled != Some(scene))
                .map(|area| (area, frame.camera(area)));
            let stays = place.is_some()
                && self.frames[after].scene == Some(scene)
                && self.frames[after].size() == frame.size();
            takes.push(Take { before, after, place, stays });
        }
        let newest = self.steps[self.steps.len().saturating_sub(DOTS)..].iter();
        let dots = newest
            .filter(|(scene, _)| last.scene == Some(*scene) && scrolled != Some(*scene))
            .filter_map(|(_, area)| *area);
        Replay { dots: dots.filter(|&area| last.holds(area)).collect(), takes, frames: self.frames }
    }
}
