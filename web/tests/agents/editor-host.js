// Stands in for an editor that hosts Claude Code, inside the rig.
//
// It creates `prompt-open` in the project when its own prompt opens, and approves once `editor-approves` is there.

import { spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

const FLAGS =
  "--input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio";
const [entrypoint, prompt] = process.argv.slice(2);

const claude = spawn("claude", FLAGS.split(" "), {
  env: { ...process.env, CLAUDE_CODE_ENTRYPOINT: entrypoint },
  stdio: ["pipe", "pipe", "inherit"],
});
const send = (message) => claude.stdin.write(`${JSON.stringify(message)}\n`);

send({ type: "user", message: { role: "user", content: prompt }, parent_tool_use_id: null });
for await (const line of createInterface(claude.stdout)) {
  const { type, request, request_id } = JSON.parse(line);
  if (type !== "control_request") continue;
  writeFileSync("prompt-open", "");
  while (!existsSync("editor-approves")) await setTimeout(50);
  const response = { behavior: "allow", updatedInput: request.input };
  send({ type: "control_response", response: { subtype: "success", request_id, response } });
}
