// Two nodes behind a balancer, while one of them or the database dies in the middle of a push.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { call, end, expect, reply, result, turns, untilSettled, user } from "../harness.js";
import { sidebar, test } from "./hub.js";
import { PSQL_OPTIONS } from "./postgres.js";

/** Pushes go to `pushedTo`, and all else to `readFrom`. Whichever of them is dead, the other stands in. */
async function startBalancer(pushedTo, readFrom) {
  const balancer = { repliesToLose: 0 };
  const server = createServer((incoming, outgoing) => {
    const isPush = incoming.method === "POST" && incoming.url.startsWith("/api/hub/sessions/");
    const node = (isPush ? [pushedTo, readFrom] : [readFrom, pushedTo]).find((it) => !it.child.killed);
    const passed = request(node.url + incoming.url, { method: incoming.method, headers: incoming.headers });
    passed.on("error", () => outgoing.destroy());
    passed.on("response", (response) => {
      if (isPush && balancer.repliesToLose > 0) {
        balancer.repliesToLose -= 1;
        outgoing.destroy();
        return;
      }
      response.on("error", () => outgoing.destroy());
      response.pipe(outgoing.writeHead(response.statusCode, response.headers));
    });
    outgoing.on("close", () => passed.destroy());
    incoming.pipe(passed);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return Object.assign(balancer, { server, url: `http://127.0.0.1:${server.address().port}` });
}

/** Until the returned function is called, each push stops inside its transaction, before its bytes are written. */
async function holdPushes(hub) {
  const psql = spawn("psql", [...PSQL_OPTIONS, hub.database], { stdio: ["pipe", "pipe", "ignore"] });
  psql.stdin.write("begin; lock table chunks in share mode; select 1;\n");
  await once(psql.stdout, "data");
  return () => psql.kill();
}

const FAULTS = {
  "the node that takes it is killed": ({ pushedTo }) => pushedTo.child.kill("SIGKILL"),
  "the page's node is killed, and the reply to the push is lost": ({ readFrom, balancer }) => {
    readFrom.child.kill("SIGKILL");
    balancer.repliesToLose = 1;
  },
  "PostgreSQL crashes and restarts": ({ hub }) => hub.postgres.crashAndRestart(),
};

for (const [name, fault] of Object.entries(FAULTS)) {
  test(`nothing is lost or doubled if, in mid-push, ${name}`, async ({ app, hub, page }) => {
    app.expected = /ERR_|50[03]/;
    const [pushedTo, readFrom] = [await hub.startNode(), await hub.startNode()];
    const balancer = await startBalancer(pushedTo, readFrom);
    const ann = await hub.member("ann");
    ann.write(turns(2));
    await ann.join(balancer.url);
    await ann.serve();
    await page.goto(`${balancer.url}/#token=${ann.token}&session=s`);
    await expect(sidebar(page)).toContainText("Prompt 1.");

    const release = await holdPushes(hub);
    ann.append(user("During") + call("d", "Bash", { command: "make" }));
    await expect.poll(() => hub.sql("select count(*) from pg_locks where not granted")).not.toBe("0");
    await fault({ hub, pushedTo, readFrom, balancer });
    release();
    ann.append(result("d", "built") + reply("After") + end());

    await expect(page.getByText("After", { exact: true })).toBeVisible();
    const withoutFolders = (text) => text.replace(/"cwd":"[^"]*"/g, "");
    await expect
      .poll(() => withoutFolders(hub.stored("s")))
      .toBe(withoutFolders(readFileSync(ann.file, "utf8")));
    await untilSettled(page);
    const shown = async () =>
      (await page.locator(".transcript").innerText()).replace(/New since you left\s*/, "");
    const beforeReload = await shown();
    await page.reload();
    await expect.poll(shown).toBe(beforeReload);
    balancer.server.close().closeAllConnections();
  });
}
