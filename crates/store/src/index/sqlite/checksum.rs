//! The checksum at the start of each row. It covers the row's key and number too, so that data
//! from another row is not taken for this one's.

use std::hash::Hash as _;

fn checksum(key: i64, number: u32, data: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    (key, number).hash(&mut hasher);
    hasher.update(data);
    hasher.finalize().to_le_bytes()
}

pub fn with_checksum(key: i64, number: u32, data: &[u8]) -> Vec<u8> {
    [&checksum(key, number, data), data].concat()
}

/// The data of a row, or `None` if it is damaged.
pub fn verified(key: i64, number: u32, row: &[u8]) -> Option<&[u8]> {
    let (stored, data) = row.split_first_chunk()?;
    (*stored == checksum(key, number, data)).then_some(data)
}
