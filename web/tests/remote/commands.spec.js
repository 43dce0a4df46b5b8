// The command line, with another machine behind a real sshd.

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { binary, ROOT } from "../binary.js";
import { call, end, expect, reply, result, turns, user } from "../harness.js";
import { test } from "./box.js";
import { makeKey, write, writeScript } from "./sshd.js";

const FIXTURES = [
  ["claude", ".claude/projects/shop"],
  ["codex", ".codex/sessions/2026/01/01"],
  ["pi", ".pi/agent/sessions/shop"],
];

function addFixtures(home) {
  for (const [from, to] of FIXTURES)
    cpSync(join(ROOT, "fixtures", from), join(home, to), { recursive: true });
}

const there = (box, ...args) =>
  JSON.parse(execFileSync(binary(), [...args, "--json"], { env: { HOME: box.home }, cwd: box.home }));
const withoutMachines = (report) =>
  JSON.parse(JSON.stringify(report, (key, value) => (key === "machine" ? undefined : value)));
const ids = (report) => report.sessions.map((session) => session.id);

test("each report of another machine is the one that it gives itself", async ({ box, near }) => {
  addFixtures(box.home);
  const listed = await near.json("list");
  expect(new Set(listed.sessions.map((session) => session.machine))).toEqual(new Set(["box"]));
  const commands = [
    ["list"],
    ["list", "--tool", "edit"],
    ["search", "discount"],
    ["usage", "--by", "session"],
    ["usage", "--by", "day", "--timezone", "Asia/Tokyo"],
    ["calls", "--expand"],
    ...ids(listed).flatMap((id) => [
      ["show", "--expand", id],
      ["review", id],
    ]),
  ];
  for (const command of commands) {
    const [here, own] = [await near.json(...command), there(box, ...command)];
    expect(withoutMachines(here), command.join(" ")).toEqual(withoutMachines(own));
  }
  const resumed = await near.run("resume", ids(listed)[0]);
  expect([resumed.code, resumed.stdout]).toEqual([2, ""]);
  expect(resumed.stderr).toContain("the session is on box");
});

test("machines are merged, named and chosen", async ({ app, box, near }) => {
  near.settings("");
  near.write(user("Mend the cart", { timestamp: "2026-01-01T10:00:00Z" }), "here");
  box.write(user("Mend the tax", { cwd: join(box.home, "shop") }) + end(), "there");
  const list = (...flags) => near.json("list", "--remote", "box", ...flags).then(ids);
  expect(await near.json("list").then(ids)).toEqual(["here"]);
  expect(await list()).toEqual(["there", "here"]);
  expect(await list("--machine", "box")).toEqual(["there"]);
  expect(await list("--machine", "local")).toEqual(["here"]);
  expect(await list("--folder", "box:")).toEqual(["there"]);
  expect(await list("--folder", join(app.home, "shop"))).toEqual(["there"]);
  expect((await near.run("--remote", "box", "status")).stdout).toContain("box:~/shop");
  expect((await near.run("show", "--remote", "box", "--machine", "box")).stdout).toContain("Mend the tax");
  const hits = await near.json("search", "mend", "--remote", "box", "--limit", "1");
  expect([hits.hits.map((hit) => hit.machine), hits.more]).toEqual([["box"], true]);
  expect((await near.run("list", "--machine", "bx", "--remote", "box")).stderr).toContain(
    "Choose from: local, box",
  );
  expect((await near.run("blame", "a", "--remote", "box")).stderr).toContain("only about this machine");
});

test("a session that both machines have is listed, found and costed once", async ({ app, box, near }) => {
  addFixtures(box.home);
  addFixtures(app.home);
  for (const command of [["list"], ["search", "discount"], ["usage"], ["calls"]]) {
    expect(await near.json(...command), command[0]).toEqual(
      await near.json(...command, "--machine", "local"),
    );
  }
  near.write(turns(1), "synced");
  box.write(turns(2), "synced");
  const copies = (await near.json("list")).sessions.filter((session) => session.id === "synced");
  expect(copies.map((session) => session.machine)).toEqual(["box"]);
  expect(await near.json("list", "--folder", "box:").then(ids)).toEqual(["synced"]);
  expect((await near.run("show", "synced")).stderr).toContain("box has a longer copy");
  expect(
    (await near.json("search", "Prompt 1.")).hits.filter((hit) => hit.session === "synced"),
  ).toHaveLength(1);
});

test("a machine that is down stays listed with no live state, and is said to be missing", async ({
  box,
  near,
}) => {
  box.write(user("Build it") + call("a", "Bash", { command: "make" }));
  expect((await near.json("list")).sessions[0].status).toBe("running");
  box.wire.goDown();
  const listed = await near.run("list", "--json");
  expect(listed.stderr).toMatch(/box is offline. It cannot be reached/);
  expect(JSON.parse(listed.stdout)).toMatchObject({
    offline: ["box"],
    sessions: [{ id: "s", status: null }],
  });
  for (const command of [["status"], ["calls"], ["digest"], ["search", "make"]]) {
    expect(JSON.parse((await near.run(...command, "--json")).stdout).offline, command[0]).toEqual(["box"]);
  }
  const usage = JSON.parse((await near.run("usage", "--json")).stdout);
  expect([usage.offline, usage.total.cost]).toEqual([["box"], null]);
  expect((await near.run("show", "s")).code).toBe(2);
  expect((await near.run("list", "--machine", "box")).code).toBe(2);
  box.wire.isDown = false;
  rmSync(box.file);
  expect(await near.json("list").then(ids)).toEqual([]);
});

test("a copy that is cut off goes on from where it was, and so does following", async ({ box, near }) => {
  const BYTES = 6e6;
  const noise = (n) =>
    call(`n${n}`, "Bash", { command: `noise ${n}` }) +
    result(`n${n}`, randomBytes(BYTES / 100).toString("base64"));
  box.write(
    user("Make noise") + Array.from({ length: 100 }, (_, n) => noise(n)).join("") + reply("First.") + end(),
  );
  box.wire.cutAfter = BYTES * 0.7;
  let printed = "";
  const shown = near.start(["show", "s", "--follow"]);
  shown.stdout.on("data", (text) => {
    printed += text;
  });
  await expect.poll(() => printed).toContain("First.");
  expect(box.wire.cutAfter).toBe(Infinity);
  box.wire.cut();
  box.append(user("Again") + reply("Second.") + end());
  await expect.poll(() => printed).toContain("Second.");
  shown.kill();
  expect(printed.match(/First\./g)).toHaveLength(1);
  expect(box.wire.bytesFromFar).toBeLessThan(BYTES * 1.5);
});

test("doctor says what to do about each failure", async ({ app, box, near }) => {
  const lockedKey = join(box.folder, "locked");
  appendFileSync(box.authorizedKeys, makeKey(lockedKey, "a passphrase"));
  const otherHost = write(join(box.folder, "other_hosts"), `box ${makeKey(join(box.folder, "other"))}`);
  const far = (name, body) => `program = "${writeScript(join(box.folder, name), body)}"`;
  const greeting = (more) =>
    `echo 'tooltrail-link-far ${JSON.stringify({ version: "9.0.0", now: 0, details: {}, ...more })}'; cat >/dev/null`;
  // A label of more than 63 letters is refused without asking any name server.
  const noSuchName = `${"x".repeat(70)}.invalid`;
  const cases = [
    ["fine", {}, "", /tooltrail \d+\.\d+\.\d+, 0 sessions/],
    ["nowhere", { HostName: noSuchName }, "", /no such host.*`ssh nowhere`/],
    ["locked", { IdentityFile: lockedKey }, "", /passphrase.*`ssh-add`/],
    ["stranger", { UserKnownHostsFile: "/dev/null" }, "", /host key is not known.*`ssh stranger`/],
    ["changed", { UserKnownHostsFile: otherHost }, "", /host key has changed/],
    ["missing", {}, 'program = "tooltrail-gone"', /not on the PATH.*`program = /],
    ["moved", {}, 'program = "~/no/tooltrail"', /`~\/no\/tooltrail` is not there/],
    ["old", {}, far("old", `exec '${binary()}' no-such-command`), /too old.*Upgrade tooltrail there/],
    ["new", {}, far("new", greeting({ protocol: 99, oldest_protocol: 98 })), /9.0.0.*Upgrade tooltrail here/],
    [
      "banner",
      {},
      far("banner", `printf 'Welcome!\\nNo mail'; exec '${binary()}' "$@"`),
      /prints "No mail".*skips/,
    ],
    ["menu", {}, far("menu", "echo 'Pick a menu item'"), /printed "Pick a menu item".*start-up files/],
  ];
  for (const [host, options] of cases) box.introduceTo(app.home, host, options);
  near.settings(cases.map(([host, , more]) => `[[remotes]]\nssh = "${host}"\n${more}\n`).join(""));
  const lines = (await near.run("doctor")).stdout.split("Other machines")[1].split("\n");
  for (const [host, , , advice] of cases) {
    expect(lines.filter((line) => line.slice(2).startsWith(host)).join("\n")).toMatch(advice);
  }
});

test("a host's name is never an option, and a mistake in a remote names its line", async ({ app, near }) => {
  const mark = join(app.home, "ran");
  writeScript(join(app.home, "bin/ssh"), `touch '${mark}'`);
  near.settings("");
  expect((await near.run("list", "--remote=-oProxyCommand=id")).stderr).toContain("is not a host");
  for (const [remote, why] of [
    ['ssh = "-oProxyCommand=id"', "is not a host"],
    ['name = "a"', "needs either"],
    ['command = ["docker"]', "needs a `name`"],
    ['ssh = "a"\nname = "../b"', "cannot name a machine"],
    ['ssh = "ann@ab"\n[[remotes]]\nssh = "bob@ab"', "two remotes are called `ab`"],
  ]) {
    near.settings(`\n[[remotes]]\n${remote}\n`);
    const { code, stderr } = await near.run("list");
    expect([code, stderr]).toEqual([2, expect.stringMatching(new RegExp(`line [24].*${why}`))]);
  }
  expect(existsSync(mark)).toBe(false);
});

test("an export of another machine's session is masked here", async ({ app, box, near }) => {
  const key = ["ghp", "Zk8Qw3Rt7Yp2Lm5Xc9Vb4Nh6Jd1Fg0Sa7Ue3"].join("_");
  box.write(user(`Use ${key} from ${box.home}/notes`) + reply("Used.") + end());
  expect((await near.run("export", "s", "-o", "out.md")).code).toBe(0);
  const text = readFileSync(join(app.home, "out.md"), "utf8");
  expect([text.includes("Used."), text.includes(key), text.includes(box.home)]).toEqual([true, false, false]);
});
