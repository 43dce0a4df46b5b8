//! How full the context was, from a session's first response to its last.

use serde::{Deserialize, Serialize};

use super::table::UsageLink;
use crate::event::Notice;
use crate::model::thread::Block;
use crate::model::usage::ContextSize;
use crate::text;
use crate::view::viewer::Viewer;

/// A longer session has each point stand for the largest of several sizes.
const MAX_POINTS: usize = 240;
/// The top of the chart is the context's limit, unless that would leave too little to see.
const MAX_TOP_OVER_PEAK: u64 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ContextChart {
    pub title: String,
    /// Says how large the context was at most, and how large it may be.
    pub summary: String,
    /// The number of tokens at the top of the chart.
    pub top_label: String,
    /// In order, and evenly spaced. It is never empty.
    pub points: Vec<ContextPoint>,
    pub compactions: Vec<CompactionMark>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ContextPoint {
    /// From 0 to 1, which is the top of the chart.
    pub height: f64,
    pub label: String,
    pub link: UsageLink,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct CompactionMark {
    /// How many points come before it.
    pub position: usize,
    pub label: String,
    pub link: UsageLink,
}

impl Viewer<'_> {
    /// The largest size that the context had, if the agent recorded any.
    pub fn peak_context(&self) -> Option<u64> {
        self.session.log(0).usage.context_sizes.iter().map(|size| size.tokens).max()
    }

    pub(super) fn context_chart(&self) -> Option<ContextChart> {
        let log = self.session.log(0);
        let thread = &log.threads[0];
        let peak = self.peak_context().filter(|_| !thread.blocks.is_empty())?;
        let window = log.facts.context_window.filter(|&window| window >= peak);
        let model = log.facts.model.as_deref();
        let of_model = model.and_then(|model| self.prices.of(model)?.context_window);
        let of_model = of_model.filter(|&limit| limit >= peak);
        let top = window.or(of_model).unwrap_or(peak).min(peak.saturating_mul(MAX_TOP_OVER_PEAK));
        let numbers = self.turn_numbers();
        let turn_number = |block: usize| {
            let so_far = &numbers[..=thread.turn_of(block)];
            so_far.iter().rev().find_map(|number| *number).unwrap_or(1)
        };

        let sizes = &log.usage.context_sizes;
        let runs: Vec<&[ContextSize]> = sizes.chunks(sizes.len().div_ceil(MAX_POINTS)).collect();
        let mut points = Vec::new();
        for size in runs.iter().filter_map(|run| run.iter().max_by_key(|size| size.tokens)) {
            let block = size.block.min(thread.blocks.len() - 1);
            let args =
                [("n", turn_number(block).into()), ("x", text::short_count(size.tokens).into())];
            points.push(ContextPoint {
                height: size.tokens as f64 / top as f64,
                label: self.words.with("usage-context.point", &args),
                link: UsageLink::Block(self.main_block_name(block)),
            });
        }

        let mut compactions = Vec::new();
        for (index, block) in thread.blocks.iter().enumerate() {
            let Block::Notice(Notice::Compacted(compaction)) = block else { continue };
            let turn = ("n", turn_number(index).into());
            compactions.push(CompactionMark {
                position: runs.partition_point(|run| run[0].block < index),
                label: match compaction.tokens_before.map(text::short_count) {
                    Some(size) => self
                        .words
                        .with("usage-context.compaction-from", &[turn, ("x", size.into())]),
                    None => self.words.with("usage-context.compaction", &[turn]),
                },
                link: UsageLink::Block(self.main_block_name(index)),
            });
        }
        Some(ContextChart {
            title: self.words.say("usage-context.title"),
            summary: self.context_summary(peak, window, of_model),
            top_label: text::short_count(top),
            points,
            compactions,
        })
    }

    /// An agent may allow less than its model takes, so only a `window` that it recorded gives a share.
    fn context_summary(&self, peak: u64, window: Option<u64>, of_model: Option<u64>) -> String {
        let (key, limit) = match (window, of_model) {
            (Some(window), _) => ("usage-context.peak-of-window", window),
            (None, Some(limit)) => ("usage-context.peak-of-model", limit),
            (None, None) => ("usage-context.peak", peak),
        };
        let args = [
            ("x", text::short_count(peak).into()),
            ("y", text::short_count(limit).into()),
            ("n", (peak.saturating_mul(100) / limit).into()),
        ];
        self.words.with(key, &args)
    }
}
