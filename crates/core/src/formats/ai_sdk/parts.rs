//! The parts of a message that are not calls: text, reasoning, files and sources.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::event::{
    Emit, Event, Image, Label, MessageEdit, MessageKind, MessageUpdate, Notice, Prompt,
};
use crate::formats::common::stream::emit_labelled;
use crate::formats::common::unknown;
use crate::json::Json;

#[derive(Default)]
pub struct Parts {
    /// The number of each open part, by its key. Providers use the same ids again in each step.
    open: FxHashMap<PartKey, u64>,
    count: u64,
    /// The sources that this run has shown, by their addresses or titles.
    sources: FxHashSet<String>,
}

#[derive(PartialEq, Eq, Hash)]
struct PartKey {
    is_reasoning: bool,
    id: String,
}

impl PartKey {
    fn of(kind: MessageKind<'_>, record: Json<'_>) -> Self {
        Self {
            is_reasoning: kind == MessageKind::Thinking,
            id: record.get("id").text().into_owned(),
        }
    }
}

impl Parts {
    /// A part begins with its first text.
    pub fn add(&mut self, kind: MessageKind<'_>, record: Json<'_>, emit: &mut Emit<'_>) {
        let key = PartKey::of(kind, record);
        // A host that makes these records from a list of messages gives no ids and no ends.
        let edit =
            if key.id.is_empty() { MessageEdit::Append } else { MessageEdit::AppendUntilEnded };
        let number = *self.open.entry(key).or_insert_with(|| {
            self.count += 1;
            self.count
        });
        emit(Event::Message(MessageUpdate::new(number, kind, edit, &record.get("delta").text())));
    }

    pub fn end(&mut self, kind: MessageKind<'_>, record: Json<'_>, emit: &mut Emit<'_>) {
        if let Some(number) = self.open.remove(&PartKey::of(kind, record)) {
            emit(Event::MessageEnded(number));
        }
        for citation in record.get("citations").items() {
            self.read_source(citation.get("source"), emit);
        }
    }

    /// Ends every part, and forgets which sources were shown.
    pub fn reset(&mut self, emit: &mut Emit<'_>) {
        for (_, number) in self.open.drain() {
            emit(Event::MessageEnded(number));
        }
        self.sources.clear();
    }

    pub fn read_source(&mut self, source: Json<'_>, emit: &mut Emit<'_>) {
        let title = source.get("title").non_blank();
        let place = source.first_non_blank(&["url", "filename"]);
        let Some(key) = place.clone().or(title.clone()) else { return };
        if !self.sources.insert(key.clone()) {
            return;
        }
        let text = match (title, place) {
            (Some(title), Some(place)) if title != place => format!("{title} ({place})"),
            _ => key,
        };
        emit(Event::Notice(Notice::Labelled(Label::Source, text)));
    }
}

fn has_data_url(file: Json<'_>) -> bool {
    file.get("url").raw_str().starts_with("data:")
}

pub fn read_file(file: Json<'_>, emit: &mut Emit<'_>) {
    let place = if has_data_url(file) { Json::missing() } else { file.get("url") };
    emit_labelled(
        Label::Attachment,
        file.get("filename").or(place).or(file.get("mediaType")),
        emit,
    );
}

pub fn read_steering_message(record: Json<'_>, emit: &mut Emit<'_>) {
    let parts = record.get("parts");
    let is_image = |part: &Json<'_>| {
        has_data_url(*part) && part.get("mediaType").raw_str().starts_with("image/")
    };
    let texts: Vec<_> = parts.items_of("text").map(|part| part.get("text").text()).collect();
    let images = parts.items().filter(is_image).map(|part| Image::data_url(part.get("url")));
    let prompt = Prompt::new(texts.join("\n"), images.collect());
    emit(Event::Prompt(Prompt { steering: true, ..prompt }));
    for part in parts.items().filter(|part| !is_image(part)) {
        match part.kind() {
            "text" => {}
            "file" => read_file(part, emit),
            kind => unknown::block(kind, part, emit),
        }
    }
}
