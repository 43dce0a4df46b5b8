// One open session: its outline, and the parts of it that have been loaded.

import { batch, type Signal, signal } from "@preact/signals";
import { createContext, type JSX } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import type { Route } from "../route";
import type { Link, Source } from "../source/source";
import type { Card, Header, Part, Ref, Row, Turn, Update } from "../wire";
import { Reading } from "./ViewState";

/** `pushed` is the number of the last update that brought the part unasked. */
type Cell = { part: Signal<Part | undefined>; rev?: number; pushed: number };

/** What the transcript stands in: our own page, or an element in someone else's. */
export type Host = {
  /** The fragment that leads to a place in the session. */
  link?(place: Route): string;
  /** Every card starts open. */
  opensAll?: boolean;
  /** The host's own body for a card, if it has one. */
  draw?(card: Card): JSX.Element | null;
};

export class Session {
  readonly header = signal<Header | null>(null);
  readonly rows = signal<Row[]>([]);
  readonly turns = signal<Turn[]>([]);
  readonly link = signal<Link>({ state: "opening" });
  private readonly cells = new Map<string, Cell>();
  private readonly wanted = new Set<string>();
  private loading = false;
  private updates = 0;

  constructor(
    readonly source: Source,
    readonly reading: Reading,
    readonly host: Host = {},
  ) {}

  href(place: Route): string | undefined {
    return this.host.link?.(place);
  }

  follow(stop: AbortSignal): void {
    const connect = (next: Link): void => {
      if (next.state !== this.link.peek().state) this.link.value = next;
    };
    this.source.follow((update) => this.apply(update), connect, stop);
  }

  private apply(update: Update): void {
    this.updates += 1;
    batch(() => {
      for (const { key, rev, part } of update.parts) {
        Object.assign(this.cell(key), { rev, pushed: this.updates }).part.value = part;
      }
      this.header.value = update.header;
      this.rows.value = this.rows.value.slice(0, update.first_row).concat(update.rows);
      this.turns.value = this.turns.value.slice(0, update.first_turn).concat(update.turns);
    });
    void this.load();
  }

  cell(key: string): Cell {
    const cell = this.cells.get(key) ?? { part: signal(this.source.peek?.(key)), pushed: 0 };
    this.cells.set(key, cell);
    return cell;
  }

  want({ key, rev }: Ref): void {
    if (this.cell(key).rev === rev) return;
    this.wanted.add(key);
    queueMicrotask(() => void this.load());
  }

  /** Asks for all that is wanted, one request at a time. What fails is asked for after the next update. */
  private async load(): Promise<void> {
    if (this.loading || this.wanted.size === 0 || !this.source.load) return;
    // The newest wishes are for what is in view now.
    const [keys, since] = [[...this.wanted].slice(-200), this.updates];
    for (const key of keys) this.wanted.delete(key);
    this.loading = true;
    const loaded = await this.source.load(keys).catch(() => null);
    this.loading = false;
    if (!loaded) for (const key of keys) this.wanted.add(key);
    batch(() => {
      for (const { key, rev, part } of loaded ?? []) {
        const cell = this.cell(key);
        if (cell.pushed <= since) Object.assign(cell, { rev }).part.value = part;
      }
    });
    if (loaded || this.updates > since) void this.load();
  }

  /** A call's whole input or output. */
  async text(first: Ref): Promise<string> {
    const part = this.source.peek?.(first.key) ?? (await this.source.load?.([first.key]))?.[0]?.part;
    if (part?.kind !== "text") return "";
    return part.code.text + (part.more ? await this.text(part.more) : "");
  }
}

const nothing: Source = { follow() {} };
export const SessionContext = createContext<Session>(new Session(nothing, new Reading(false, false)));

export function useSession(): Session {
  return useContext(SessionContext);
}

/** The part that `ref` names. While a newer revision loads, it is the one before. */
export function usePart(ref: Ref): Part | undefined {
  const session = useSession();
  useLayoutEffect(() => session.want(ref), [session, ref.key, ref.rev]);
  return session.cell(ref.key).part.value;
}
