// What a member's machine sends to a hub, and what it keeps to itself.

import {
  copyFileSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../binary.js";
import { call, end, expect, reply, result, turns, user } from "../harness.js";
import { listed, request, test } from "./hub.js";
import { dump } from "./postgres.js";
import { pushOf } from "./pushes.js";

const DAY = 24 * 60 * 60 * 1000;
const daysAgo = (days) => ({ timestamp: new Date(Date.now() - days * DAY) });

test("join shows what will be shared, and sends nothing until it is agreed", async ({ hub }) => {
  const node = await hub.startNode();
  const ann = await hub.member("ann");
  ann.write(user("Mend the cart") + end());
  ann.write(user("My diary") + end(), "diary", ann.home);
  const joining = ["hub", "join", node.url, "--share", ann.shop];
  for (const answer of ["n\n", ""]) {
    const declined = await ann.run(joining, answer);
    expect([declined.code, hub.sessions()]).toEqual([2, []]);
    expect(declined.stdout).toMatch(/shop-of-ann: 1 session so far.*\n.*Mend the cart\n\n/);
  }
  expect(await ann.do("status")).toContain("has joined no hub");

  expect((await ann.run(joining, "y\n")).stdout).toContain("Sent 1 session");
  expect(hub.sessions()).toEqual(["s"]);
  expect(await ann.do("status")).toContain("1 session, of which the hub has 1");
  expect(statSync(join(ann.home, ".local/share/tooltrail/hub.json")).mode & 0o777).toBe(0o600);
  expect((await ann.run(["doctor"])).stdout).toContain("joined as ann, sharing 1 folder");
});

test("join refuses plain HTTP to another host, and a token that the hub does not know", async ({ hub }) => {
  const node = await hub.startNode();
  const ann = await hub.member("ann");
  expect((await ann.run(["hub", "join", "http://hub.invalid", "--share", "."])).stderr).toContain(
    "--allow-http",
  );
  ann.token = "tthub_wrong";
  expect((await ann.run(["hub", "join", node.url, "--share", "."])).stderr).toContain(
    "does not take this token",
  );
});

test("a dump has no secret, no token, and nothing from a folder that is not shared", async ({ hub }) => {
  const node = await hub.startNode();
  const ann = await hub.member("ann");
  const key = ["ghp", "Zq81LmNo42PxRs73TuVw95XyAb06CdEf17Gh"].join("_");
  const [password, late] = ["Kx9fT2mQ7vLp4Rz8", "Wb3nH8sD5yJc1Ge6"];
  ann.write(
    user(`Use ${key} and ${ann.token}`) +
      call("a", "Bash", { command: `psql postgres://app:${password}@db/shop` }) +
      result("a", `visible-output ${late}`) +
      call("t", "Task", { prompt: "Look" }),
  );
  const subAgent = join(ann.file, "../s/subagents/agent-x.jsonl");
  mkdirSync(dirname(subAgent), { recursive: true });
  writeFileSync(subAgent, ann.records(user("Look") + reply(`found-by-sub-agent ${key}`), "s", ann.shop));
  const [sibling, elsewhere] = [`${ann.shop}-private`, join(ann.home, "private")];
  for (const folder of [sibling, elsewhere]) mkdirSync(folder);
  symlinkSync(elsewhere, join(ann.shop, "link"));
  for (const [index, folder] of [sibling, join(ann.shop, "link"), `${ann.shop}/../../private`].entries()) {
    ann.write(user("unshared-words") + end(), `other-${index}`, folder);
  }
  await ann.join(node.url);
  await ann.serve();
  // Only now does it become clear that this was a secret.
  ann.append(call("b", "Bash", { command: `export API_TOKEN=${late}` }) + result("b", "lastoutput") + end());
  await expect.poll(() => hub.sql("select count(*) from passages where words like '%lastoutput%'")).toBe("1");

  const all = dump(hub.database);
  for (const kept of ["visible-output", "found-by-sub-agent"]) expect(all).toContain(kept);
  for (const hidden of [key, password, late, ann.token, "unshared-words", "other-0", "ann-home"]) {
    expect(all.toLowerCase().includes(hidden.toLowerCase()), hidden).toBe(false);
  }
});

test("a job pushes with a send-only token, and prints a link that opens the call", async ({
  app,
  hub,
  page,
}) => {
  const node = await hub.startNode();
  const [job, ann] = [await hub.member("ci", "--send-only"), await hub.member("ann")];
  job.write(turns(3));
  expect((await job.run(["hub", "push", "--hub", node.url])).stderr).toContain("--share");
  for (const _ of ["sent", "sent again"]) {
    expect(await job.do("push", "--hub", node.url, "--share", job.shop)).toBe(`${node.url}/#session=s\n`);
  }
  const loose = join(job.home, "agent.log");
  for (const id of ["first-run", "second-run"]) {
    writeFileSync(loose, job.records(user("From a file") + end(), id, "/gone"));
    expect(await job.do("push", "--hub", node.url, loose)).toBe(`${node.url}/#session=${id}\n`);
  }

  await page.goto(`${node.url}/#session=s&call=c2`);
  await page.getByLabel("Token").fill(ann.token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(app.card("c2")).toContainText("output-2.");
  await expect(page.locator(".facts")).toContainText("ci ·");
});

test("a later copy replaces a longer one, and an earlier copy says that it is not sent", async ({ hub }) => {
  const node = await hub.startNode();
  const job = await hub.member("ci", "--send-only");
  const push = () => job.run(["hub", "push", "--hub", node.url, "--share", job.shop]);
  const value = "Wb3nH8sD5yJc1Ge6Kx9fT2mQ7vLp4Rz8";
  const start = user(`${value} `.repeat(40), daysAgo(1));
  job.write(start);
  await push();
  job.append(call("a", "Bash", { command: `export DB_PASSWORD=${value}` }));
  await push();
  expect(hub.stored("s")).not.toContain(value);
  job.write(start);
  expect((await push()).stderr).toContain("Another machine has sent a later copy");
  expect(hub.stored("s")).toContain("DB_PASSWORD");
});

test("a waiting session stays so after a push, but not after its folder is taken back", async ({ hub }) => {
  const node = await hub.startNode();
  const ann = await hub.member("ann");
  ann.write(user("Choose") + call("a", "AskUserQuestion", { questions: [{ question: "Which?" }] }));
  await ann.join(node.url);
  await ann.serve();
  const activity = () => hub.sql("select activity from sessions");
  await expect.poll(activity).toContain("blocked");
  expect(await ann.do("push")).toBe(`${node.url}/#session=s\n`);
  expect(activity()).toContain("blocked");
  await ann.do("unshare", ann.shop);
  await expect.poll(activity).toBe("");
});

test("what was done in a week offline is sent when the hub is back", async ({ hub }) => {
  const node = await hub.startNode();
  const ann = await hub.member("ann");
  ann.write(user("Before", daysAgo(8)));
  await ann.join(node.url);
  await node.stop();
  ann.append(reply("Meanwhile", daysAgo(7)));
  ann.write(user("A week ago", daysAgo(7)), "old");
  for (const id of ["s", "old"]) utimesSync(ann.fileOf(id), daysAgo(7).timestamp, daysAgo(7).timestamp);
  await ann.serve();
  await hub.startNode([], new URL(node.url).port);
  await expect.poll(() => hub.stored("old")).toContain("A week ago");
  await expect.poll(() => hub.stored("s").match(/Before|Meanwhile/g)).toEqual(["Before", "Meanwhile"]);
});

test("a session, a folder and a machine can each be deleted, and are not sent again", async ({ hub }) => {
  const node = await hub.startNode();
  const [ann, bob] = [await hub.member("ann"), await hub.member("bob")];
  const notes = join(ann.home, "notes");
  mkdirSync(notes);
  for (const id of ["first", "second"]) ann.write(user(`words-of-${id}`) + end(), id);
  ann.write(user("words-of-note") + end(), "note", notes);
  bob.write(user("Bob's") + end(), "bobs");
  await bob.join(node.url);
  await ann.join(node.url);
  await ann.do("share", notes, "--yes");
  await ann.serve();
  await expect.poll(() => listed(node, bob.token)).toEqual(["bobs", "first", "note", "second"]);

  await ann.do("delete", "fir");
  ann.append(reply("More."), "first");
  expect((await ann.run(["hub", "push"])).stderr).toContain("Its owner has deleted it");
  await ann.do("unshare", notes);
  expect(hub.sessions()).toEqual(["bobs", "note", "second"]);
  expect(await ann.do("unshare", notes, "--delete")).toContain("Deleted 1 session");
  expect(await ann.do("leave", "--delete")).toContain("Deleted 1 session");
  await expect.poll(() => listed(node, bob.token)).toEqual(["bobs"]);
  expect(dump(hub.database)).not.toContain("words-of-");
  expect(readFileSync(ann.fileOf("first"), "utf8")).toContain("words-of-first");
});

test("sessions past the retention are deleted, and are not taken again", async ({ hub }) => {
  const node = await hub.startNode();
  const { token } = await hub.member("ann");
  const push = (to, id, days) =>
    request(
      to,
      token,
      "POST",
      `/api/hub/sessions/${id}`,
      pushOf(turns(1), { updated: Date.now() - days * DAY }),
    );
  await push(node, "old", 31);
  await push(node, "new", 29);
  await expect.poll(() => listed(node, token)).toEqual(["new", "old"]);
  const strict = await hub.startNode(["--retention-days", "30"]);
  await expect.poll(() => listed(node, token)).toEqual(["new"]);
  expect([(await push(strict, "old", 31)).status, hub.stored("old")]).toEqual([410, ""]);
});

test("a push that is damaged or too large is refused with the reason, and the metrics count the rest", async ({
  hub,
}) => {
  const node = await hub.startNode();
  const { token } = await hub.member("ann");
  const push = async (body) => {
    const response = await request(node, token, "POST", "/api/hub/sessions/s", body);
    return `${response.status} ${await response.text()}`;
  };
  expect(await push(Buffer.from("nonsense"))).toMatch(/^400 The push is a damaged message/);
  expect(await push(pushOf("x".repeat(16 << 20)))).toMatch(/^413 A push may have 16 MB/);
  expect(await push(pushOf(turns(1), { after: { length: 5, checksum: 1 } }))).toMatch(/^409/);
  expect(hub.sessions()).toEqual([]);
  expect(await push(pushOf(turns(1)))).toMatch(/^200/);
  const metrics = await (await fetch(`${node.url}/metrics`)).text();
  expect(metrics).toContain("\ntooltrail_hub_pushes_total 1\n");
  expect(metrics).toContain('\ntooltrail_hub_responses_total{status="4xx"} 3\n');
});

test("the stored samples of a hub's database and of a membership open", async ({ hub }) => {
  hub.database = hub.postgres.createDatabase();
  hub.sql(readFileSync(join(ROOT, "fixtures/stored/hub-database-1.sql")));
  const node = await hub.startNode();
  const ann = await hub.member("ann");
  const file = join(ann.home, ".local/share/tooltrail/hub.json");
  mkdirSync(dirname(file), { recursive: true });
  copyFileSync(join(ROOT, "fixtures/stored/hub-1.json"), file);
  const membership = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify({ ...membership, hub: node.url }));

  await expect.poll(() => listed(node, membership.token)).toEqual(["s"]);
  const { sessions } = await (await request(node, membership.token, "GET", "/api/sessions")).json();
  expect(sessions[0]).toMatchObject({ title: "Cart", owner: "ann", is_starred: true });
  const exported = await request(node, membership.token, "GET", "/api/sessions/s/export?format=md");
  expect(await exported.text()).toContain("The cart is mended.");
  expect(await hub.admin("log")).toMatch(/ann {2}s .*\(done\)/);
  expect(await ann.do("unshare", membership.shares[0].folder, "--delete")).toContain("Deleted 1 session");
  expect(await hub.admin("log")).toMatch(/ann {2}s {2}approved \(done\)/);
});
