// The live status of a real agent that tooltrail hosts. `scripts/test-agents` runs these.

import { join } from "node:path";
import { expect, test } from "./rig.js";

/** It hosts the agent, and kills the host once the test has written the file `kill`. */
const HOST = `"$RIG_BIN" run --port 0 -- $RIG_ACP_COMMAND >/dev/null 2>"$RIG_RUN/stderr.log" &
host=$!
(until [ -e "$RIG_PROJECT/kill" ]; do sleep 0.2; done; kill -9 $host) &`;

/** This command lasts until the test has written the file `done`. */
const WAIT = "touch started; until [ -e done ]; do sleep 0.2; done";

for (const [agent, tool] of [
  ["acp", "Bash"],
  ["gemini-acp", "run_shell_command"],
]) {
  test(`${agent}: needs you, working, idle and gone`, async ({ app, rig, page }) => {
    const steps = (command) => [{ calls: [{ name: tool, input: { command } }] }, { text: "Finished." }];
    const threads = [
      { match: "Go on.", steps: steps(WAIT) },
      { match: "Once more.", steps: steps("mkdir build") },
    ];
    const status = (name) => expect(page.locator(".heading").getByRole("img", { name })).toBeVisible();
    await rig.start(agent, { title: "Go", prompt: "Go on.", done: "Finished.", threads }, HOST);

    await rig.prompt("Go on.");
    await status("Waiting for you");
    await rig.ask("touch started").locator(".main").click();
    await expect.poll(() => rig.has("started")).toBe(true);
    await status("Running");
    app.write("", join(app.home, "shop/done"));
    await status("Done");

    await rig.prompt("Once more.");
    await status("Waiting for you");
    app.write("", join(app.home, "shop/kill"));
    await status("Interrupted");
    await expect(rig.ask("")).toHaveCount(0);
    await expect(page.getByPlaceholder("Send a follow-up")).toHaveCount(0);
  });
}
