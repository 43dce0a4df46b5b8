// Starts the WebAssembly, and calls it. It is inside the script, so that it needs nothing of a bundler or a server.

import packed from "../../package/core.wasm.gz?inline";

type Exports = {
  memory: WebAssembly.Memory;
  lend(length: number): number;
  run(length: number): number;
  reply(): number;
};

const zipped = Uint8Array.from(atob(packed.slice(packed.indexOf(",") + 1)), (each) => each.charCodeAt(0));
const unzipped = new Response(new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip")));
const core = (await WebAssembly.instantiate(await unzipped.arrayBuffer())).instance.exports as Exports;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
const wellFormed = (_: string, value: unknown): unknown =>
  typeof value === "string" ? value.toWellFormed() : value;

export function send<T>(
  transcript: number,
  lang: string,
  method: string,
  args: unknown[],
  bytes: Uint8Array = new Uint8Array(),
): T {
  const request = encoder.encode(JSON.stringify([transcript, lang, { [method]: args }], wellFormed));
  const start = core.lend(request.length + bytes.length) >>> 0;
  new Uint8Array(core.memory.buffer).set(request, start);
  new Uint8Array(core.memory.buffer).set(bytes, start + request.length);
  const length = core.run(request.length) >>> 0;
  const { ok, error } = JSON.parse(
    decoder.decode(new Uint8Array(core.memory.buffer, core.reply() >>> 0, length)),
  );
  if (error) throw new Error(`tooltrail: ${error}`);
  return ok;
}
