import type { Word } from "../wire";
import { translate } from "../words";

/** The server answered with an error status. `message` is the response's body, which is written for the user. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The server answers 410 Gone if what was asked for needs a transcript that has been deleted. */
export function isTranscriptDeleted(error: unknown): error is HttpError {
  return error instanceof HttpError && error.status === 410;
}

/** Returns the server's own explanation of a failure. If the server did not answer, it returns `fallback`. */
export function errorMessage(error: unknown, fallback: Word): string {
  return error instanceof HttpError ? error.message : translate(fallback);
}
