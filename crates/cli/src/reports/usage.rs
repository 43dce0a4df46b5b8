//! The JSON of `usage`.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use tooltrail_core::Dollars;
use tooltrail_core::event::Quota;
use tooltrail_core::formats::Agent;
use tooltrail_core::usage::Totals;
use tooltrail_core::usage_report::{self, ReportRow};
use tooltrail_core::view::Viewer;
use tooltrail_core::view::usage::{self as view, SubAgentUsage, TurnUsage};
use tooltrail_core::words::Words;

use super::machines::names_of;
use super::time::Time;

/// What `tooltrail usage --json` prints. It depends on whether a session is named.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum UsageReport<'a> {
    OfAll(OverallUsage<'a>),
    OfSession(SessionUsage<'a>),
}

/// The usage of all sessions.
#[derive(Serialize, JsonSchema)]
pub struct OverallUsage<'a> {
    version: u32,
    /// What each row stands for, as `--by` names it.
    by: &'static str,
    /// The zone in which days begin.
    timezone: Option<&'a str>,
    /// The day on which the prices were last known to be right.
    prices_date: Option<&'a str>,
    unpriced: &'a BTreeSet<String>,
    total: Figures<'a>,
    rows: Vec<UsageRow<'a>>,
    /// `--limit` left rows out.
    more: bool,
    /// The other machines that were offline, and are not counted. It is left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    offline: Vec<String>,
    quotas: Vec<QuotaWindow<'a>>,
}

/// The usage of one session, with its sub-agents.
#[derive(Serialize, JsonSchema)]
pub struct SessionUsage<'a> {
    version: u32,
    /// Its id.
    session: Option<&'a str>,
    /// The day on which the prices were last known to be right.
    prices_date: Option<&'a str>,
    unpriced: &'a BTreeSet<String>,
    total: Figures<'a>,
    models: Vec<Model<'a>>,
    turns: Vec<Turn<'a>>,
    sub_agents: Vec<SubAgent<'a>>,
    /// The largest outputs of its calls.
    outputs: Vec<LargeOutput<'a>>,
    /// It is null if the transcript has no times.
    time: Option<TimeSpent>,
    context: Context,
    quotas: Vec<QuotaWindow<'a>>,
    /// Its last turn failed because a limit of the user's plan was reached.
    stopped_at_limit: bool,
}

/// Tokens, and what they cost.
#[derive(Serialize, JsonSchema)]
struct Figures<'a> {
    /// Input that was not cached.
    input: u64,
    cache_read: u64,
    cache_write: u64,
    /// The part of `cache_write` that was kept for an hour.
    cache_write_1h: u64,
    /// Output, with reasoning.
    output: u64,
    /// It is null if none of it is known.
    cost: Option<Dollars>,
    /// Some of the cost is an estimate at API prices.
    estimated: bool,
    /// More was spent than the cost says, or some input is not recorded.
    partial: bool,
    /// The models whose tokens have no cost, since no price is known for them.
    unpriced: &'a BTreeSet<String>,
}

/// The usage of one period, session, project, model or agent.
#[derive(Serialize, JsonSchema)]
struct UsageRow<'a> {
    /// A date, the date of a week's Monday, a month, a session's id, a project's path, a model's
    /// name or an agent.
    key: &'a str,
    #[serde(flatten)]
    figures: Figures<'a>,
    models: Vec<Model<'a>>,
    #[serde(flatten)]
    session: Option<RowSession<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct RowSession<'a> {
    /// With `--by session`: its title.
    title: Option<String>,
    /// With `--by session`: its agent.
    agent: &'static str,
    /// With `--by session`: the folder that it started in.
    cwd: Option<&'a str>,
    /// The name of the machine that has the session. It is there only if that is another than this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    machine: Option<&'a str>,
}

/// The usage of one model.
#[derive(Serialize, JsonSchema)]
struct Model<'a> {
    model: &'a str,
    #[serde(flatten)]
    figures: Figures<'a>,
}

/// The usage of one turn, with the sub-agents that it started.
#[derive(Serialize, JsonSchema)]
struct Turn<'a> {
    /// Its number, as `show --turn` takes it. A rewound turn has none.
    turn: Option<usize>,
    prompt: Option<&'a str>,
    rewound: bool,
    duration_ms: Option<u64>,
    /// The tokens in the context at its end.
    context: Option<u64>,
    #[serde(flatten)]
    figures: Figures<'a>,
}

/// The usage of one sub-agent.
#[derive(Serialize, JsonSchema)]
struct SubAgent<'a> {
    name: Option<&'a str>,
    /// The id of the call that started it.
    call: Option<&'a str>,
    duration_ms: Option<u64>,
    #[serde(flatten)]
    figures: Figures<'a>,
}

#[derive(Serialize, JsonSchema)]
struct LargeOutput<'a> {
    /// Its call's id.
    call: &'a str,
    title: &'a str,
    tokens: u64,
    /// How many responses had it in their context.
    reads: usize,
    cost: Option<Dollars>,
}

#[derive(Serialize, JsonSchema)]
struct TimeSpent {
    model_ms: u64,
    tools_ms: u64,
    waiting_ms: u64,
}

/// The size of the context, in tokens.
#[derive(Serialize, JsonSchema)]
struct Context {
    peak: Option<u64>,
    window: Option<u64>,
}

/// How much of a plan's allowance has been used, as the agent last reported it.
#[derive(Serialize, JsonSchema)]
struct QuotaWindow<'a> {
    agent: Option<&'static str>,
    /// It is null for the plan's main limit.
    name: Option<&'a str>,
    window_minutes: Option<u64>,
    used_percent: Option<f64>,
    resets_at: Option<Time>,
    reported_at: Option<Time>,
}

impl<'a> UsageReport<'a> {
    pub fn of_all(report: &'a usage_report::UsageReport, words: &Words) -> Self {
        let quotas = report.quotas.iter().flat_map(|(agent, quota)| windows(Some(*agent), quota));
        let mut total = figures(&report.total);
        // If no response was chosen, it is known that nothing was spent on them.
        if report.total.responses == 0 && report.absent.is_empty() {
            total.cost = Some(Dollars::rounded(0.0));
        }
        Self::OfAll(OverallUsage {
            version: 1,
            by: report.query.by.key(),
            timezone: report.local.zone.iana_name(),
            prices_date: report.price_date.as_deref(),
            unpriced: &report.total.unpriced,
            total,
            rows: report.rows.iter().map(|each| row(each, words)).collect(),
            more: report.omitted_rows > 0,
            offline: names_of(&report.absent),
            quotas: quotas.collect(),
        })
    }

    pub fn of_session(viewer: &Viewer<'a>, usage: &'a view::SessionUsage) -> Self {
        let header = viewer.header();
        let working = usage.working_time;
        let time = usage.waiting_millis.map(|waiting_ms| TimeSpent {
            model_ms: working.all - working.in_tools,
            tools_ms: working.in_tools,
            waiting_ms,
        });
        let has_times = time.is_some();
        Self::OfSession(SessionUsage {
            version: 1,
            session: header.facts.id.as_deref().or(header.facts.file_stem.as_deref()),
            prices_date: viewer.price_date(),
            unpriced: &usage.total.unpriced,
            total: figures(&usage.total),
            models: usage.models.iter().map(|(name, totals)| model(name, totals)).collect(),
            turns: usage.turns.iter().map(|each| turn(each, has_times)).collect(),
            sub_agents: usage.sub_agents.iter().map(|each| sub_agent(each, has_times)).collect(),
            outputs: usage.outputs.iter().map(output).collect(),
            time,
            context: Context { peak: viewer.peak_context(), window: header.facts.context_window },
            quotas: usage.quotas.iter().flat_map(|quota| windows(header.agent, quota)).collect(),
            stopped_at_limit: header.has_stopped_at_limit,
        })
    }
}

fn row<'a>(row: &'a ReportRow, words: &Words) -> UsageRow<'a> {
    UsageRow {
        key: &row.key,
        figures: figures(&row.totals),
        models: row.by_model.iter().map(|(name, totals)| model(name, totals)).collect(),
        session: row.session.as_ref().map(|session| RowSession {
            title: row.title(words),
            agent: session.transcript.agent.key(),
            cwd: session.transcript.cwd.as_deref(),
            machine: session.machine_name(),
        }),
    }
}

fn figures(totals: &Totals) -> Figures<'_> {
    Figures {
        input: totals.tokens.input,
        cache_read: totals.tokens.cache_read,
        cache_write: totals.tokens.cache_write,
        cache_write_1h: totals.cache_write_1h,
        output: totals.tokens.output,
        cost: totals.cost.map(Dollars::rounded),
        estimated: totals.is_estimate,
        partial: totals.is_partial(),
        unpriced: &totals.unpriced,
    }
}

fn model<'a>(name: &'a str, totals: &'a Totals) -> Model<'a> {
    Model { model: name, figures: figures(totals) }
}

fn turn(turn: &TurnUsage, has_times: bool) -> Turn<'_> {
    Turn {
        turn: turn.number,
        prompt: turn.prompt.as_deref(),
        rewound: turn.is_rewound,
        duration_ms: has_times.then_some(turn.millis),
        context: turn.context,
        figures: figures(&turn.totals),
    }
}

fn sub_agent(sub_agent: &SubAgentUsage, has_times: bool) -> SubAgent<'_> {
    SubAgent {
        name: sub_agent.name.as_deref(),
        call: sub_agent.call.as_deref(),
        duration_ms: has_times.then_some(sub_agent.millis),
        figures: figures(&sub_agent.totals),
    }
}

fn output(output: &view::LargeOutput) -> LargeOutput<'_> {
    LargeOutput {
        call: &output.call,
        title: &output.title,
        tokens: output.tokens,
        reads: output.reads,
        cost: output.cost.map(Dollars::rounded),
    }
}

fn windows(agent: Option<Agent>, quota: &Quota) -> impl Iterator<Item = QuotaWindow<'_>> {
    quota.windows.iter().map(move |window| QuotaWindow {
        agent: agent.map(Agent::key),
        name: Some(&*quota.name).filter(|name| !name.is_empty()),
        window_minutes: window.minutes,
        used_percent: window.used_percent,
        resets_at: window.resets.map(Time::from),
        reported_at: quota.time.map(Time::from),
    })
}
