// What the reader has done to a session. It outlives updates, and rows that scroll out of the list.

import { batch, type Signal, signal } from "@preact/signals";

export type Target = { place: string[]; toStart?: boolean };

export class Reading {
  /** The list keeps to the end. */
  readonly following: Signal<boolean>;
  readonly unfoldAll: Signal<boolean>;
  /** The place that was last jumped to. */
  readonly target = signal<Target | null>(null);
  /** The rows at the top and the foot of the screen. */
  readonly topRow = signal(0);
  readonly bottomRow = signal(0);
  readonly query = signal("");
  /** The first row that was new when the reader came. */
  readonly leftOff = signal<string | null>(null);
  /** The address has just named a turn or a call. */
  wasAnchored = false;
  private readonly values = new Map<string, Signal<unknown>>();
  private readonly groups = new Set<string>();

  constructor(unfolded: boolean, fromStart: boolean) {
    this.following = signal(!fromStart);
    this.unfoldAll = signal(unfolded);
  }

  /** A value kept under `key`, such as a half-typed answer. */
  kept<T>(key: string, initial: T): Signal<T> {
    const value = this.values.get(key) ?? signal<unknown>(initial);
    this.values.set(key, value);
    return value as Signal<T>;
  }

  private choice(key: string): Signal<boolean | undefined> {
    return this.kept<boolean | undefined>(`fold:${key}`, undefined);
  }

  isOpen(key: string, byDefault: boolean): boolean {
    return this.choice(key).value ?? byDefault;
  }

  isGroupOpen(key: string): boolean {
    this.groups.add(key);
    return this.isOpen(key, this.unfoldAll.value);
  }

  setOpen(key: string, open: boolean): void {
    // What was just opened must not scroll away.
    if (open) this.following.value = false;
    this.choice(key).value = open;
  }

  toggleAll(): void {
    batch(() => {
      for (const key of this.groups) this.choice(key).value = undefined;
      this.unfoldAll.value = !this.unfoldAll.value;
    });
  }

  /** Opens everything on the way to a place, and asks the list to go there. */
  reveal(target: Target): void {
    batch(() => {
      this.following.value = false;
      if (!target.toStart) for (const key of target.place) this.setOpen(key, true);
      this.target.value = target;
    });
  }

  /** Whether a search has led to the part with this key, which must then be shown whole. */
  isFoundIn(key: string): boolean {
    return this.query.value !== "" && this.target.value?.place.at(-1) === key;
  }
}
