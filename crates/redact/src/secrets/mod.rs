//! Finds keys, tokens and passwords in decoded text.

mod assignments;
mod cookies;
mod judge;
mod lines;
mod links;
mod manifests;
mod names;
mod nearby;
mod private_keys;
mod rules;
mod shapes;
mod tables;
mod values;

pub use judge::is_strong;

use crate::finding::Finding;

/// No secret fits in a shorter text together with what shows that it is one.
const MIN_TEXT_BYTES: usize = 8;
/// A longer run of base64 is an image or other encoded data, in which any match would be chance.
const MIN_BLOB_BYTES: usize = 8 << 10;

/// `name` is what the JSON around the text calls it. The findings may overlap, and are in no order.
pub fn find_secrets(name: &[u8], text: &[u8]) -> Vec<Finding> {
    let mut findings = assignments::find_under_name(name, text);
    if text.len() >= MIN_TEXT_BYTES && !is_blob(text) {
        findings.extend(rules::find(text));
        findings.extend(assignments::find(text));
        findings.extend(private_keys::find(text));
        findings.extend(manifests::find(text));
        findings.extend(tables::find(text));
    }
    findings
}

fn is_blob(text: &[u8]) -> bool {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    let padding = text.iter().rev().take_while(|&&byte| byte == b'=').count();
    text.len() >= MIN_BLOB_BYTES && text[..text.len() - padding].iter().all(is_base64)
}
