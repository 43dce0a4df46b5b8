//! Draws one card: a header row, and as much of its body as suits a printout.

use anstyle::Style;
use tooltrail_core::state::CallState;
use tooltrail_core::view::cards::{
    Card, CardBody, Cell, FileDiff, Head, Hit, Plan, Question, Todo, TodoState,
};
use tooltrail_core::words::Words;

use crate::code::{self, Keep};
use crate::line::Line;
use crate::theme::{self, ACCENT, BAD, BOLD, DIM, GOOD, PLAIN, WARN};
use crate::{Options, diff, markdown, wrap};

/// The lines shown of a routine output, and of a failure's.
const GLIMPSE: usize = 5;
const FAILURE: usize = 30;

pub fn header(card: &Card, head: &Head, width: usize) -> Line {
    let (mark, mark_style) = theme::call_mark(card.state);
    let mut line = Line::new(mark, mark_style).with(&head.title, tone(card));
    if let Some(subtitle) = &head.subtitle {
        line.push(&format!(" · {}", subtitle.replace('\n', " ")), DIM);
    }
    let mut tail = Line::default();
    if let Some(status) =
        card.footer.as_ref().and_then(|footer| footer.outcome.as_ref()).or(card.status.as_ref())
    {
        let style = if card.state == CallState::Waiting {
            WARN
        } else if card.state == CallState::Error {
            BAD
        } else {
            DIM
        };
        tail = tail.with(" · ", DIM).with(status, style);
    }
    if let Some(duration) = &card.duration {
        tail.push(&format!(" · {duration}"), DIM);
    }
    line.before(&tail, width)
}

/// A card that is closed to its header. An edit keeps its files, and a cell its size.
pub fn closed(card: &Card, head: &Head, width: usize) -> Vec<Line> {
    let mut head = head.clone();
    if let CardBody::Cell(cell) = &card.body {
        let parts = [head.subtitle.take(), Some(cell.size.clone()), cell.error_name.clone()];
        head = Head {
            title: cell.language.to_owned(),
            subtitle: Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")),
        };
    }
    let files = if let CardBody::Diff(files) = &card.body { &**files } else { &[] };
    let rows =
        files.iter().map(|file| diff::file_row(&file.path, file.counts, width.saturating_sub(2)));
    std::iter::once(header(card, &head, width)).chain(wrap::indent(rows.collect())).collect()
}

pub fn lines(card: &Card, words: &Words, options: Options) -> Vec<Line> {
    let repeats_subtitle = match &card.body {
        CardBody::Command { command, .. } => !command.is_empty(),
        body => matches!(body, CardBody::Cell(_) | CardBody::Script { .. } | CardBody::Todo(_)),
    };
    let mut head = card.head.clone();
    head.subtitle.take_if(|_| repeats_subtitle);
    if let CardBody::Agent { name: Some(name), .. } = &card.body
        && head.subtitle.as_ref() != Some(name)
    {
        head.title = format!("{} · {name}", head.title);
    }
    let top =
        header(card, &head, options.width).before(&diff::badge("  ", card.counts), options.width);
    let options = options.inset(2);
    let mut lines = body(card, words, options);
    lines.extend(reason(card, words, options));
    std::iter::once(top).chain(wrap::indent(lines)).collect()
}

pub fn reason(card: &Card, words: &Words, options: Options) -> Vec<Line> {
    let style = if card.state == CallState::Error { BAD } else { PLAIN };
    code::output(
        card.reason.as_deref().unwrap_or_default(),
        Keep::First(options.keep(GLIMPSE * 2)),
        style,
        words,
        options.width,
    )
}

/// Routine work is dim. What failed, or needs the user, is not.
fn tone(card: &Card) -> Style {
    if matches!(card.state, CallState::Error | CallState::Waiting) { PLAIN } else { DIM }
}

pub fn body(card: &Card, words: &Words, options: Options) -> Vec<Line> {
    let width = options.width;
    let start =
        |text: &str| code::output(text, Keep::First(options.keep(GLIMPSE)), DIM, words, width);
    let shown = if card.state == CallState::Error { FAILURE } else { GLIMPSE };
    let shown = options.keep(shown);
    let end = |text: &str| code::output(text, Keep::Last(shown), tone(card), words, width);
    // What is being approved is shown whole.
    let is_asked = card.state == CallState::Waiting;
    match &card.body {
        CardBody::Command { command, output, .. } => {
            let (inner, keep) = (options.inset(2), Keep::First(options.keep(FAILURE)));
            let typed = match is_asked {
                true => code::source(command, "", PLAIN, inner),
                false => code::output(command, keep, tone(card), words, inner.width),
            };
            [wrap::hang(&Line::new("$ ", ACCENT), typed), end(output)].concat()
        }
        CardBody::Cell(cell) => {
            [cell_input(cell, options), end(&cell.output), cell_ending(cell, words, options)]
                .concat()
        }
        CardBody::Script { code, .. } if is_asked => code::source(code, "js", PLAIN, options),
        CardBody::Script { code, output } => [start(code), end(output)].concat(),
        CardBody::Diff(files) => diffs(files, files.len() > 1 || is_asked, options),
        CardBody::Search { hits, .. } => search(hits, words, options),
        CardBody::Thinking(text) => thinking(text, words, options),
        CardBody::Todo(todos) => todos.iter().flat_map(|item| todo(item, options)).collect(),
        CardBody::Plan(view) => plan(view, options),
        CardBody::Question { questions, answers } => {
            let answers =
                wrap::prose(answers.as_deref().unwrap_or_default(), BOLD, options.inset(2).width);
            let asked = questions.iter().flat_map(|view| question(view, options));
            asked.chain(wrap::hang(&Line::new("› ", ACCENT), answers)).collect()
        }
        CardBody::Mcp { output, .. } => start(output),
        CardBody::Agent { result, .. } => markdown::lines(result, options),
        // A file that was read, or a page that was fetched, is the agent's reading and not the user's.
        CardBody::Generic { .. } => Vec::new(),
    }
}

fn diffs(files: &[FileDiff], named: bool, options: Options) -> Vec<Line> {
    let each = files.iter().flat_map(|file| {
        let name = named.then(|| diff::file_row(&file.path, file.counts, options.width));
        name.into_iter().chain(diff::hunks(file, options))
    });
    each.collect()
}

fn cell_input(cell: &Cell, options: Options) -> Vec<Line> {
    let label = Line::new(&format!("In [{}]: ", cell.number), ACCENT);
    wrap::hang(&label, code::source(&cell.code, cell.grammar(), DIM, options.inset(label.width())))
}

fn cell_ending(cell: &Cell, words: &Words, options: Options) -> Vec<Line> {
    let error = code::output(
        cell.error.as_deref().unwrap_or_default(),
        Keep::Last(options.keep(FAILURE)),
        BAD,
        words,
        options.width,
    );
    let placeholder =
        wrap::prose(cell.placeholder.as_deref().unwrap_or_default(), DIM, options.width);
    [error, placeholder, diffs(&cell.diffs, true, options)].concat()
}

fn search(hits: &[Hit], words: &Words, options: Options) -> Vec<Line> {
    let row = |hit: &Hit| {
        hit.note
            .as_ref()
            .map_or_else(|| hit.title.clone(), |note| format!("{} · {note}", hit.title))
    };
    code::output(
        &hits.iter().map(row).collect::<Vec<_>>().join("\n"),
        Keep::First(options.keep(GLIMPSE)),
        DIM,
        words,
        options.width,
    )
}

fn thinking(text: &str, words: &Words, options: Options) -> Vec<Line> {
    let drawn = markdown::lines(text, Options { highlight: false, ..options });
    let filled: Vec<&Line> = drawn.iter().filter(|line| !line.text().trim().is_empty()).collect();
    let hidden = filled.len().saturating_sub(options.keep(GLIMPSE));
    let more = code::clip_note("clip.more", hidden, words);
    filled
        .iter()
        .take(options.keep(GLIMPSE))
        .map(|line| Line::new(line.text(), DIM.italic()))
        .chain(more)
        .collect()
}

fn todo(todo: &Todo, options: Options) -> Vec<Line> {
    let (mark, style) = match todo.state {
        TodoState::Pending => (Line::new("○ ", DIM), DIM),
        TodoState::InProgress => (Line::new("→ ", ACCENT), PLAIN),
        TodoState::Completed => (Line::new("✓ ", DIM), DIM.strikethrough()),
    };
    wrap::hang(&mark, wrap::prose(&todo.text, style, options.inset(2).width))
}

fn plan(plan: &Plan, options: Options) -> Vec<Line> {
    let title = wrap::prose(plan.title.as_deref().unwrap_or_default(), BOLD, options.width);
    let progress = wrap::prose(plan.progress.as_deref().unwrap_or_default(), DIM, options.width);
    [title, progress, wrap::bar(markdown::lines(&plan.summary, options.inset(2)))].concat()
}

fn question(question: &Question, options: Options) -> Vec<Line> {
    let position =
        question.position.as_ref().map(|position| format!("{position} · ")).unwrap_or_default();
    let mut lines = Line::new(&position, DIM)
        .with(&question.text.replace('\n', " "), PLAIN)
        .wrap(options.width);
    for choice in &question.choices {
        let (mark, style) = if choice.chosen { ("● ", GOOD) } else { ("○ ", DIM) };
        let description =
            choice.description.as_ref().map(|text| format!(" · {}", text.replace('\n', " ")));
        let text = Line::new(&choice.label, style).with(&description.unwrap_or_default(), DIM);
        lines.extend(wrap::hang(
            &Line::new(&format!("{mark}{} ", choice.letter), style),
            text.wrap(options.inset(4).width),
        ));
    }
    lines
}
