//! Works out a browser session's replay from its screenshots.
//!
//! A scene lasts while things stay where they are: until the browser navigates, scrolls or runs a script.
//!
//! Invariant: an area is given only with a frame that is of the same scene and that contains it.

use serde::{Deserialize, Serialize};

use crate::browser::{Area, BrowserCall, ScreenshotKind};
use crate::view::{CallView, ImageView};

/// What the camera shows around an area, and the least that it shows in all, in pixels.
const CAMERA_MARGIN_X: f32 = 150.0;
const CAMERA_MARGIN_Y: f32 = 110.0;
const CAMERA_MIN_WIDTH: f32 = 360.0;
const CAMERA_MIN_HEIGHT: f32 = 240.0;
/// Only this many of the last steps get a dot.
const MAX_DOTS: usize = 3;

#[derive(Default)]
pub struct Replay {
    /// If there are no frames, there is no replay to show.
    pub frames: Vec<Frame>,
    /// One for each step.
    pub takes: Vec<ReplayStep>,
    /// Where the last steps acted, on the last frame. The newest is last.
    pub dots: Vec<Area>,
}

/// A screenshot of the whole viewport.
pub struct Frame {
    pub call: CallView,
    /// Its index among the call's images.
    pub index: usize,
    pub image: ImageView,
    steps_before: usize,
    /// It is `None` if the frame's scale is unknown, so that no area can be found on it.
    scene: Option<u32>,
}

/// How one step is played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ReplayStep {
    /// The index of the frame that is on screen before the step.
    pub before: usize,
    /// The index of the frame that is on screen after the step.
    pub after: usize,
    /// Where the step acts on the frame before, and what the camera shows around that.
    pub place: Option<(Area, Area)>,
    /// Where the pointer goes from there, if the step drags.
    pub drag_end: Option<Area>,
    /// True if that place is still there on the frame after.
    pub stays: bool,
}

#[derive(Default)]
pub(super) struct ReplayBuilder {
    steps: Vec<StepPosition>,
    frames: Vec<Frame>,
}

struct StepPosition {
    scene: u32,
    area: Option<Area>,
    drag_end: Option<Area>,
}

impl Frame {
    fn size(&self) -> Option<(f32, f32)> {
        self.image.image.size.map(|(width, height)| (width as f32, height as f32))
    }

    fn contains(&self, area: Area) -> bool {
        let Some((width, height)) = self.size() else { return false };
        let (x, y) = area.centre();
        (0.0..=width).contains(&x) && (0.0..=height).contains(&y)
    }

    /// The part of the frame that the camera shows when a step acts on `area`.
    fn camera(&self, area: Area) -> Area {
        let (x, y) = area.centre();
        let (frame_width, frame_height) = self.size().unwrap_or_default();
        let width = (area.width + 2.0 * CAMERA_MARGIN_X).max(CAMERA_MIN_WIDTH).min(frame_width);
        let height = (area.height + 2.0 * CAMERA_MARGIN_Y).max(CAMERA_MIN_HEIGHT).min(frame_height);
        Area {
            x: (x - width / 2.0).clamp(0.0, frame_width - width),
            y: (y - height / 2.0).clamp(0.0, frame_height - height),
            width,
            height,
        }
    }
}

impl ReplayBuilder {
    pub fn add_call(&mut self, call: CallView, browser_call: &BrowserCall, images: Vec<ImageView>) {
        let screenshots = &browser_call.screenshots;
        for (index, image) in images.into_iter().enumerate() {
            let Some(&(shot, own_steps_before)) = screenshots.get(index).or(screenshots.last())
            else {
                continue;
            };
            let next_step = browser_call.steps.get(own_steps_before);
            let scene = match shot {
                ScreenshotKind::Aligned => {
                    Some(next_step.map_or(browser_call.scene, |step| step.scene))
                }
                ScreenshotKind::Scaled => None,
                ScreenshotKind::Partial => continue,
            };
            let steps_before = self.steps.len() + own_steps_before;
            self.frames.push(Frame { call, index, image, steps_before, scene });
        }
        for step in &browser_call.steps {
            let drag_end = step.drag_end.as_ref().and_then(|end| end.area);
            self.steps.push(StepPosition { scene: step.scene, area: step.area, drag_end });
        }
    }

    pub fn finish(self) -> Replay {
        let Some(last_frame) = self.frames.last() else { return Replay::default() };
        // To reach something that is out of sight, the browser scrolls by an unknown amount. No area
        // of that scene can be trusted afterwards.
        let mut scrolled_scene = None;
        let mut takes: Vec<ReplayStep> = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let frame = &self.frames[self.frame_after(index)];
            if step.area.is_some_and(|area| !frame.contains(area)) {
                scrolled_scene = Some(step.scene);
                for (take, earlier_step) in takes.iter_mut().zip(&self.steps) {
                    if earlier_step.scene == step.scene {
                        take.stays = take.before == take.after;
                    }
                }
            }
            takes.push(self.take(index, scrolled_scene));
        }
        let last_steps = &self.steps[self.steps.len().saturating_sub(MAX_DOTS)..];
        let dots = last_steps
            .iter()
            .filter_map(|step| step.area_on(last_frame, scrolled_scene))
            .filter(|&area| last_frame.contains(area))
            .collect();
        Replay { frames: self.frames, takes, dots }
    }

    fn take(&self, step_index: usize, scrolled_scene: Option<u32>) -> ReplayStep {
        let step = &self.steps[step_index];
        let before = self.frame_after(step_index);
        let after = self.frame_after(step_index + 1);
        let frame_before = &self.frames[before];
        let frame_after = &self.frames[after];
        let area = step.area_on(frame_before, scrolled_scene);
        let stays = area.is_some()
            && frame_after.scene == Some(step.scene)
            && frame_after.size() == frame_before.size();
        let drag_end = step.drag_end.filter(|&end| area.is_some() && frame_before.contains(end));
        let camera = |area: Area| frame_before.camera(area.union(drag_end.unwrap_or(area)));
        ReplayStep { before, after, place: area.map(|area| (area, camera(area))), drag_end, stays }
    }

    /// The index of the frame that is on screen once so many steps have been played.
    fn frame_after(&self, steps: usize) -> usize {
        self.frames.partition_point(|frame| frame.steps_before <= steps).saturating_sub(1)
    }
}

impl StepPosition {
    /// The step's area, if it means the same place on this frame.
    fn area_on(&self, frame: &Frame, scrolled_scene: Option<u32>) -> Option<Area> {
        if frame.scene != Some(self.scene) || scrolled_scene == Some(self.scene) {
            return None;
        }
        self.area
    }
}
