// Reads a route's server-sent events. The browser's `EventSource` is not used, because it cannot send the token.

import { warn } from "../log";
import { HttpError } from "./errors";
import { get, type Query } from "./http";
import type { Connection } from "./source";

const RECONNECT_DELAY_MS = 500;
/** A session that is missing or unreadable may come back, as when its transcript is being replaced. */
const RETRY_AFTER_REFUSAL_MS = 5000;
/** The server sends something every ten seconds, so a silence this long means that the connection is lost. */
const MAX_SILENCE_MS = 25_000;
const DATA_PREFIX = "data:";

type Subscription<T> = {
  path: string;
  query: Query;
  onEvent: (event: T) => void;
  onConnection?: (connection: Connection) => void;
  stop: AbortSignal;
};

/** Reports events until `stop` is aborted or the token is refused. After any other failure it connects again. */
export async function subscribe<T>({
  path,
  query,
  onEvent,
  onConnection,
  stop,
}: Subscription<T>): Promise<void> {
  // An outage is logged once, and not at each attempt to reconnect.
  let isOutageLogged = false;
  function onData(data: string): void {
    isOutageLogged = false;
    onEvent(JSON.parse(data));
    onConnection?.({ state: "open" });
  }

  while (!stop.aborted) {
    let connection: Connection = { state: "lost" };
    try {
      await readStream(path, query, onData, stop);
    } catch (error) {
      if (stop.aborted) return;
      if (!isOutageLogged) warn(`The stream "${path}" was lost or refused.`, error);
      isOutageLogged = true;
      connection = connectionAfter(error);
    }
    if (stop.aborted) return;
    onConnection?.(connection);
    if (connection.state === "unauthorized") return;
    const delay = connection.state === "refused" ? RETRY_AFTER_REFUSAL_MS : RECONNECT_DELAY_MS;
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}

function connectionAfter(error: unknown): Connection {
  if (!(error instanceof HttpError) || error.status >= 500) return { state: "lost" };
  if (error.status === 401) return { state: "unauthorized" };
  return { state: "refused", reason: error.message };
}

/** Connects once, and calls `onData` with each event's data until the stream ends or falls silent. */
async function readStream(
  path: string,
  query: Query,
  onData: (data: string) => void,
  stop: AbortSignal,
): Promise<void> {
  const attempt = new AbortController();
  let silenceTimer: number | undefined;
  try {
    const response = await get(path, query, AbortSignal.any([stop, attempt.signal]));
    if (!response.body) return;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinishedLine = "";
    while (true) {
      const chunk = await reader.read();
      if (chunk.done) return;
      clearTimeout(silenceTimer);
      silenceTimer = setTimeout(() => attempt.abort(new Error("The server fell silent.")), MAX_SILENCE_MS);

      // Only the new chunk is split, so that a long event is not scanned again with each of its chunks.
      const lines = chunk.value.split("\n");
      lines[0] = unfinishedLine + lines[0];
      unfinishedLine = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith(DATA_PREFIX)) onData(line.slice(DATA_PREFIX.length));
      }
    }
  } finally {
    clearTimeout(silenceTimer);
    attempt.abort();
  }
}
