//! Counts each token once, though versions record tokens in different ways.
//!
//! The newest write a record for each response. Earlier ones give a sum at each shutdown, and each
//! response's output. After a resume, that sum goes on in some versions and starts again in others.
//! None of these has the tokens that a compaction spent.

use crate::body;
use crate::event::{Emit, Event, Fact, Tokens};
use crate::json::Json;

const USAGE_KEYS: [&str; 4] =
    ["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"];
/// From this version on, the sum is known to go on after a resume.
const SUM_GOES_ON_FROM: [u32; 3] = [1, 0, 80];

#[derive(Default)]
pub struct Usage {
    /// Each response has a record of all its tokens, so the sum at shutdown adds nothing.
    has_records: bool,
    /// The version that started the session. A later one may have resumed it, and does not say so.
    first_version: Vec<u32>,
    last_sum: Option<Sum>,
    since_last_sum: Responses,
}

/// What a shutdown reports, over all models. Its input includes the cached tokens.
#[derive(Clone, Copy, Default)]
struct Sum {
    tokens: Tokens,
    requests: u64,
}

#[derive(Default)]
struct Responses {
    count: u64,
    /// The output tokens that their messages gave, if any did.
    output: Option<u64>,
}

impl Usage {
    pub fn set_version(&mut self, version: &str) {
        self.first_version =
            version.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    }

    /// Reads the usage in a `session.usage_record`.
    pub fn read_record(&mut self, usage: Json<'_>, emit: &mut Emit<'_>) {
        self.has_records = true;
        let tokens = Tokens::read(usage, USAGE_KEYS).without_cached();
        let accounting = usage.get("accounting");
        let response = accounting.is_object().then(|| body::hash(accounting.raw()));
        emit(Event::Usage { response, tokens });
        emit(Event::Fact(Fact::ContextUsed(tokens.input_total())));
    }

    /// Reads a message of the model's. `ends_response` is false if more of its response follows.
    pub fn read_message(&mut self, message: Json<'_>, ends_response: bool, emit: &mut Emit<'_>) {
        let responses = &mut self.since_last_sum;
        responses.count += u64::from(ends_response);
        if !self.has_records
            && let Some(output) = message.get("outputTokens").number::<u64>()
        {
            responses.output = Some(output.saturating_add(responses.output.unwrap_or(0)));
            let response = message.get("messageId").str().map(|id| body::hash(&id));
            emit(Event::Usage { response, tokens: Tokens { output, ..Tokens::default() } });
        }
    }

    /// Reads a shutdown's `modelMetrics`, and emits the part that has not been counted.
    pub fn read_total(&mut self, by_model: Json<'_>, emit: &mut Emit<'_>) {
        if self.has_records || by_model.entries().next().is_none() {
            return;
        }
        let mut sum = Sum::default();
        for (_, metrics) in by_model.entries() {
            let tokens = Tokens::read(metrics.get("usage"), USAGE_KEYS);
            sum.tokens = sum.tokens.combine(tokens, u64::saturating_add);
            sum.requests =
                sum.requests.saturating_add(metrics.get("requests").get("count").count());
        }
        let mut tokens = sum.tokens;
        if let Some(last) = self.last_sum
            && self.goes_on_from(last, sum)
        {
            tokens = tokens.combine(last.tokens, u64::saturating_sub);
        }
        if self.since_last_sum.output.is_some() {
            tokens.output = 0;
        }
        emit(Event::Usage { response: None, tokens: tokens.without_cached() });
        self.last_sum = Some(sum);
        self.since_last_sum = Responses::default();
    }

    /// True if `sum` includes the `last` one.
    fn goes_on_from(&self, last: Sum, sum: Sum) -> bool {
        let has_fallen = last.tokens.combine(sum.tokens, u64::saturating_sub) != Tokens::default();
        if has_fallen {
            return false;
        }
        if self.first_version[..] >= SUM_GOES_ON_FROM[..] {
            return true;
        }
        // The responses since the last sum explain a part of this one. What is left is near either
        // zero or the last sum.
        let (total, explained, earlier) = match self.since_last_sum.output {
            Some(output) => (sum.tokens.output, output, last.tokens.output),
            None => (sum.requests, self.since_last_sum.count, last.requests),
        };
        total.saturating_sub(explained) > earlier / 2
    }
}

/// Reads the tokens that the model spent on a summary.
pub fn read_compaction(usage: Json<'_>, emit: &mut Emit<'_>) {
    if !usage.is_object() {
        return;
    }
    let tokens = if usage.get("inputTokens").exists() {
        Tokens::read(usage, USAGE_KEYS)
    } else {
        // Older versions have these names.
        Tokens::read(usage, ["input", "cachedInput", "cacheWrite", "output"])
    };
    emit(Event::Usage { response: None, tokens: tokens.without_cached() });
}
