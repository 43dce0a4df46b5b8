// Starts the core's WebAssembly, and calls it. The module is inlined in the script, so that it needs
// no help from a bundler or a server.

import gzippedDataUrl from "../../package/core.wasm.gz?inline";

type WasmExports = {
  memory: WebAssembly.Memory;
  /** Makes room for a request of `length` bytes, and returns its address. */
  lend(length: number): number;
  /** Runs the request, whose first `length` bytes are its JSON. Returns the length of the reply. */
  run(length: number): number;
  /** Returns the address of the reply. */
  reply(): number;
};

async function instantiate(): Promise<WasmExports> {
  const base64 = gzippedDataUrl.slice(gzippedDataUrl.indexOf(",") + 1);
  const gzipped = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const unzipping = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { instance } = await WebAssembly.instantiate(await new Response(unzipping).arrayBuffer());
  return instance.exports as WasmExports;
}

const wasm = await instantiate();
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** A JavaScript string may hold half of a surrogate pair, which the core's JSON parser would refuse. */
function replaceLoneSurrogates(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** WebAssembly returns 32-bit integers as signed, but addresses and lengths are not. */
function toUnsigned(value: number): number {
  return value >>> 0;
}

/** Calls a method of one transcript, and throws if the core reports an error. `bytes` are passed as they are. */
export function callWasm<T>(
  transcriptId: number,
  lang: string,
  method: string,
  args: unknown[],
  bytes: Uint8Array = new Uint8Array(),
): T {
  const request = encoder.encode(
    JSON.stringify([transcriptId, lang, { [method]: args }], replaceLoneSurrogates),
  );
  const requestAddress = toUnsigned(wasm.lend(request.length + bytes.length));
  // Each call into the module may grow its memory and so replace the buffer, which is therefore read afresh.
  const memory = new Uint8Array(wasm.memory.buffer);
  memory.set(request, requestAddress);
  memory.set(bytes, requestAddress + request.length);

  const replyLength = toUnsigned(wasm.run(request.length));
  const replyAddress = toUnsigned(wasm.reply());
  const reply = JSON.parse(decoder.decode(new Uint8Array(wasm.memory.buffer, replyAddress, replyLength)));
  if (reply.error) throw new Error(`tooltrail: ${reply.error}`);
  return reply.ok;
}
