// Makes the body of a push, as a machine would.

const BLOCK_BYTES = 128 * 1024;

/** A Zstandard frame of blocks that are not compressed, since Node.js 20 has no encoder. */
function framed(bytes) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38])];
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    const block = bytes.subarray(start, start + BLOCK_BYTES);
    const isLast = start + BLOCK_BYTES >= bytes.length;
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(isLast), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

/** The text is the session's whole transcript, unless `after` says what it follows. */
export function pushOf(text, { after = null, ...more } = {}) {
  const bytes = Buffer.from(text);
  const now = Date.now();
  const push = { updated: now, now, pieces: [{ file: "", after, length: bytes.length }], agent: {}, ...more };
  return framed(Buffer.concat([Buffer.from(`${JSON.stringify(push)}\n`), bytes]));
}
