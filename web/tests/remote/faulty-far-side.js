// A far side that greets properly, and then misbehaves in the way that its argument names.

import { once } from "node:events";

const [REPLY, PONG] = [5, 7];
const LIST_REQUEST = 1;

function frame(kind, id, body, length = body.length) {
  const head = Buffer.from([0xf8, kind, 0, 0, 0, 0, 0, 0, 0, 0]);
  head.writeUInt32LE(id, 2);
  head.writeUInt32LE(length, 6);
  return Buffer.concat([head, body]);
}

/** A zstd frame with one block that is not compressed. */
function packed(value) {
  const json = Buffer.from(`${JSON.stringify(value)}\n`);
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x50, 0, 0, 0]);
  head.writeUIntLE((json.length << 3) | 1, 6, 3);
  return Buffer.concat([head, json]);
}

const pieces = {
  text: () => Buffer.from("You have new mail.\n"),
  huge: () => frame(REPLY, LIST_REQUEST, Buffer.alloc(1e5), 0xffffffff),
  damaged: () => frame(REPLY, LIST_REQUEST, Buffer.from("not zstd")),
  mistyped: () => frame(REPLY, LIST_REQUEST, packed({ written: 7 })),
  replies: () => frame(REPLY, LIST_REQUEST, packed({ removed: ["a"] })),
  pongs: () => frame(PONG, 0, Buffer.alloc(8)),
};

const details = { home: "/", views_version: "" };
const greeting = { version: "0.1.0", protocol: 1, oldest_protocol: 1, now: Date.now(), details };
process.stdout.on("error", () => process.exit());
process.stdout.write(`tooltrail-link-far ${JSON.stringify(greeting)}\n`);

// The first frame is a ping, and the request for the list follows it.
let received = Buffer.alloc(0);
while (!received.includes(Buffer.from([0xf8, 1]))) {
  received = Buffer.concat([received, ...(await once(process.stdin, "data"))]);
}
const piece = pieces[process.argv[2]];
for (;;) {
  if (!process.stdout.write(piece())) await once(process.stdout, "drain");
}
