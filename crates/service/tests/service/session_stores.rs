//! What every [`SessionStore`] must do.

use std::fs::{self, File};
use std::io::{Read as _, Write as _};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use tempfile::TempDir;
use tooltrail_core::feed::Feed;
use tooltrail_core::search::Query;
use tooltrail_hub::database::{Database, pushing};
use tooltrail_hub::stores::PostgresStore;
use tooltrail_machine::archive::Syncer;
use tooltrail_machine::{AgentFolders, Environment, MemoryMachine, Watcher};
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::Waker;
use tooltrail_service::{Backend as _, Error, Extent, LocalBackend, Parts};
use tooltrail_sharing::messages::{OWN_FILE, Piece, Push};
use tooltrail_store::archive::{ArchiveState, FileKind, Verification};
use tooltrail_store::{
    Content, ListChange, MemoryIndex, MemoryPreferences, MemoryStore, Progress, SessionReader,
    SessionStore, TranscriptId,
};

use crate::postgres::empty_database;
use crate::support::{record, shown, turn, wait_until};

suite! {
    stores: {
        memory: MemoryStore::default(),
        agent_folders: Folders::new(),
        postgres: Hub::new(),
    }
    tests: [
        an_empty_store_lists_and_finds_nothing,
        a_listing_reports_each_change_once,
        a_session_is_found_by_its_id_and_never_by_a_path,
        the_content_is_the_bytes_that_were_written,
        a_reader_takes_only_what_was_appended,
        a_half_written_line_is_held_back,
        a_transcript_that_is_rewritten_or_cut_is_read_again,
        an_edit_that_comes_with_an_append_is_shown,
        a_watch_is_told_of_growth,
        a_sub_agent_belongs_to_its_session,
        a_backend_lists_follows_and_searches_it,
        a_backend_says_that_a_deleted_transcript_is_gone,
    ]
}

// Nothing grows in the archive, so it has only the tests of reading.
suite! {
    stores: {
        archive: Archived(Folders::new()),
    }
    tests: [
        an_empty_store_lists_and_finds_nothing,
        a_session_is_found_by_its_id_and_never_by_a_path,
        a_sub_agent_belongs_to_its_session,
    ]
}

/// A store, and the means to write to it as an agent would.
trait Subject {
    fn store(&self) -> Arc<dyn SessionStore>;
    fn id(&self, session: &str) -> TranscriptId;
    fn sub_agent_id(&self, session: &str, name: &str) -> TranscriptId;
    fn append(&self, id: &TranscriptId, text: &str);
    fn replace(&self, id: &TranscriptId, text: &str);
    fn remove(&self, id: &TranscriptId);

    /// False if the sessions that are stored side by side have nothing to do with each other.
    fn has_neighbours(&self) -> bool {
        true
    }
}

impl Subject for MemoryStore {
    fn store(&self) -> Arc<dyn SessionStore> {
        Arc::new(self.clone())
    }

    fn id(&self, session: &str) -> TranscriptId {
        TranscriptId::new(session)
    }

    fn sub_agent_id(&self, session: &str, name: &str) -> TranscriptId {
        TranscriptId::new(format!("{session}/agent-{name}"))
    }

    fn append(&self, id: &TranscriptId, text: &str) {
        MemoryStore::append(self, id, text.as_bytes());
    }

    fn replace(&self, id: &TranscriptId, text: &str) {
        self.write(id, text.as_bytes());
    }

    fn remove(&self, id: &TranscriptId) {
        MemoryStore::remove(self, id);
    }
}

struct Folders {
    store: AgentFolders,
    project: PathBuf,
    _home: TempDir,
}

impl Folders {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        let project = home.path().join(".claude/projects/shop");
        fs::create_dir_all(&project).unwrap();
        let mut environment =
            Environment { home: home.path().to_owned(), ..Environment::default() };
        environment.app_dirs.data = home.path().join("data");
        let store = AgentFolders::new(Arc::new(environment), Watcher::default(), &[]);
        Self { store, project, _home: home }
    }
}

impl Subject for Folders {
    fn store(&self) -> Arc<dyn SessionStore> {
        Arc::new(self.store.clone())
    }

    fn id(&self, session: &str) -> TranscriptId {
        TranscriptId::new(self.project.join(format!("{session}.jsonl")))
    }

    fn sub_agent_id(&self, session: &str, name: &str) -> TranscriptId {
        TranscriptId::new(self.project.join(format!("{session}/subagents/agent-{name}.jsonl")))
    }

    fn append(&self, id: &TranscriptId, text: &str) {
        fs::create_dir_all(id.as_path().parent().unwrap()).unwrap();
        let mut file = File::options().append(true).create(true).open(id.as_path()).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    }

    fn replace(&self, id: &TranscriptId, text: &str) {
        let before = id.as_path().metadata().unwrap().modified().unwrap();
        // Two writes within one tick of the file system's clock cannot be told apart.
        wait_until("the file has a new time", || {
            // The file is not emptied first, which would give the edit away.
            let mut file = File::options().write(true).open(id.as_path()).unwrap();
            file.write_all(text.as_bytes()).unwrap();
            file.set_len(text.len() as u64).unwrap();
            id.as_path().metadata().unwrap().modified().unwrap() != before
        });
    }

    fn remove(&self, id: &TranscriptId) {
        fs::remove_file(id.as_path()).unwrap();
    }
}

/// Each transcript is deleted as soon as it has been copied.
struct Archived(Folders);

impl Archived {
    fn change(&self, id: &TranscriptId, change: impl FnOnce(&Folders)) {
        let store = &self.0.store;
        let mut text = String::new();
        if let Ok(content) = store.content(id) {
            content.into_stream().read_to_string(&mut text).unwrap();
        }
        self.0.append(id, &text);
        change(&self.0);
        let mut syncer = Syncer::new(store, None);
        syncer.look_for_changes();
        let writer = store.archive().writer().unwrap();
        let go_on = |_| ControlFlow::Continue(());
        let report = syncer.sync(&writer, &ArchiveState::default(), Verification::Always, &go_on);
        assert_eq!(report.copied, 1);
        self.0.remove(id);
    }
}

impl Subject for Archived {
    fn store(&self) -> Arc<dyn SessionStore> {
        self.0.store()
    }

    fn id(&self, session: &str) -> TranscriptId {
        self.0.id(session)
    }

    fn sub_agent_id(&self, session: &str, name: &str) -> TranscriptId {
        self.0.sub_agent_id(session, name)
    }

    fn append(&self, id: &TranscriptId, text: &str) {
        self.change(id, |folders| folders.append(id, text));
    }

    fn replace(&self, id: &TranscriptId, text: &str) {
        self.change(id, |folders| folders.replace(id, text));
    }

    fn remove(&self, id: &TranscriptId) {
        let writer = self.0.store.archive().writer().unwrap();
        writer.remove(FileKind::Transcript, id.as_path()).unwrap();
    }
}

struct Hub {
    database: Database,
    store: PostgresStore,
}

impl Hub {
    fn new() -> Self {
        let database = empty_database();
        Self { store: PostgresStore::new(database.clone()), database }
    }

    /// `push` is given the name of the transcript among its session's files.
    fn push(&self, id: &TranscriptId, text: &str, push: impl FnOnce(String) -> Push) {
        let id = id.to_string();
        let (session, file) = id.split_once('/').unwrap_or((&id, OWN_FILE));
        let push = push(file.to_owned());
        self.database
            .write(|writing| pushing::write_files(writing, session, &push, text.as_bytes()))
            .unwrap();
    }

    fn write(&self, id: &TranscriptId, after: Option<Extent>, text: &str) {
        self.push(id, text, |file| Push {
            pieces: vec![Piece { file, after, length: text.len() }],
            ..Push::default()
        });
    }
}

impl Subject for Hub {
    fn store(&self) -> Arc<dyn SessionStore> {
        Arc::new(self.store.clone())
    }

    fn id(&self, session: &str) -> TranscriptId {
        TranscriptId::new(session)
    }

    fn sub_agent_id(&self, session: &str, name: &str) -> TranscriptId {
        TranscriptId::new(format!("{session}/agent-{name}"))
    }

    fn append(&self, id: &TranscriptId, text: &str) {
        let after = self.store.content(id).ok().map(|content| {
            let mut bytes = Vec::new();
            content.into_stream().read_to_end(&mut bytes).unwrap();
            Extent::of(&bytes)
        });
        self.write(id, after, text);
    }

    fn replace(&self, id: &TranscriptId, text: &str) {
        self.write(id, None, text);
    }

    fn remove(&self, id: &TranscriptId) {
        self.push(id, "", |file| Push { removed_files: vec![file], ..Push::default() });
    }

    fn has_neighbours(&self) -> bool {
        false
    }
}

/// Writes a session with one turn.
fn add_session(subject: &dyn Subject, session: &str) -> (TranscriptId, String) {
    let id = subject.id(session);
    let text = turn(session, "Fix the cart", "The cart is fixed.");
    subject.append(&id, &text);
    (id, text)
}

fn backend_on(subject: &dyn Subject) -> LocalBackend {
    LocalBackend::following(Parts {
        prices: Arc::new(tooltrail_prices::Prices::default()),
        store: subject.store(),
        index: Arc::new(MemoryIndex::default()),
        preferences: Arc::new(MemoryPreferences::default()),
        machine: Arc::new(MemoryMachine::default()),
    })
}

fn flag() -> (Arc<AtomicBool>, Waker) {
    let flag = Arc::new(AtomicBool::new(false));
    let set = flag.clone();
    (flag, Arc::new(move || set.store(true, Ordering::SeqCst)))
}

fn an_empty_store_lists_and_finds_nothing(subject: &dyn Subject) {
    let store = subject.store();
    let id = subject.id("a");
    assert_eq!(store.list(None).changes(), []);
    assert_eq!(store.find("a"), None);
    assert_eq!(store.version(&id), None);
    assert!(store.content(&id).is_err());
    assert!(store.reader(&id).catch_up(&mut Feed::new(0)).is_err());
}

fn a_listing_reports_each_change_once(subject: &dyn Subject) {
    let store = subject.store();
    let written = |id: &TranscriptId| ListChange::Written(id.clone(), store.version(id).unwrap());
    let (first, _) = add_session(subject, "a");
    let (is_woken, waker) = flag();
    let mut listing = store.list(Some(waker));
    assert_eq!(listing.changes(), [written(&first)]);
    assert_eq!(listing.changes(), []);

    let mut expect = |change: ListChange| {
        wait_until("the listing wakes its caller", || is_woken.swap(false, Ordering::SeqCst));
        wait_until("the change is reported", || listing.changes().contains(&change));
        assert_eq!(listing.changes(), []);
    };
    let (second, _) = add_session(subject, "b");
    expect(written(&second));
    subject.append(&first, &turn("a", "More", "Done."));
    expect(written(&first));
    subject.remove(&second);
    expect(ListChange::Removed(second));
}

fn a_session_is_found_by_its_id_and_never_by_a_path(subject: &dyn Subject) {
    let store = subject.store();
    let (id, _) = add_session(subject, "abc");
    let (other, _) = add_session(subject, "abcd");
    assert_eq!(store.find("abc"), Some(id.clone()));
    assert_eq!(store.names(&id).session, "abc");
    for wrong in ["ab", "", "../shop/abc", "./abc", "abc.jsonl"] {
        assert_eq!(store.find(wrong), None, "{wrong}");
    }
    let mut neighbours = store.neighbours(&id);
    neighbours.sort();
    let expected = if subject.has_neighbours() { vec![id, other] } else { vec![id] };
    assert_eq!(neighbours, expected);
}

fn the_content_is_the_bytes_that_were_written(subject: &dyn Subject) {
    let (id, text) = add_session(subject, "a");
    let mut read = String::new();
    match subject.store().content(&id).unwrap() {
        Content::Seekable(mut content) => content.read_to_string(&mut read).unwrap(),
        Content::Stream(mut content) => content.read_to_string(&mut read).unwrap(),
    };
    assert_eq!(read, text);
    assert_eq!(subject.store().version(&id).unwrap().size, text.len() as u64);
}

fn a_reader_takes_only_what_was_appended(subject: &dyn Subject) {
    let (id, first) = add_session(subject, "a");
    let mut reader = subject.store().reader(&id);
    let mut feed = Feed::new(0);
    assert_eq!(reader.catch_up(&mut feed).unwrap(), Progress::Grew);
    assert!(!reader.has_changed());
    assert_eq!(reader.catch_up(&mut feed).unwrap(), Progress::Unchanged);

    let second = turn("a", "More", "Done.");
    subject.append(&id, &second);
    assert!(reader.has_changed());
    assert_eq!(reader.catch_up(&mut feed).unwrap(), Progress::Grew);
    let end = (first.len() + second.len()) as u64;
    assert_eq!(reader.bytes_fed(), end);
    assert_eq!(reader.read(first.len() as u64..end).unwrap(), second.as_bytes());
    assert!(reader.read(end..end + 1).is_err());
}

fn a_half_written_line_is_held_back(subject: &dyn Subject) {
    add_session(subject, "a");
    let backend = backend_on(subject);
    let line = record("a", "user", "A second prompt".into());
    let (start, end) = line.split_at(line.len() / 2);
    subject.append(&subject.id("a"), start);
    let session = backend.open(&SessionKey::parse("a")).unwrap();
    subject.append(&subject.id("a"), end);
    wait_until("the whole line is shown", || shown(&session).contains("A second prompt"));
}

fn a_transcript_that_is_rewritten_or_cut_is_read_again(subject: &dyn Subject) {
    let (id, text) = add_session(subject, "a");
    let same_length = text.replace("cart", "****");
    let shorter = turn("a", "Hi", "Hello.");
    for new_text in [same_length, shorter] {
        let mut reader = subject.store().reader(&id);
        let mut feed = Feed::new(0);
        reader.catch_up(&mut feed).unwrap();
        let version = subject.store().version(&id);
        subject.replace(&id, &new_text);
        assert_ne!(subject.store().version(&id), version);
        assert_eq!(reader.catch_up(&mut feed).unwrap(), Progress::Replaced);
    }
}

fn an_edit_that_comes_with_an_append_is_shown(subject: &dyn Subject) {
    let id = subject.id("a");
    let text = turn("a", "The password is hunter2", &"A long reply. ".repeat(50));
    subject.append(&id, &text);
    let backend = backend_on(subject);
    let session = backend.open(&SessionKey::parse("a")).unwrap();
    assert!(shown(&session).contains("hunter2"));
    subject.replace(&id, &(text.replace("hunter2", "*******") + &turn("a", "More", "Done.")));
    wait_until("the edit is shown", || !shown(&session).contains("hunter2"));
}

fn a_watch_is_told_of_growth(subject: &dyn Subject) {
    let (id, _) = add_session(subject, "a");
    let (is_woken, waker) = flag();
    let mut watch = subject.store().watch(waker);
    assert!(watch.add(&id));
    assert!(!watch.add(&id));
    subject.append(&id, &turn("a", "More", "Done."));
    wait_until("the watch wakes its caller", || is_woken.load(Ordering::SeqCst));
}

fn a_sub_agent_belongs_to_its_session(subject: &dyn Subject) {
    let (id, _) = add_session(subject, "a");
    add_session(subject, "b");
    let call =
        json!([{"type": "tool_use", "id": "c", "name": "Task", "input": {"prompt": "Look"}}]);
    subject.append(&id, &record("a", "assistant", call));
    let own = subject.sub_agent_id("a", "x");
    subject.append(&own, &turn("a", "Look", "Found it."));
    subject.append(&subject.sub_agent_id("b", "y"), &turn("b", "Look", "Nothing."));

    assert_eq!(subject.store().names(&own).owner, Some("a"));
    let reader = SessionReader::open(subject.store(), &id).unwrap();
    assert_eq!(reader.transcript_ids().collect::<Vec<_>>(), [&id, &own]);
}

fn a_backend_lists_follows_and_searches_it(subject: &dyn Subject) {
    let (id, _) = add_session(subject, "a");
    let backend = backend_on(subject);
    let hits = |text: &str| {
        let query = Query { text: text.to_owned(), ..Query::default() };
        backend.search(&query, &AtomicBool::new(false)).unwrap().hits.len()
    };
    wait_until("the session is listed", || backend.sessions().get("a").is_some());
    assert_eq!(hits("CART"), 2);

    let session = backend.open(&SessionKey::parse("a")).unwrap();
    subject.append(&id, &turn("a", "Now the checkout", "Done."));
    wait_until("the new turn is shown", || shown(&session).contains("Now the checkout"));
    wait_until("the new turn is found", || hits("checkout") == 1);

    subject.remove(&id);
    wait_until("the session is no longer listed", || backend.sessions().sessions.is_empty());
    assert_eq!(hits("cart"), 0);
}

fn a_backend_says_that_a_deleted_transcript_is_gone(subject: &dyn Subject) {
    let (id, _) = add_session(subject, "a");
    let backend = backend_on(subject);
    let session = backend.open(&SessionKey::parse("a")).unwrap();
    subject.remove(&id);
    wait_until("a body is gone", || {
        let body = session.read_bodies(|session| session.bodies().read(0, 0..10).map(drop));
        matches!(body, Err(Error::Gone))
    });
    assert!(shown(&session).contains("Fix the cart"));
}

#[test]
fn an_open_session_follows_its_transcript_into_another_folder() {
    let folders = Folders::new();
    let (id, _) = add_session(&folders, "a");
    let backend = backend_on(&folders);
    let session = backend.open(&SessionKey::parse("a")).unwrap();
    let worktree = folders.project.with_file_name("shop-worktree");
    let moved = TranscriptId::new(worktree.join("a.jsonl"));
    fs::create_dir(&worktree).unwrap();
    fs::rename(id.as_path(), moved.as_path()).unwrap();

    let body = session.read_bodies(|session| session.bodies().read(0, 0..10).map(drop));
    assert!(!matches!(body, Err(Error::Gone)));
    folders.append(&moved, &turn("a", "Now the checkout", "Done."));
    wait_until("the new turn is shown", || shown(&session).contains("Now the checkout"));
    assert!(shown(&session).contains("Fix the cart"));
}
