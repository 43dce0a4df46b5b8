//! How the index of sessions takes the results of reads that overlap.

use std::sync::Arc;

use tooltrail_store::{Indexer, MemoryIndex, MemoryStore, SessionIndex, TranscriptId};

use crate::support::turn;

#[test]
fn a_late_failure_to_read_a_deleted_transcript_does_not_hide_its_successor() {
    let store = MemoryStore::default();
    let id = TranscriptId::new("s");
    store.write(&id, turn("s", "First", "Done.").as_bytes());
    let mut index =
        SessionIndex::new(Arc::new(store.clone()), Arc::new(MemoryIndex::default()), None);

    let (_, first_version) = index.take_unread(|_| false).remove(0);
    store.remove(&id);
    let failure = Indexer::new(&store).read(&id, first_version).map(|read| read.summary);
    index.update_listing();
    store.write(&id, turn("s", "Second", "Done.").as_bytes());
    index.update_listing();
    index.read_all(&|_| {});
    index.accept(&id, first_version, failure);

    index.read_all(&|_| {});
    index.regroup(&str::to_owned);
    let sessions = index.sessions().iter();
    let titles: Vec<_> = sessions.map(|session| session.summary.transcript.title.clone()).collect();
    assert_eq!(titles, [Some("Second".to_owned())]);
}
