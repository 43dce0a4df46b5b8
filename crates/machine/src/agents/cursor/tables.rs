//! The chats in the editor's database, which is one table of keys and JSON values.
//!
//! Invariant: only the fields that are named here leave a row. A chat's row also has keys for
//! encryption, and the table `ItemTable`, which is never read, has the login.

use rusqlite::{Connection, OptionalExtension as _, Result, Row};
use serde_json::{Value, json};
use tooltrail_core::formats::Agent;
use tooltrail_core::json::Document;
use tooltrail_store::Version;

use crate::integration::{SessionTables, version_of};

pub const TABLES: SessionTables =
    SessionTables { agent: Agent::Cursor, file_name: "state.vscdb", versions, records };

const CHAT_KEY: &str = "composerData:";
const BUBBLE_FIELDS: &[&str] =
    &["bubbleId", "type", "text", "createdAt", "modelInfo", "tokenCount"];
const CALL_FIELDS: &[&str] =
    &["name", "status", "rawArgs", "params", "result", "error", "userDecision"];

/// The table reaches hundreds of megabytes, so it is only ever searched by a range of keys.
fn versions(connection: &Connection, id: Option<&str>) -> Result<Vec<(String, Version)>> {
    let mut statement = connection.prepare(
        "WITH chats AS MATERIALIZED (
             SELECT substr(key, length(?3) + 1) AS id, jsonb(CAST(value AS text)) AS chat FROM cursorDiskKV
             WHERE key BETWEEN ?1 AND ?2 AND json_valid(CAST(value AS text))
         ), counted AS (
             SELECT id, chat, coalesce(nullif(json_array_length(chat, '$.fullConversationHeadersOnly'), 0),
                 json_array_length(chat, '$.conversation'), 0) AS bubbles FROM chats
         )
         SELECT id, bubbles, CAST(coalesce(chat ->> 'lastUpdatedAt', chat ->> 'createdAt', 0) AS integer), length(chat),
             (SELECT octet_length(value) FROM cursorDiskKV
              WHERE key = 'bubbleId:' || id || ':' || (chat ->> '$.fullConversationHeadersOnly[#-1].bubbleId'))
         FROM counted WHERE bubbles > 0",
    )?;
    let [first, last] = ["", "~"].map(|bound| format!("{CHAT_KEY}{}", id.unwrap_or(bound)));
    let version = |row: &Row<'_>| {
        let sizes: (i64, Option<i64>) = (row.get(3)?, row.get(4)?);
        Ok((row.get(0)?, version_of(row.get(1)?, row.get(2)?, sizes)))
    };
    statement.query_map([&first, &last, CHAT_KEY], version)?.collect()
}

fn records(connection: &Connection, id: &str) -> Result<Vec<Value>> {
    let chat = value_at(connection, &format!("{CHAT_KEY}{id}"))?;
    let mut records = vec![json!({"cursorChat": {
        "id": id,
        "name": chat["name"],
        "cwd": chat["workspaceIdentifier"]["uri"]["fsPath"],
        "model": chat["modelConfig"]["modelName"],
    }})];
    // Early versions have the messages in the chat's own row.
    let mut bubbles = chat["conversation"].as_array().cloned().unwrap_or_default();
    for header in chat["fullConversationHeadersOnly"].as_array().into_iter().flatten() {
        let bubble = header["bubbleId"].as_str().unwrap_or_default();
        bubbles.push(value_at(connection, &format!("bubbleId:{id}:{bubble}"))?);
    }
    for bubble in bubbles.iter().filter(|it| it.is_object()) {
        let mut shown = only(BUBBLE_FIELDS, bubble);
        shown["thinking"] = only(&["text"], &bubble["thinking"]);
        shown["toolFormerData"] = only(CALL_FIELDS, &bubble["toolFormerData"]);
        shown["errorDetails"] = only(&["message"], &bubble["errorDetails"]);
        records.push(json!({"cursorBubble": shown}));
    }
    if chat["status"] != "generating" {
        records.push(json!({"cursorStatus": chat["status"]}));
    }
    Ok(records)
}

/// It is null if the row is missing, or has no JSON.
fn value_at(connection: &Connection, key: &str) -> Result<Value> {
    let mut statement =
        connection.prepare_cached("SELECT CAST(value AS blob) FROM cursorDiskKV WHERE key = ?")?;
    let bytes: Option<Vec<u8>> = statement.query_row([key], |row| row.get(0)).optional()?.flatten();
    Ok(Document::parse(&String::from_utf8_lossy(&bytes.unwrap_or_default())).root().to_value())
}

fn only(fields: &[&str], object: &Value) -> Value {
    fields.iter().filter_map(|&field| Some((field, object.get(field)?.clone()))).collect()
}
