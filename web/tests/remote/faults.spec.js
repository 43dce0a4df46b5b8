// Far sides that hang, or that send garbage or without end.

import { join } from "node:path";
import { binary } from "../binary.js";
import { end, expect, turns, user } from "../harness.js";
import { test } from "./box.js";
import { writeScript } from "./sshd.js";

const faulty = (how) =>
  `exec '${process.execPath}' '${join(import.meta.dirname, "faulty-far-side.js")}' ${how}`;

const FAULTS = [
  ["endless-text", "exec yes", /text without end/],
  ["endless-line", "exec cat /dev/zero", /text without end/],
  ["noise", "exec cat /dev/urandom", /text without end/],
  ["endless-errors", "exec yes >&2", /did not answer|ended with/],
  ["echo", "exec cat", /tooltrail did not start/],
  ["mute", "exec cat 3>&1 >/dev/null", /did not answer/],
  ["no-input", `HOME="$0-home" exec '${binary()}' "$@" </dev/null`, /keep stdin open/],
  ["text", faulty("text"), /something that is not tooltrail's/],
  ["huge", faulty("huge"), /too long/],
  ["damaged", faulty("damaged"), /damaged message|more than was asked for/],
  ["mistyped", faulty("mistyped"), /cannot be read|more than was asked for/],
  ["replies", faulty("replies"), /more than was asked for/],
  ["pongs", faulty("pongs"), /more than was asked for/],
];

test("each faulty far side is given up with its reason, and hides no other session", async ({
  app,
  box,
  near,
}) => {
  near.write(user("Here") + end(), "here");
  box.write(user("There") + end(), "there");
  let settings = '[[remotes]]\nssh = "box"\n';
  for (const [name, body] of FAULTS) {
    settings += `[[remotes]]\nname = "${name}"\ncommand = ["${writeScript(join(app.home, name), body)}"]\n`;
  }
  near.settings(settings);
  const { code, stdout, stderr } = await near.run("list", "--json");
  expect([
    code,
    JSON.parse(stdout)
      .sessions.map((session) => session.id)
      .sort(),
  ]).toEqual([0, ["here", "there"]]);
  for (const [name, , why] of FAULTS) {
    expect(stderr.split("\n").find((line) => line.includes(` ${name} is offline`))).toMatch(why);
  }
});

test("while a machine hangs, the page has this one's sessions and their hits", async ({
  app,
  box,
  near,
  page,
}) => {
  app.expected = /503/;
  near.write(turns(1), "here");
  box.write(turns(2), "there");
  const server = await app.start();
  await page.goto(`${server.url}there`);
  await expect(page.getByText("Reply 2.")).toBeVisible();

  box.wire.loses = { toFar: true, toNear: true };
  box.wire.isDown = true;
  await page.getByRole("button", { name: "Search" }).first().click();
  await page.getByRole("combobox", { name: "Search" }).fill("output-1");
  // The hit is there before the machine has been given up.
  await expect(page.getByText("box has not answered yet")).toBeVisible();
  await expect(page.getByRole("option")).toHaveCount(1);
  await expect(page.getByText("box is offline, so its sessions are left out.")).toBeVisible();

  box.wire.cut();
  box.wire.isDown = false;
  await expect(page.getByRole("option")).toHaveCount(2);
});
