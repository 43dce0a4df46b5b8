//! Remembers what an agent has said of its calls. A request for permission need only name its call.

use std::collections::VecDeque;

use serde_json::{Map, Value};

/// The oldest call is forgotten once there are this many.
const MAX_CALLS: usize = 1024;
/// The fields that say what a call would do.
const FIELDS: [&str; 6] = ["name", "kind", "title", "locations", "content", "rawInput"];

/// A call's id is unique only within its session.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct CallKey {
    pub session: String,
    pub id: String,
}

#[derive(Default)]
pub struct Calls(VecDeque<Call>);

#[derive(Default)]
pub struct Call {
    pub key: CallKey,
    /// The fields of each update that no later one has wholly replaced, oldest first.
    pub updates: Vec<Map<String, Value>>,
    /// Its card has a result, so it cannot show a request that uses the id again.
    pub has_ended: bool,
}

impl CallKey {
    /// `params` are those of the message that has `update` in it.
    pub fn of(params: &Value, update: &Value) -> Option<Self> {
        let session = params["sessionId"].as_str().unwrap_or_default().to_owned();
        Some(Self { session, id: update["toolCallId"].as_str()?.to_owned() })
    }
}

impl Calls {
    /// The call with this key, which is added if it is new.
    pub fn find(&mut self, key: &CallKey) -> &mut Call {
        let position = self.0.iter().rposition(|call| call.key == *key).unwrap_or_else(|| {
            if self.0.len() == MAX_CALLS {
                self.0.pop_front();
            }
            self.0.push_back(Call { key: key.clone(), ..Call::default() });
            self.0.len() - 1
        });
        &mut self.0[position]
    }
}

impl Call {
    pub fn update(&mut self, update: &Value) {
        let mut fields = Map::new();
        for name in FIELDS {
            let value = &update[name];
            if !value.is_null() && !value.as_array().is_some_and(Vec::is_empty) {
                fields.insert(name.to_owned(), value.clone());
            }
        }
        if !fields.is_empty() {
            self.updates.retain(|earlier| earlier.keys().any(|name| !fields.contains_key(name)));
            self.updates.push(fields);
        }
    }

    pub fn end(&mut self) {
        self.has_ended = true;
        self.updates = Vec::new();
    }

    /// The latest value of a field. It is null if the agent has given none.
    pub fn field(&self, name: &str) -> &Value {
        self.updates.iter().rev().find_map(|update| update.get(name)).unwrap_or(&Value::Null)
    }
}
