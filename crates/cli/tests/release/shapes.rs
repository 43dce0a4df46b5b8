//! Compares JSON with the shapes in `fixtures/release`, whose README gives the notation.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::support::{parse, read_fixture};

pub struct Shapes {
    named: Map<String, Value>,
    /// The keys, kinds and values that have occurred, such as `Entry.prompt.text`.
    seen: BTreeSet<String>,
}

impl Shapes {
    pub fn load(file: &str) -> Self {
        let mut named = parse(&read_fixture(file)).as_object().unwrap().clone();
        named.remove("//");
        Self { named, seen: BTreeSet::new() }
    }

    #[track_caller]
    pub fn check(&mut self, shape: &str, value: &Value) {
        if let Err(mismatch) = self.compare_alternatives(shape, value) {
            panic!("{mismatch}");
        }
    }

    /// Fails if a key has only been null or empty, or a kind or a value has never occurred.
    #[track_caller]
    pub fn assert_all_seen_except(&self, excused: &[&str]) {
        let mut missing = Vec::new();
        for (name, shape) in &self.named {
            list_members(name, shape, &mut missing);
        }
        missing.retain(|member| !self.seen.contains(member) && !excused.contains(&&**member));
        assert!(missing.is_empty(), "no output had these: {missing:#?}");
    }

    fn compare(&mut self, name: &str, shape: &Value, value: &Value) -> Result<(), String> {
        if let Some(alternatives) = shape.as_str() {
            return self.compare_alternatives(alternatives, value);
        }
        if let Some(items) = shape.as_array() {
            for (index, item) in items.iter().enumerate() {
                self.compare(name, item, &value[index])?;
            }
            return Ok(());
        }
        if shape.get("one of").is_some() {
            let text = value.as_str().ok_or_else(|| mismatch(name, value))?;
            self.seen.insert(format!("{name}.{text}"));
            return Ok(());
        }
        if let Some(kinds) = shape.get("by kind") {
            let kind = value["kind"].as_str().ok_or_else(|| mismatch(name, value))?;
            let name = format!("{name}.{kind}");
            if let Some(shape) = kinds.get(kind) {
                self.compare(&name, shape, value)?;
            }
            self.seen.insert(name);
            return Ok(());
        }
        self.compare_keys(name, shape, value)
    }

    fn compare_keys(&mut self, name: &str, shape: &Value, value: &Value) -> Result<(), String> {
        let object = value.as_object().ok_or_else(|| mismatch(name, value))?;
        for (key, shape) in shape.as_object().unwrap() {
            let member = format!("{name}.{key}");
            let shape = shape.as_str().unwrap();
            let Some(value) = object.get(key) else {
                if shape.ends_with(" | absent") {
                    continue;
                }
                return Err(format!("{member} is missing"));
            };
            self.compare_alternatives(shape, value).map_err(|why| format!("{member}: {why}"))?;
            if !value.is_null() && !value.as_array().is_some_and(Vec::is_empty) {
                self.seen.insert(member);
            }
        }
        Ok(())
    }

    fn compare_alternatives(&mut self, alternatives: &str, value: &Value) -> Result<(), String> {
        let mut mismatches = Vec::new();
        for alternative in alternatives.split(" | ") {
            match self.compare_type(alternative, value) {
                Ok(()) => return Ok(()),
                Err(why) => mismatches.push(why),
            }
        }
        Err(mismatches.join("; "))
    }

    fn compare_type(&mut self, name: &str, value: &Value) -> Result<(), String> {
        if let Some(item_name) = name.strip_suffix("[]") {
            for item in value.as_array().ok_or_else(|| mismatch(name, value))? {
                self.compare_type(item_name, item)?;
            }
            return Ok(());
        }
        let fits = match name {
            "string" => value.is_string(),
            "integer" => value.is_i64() || value.is_u64(),
            "number" => value.is_number(),
            "boolean" => value.is_boolean(),
            "null" => value.is_null(),
            "absent" => false,
            _ => return self.compare(name, &self.named[name].clone(), value),
        };
        if fits { Ok(()) } else { Err(mismatch(name, value)) }
    }
}

fn mismatch(expected: &str, value: &Value) -> String {
    format!("expected {expected}, found {:.80}", value.to_string())
}

fn list_members(name: &str, shape: &Value, members: &mut Vec<String>) {
    if let Some(values) = shape["one of"].as_array() {
        for value in values {
            members.push(format!("{name}.{}", value.as_str().unwrap()));
        }
    } else if let Some(keys) = shape.get("by kind").unwrap_or(shape).as_object() {
        for (key, shape) in keys {
            let member = format!("{name}.{key}");
            list_members(&member, shape, members);
            members.push(member);
        }
    }
}
