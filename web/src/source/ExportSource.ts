// An export's session, which is in the document as lines of key, parent and JSON.

import { embedded } from "../storage";
import type { Found, Part, Update } from "../wire";
import type { Link, Source } from "./source";

/** Fields that hold the page's own tags and keys, and no text of the session. */
const TAGS = new Set(["kind", "key", "state", "icon", "tag", "sign", "spans", "about", "url", "call"]);
const LEAF = /^[iodpa]-/;

function holds(value: unknown, needle: string): boolean {
  if (typeof value === "string") return value.toLowerCase().includes(needle);
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(([name, inner]) => !TAGS.has(name) && holds(inner, needle));
}

export class EmbeddedSource implements Source {
  private readonly lines = new Map<string, { parent: string; json: string }>();

  constructor() {
    for (const line of document.getElementById("parts")?.textContent?.split("\n") ?? []) {
      const first = line.indexOf("\t");
      const second = line.indexOf("\t", first + 1);
      if (first > 0)
        this.lines.set(line.slice(0, first), {
          parent: line.slice(first + 1, second),
          json: line.slice(second + 1),
        });
    }
  }

  follow(update: (update: Update) => void, link: (link: Link) => void): void {
    const outline = embedded<Update>("outline");
    if (outline) update(outline);
    link({ state: "open" });
  }

  peek(key: string): Part {
    return JSON.parse(this.lines.get(key)?.json ?? '{"kind":"gone"}');
  }

  private place(key: string): string[] {
    const parent = this.lines.get(key)?.parent;
    return parent ? [...this.place(parent), key] : [key];
  }

  async find(query: string): Promise<Found> {
    const needle = query.toLowerCase();
    const written = JSON.stringify(needle).slice(1, -1).replaceAll("<", "\\u003c");
    const owners = new Set<string>();
    for (const [key, { parent, json }] of this.lines) {
      if (!json.toLowerCase().includes(written)) continue;
      const part = this.peek(key);
      // What a group or a file card says is also in its calls.
      if (!["group", "page", "files"].includes(part.kind) && holds(part, needle))
        owners.add(LEAF.test(key) ? parent : key);
    }
    return { places: [...owners].map((key) => this.place(key)), more: false };
  }

  async locate(call: string): Promise<string[] | null> {
    const start = `{"kind":"card","call":${JSON.stringify(call).replaceAll("<", "\\u003c")},`;
    for (const [key, { json }] of this.lines) if (json.startsWith(start)) return this.place(key);
    return null;
  }
}
