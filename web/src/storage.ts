// What the page keeps in its origin's storage, which a browser may refuse to a saved file.

export function stored(name: string): string | null {
  try {
    return localStorage.getItem(`tooltrail.${name}`);
  } catch {
    return null;
  }
}

export function store(name: string, value: string): void {
  try {
    localStorage.setItem(`tooltrail.${name}`, value);
  } catch {
    // The choice then lasts until the page is closed.
  }
}

/** The JSON that came inside the document under `id`. */
export function embedded<T>(id: string): T | null {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}
