//! Reads the Markdown that another machine has sent.
//!
//! Invariant: it gives only nodes that could have been made here. A derived reader would try each
//! kind of node in turn, which takes twice as long for each level of a tree.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use tooltrail_core::markdown::LinkKind;

use crate::wire::{Code, Node, Tag};

/// The fields of every kind of node but text.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    language: String,
    code: Option<Code>,
    is_diagram: bool,
    href: Option<String>,
    tag: Option<Tag>,
    detail: Option<String>,
    children: Vec<Node>,
}

struct NodeVisitor;

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(NodeVisitor)
    }
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a node of Markdown")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Text(text.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Node, A::Error> {
        let Fields { language, code, is_diagram, href, tag, detail, children } =
            Fields::deserialize(MapAccessDeserializer::new(map))?;
        match (code, href, tag) {
            (Some(code), None, None) => Ok(Node::Block { language, code, is_diagram }),
            (None, Some(href), None) if !matches!(LinkKind::of(&href), LinkKind::Unsafe) => {
                Ok(Node::Link { href, children })
            }
            (None, None, Some(tag)) => Ok(Node::Element { tag, detail, children }),
            _ => Err(A::Error::custom("a node of Markdown is not one that may be shown")),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::wire::Part;

    #[test]
    fn another_machine_cannot_send_a_script_or_make_the_page_fetch() {
        let reply = |node: &str| format!(r#"{{"kind":"reply","text":"","markdown":[{node}]}}"#);
        let safe = reply(
            r#"{"href":"https://a.example/","children":["a",{"tag":"em","detail":null,"children":[]}]}"#,
        );
        assert_eq!(
            serde_json::to_string(&serde_json::from_str::<Part>(&safe).unwrap()).unwrap(),
            safe
        );
        for part in [
            reply(r#"{"href":"javascript:alert(1)","children":[]}"#),
            reply(r#"{"tag":"script","children":["alert(1)"]}"#),
            r#"{"kind":"image","url":"https://a.example/seen.png"}"#.to_owned(),
            r#"{"kind":"image","url":"data:image/png;base64,PHN2Zz4="}"#.to_owned(),
        ] {
            assert!(serde_json::from_str::<Part>(&part).is_err(), "{part}");
        }
    }
}
