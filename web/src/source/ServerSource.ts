import type { Answer, Found, Loaded, Update } from "../wire";
import type { Lang } from "../words";
import { listen, onVisibility, type Query, request } from "./http";
import type { Exported, Link, Source } from "./source";

export class ServerSource implements Source {
  constructor(
    private readonly id: string,
    private readonly lang: Lang,
  ) {}

  private path(action: string): string {
    return `sessions/${encodeURIComponent(this.id)}/${action}`;
  }

  private request(action: string, query: Query, body?: unknown): Promise<Response> {
    return request(this.path(action), { lang: this.lang, ...query }, body);
  }

  follow(update: (update: Update) => void, link: (link: Link) => void, stop: AbortSignal): void {
    // A browser allows six connections to a host, so a hidden tab gives its own up.
    onVisibility(stop, (until) => {
      if (!document.hidden) void listen(this.path("events"), { lang: this.lang }, update, link, until);
    });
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

  async locateMessage(at: string): Promise<string[] | null> {
    return (await this.request("locate", { at })).json();
  }

  async leftOff(): Promise<string | null> {
    return (await this.request("mark", {})).json();
  }

  async mark(firstUnseen: string | null): Promise<void> {
    await this.request("mark", {}, firstUnseen);
  }

  async answer(ask: string, answer: Answer): Promise<void> {
    await this.request("answer", {}, { ask, answer });
  }

  async tell(prompt: string | null): Promise<void> {
    await this.request("tell", {}, prompt);
  }

  async export(format: "html" | "md", mask: boolean): Promise<Exported> {
    const whole = await (await this.request("export", { format, mask: String(mask) })).blob();
    const end = new Uint8Array(await whole.slice(0, 1000).arrayBuffer()).indexOf(10);
    return { report: await whole.slice(0, end).text(), file: whole.slice(end + 1) };
  }
}
