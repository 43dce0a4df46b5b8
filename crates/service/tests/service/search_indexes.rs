//! What every [`SearchIndex`] must do.

use std::fs;
use std::ops::ControlFlow;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use tooltrail_hub::stores::PostgresIndex;
use tooltrail_store::{
    EditHead, IndexedTranscript, Indexer, MemoryIndex, MemoryStore, Pruning, SearchIndex,
    SearchText, SessionStore as _, SqliteIndex, SummaryHead, TranscriptId,
};

use crate::postgres::empty_database;
use crate::support::turn;

suite! {
    stores: {
        memory: MemoryIndex::default(),
        sqlite: SqliteIndex::new(TempDir::new().unwrap().path(), "one build"),
        postgres: PostgresIndex(empty_database()),
    }
    tests: [
        it_gives_back_a_summary_and_every_passage,
        it_gives_back_a_head_or_a_single_summary_of_the_version_that_it_has,
        it_never_leaves_out_a_passage_that_has_the_text,
        it_gives_back_the_usage_of_the_version_that_it_has,
        it_gives_back_the_edits_of_the_version_that_it_has,
        a_transcript_without_its_text_is_only_for_those_who_need_none,
        a_new_version_replaces_the_old,
        pruning_drops_only_deleted_transcripts,
    ]
}

fn indexed(session: &str, prompt: &str) -> IndexedTranscript {
    let store = MemoryStore::default();
    let id = TranscriptId::new(session);
    store.write(&id, turn(session, prompt, "Done.").as_bytes());
    Indexer::new(&store).read(&id, store.version(&id).unwrap()).unwrap()
}

fn title(index: &dyn SearchIndex, transcript: &IndexedTranscript) -> Option<String> {
    index.summaries(SearchText::Wanted).take(&transcript.id, transcript.version)?.title
}

/// The passages that a search for `text` is shown, or `None` if the index lacks the transcript.
fn passages(
    index: &dyn SearchIndex,
    transcript: &IndexedTranscript,
    text: &str,
) -> Option<Vec<String>> {
    let mut shown = Vec::new();
    let is_whole =
        index.lookup(&[text]).visit(&transcript.id, transcript.version, &mut |passage| {
            shown.push(passage.text.to_owned());
            ControlFlow::Continue(())
        });
    is_whole.then_some(shown)
}

fn it_gives_back_a_summary_and_every_passage(index: &dyn SearchIndex) {
    let transcript = indexed("a", "Fix the cart");
    assert_eq!(title(index, &transcript), None);
    assert_eq!(passages(index, &transcript, ""), None);
    index.put(std::slice::from_ref(&transcript));
    assert_eq!(title(index, &transcript).unwrap(), "Fix the cart");
    assert_eq!(passages(index, &transcript, "").unwrap(), ["Fix the cart", "Done."]);
}

fn it_gives_back_a_head_or_a_single_summary_of_the_version_that_it_has(index: &dyn SearchIndex) {
    let transcript = indexed("a", "Fix the cart");
    index.put(std::slice::from_ref(&transcript));
    let IndexedTranscript { id, version, summary, .. } = transcript;
    let later = indexed("a", "Fix the cart again").version;
    assert_eq!(index.heads().take(&id, version), Some(SummaryHead::of(&summary)));
    assert_eq!(index.heads().take(&id, later), None);
    assert_eq!(index.summaries_of(&[&id]).take(&id, version), Some(summary));
    assert_eq!(index.summaries_of(&[&id]).take(&id, later), None);
}

fn it_gives_back_the_edits_of_the_version_that_it_has(index: &dyn SearchIndex) {
    let store = MemoryStore::default();
    let id = TranscriptId::new("a");
    store.write(&id, include_bytes!("../../../../fixtures/claude/session.jsonl"));
    let transcript = Indexer::new(&store).read(&id, store.version(&id).unwrap()).unwrap();
    let (version, later) = (transcript.version, indexed("a", "Fix the cart").version);
    assert!(!transcript.edits.keys().is_empty());
    index.put(std::slice::from_ref(&transcript));
    assert_eq!(index.edit_heads().take(&id, version), Some(EditHead::of(&transcript)));
    assert_eq!(index.edit_heads().take(&id, later), None);
    assert_eq!(index.edits_of(&[&id]).take(&id, version), Some(transcript.edits));
    assert_eq!(index.edits_of(&[&id]).take(&id, later), None);
}

fn it_gives_back_the_usage_of_the_version_that_it_has(index: &dyn SearchIndex) {
    let mut transcript = indexed("a", "Fix the cart");
    transcript.usage.models = vec!["house-model".to_owned()];
    index.put(std::slice::from_ref(&transcript));
    let usage_of = |version| index.usage().take(&transcript.id, version);
    assert_eq!(usage_of(transcript.version).as_ref(), Some(&transcript.usage));
    assert_eq!(usage_of(indexed("a", "Fix the cart again").version), None);
    index.prune(&|_| true);
    assert_eq!(usage_of(transcript.version), None);
}

fn a_transcript_without_its_text_is_only_for_those_who_need_none(index: &dyn SearchIndex) {
    let store = MemoryStore::default();
    let id = TranscriptId::new("a");
    store.write(&id, turn("a", "Fix the cart", "Done.").as_bytes());
    let indexer = Indexer::new(&store).with_text(SearchText::Skipped);
    let transcript = indexer.read(&id, store.version(&id).unwrap()).unwrap();
    index.put(std::slice::from_ref(&transcript));
    assert!(index.summaries(SearchText::Skipped).take(&id, transcript.version).is_some());
    assert_eq!((title(index, &transcript), passages(index, &transcript, "")), (None, None));
}

fn it_never_leaves_out_a_passage_that_has_the_text(index: &dyn SearchIndex) {
    let prompt = "Rename totalPrice in 购物车, then ÉCRIRE 100% of it's_tests";
    let transcript = indexed("a", prompt);
    index.put(std::slice::from_ref(&transcript));
    for text in ["R", "alpr", "TOTALPRICE", "购物", "écrire", "100%", "'s_"] {
        assert!(passages(index, &transcript, text).unwrap().contains(&prompt.to_owned()), "{text}");
    }
}

fn a_new_version_replaces_the_old(index: &dyn SearchIndex) {
    let old = indexed("a", "The key is hunter2");
    let new = indexed("a", "The key is gone");
    index.put(std::slice::from_ref(&old));
    assert_eq!(title(index, &new), None);
    index.put(std::slice::from_ref(&new));
    assert_eq!(title(index, &old), None);
    assert_eq!(passages(index, &old, ""), None);
    assert_eq!(passages(index, &new, "").unwrap(), ["The key is gone", "Done."]);
}

fn pruning_drops_only_deleted_transcripts(index: &dyn SearchIndex) {
    let kept = indexed("a", "Kept");
    let deleted = indexed("b", "Deleted");
    index.put(&[kept.clone(), deleted.clone()]);
    index.prune(&|id| *id == deleted.id);
    assert_eq!(title(index, &kept).unwrap(), "Kept");
    assert_eq!(title(index, &deleted), None);
    assert_eq!(passages(index, &deleted, ""), None);
}

#[test]
fn two_builds_keep_their_caches_side_by_side() {
    let folder = TempDir::new().unwrap();
    let index = SqliteIndex::new(folder.path(), "one build");
    let other = SqliteIndex::new(folder.path(), "another build");
    let transcript = indexed("a", "Fix the cart");
    index.put(std::slice::from_ref(&transcript));
    assert_eq!(title(&other, &transcript), None);
    other.put(std::slice::from_ref(&transcript));
    other.prune(&|_| false);
    assert_eq!(title(&index, &transcript).unwrap(), "Fix the cart");
}

#[test]
fn a_writer_that_is_suspended_does_not_keep_others_from_searching() {
    let folder = TempDir::new().unwrap();
    let index = &SqliteIndex::new(folder.path(), "one build");
    let earlier = indexed("a", "Fix the cart");
    index.put(std::slice::from_ref(&earlier));
    let writer = rusqlite::Connection::open(index.path()).unwrap();
    writer.execute_batch("BEGIN EXCLUSIVE; DELETE FROM blocks").unwrap();

    assert_eq!(title(index, &earlier).unwrap(), "Fix the cart");
    assert_eq!(passages(index, &earlier, "cart").unwrap(), ["Fix the cart", "Done."]);
    let later = indexed("b", "Fix the till");
    index.put(std::slice::from_ref(&later));
    assert_eq!(title(index, &later), None);
    assert_eq!(index.prune(&|id| *id == earlier.id), Pruning::TryAgain);

    writer.execute_batch("ROLLBACK").unwrap();
    index.put(std::slice::from_ref(&later));
    assert_eq!(title(index, &later).unwrap(), "Fix the till");
}

#[test]
fn text_that_was_deleted_or_replaced_leaves_no_trace_in_the_file() {
    let folder = TempDir::new().unwrap();
    let index = SqliteIndex::new(folder.path(), "one build");
    let is_in_file =
        |text: &str| String::from_utf8_lossy(&fs::read(index.path()).unwrap()).contains(text);
    let deleted = indexed("a", "The key is hunter2");
    let padding = "and some more words ".repeat(3);
    index.put(&[
        deleted.clone(),
        indexed("b", &format!("swordfish {padding}")),
        indexed("c", "Kept"),
    ]);
    assert!(is_in_file("hunter2") && is_in_file("swordfish"));

    index.prune(&|id| *id == deleted.id);
    index.put(&[indexed("b", "No")]);
    assert!(!is_in_file("hunter2"));
    assert!(!is_in_file("swordfish"));
    assert!(is_in_file("Kept"));
}

#[test]
fn another_builds_cache_is_deleted_after_a_day_without_use() {
    let folder = TempDir::new().unwrap();
    let used_ago = |build: &str, hours: u64| {
        let index = SqliteIndex::new(folder.path(), build);
        index.put(&[indexed("a", "Fix the cart")]);
        let time = SystemTime::now() - Duration::from_secs(hours * 3600);
        fs::File::open(index.path()).unwrap().set_modified(time).unwrap();
        index
    };
    let own = used_ago("this build", 48);
    let recent = used_ago("a recent build", 23);
    let old = used_ago("an old build", 25);
    own.prune(&|_| false);
    assert!(own.path().exists());
    assert!(recent.path().exists());
    assert!(!old.path().exists());
}

#[test]
fn another_builds_cache_is_deleted_at_once_if_it_may_have_deleted_text() {
    let folder = TempDir::new().unwrap();
    let (kept, deleted) = (indexed("a", "Kept"), indexed("b", "Deleted"));
    let clean = SqliteIndex::new(folder.path(), "a clean build");
    clean.put(std::slice::from_ref(&kept));
    let stale = SqliteIndex::new(folder.path(), "a stale build");
    stale.put(&[kept, deleted.clone()]);
    let other_tables = folder.path().join("index.sqlite");
    rusqlite::Connection::open(&other_tables)
        .unwrap()
        .execute("CREATE TABLE files (a)", [])
        .unwrap();

    SqliteIndex::new(folder.path(), "this build").prune(&|id| *id == deleted.id);
    assert!(clean.path().exists());
    assert!(!stale.path().exists());
    assert!(!other_tables.exists());
}
