//! Shows that masking takes linear time, on texts that are made to be slow.
//!
//! Run it with `cargo run --release --example speed`. Each text is masked at two lengths, and the
//! second is 16 times the first. So the ratio is near 16 for linear time, and near 256 for quadratic.

use std::time::{Duration, Instant};

use tooltrail_redact::Mask;

const SHORT_BYTES: usize = 16 << 10;

/// Each is repeated, with its number in the place of `§`.
const PIECES: &[&str] = &[
    "token=",
    "password=a",
    "password: \"",
    "PASSWORD=Walrus§! ",
    "PASSWORD=a1-a1-a1-§ a1-a1-a1-",
    "password:\n ",
    "password,token\n",
    "Cookie: a=b; ",
    "curl -u ",
    "mysql ",
    "openssl zip -P a ",
    "https://a.example/hooks/",
    "a://b:",
    "-----BEGIN PRIVATE KEY-----\n",
    "-----END PRIVATE KEY-----\n",
    "kind: Secret\ndata:\n a: b\n",
    "insert into a (password) values (",
    "eyJaaaaaaaaaaaaaaaaaaaa.",
    "\\",
    "[{\"a\":",
    "/home/alice",
];

fn time(piece: &str, bytes: usize) -> Duration {
    let pieces = (0..bytes / piece.len()).map(|number| piece.replace('§', &number.to_string()));
    let text: String = pieces.collect();
    let mut fastest = Duration::MAX;
    // The first run also compiles the rules that this text needs.
    for _ in 0..3 {
        let start = Instant::now();
        Mask::new("/home/alice", [].into_iter()).text(&text);
        fastest = fastest.min(start.elapsed());
    }
    fastest
}

fn main() {
    for piece in PIECES {
        let short = time(piece, SHORT_BYTES);
        let long = time(piece, SHORT_BYTES * 16);
        println!("{short:>9.1?} {long:>9.1?} {:>5.1}  {piece:?}", long.div_duration_f64(short));
    }
}
