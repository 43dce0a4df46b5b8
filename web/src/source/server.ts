import { token } from "../route";
import type { Answer, Found, Loaded, Sessions, Update } from "../wire";
import type { Lang } from "../words";
import type { Exported, Link, Source } from "./source";

const RETRY_MS = 500;
/** The server speaks every ten seconds, so this long a silence is a lost connection. */
const SILENCE_MS = 25_000;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    reason: string,
  ) {
    super(reason);
  }
}

type Query = Record<string, string>;

async function request(path: string, query: Query, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${token.peek()}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

export async function listSessions(lang: Lang, limit: number): Promise<Sessions> {
  return (await request("sessions", { lang, limit: String(limit) })).json();
}

/** Calls `take` with the data of each server-sent event. `EventSource` could not send the token. */
async function readEvents(
  response: Response,
  heard: () => void,
  take: (data: string) => void,
): Promise<void> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    heard();
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) take(line.slice(5));
  }
}

export class ServerSource implements Source {
  constructor(
    private readonly id: string,
    private readonly lang: Lang,
  ) {}

  private request(action: string, query: Query, body?: unknown, signal?: AbortSignal): Promise<Response> {
    return request(
      `sessions/${encodeURIComponent(this.id)}/${action}`,
      { lang: this.lang, ...query },
      body,
      signal,
    );
  }

  async follow(
    update: (update: Update) => void,
    link: (link: Link) => void,
    stop: AbortSignal,
  ): Promise<void> {
    while (!stop.aborted) {
      const attempt = new AbortController();
      const signal = AbortSignal.any([stop, attempt.signal]);
      let silence = 0;
      const heard = (): void => {
        clearTimeout(silence);
        silence = setTimeout(() => attempt.abort(), SILENCE_MS);
      };
      // A browser allows six connections to a host, so a hidden tab gives its own up.
      document.addEventListener("visibilitychange", () => document.hidden && attempt.abort(), { signal });
      let failure: unknown;
      try {
        await readEvents(await this.request("events", {}, undefined, signal), heard, (data) => {
          update(JSON.parse(data));
          link({ state: "open" });
        });
      } catch (error) {
        failure = error;
      }
      clearTimeout(silence);
      attempt.abort();
      if (stop.aborted) return;
      if (failure instanceof Refusal && failure.status < 500) {
        return link(
          failure.status === 401 ? { state: "locked" } : { state: "refused", reason: failure.message },
        );
      }
      if (!document.hidden) link({ state: "lost" });
      await new Promise((resume) =>
        document.hidden
          ? document.addEventListener("visibilitychange", resume, { once: true })
          : setTimeout(resume, RETRY_MS),
      );
    }
  }

  async load(keys: string[]): Promise<Loaded[]> {
    return (await this.request("parts", {}, keys)).json();
  }

  async find(q: string): Promise<Found> {
    return (await this.request("find", { q })).json();
  }

  async locate(q: string): Promise<string[] | null> {
    return (await this.request("locate", { q })).json();
  }

  async answer(call: string, answer: Answer): Promise<void> {
    await this.request("answer", {}, { call, answer });
  }

  async export(format: "html" | "md", mask: boolean): Promise<Exported> {
    const whole = await (await this.request("export", { format, mask: String(mask) })).blob();
    const end = new Uint8Array(await whole.slice(0, 1000).arrayBuffer()).indexOf(10);
    return { report: await whole.slice(0, end).text(), file: whole.slice(end + 1) };
  }
}
