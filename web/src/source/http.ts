// Requests to the server's `/api` routes. Each function throws an `HttpError` for an error status.

import { token } from "../route";
import { HttpError } from "./errors";

export type Query = Record<string, string>;

async function request(
  path: string,
  query: Query,
  options: RequestInit,
  secret: string | null = token.peek(),
): Promise<Response> {
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, {
    headers: { Authorization: `Bearer ${secret}`, "Content-Type": "application/json" },
    ...options,
  });
  if (!response.ok) throw new HttpError(response.status, await response.text());
  return response;
}

export function get(path: string, query: Query, signal?: AbortSignal): Promise<Response> {
  return request(path, query, { method: "GET", signal });
}

/** Throws unless the server lets whoever has this token read. */
export async function checkToken(secret: string): Promise<void> {
  await request("sessions", { limit: "1" }, { method: "GET" }, secret);
}

export async function getJson<T>(path: string, query: Query, signal?: AbortSignal): Promise<T> {
  const response = await get(path, query, signal);
  return response.json();
}

export function remove(path: string): Promise<Response> {
  return request(path, {}, { method: "DELETE" });
}

/** Sends `body` as JSON. */
export function post(path: string, query: Query, body: unknown): Promise<Response> {
  return request(path, query, { method: "POST", body: JSON.stringify(body) });
}
