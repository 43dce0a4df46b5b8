/** Parses `text`, or returns `fallback` if it is not JSON. Tools may take and give plain text, so that is no error. */
export function parseJsonOr(text: string, fallback: unknown): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return fallback;
  }
}
