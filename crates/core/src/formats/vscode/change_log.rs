//! One line of a chat's log, which sets, lengthens or deletes the value at a path.

use serde_json::Value;

use crate::json::Json;

pub struct Change<'a> {
    operation: Operation,
    /// The keys and indexes that lead to the value.
    pub path: Vec<Json<'a>>,
    pub value: Json<'a>,
}

#[derive(Clone, Copy)]
enum Operation {
    Set,
    /// The list is first cut to this length, if one is given.
    Append(Option<usize>),
}

impl<'a> Change<'a> {
    pub fn of(record: Json<'a>) -> Option<Self> {
        let operation = match record.get("kind").number()? {
            // A deletion has no value.
            1 | 3 => Operation::Set,
            2 => Operation::Append(record.get("i").number()),
            _ => return None,
        };
        Some(Self { operation, path: record.get("k").items().collect(), value: record.get("v") })
    }

    /// How many items stay of a list that had `length`.
    pub fn kept_items(&self, length: usize) -> usize {
        match self.operation {
            Operation::Set => 0,
            Operation::Append(cut) => cut.unwrap_or(length),
        }
    }

    /// Makes the change at `path` below `root`. A path that leads nowhere changes nothing.
    pub fn apply_to(&self, root: &mut Value, path: &[Json<'_>]) {
        let Some(target) = path.iter().try_fold(root, |value, &step| child_of(value, step)) else {
            return;
        };
        match (self.operation, target, self.value.to_value()) {
            (Operation::Append(_), Value::Array(items), added) => {
                items.truncate(self.kept_items(items.len()));
                if let Value::Array(added) = added {
                    items.extend(added);
                }
            }
            (_, target, value) => *target = value,
        }
    }
}

fn child_of<'v>(value: &'v mut Value, step: Json<'_>) -> Option<&'v mut Value> {
    match value {
        Value::Array(items) => items.get_mut(step.number::<usize>()?),
        Value::Object(fields) => Some(fields.entry(step.text()).or_insert(Value::Null)),
        _ => None,
    }
}
