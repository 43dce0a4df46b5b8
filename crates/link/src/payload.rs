//! The body of a request or a reply: one line of JSON and then any bytes, compressed together.

use std::io::{self, Read as _, Write as _};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::frame::{MAX_BODY_BYTES, invalid};

const MAX_UNPACKED_BYTES: u64 = 128 << 20;
const COMPRESSION_LEVEL: i32 = 3;

pub struct Payload {
    bytes: Vec<u8>,
    json_length: usize,
}

impl Payload {
    pub fn pack(value: &impl Serialize, attachment: &[u8]) -> io::Result<Vec<u8>> {
        let mut json = serde_json::to_vec(value)?;
        json.push(b'\n');
        let length = (json.len() + attachment.len()) as u64;
        let mut encoder = zstd::Encoder::new(Vec::new(), COMPRESSION_LEVEL)?;
        encoder.include_checksum(true)?;
        // With the size known, a short message needs only a little memory on both sides.
        encoder.set_pledged_src_size(Some(length))?;
        encoder.write_all(&json)?;
        encoder.write_all(attachment)?;
        let packed = encoder.finish()?;
        if length > MAX_UNPACKED_BYTES || packed.len() > MAX_BODY_BYTES {
            return Err(io::Error::other("it is too large to send to another machine"));
        }
        Ok(packed)
    }

    pub(crate) fn unpack(packed: &[u8]) -> io::Result<Self> {
        Self::unpack_up_to(MAX_UNPACKED_BYTES, packed)
    }

    pub fn unpack_up_to(max_bytes: u64, packed: &[u8]) -> io::Result<Self> {
        let mut bytes = Vec::new();
        let read = zstd::Decoder::with_buffer(packed)?.take(max_bytes + 1).read_to_end(&mut bytes);
        let length = read.map_err(|cause| invalid(&format!("a damaged message ({cause})")))?;
        if length as u64 > max_bytes {
            return Err(invalid("a message that is too long"));
        }
        let json_length = bytes.iter().position(|&byte| byte == b'\n');
        Ok(Self {
            json_length: json_length.ok_or_else(|| invalid("an unfinished message"))?,
            bytes,
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_slice(&self.bytes[..self.json_length])
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn attachment(&self) -> &[u8] {
        &self.bytes[self.json_length + 1..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_byte_is_noticed() {
        let mut packed = Payload::pack(&"a\nb", b"c\nd").unwrap();
        let payload = Payload::unpack(&packed).unwrap();
        assert_eq!(payload.parse::<String>().unwrap(), "a\nb");
        assert_eq!(payload.attachment(), b"c\nd");
        let in_text = packed.len() - 6;
        packed[in_text] ^= 1;
        assert!(Payload::unpack(&packed).is_err());
    }

    #[test]
    fn a_small_message_cannot_unpack_to_a_huge_one() {
        let endless = io::repeat(b'\n').take(2 * MAX_UNPACKED_BYTES);
        let packed = zstd::encode_all(endless, 1).unwrap();
        let error = Payload::unpack(&packed).err().unwrap();
        assert_eq!(error.to_string(), "a message that is too long");
    }
}
