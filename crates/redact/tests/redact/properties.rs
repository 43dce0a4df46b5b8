//! What holds for any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tooltrail_redact::Mask;

/// Pieces that rules react to, with `§` between them.
const PIECES: &str = "password§PASSWORD§api_key§token§Cookie: §--pass §密码§пароль§=§: §:§ is §\"§'§`§\\§\
    \\\"§\\n§\n§\r\n§\t§ §  §,§;§|§&§(§)§[§]§{§}§<§>§</§$(§é§😀§\x1b[1m§&quot;§Walrus4711!§x§\
    Zq7Xw9Kv3Jp5Zq7Xw9Kv3Jp5Zq§a://b:§@db§mysql -p§Bearer §[masked]§/home/alice/§kind: Secret\n§data:\n§\
    value§- §-----BEGIN PRIVATE KEY-----§-----END PRIVATE KEY-----§insert into a (password) values ";

fn texts() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(PIECES.split('§').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..14).prop_map(|pieces| pieces.concat())
}

fn line_counts(list: &Value) -> Vec<usize> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item.as_str().unwrap().matches('\n').count()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_record_keeps_its_shape_and_its_lines(first in texts(), second in texts()) {
        let list = json!([first, second]);
        let record = json!({"args": list, "lines": list, "inner": list.to_string(), "password": first});
        let masked = Mask::new("/home/alice", [].into_iter()).apply(record.to_string().as_bytes());
        let masked: Value = serde_json::from_slice(&masked).unwrap();
        let inner: Value = serde_json::from_str(masked["inner"].as_str().unwrap()).unwrap();
        for masked_list in [&masked["args"], &masked["lines"], &inner] {
            prop_assert_eq!(line_counts(masked_list), line_counts(&list));
        }
    }

    #[test]
    fn damaged_json_keeps_its_lines(text in texts()) {
        let masked = String::from_utf8(Mask::default().apply(text.as_bytes())).unwrap();
        prop_assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
    }
}
