// Tries every route of a hub as every kind of caller.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hook, ROOT } from "../binary.js";
import { call, expect, turns, user } from "../harness.js";
import { listed, request, test } from "./hub.js";
import { pushOf } from "./pushes.js";

// The statuses for nobody, a revoked member, a send-only token, another member and the owner.
const everyone = (status) => [status, status, status, status, status];
const tokens = (status) => [401, 401, status, status, status];
const members = (status) => [401, 401, 403, status, status];
const owner = (status) => [401, 401, 403, 403, status];

/** Each row has a method, a route with any query, the statuses, and any body. The owner tries it last. */
function tableOf({ ask, machine }) {
  return [
    ["GET", "/", everyone(200)],
    ["GET", "/gallery", everyone(200)],
    ["GET", "/diagram", everyone(200)],
    ["GET", "/page.js", everyone(200)],
    ["GET", "/page.css", everyone(200)],
    ["GET", "/healthz", everyone(200)],
    ["GET", "/metrics", everyone(200)],
    ["GET", "/auth/login", everyone(404)],
    ["GET", "/auth/callback", everyone(404)],
    ["GET", "/api/{*rest}", members(404)],
    ["GET", "/api/sidebar", members(200)],
    ["POST", "/api/sidebar", members(200), { kind: "star", session: "s", starred: true }],
    ["GET", "/api/sessions", members(200)],
    ["GET", "/api/search?text=build", members(200)],
    ["GET", "/api/search/suggestions", members(200)],
    ["GET", "/api/activity", members(200)],
    ["GET", "/api/digest", members(200)],
    ["POST", "/api/digest/read", members(200), { until: 0 }],
    ["GET", "/api/usage", members(200)],
    ["GET", "/api/hooks", members(200)],
    ["POST", "/api/hooks", members(403), ""],
    ["GET", "/api/archive/offer", members(200)],
    ["POST", "/api/archive/offer", members(403), { accept: true }],
    ["GET", "/api/sessions/{id}/events", members(200)],
    ["POST", "/api/sessions/{id}/parts", members(200), []],
    ["GET", "/api/sessions/{id}/find?q=build", members(200)],
    ["GET", "/api/sessions/{id}/locate?q=a", members(200)],
    ["GET", "/api/sessions/{id}/mark", members(200)],
    ["POST", "/api/sessions/{id}/mark", members(200), null],
    ["GET", "/api/sessions/{id}/export", members(200)],
    ["GET", "/api/sessions/{id}/usage", members(200)],
    ["GET", "/api/sessions/{id}/commit?q=abcdef0", members(200)],
    ["GET", "/api/sessions/{id}/file-history?path=/etc/passwd", members(404)],
    ["POST", "/api/sessions/{id}/resume", members(200)],
    ["POST", "/api/sessions/{id}/tell", owner(409), "Delete it all"],
    ["POST", "/api/sessions/{id}/tell", owner(409), null],
    ["POST", "/api/sessions/{id}/answer", owner(200), { ask, answer: { kind: "approve" } }],
    ["GET", "/api/hub/me", tokens(200)],
    ["POST", "/api/hub/tokens", tokens(403)],
    ["POST", "/api/hub/sign-out", members(200)],
    ["GET", "/api/hub/sessions", tokens(200)],
    ["GET", "/api/hub/sessions/{id}", owner(200)],
    ["POST", "/api/hub/poll", tokens(422), {}],
    ["POST", "/api/hub/orders/{id}", [401, 401, 404, 404, 200], { Ok: null }],
    ["POST", "/api/hub/sessions/{id}", owner(200), pushOf(turns(1))],
    ["DELETE", "/api/hub/sessions/{id}", owner(200)],
    ["POST", "/api/hub/withdraw", members(200), { machine }],
  ];
}

test("the table has every route of the source", () => {
  const routes = ["crates/server/src/routes", "crates/hub/src/http"].flatMap((folder) =>
    readdirSync(join(ROOT, folder)).flatMap((name) => {
      const found = readFileSync(join(ROOT, folder, name), "utf8").matchAll(/\.route\(\s*"([^"]+)"/g);
      return [...found].map((match) => match[1].replace(/^\/api/, ""));
    }),
  );
  const tried = tableOf({}).map(([, route]) => route.replace(/^\/api|\?.*/g, ""));
  expect(new Set(tried)).toEqual(new Set(routes));
});

test("each route gives each kind of caller only what is theirs", async ({ hub }) => {
  const node = await hub.startNode();
  const [ann, bob, eve] = [await hub.member("ann"), await hub.member("bob"), await hub.member("eve")];
  // It is the owner's own, which is the hardest case.
  const sendOnly = await hub.admin("invite", "ann", "--send-only");
  await hub.admin("revoke", "eve");
  ann.write(user("Build it") + call("a", "Bash", { command: "make" }));
  ann.write(turns(1), "second");
  await ann.join(node.url, "--answers");
  const server = await ann.serve();
  await expect.poll(() => hub.sql("select count(*) from machines")).toBe("1");
  const { decision } = hook(ann, "make");
  const asks = () => JSON.parse(hub.sql("select agent from sessions where id = 's'")).asks;
  await expect.poll(() => asks().length).toBe(1);
  await expect.poll(() => listed(node, bob.token)).toEqual(["s", "second"]);

  const stored = () => [hub.stored("s"), hub.stored("second"), hub.sql("select count(*) from orders")];
  const machine = hub.sql("select id from machines");
  const [actual, expected] = [[], []];
  for (const [method, route, statuses, body] of tableOf({ ask: asks()[0].id, machine })) {
    // From here on the machine would put back what the owner overwrites.
    if (route === "/api/hub/me") await server.stop();
    const id = route.includes("orders") ? hub.sql("select max(id) from orders") : "s";
    const statusFor = async (token) => {
      const response = await request(node, token, method, route.replace(/\{.*\}/, id), body);
      await response.body?.cancel();
      return response.status;
    };
    const before = method === "GET" ? null : stored();
    const ofOthers = await Promise.all([null, eve.token, sendOnly, bob.token].map(statusFor));
    if (before) expect(stored(), `${method} ${route}`).toEqual(before);
    actual.push(`${method} ${route} ${[...ofOthers, await statusFor(ann.token)]}`);
    expected.push(`${method} ${route} ${statuses}`);
  }
  expect(actual).toEqual(expected);
  expect(await decision).toEqual({ behavior: "allow" });
  expect(hub.sessions()).toEqual([]);
});

test("a machine that has not opted in takes no answer, whatever the hub says", async ({ hub }) => {
  const node = await hub.startNode();
  const ann = await hub.member("ann");
  ann.write(user("Build it") + call("a", "Bash", { command: "make" }));
  await ann.join(node.url);
  await ann.serve();
  await expect.poll(() => hub.sql("select count(*) from machines")).toBe("1");
  const { child } = hook(ann, "make");
  const asks = () => JSON.parse(hub.sql("select agent from sessions")).asks;
  await expect.poll(() => asks().length).toBe(1);
  const answer = () =>
    request(node, ann.token, "POST", "/api/sessions/s/answer", {
      ask: asks()[0].id,
      answer: { kind: "approve" },
    });
  expect([(await answer()).ok, hub.sql("select count(*) from orders")]).toEqual([false, "0"]);
  hub.sql("update machines set takes_answers = true");
  expect([(await answer()).ok, hub.sql("select state from orders")]).toEqual([false, "done"]);
  expect(child.exitCode).toBe(null);
  child.kill();
});
