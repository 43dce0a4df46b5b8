// The real Claude Code on another machine, answered from this one's page. `scripts/test-agents` runs this.

import { join } from "node:path";
import { binary, start } from "../binary.js";
import { SshMachine, write } from "../remote/sshd.js";
import { expect, HOOKS, script, test } from "./rig.js";

const bash = (command) => ({ calls: [{ name: "Bash", input: { command } }] });

test("Claude Code behind ssh is answered, also after the link has been down", async ({ app, rig, page }) => {
  const box = await new SshMachine().start("box", app.home, binary());
  const nearHome = join(app.home, "../near");
  write(join(nearHome, ".config/tooltrail/config.toml"), 'remotes = [{ ssh = "box" }]\n');
  box.introduceTo(nearHome);
  const server = await start(["serve", "--port", "0"], nearHome);
  try {
    const scenario = script([bash("mkdir build"), bash("rm README.md")]);
    await rig.start("claude-tui", scenario, HOOKS, {}, () => ({ url: `${server.url}&session=` }));
    await rig.choose("mkdir build", "Approve");
    await expect(rig.ask("rm README.md")).toBeVisible();
    box.wire.goDown();
    await expect(rig.ask("rm README.md")).toHaveCount(0);
    box.wire.isDown = false;
    await rig.reject("rm README.md", "Keep the README.");
    await expect(page.getByText("Finished.")).toBeVisible();
    await rig.prompt("Is that all?");
    await expect(page.getByText("Noted.")).toBeVisible();
    expect([rig.has("build"), rig.has("README.md")]).toEqual([true, true]);
    expect(rig.told()).toContain("Keep the README.");
  } finally {
    await page.goto("about:blank");
    await server.stop();
    box.stop();
  }
});
