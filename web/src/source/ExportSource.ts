// The session inside an export's HTML. Each part is one line of key, parent's key and JSON, separated by tabs.

import { readInlineJson } from "../page";
import type { Found, Part, Update } from "../wire";
import type { Connection, KeyPath, Source } from "./source";

/** A part is parsed only when it is needed. The parent's key is empty for a row. */
type StoredPart = { parentKey: string; json: string };

/** Find skips these fields, which hold the page's own tags and keys and no text from the session. */
const UNSEARCHED_FIELDS = new Set([
  "kind",
  "key",
  "state",
  "icon",
  "tag",
  "sign",
  "spans",
  "about",
  "url",
  "call",
]);

/** Find skips these parts, because whatever they say is also in their calls. */
const UNSEARCHED_KINDS = new Set<Part["kind"]>(["group", "page", "files", "net", "review"]);

/** Matches the key of an input, output, diff, picture or attachment. A match in one counts for its parent. */
const LEAF_KEY = /^[iodpa]-/;

function containsText(value: unknown, lowercaseText: string): boolean {
  if (typeof value === "string") return value.toLowerCase().includes(lowercaseText);
  if (typeof value !== "object" || value === null) return false;
  for (const [field, fieldValue] of Object.entries(value)) {
    if (!UNSEARCHED_FIELDS.has(field) && containsText(fieldValue, lowercaseText)) return true;
  }
  return false;
}

/** Quotes `text` as the export does, which also escapes `<` so that the JSON can stand inside HTML. */
function toExportedJson(text: string): string {
  return JSON.stringify(text).replaceAll("<", "\\u003c");
}

export class ExportSource implements Source {
  private readonly parts = new Map<string, StoredPart>();

  constructor() {
    const text = document.getElementById("parts")?.textContent ?? "";
    for (const line of text.split("\n")) {
      const firstTab = line.indexOf("\t");
      if (firstTab <= 0) continue;
      const secondTab = line.indexOf("\t", firstTab + 1);
      this.parts.set(line.slice(0, firstTab), {
        parentKey: line.slice(firstTab + 1, secondTab),
        json: line.slice(secondTab + 1),
      });
    }
  }

  follow(onUpdate: (update: Update) => void, onConnection: (connection: Connection) => void): void {
    const outline = readInlineJson<Update>("outline");
    if (outline) onUpdate(outline);
    onConnection({ state: "open" });
  }

  getPart(key: string): Part {
    const stored = this.parts.get(key);
    return stored ? JSON.parse(stored.json) : { kind: "gone" };
  }

  async find(text: string): Promise<Found> {
    const lowercaseText = text.toLowerCase();
    const escapedText = toExportedJson(lowercaseText).slice(1, -1);
    const matchingKeys = new Set<string>();
    for (const [key, { parentKey, json }] of this.parts) {
      // Looking in the raw JSON first saves parsing the parts that cannot match.
      if (!json.toLowerCase().includes(escapedText)) continue;
      const part = this.getPart(key);
      if (UNSEARCHED_KINDS.has(part.kind) || !containsText(part, lowercaseText)) continue;
      matchingKeys.add(LEAF_KEY.test(key) ? parentKey : key);
    }
    return { places: [...matchingKeys].map((key) => this.pathTo(key)), more: false };
  }

  async locateCall(callId: string): Promise<KeyPath | null> {
    const cardPrefix = `{"kind":"card","call":${toExportedJson(callId)},`;
    for (const [key, { json }] of this.parts) {
      if (json.startsWith(cardPrefix)) return this.pathTo(key);
    }
    return null;
  }

  private pathTo(key: string): KeyPath {
    const parentKey = this.parts.get(key)?.parentKey;
    return parentKey ? [...this.pathTo(parentKey), key] : [key];
  }
}
