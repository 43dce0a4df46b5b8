/** Records a failure in the console, with its cause. A request that we aborted ourselves is not a failure. */
export function warn(message: string, cause: unknown): void {
  if (cause instanceof DOMException && cause.name === "AbortError") return;
  console.warn(`tooltrail: ${message}`, cause);
}
