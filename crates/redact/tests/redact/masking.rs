//! What is masked, and what is left.

use serde_json::{Value, json};
use tooltrail_redact::Mask;

fn masked(record: &Value) -> (Value, usize) {
    let mask = Mask::new("/home/alice", [r"C:\Users\bo\shop"].into_iter());
    (serde_json::from_slice(&mask.apply(record.to_string().as_bytes())).unwrap(), mask.secrets())
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(masked(&json!({"text": text})).0["text"], expected);
}

#[test]
fn keys_and_tokens_are_masked_wherever_they_stand() {
    let tail = "a1B2".repeat(9);
    let keys = [
        "sk-ant-api03-",
        "ghp_",
        "github_pat_",
        "xoxb-",
        "sk_live_",
        "npm_",
        "eyJhbGciOiJI.eyJzdWIiOiIx.",
    ]
    .map(|start| format!("{start}{tail}"));
    for key in keys.iter().chain([&format!("AKIA{}", "A1".repeat(8))]) {
        check(
            &format!("{key}\n{key} \"{key}\" \x1b[1m{key}"),
            "[masked]\n[masked] \"[masked]\" \x1b[1m[masked]",
        );
        assert_eq!(masked(&json!([key, key])).1, 1);
    }
}

#[test]
fn a_secret_is_known_by_its_surroundings() {
    check("-H 'Authorization: Bearer abcdef0123456789xyz'", "-H 'Authorization: Bearer [masked]'");
    check("postgres://app:hunter2@db/shop", "postgres://app:[masked]@db/shop");
    check(
        "DB_PASSWORD=swordfish\nAWS_SECRET_ACCESS_KEY=wJal/K7MD+bPx",
        "DB_PASSWORD=[masked]\nAWS_SECRET_ACCESS_KEY=[masked]",
    );
    check(
        "{\"apiKey\": \"correct-horse\"} token: 9f8e7d6c",
        "{\"apiKey\": \"[masked]\"} token: [masked]",
    );
    assert_eq!(
        masked(&json!({"password": "swordfish", "token": 123_456_789})),
        (json!({"password": "[masked]", "token": 123_456_789}), 1)
    );
}

#[test]
fn ordinary_code_is_left() {
    for text in [
        "token = next_token",
        "secret = load2(path)",
        "password: string",
        "TOKEN=$GITHUB_TOKEN",
        "task-a-long-name-for-a-branch-here",
        "https://a.example:8080/x@y",
    ] {
        check(text, text);
    }
}

#[test]
fn a_private_key_is_masked_whole_cut_short_or_in_a_diff() {
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
    check(
        &format!("{begin}\nMIIEowIBAAKCAQEA\nnb3BlbnNz/aC1+==\n{end}\nafterwards"),
        &format!("{begin}\n[masked]\n[masked]\n{end}\nafterwards"),
    );
    check(&format!("1\t{begin}\n2\tMIIEowIBAAKCAQEA"), &format!("1\t{begin}\n2\t[masked]"));
    let diff = |line: &str| json!({"lines": [format!("-{begin}"), format!("-{line}"), format!("-{line}"), format!("-{end}")], "afterwards": 1});
    assert_eq!(masked(&diff("MIIEowIBAAKCAQEA")), (diff("[masked]"), 1));
}

#[test]
fn home_folders_lose_their_names() {
    check(
        "/home/alice/shop -home-alice-shop\nalice@box malice",
        "/home/user/shop -home-user-shop\nuser@box malice",
    );
    check(r"C:\Users\bo\shop, bo, D:\Users\eve\go", r"C:\Users\user\shop, bo, D:\Users\user\go");
    check(
        "/Users/eve/a /mnt/c/Users/eve/a /-Users-eve-a",
        "/Users/user/a /mnt/c/Users/user/a /-Users-user-a",
    );
    check(
        "src/home/views/a ./home/views/a nav-home-link-a",
        "src/home/views/a ./home/views/a nav-home-link-a",
    );
}
