//! Names all that `cargo doc -p tooltrail-core` shows in release 0.1.0, so that a break fails to compile.
//!
//! These tests allow additions. If one fails, mend the crate and leave the test as it is.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{from_value, json};
use tooltrail_core::{
    Call, Card, Changes, Ending, Entry, File, Lang, Op, Session, Step, Summary, ToolRow,
    Transcript, Unreadable, Usage,
};

/// The traits that every type but `Transcript` has.
trait PlainData: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> PlainData
    for T
{
}

/// Compiles only if the value has exactly this type, since nothing is coerced behind `&mut`.
fn has_type<T>(_: &mut T) {}

#[test]
fn functions_keep_their_signatures() {
    let _: fn() -> Transcript = Transcript::new;
    let _: fn(&mut Transcript, &str, &str) = Transcript::map_tool;
    let _: fn(&mut Transcript, &str, ToolRow) = Transcript::describe_tool;
    let _: fn(&mut Transcript) = Transcript::group_page_sessions;
    let _: fn(&mut Transcript, &str, Option<&str>) = Transcript::add_page_tool;

    let _: fn(&mut Transcript, &[u8]) = Transcript::feed;
    let _: fn(&mut Transcript) = Transcript::finish;
    let _: fn(&Transcript) -> Result<(), Unreadable> = Transcript::check;

    let _: fn(&mut Transcript, &str) = Transcript::prompt;
    let _: fn(&mut Transcript, &str) = Transcript::reply;
    let _: fn(&mut Transcript, &str) = Transcript::think;
    let _: fn(&mut Transcript, &str, &str, &str) = Transcript::call;
    let _: fn(&mut Transcript, &str, &str) = Transcript::ask;
    let _: fn(&mut Transcript, &str, Ending, &str) = Transcript::result;
    let _: fn(&mut Transcript, Ending) = Transcript::end_turn;
    let _: fn(&mut Transcript, &str, &str) = Transcript::heading;
    let _: fn(&mut Transcript, &str, &str, Option<[f32; 4]>) = Transcript::capture;
    let _: fn(&mut Transcript, &str, Op, u64, u64) = Transcript::ledger;

    let _: fn(&Transcript, Lang) -> Session = Transcript::session;
    let _: fn(&Transcript, Lang) -> Vec<Entry> = Transcript::entries;
    let _: fn(&mut Transcript, Lang) -> Changes = Transcript::changes;
    let _: fn(&Transcript, &str, Lang) -> Option<Card> = Transcript::card;
    let _: fn(&Transcript, Lang) -> Result<String, Unreadable> = Transcript::to_json;

    let _: fn(&str) -> ToolRow = ToolRow::new;
    let _: fn(&str) -> Lang = Lang::from_locale;
}

#[test]
fn types_keep_their_traits() {
    fn is_view<T: PlainData + Eq + Serialize>() {}
    fn is_choice<T: PlainData + Copy + Eq>() {}
    fn is_deserialized<T: PlainData + DeserializeOwned>() {}
    fn has_default<T: Default>() {}
    fn is_hashed<T: Hash>() {}
    fn is_error<T: Error + Display>() {}
    fn crosses_threads<T: Send + Sync + Unpin + 'static>() {}

    crosses_threads::<Transcript>();
    has_default::<Transcript>();

    is_view::<Session>();
    is_view::<Usage>();
    is_view::<Entry>();
    is_view::<Summary>();
    is_view::<Call>();
    is_view::<Step>();
    is_view::<File>();
    is_view::<Card>();
    is_view::<Changes>();

    is_deserialized::<ToolRow>();
    has_default::<ToolRow>();

    is_choice::<Ending>();
    is_deserialized::<Ending>();
    has_default::<Ending>();

    is_choice::<Op>();
    is_deserialized::<Op>();

    is_choice::<Lang>();
    is_hashed::<Lang>();
    has_default::<Lang>();

    is_choice::<Unreadable>();
    is_error::<Unreadable>();
}

/// The closures are never called. It is enough that they compile.
#[test]
fn structs_keep_their_fields() {
    let _ = |session: &mut Session| {
        has_type::<Option<String>>(&mut session.id);
        has_type::<Option<&'static str>>(&mut session.agent);
        has_type::<String>(&mut session.title);
        has_type::<Option<String>>(&mut session.cwd);
        has_type::<Option<String>>(&mut session.branch);
        has_type::<Option<String>>(&mut session.model);
        has_type::<Option<&'static str>>(&mut session.status);
        has_type::<usize>(&mut session.bad_lines);
        has_type::<Option<Usage>>(&mut session.usage);
    };
    let _ = |usage: &mut Usage| {
        has_type::<Option<u64>>(&mut usage.input);
        has_type::<Option<u64>>(&mut usage.cache_read);
        has_type::<Option<u64>>(&mut usage.cache_write);
        has_type::<u64>(&mut usage.output);
    };
    let _ = |summary: &mut Summary| {
        has_type::<String>(&mut summary.label);
        has_type::<usize>(&mut summary.failed);
        has_type::<Option<u64>>(&mut summary.added);
        has_type::<Option<u64>>(&mut summary.removed);
    };
    let _ = |call: &mut Call| {
        has_type::<String>(&mut call.id);
        has_type::<String>(&mut call.name);
        has_type::<String>(&mut call.state);
        has_type::<Option<String>>(&mut call.approval);
        has_type::<Vec<Entry>>(&mut call.entries);
    };
    let _ = |step: &mut Step| {
        has_type::<&'static str>(&mut step.verb);
        has_type::<String>(&mut step.target);
        has_type::<Option<String>>(&mut step.value);
        has_type::<String>(&mut step.state);
        has_type::<String>(&mut step.call);
    };
    let _ = |file: &mut File| {
        has_type::<String>(&mut file.path);
        has_type::<Option<u64>>(&mut file.added);
        has_type::<Option<u64>>(&mut file.removed);
    };
    let _ = |card: &mut Card| {
        has_type::<String>(&mut card.state);
        has_type::<String>(&mut card.title);
        has_type::<Option<String>>(&mut card.subtitle);
        has_type::<Option<String>>(&mut card.status);
        has_type::<String>(&mut card.input);
        has_type::<String>(&mut card.output);
        has_type::<Vec<(String, String)>>(&mut card.diffs);
    };
    let _ = |changes: &mut Changes| {
        has_type::<usize>(&mut changes.first);
        has_type::<Vec<Entry>>(&mut changes.entries);
    };
    let _ = |row: &mut ToolRow| {
        has_type::<String>(&mut row.title);
        has_type::<Option<String>>(&mut row.running);
        has_type::<Option<String>>(&mut row.subtitle);
        has_type::<Option<String>>(&mut row.icon);
        has_type::<bool>(&mut row.plain);
    };
}

#[test]
fn entries_keep_their_variants_and_fields() {
    let _ = |entry: &mut Entry| match entry {
        Entry::Prompt { text, images, .. } => {
            has_type::<String>(text);
            has_type::<usize>(images);
        }
        Entry::Reply { text, .. } => has_type::<String>(text),
        Entry::Group { summary, calls, .. } => {
            has_type::<Summary>(summary);
            has_type::<Vec<Call>>(calls);
        }
        Entry::Page { title, address, steps, calls, .. } => {
            has_type::<String>(title);
            has_type::<Option<String>>(address);
            has_type::<Vec<Step>>(steps);
            has_type::<Vec<Call>>(calls);
        }
        Entry::Files { added, removed, files, .. } => {
            has_type::<Option<u64>>(added);
            has_type::<Option<u64>>(removed);
            has_type::<Vec<File>>(files);
        }
        Entry::Notice { about, text, entries, .. } => {
            has_type::<String>(about);
            has_type::<String>(text);
            has_type::<Vec<Entry>>(entries);
        }
        _ => {}
    };
}

/// A program may match these two with no `_` arm, so even a new variant would break it.
#[test]
fn endings_and_ops_keep_exactly_their_variants_and_names() {
    for name in ["success", "error", "cancelled", "interrupted"] {
        let variant = match from_value(json!(name)).unwrap() {
            Ending::Success => "success",
            Ending::Error => "error",
            Ending::Cancelled => "cancelled",
            Ending::Interrupted => "interrupted",
        };
        assert_eq!(variant, name);
    }
    for name in ["create", "edit", "delete"] {
        let variant = match from_value(json!(name)).unwrap() {
            Op::Create => "create",
            Op::Edit => "edit",
            Op::Delete => "delete",
        };
        assert_eq!(variant, name);
    }
    assert_eq!(Ending::default(), Ending::Success);
}

#[test]
fn a_locale_with_no_words_is_english() {
    assert_eq!(Lang::from_locale("zh_CN.UTF-8"), Lang::Zh);
    assert_eq!(Lang::from_locale("xx_XX"), Lang::En);
    assert_eq!(Lang::default(), Lang::En);
}

#[test]
fn unreadable_bytes_keep_their_reasons() {
    for (bytes, reason) in [
        (&b"\n"[..], Unreadable::Empty),
        (b"{\"type\": \"us", Unreadable::Unfinished),
        (b"{\"a\": 1}\r{\"a\": 2}\r", Unreadable::BareReturns),
        (b"\0\x01\xff\n", Unreadable::Binary),
        (b"Some notes.\n", Unreadable::Foreign),
    ] {
        let mut transcript = Transcript::new();
        transcript.feed(bytes);
        transcript.finish();
        assert_eq!(transcript.check(), Err(reason));
    }
    // It takes 256 MiB to cause this one.
    let _: Unreadable = Unreadable::TooLong;
}

#[test]
fn a_tool_row_is_read_from_json_in_which_every_key_is_optional() {
    let whole =
        json!({"title": "a", "running": "b", "subtitle": "c", "icon": "globe", "plain": true});
    let row: ToolRow = from_value(whole).unwrap();
    assert_eq!(row.title, "a");
    assert_eq!(row.running.as_deref(), Some("b"));
    assert_eq!(row.subtitle.as_deref(), Some("c"));
    assert_eq!(row.icon.as_deref(), Some("globe"));
    assert!(row.plain);
    assert_eq!(from_value::<ToolRow>(json!({})).unwrap().title, "");
}

/// A signature cannot tell if two arguments of one type have changed places.
#[test]
fn arguments_keep_their_order() {
    let mut transcript = Transcript::new();
    transcript.map_tool("save", "Write");
    transcript.add_page_tool("tap", Some("click"));
    transcript.prompt("Save it");
    transcript.call("write", "save", r#"{"path": "/a.rs", "content": "x\n"}"#);
    transcript.ask("write", "approval");
    transcript.result("write", Ending::Success, "Saved");
    transcript.reply("Now the page.");
    transcript.call("click", "tap", r##"{"selector": "#save"}"##);
    transcript.capture("click", "Save", None);
    transcript.result("click", Ending::Success, "");
    transcript.ledger("/a.rs", Op::Edit, 2, 5);
    transcript.end_turn(Ending::Success);

    let entries = json!(transcript.entries(Lang::En));
    assert_eq!(entries[1]["calls"][0]["approval"], "approval");
    assert_eq!(entries[3]["steps"][0]["target"], "Save");
    assert_eq!(entries[1]["summary"]["added"], 2);
    assert_eq!(entries[1]["summary"]["removed"], 5);
    let card = transcript.card("write", Lang::En).unwrap();
    assert_eq!(card.output, "Saved");
    assert_eq!(card.diffs[0].0, "/a.rs");

    transcript.heading("write", "Own words");
    assert_eq!(json!(transcript.entries(Lang::En))[1]["summary"]["label"], "Own words");
}
