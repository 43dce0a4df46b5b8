/**
 * Calls `start` now, and again each time the tab is hidden or shown, until `stop` is aborted.
 * The signal that `start` is given is aborted at the next change of visibility, or with `stop`.
 */
export function restartOnVisibilityChange(stop: AbortSignal, start: (until: AbortSignal) => void): void {
  let currentRun = new AbortController();
  function restart(): void {
    currentRun.abort();
    currentRun = new AbortController();
    start(AbortSignal.any([stop, currentRun.signal]));
  }
  document.addEventListener("visibilitychange", restart, { signal: stop });
  restart();
}

/** Calls `start` each time the tab is visible. Its signal is aborted when the tab is hidden, or with `stop`. */
export function whileVisible(stop: AbortSignal, start: (until: AbortSignal) => void): void {
  restartOnVisibilityChange(stop, (until) => {
    if (!document.hidden) start(until);
  });
}
