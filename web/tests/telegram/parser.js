// Telegram's own parser for MarkdownV2, from TDLib. No client is made, so nothing connects.
// Run as a program, it takes a JSON string on each line, and prints what `parse` gives for it.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import tdl from "tdl";

const built = "@prebuilt-tdlib/linux-x64-glibc/libtdjson.so";
tdl.configure({
  tdjson: process.env.TDJSON ?? createRequire(import.meta.url).resolve(built),
  verbosityLevel: 0,
});

/** The text without its markup and the number of its `entities`, or an `error`. */
export function parse(text) {
  const parse_mode = { _: "textParseModeMarkdown", version: 2 };
  const parsed = tdl.execute({ _: "parseTextEntities", text, parse_mode });
  return parsed._ === "error"
    ? { error: parsed.message }
    : { text: parsed.text, entities: parsed.entities.length };
}

if (process.argv[1] === import.meta.filename) {
  for await (const line of createInterface(process.stdin))
    console.log(JSON.stringify(parse(JSON.parse(line))));
}
