// A small ACP agent. It asks to run each prompt as a command, and says what it was answered.
// A prompt that is JSON is a request of its own: a `method` and its `params`.

import { createInterface } from "node:readline";

const sessionId = "hosted-session";
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const update = (update) => send({ method: "session/update", params: { sessionId, update } });
const options = [
  { optionId: "ever", name: "Always", kind: "allow_always" },
  { optionId: "yes", name: "Allow", kind: "allow_once" },
  { optionId: "no", name: "Refuse", kind: "reject_once" },
];
let [turn, count] = [null, 0];

for await (const line of createInterface(process.stdin)) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "initialize") send({ id, result: { protocolVersion: 1, agentInfo: { name: "Tiny" } } });
  if (method === "session/new") send({ id, result: { sessionId } });
  if (method === "session/prompt") {
    const title = params.prompt[0].text;
    if (title === "crash") process.exit(3);
    turn = id;
    if (title.startsWith("{")) {
      const request = JSON.parse(title);
      send({ id: ++count, method: request.method, params: { sessionId, ...request.params } });
      continue;
    }
    const toolCall = { toolCallId: `call-${++count}`, title, kind: "execute" };
    send({ id: count, method: "session/request_permission", params: { sessionId, toolCall, options } });
  }
  if (result?.action) {
    const text = `Heard ${result.action} ${JSON.stringify(result.content ?? {})}`;
    update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
    send({ id: turn, result: { stopReason: "end_turn" } });
  }
  if (result?.outcome) {
    const { optionId, outcome } = result.outcome;
    const status = optionId === "no" || !optionId ? "failed" : "completed";
    update({ sessionUpdate: "tool_call_update", toolCallId: `call-${id}`, status });
    for (const text of ["Heard ", optionId ?? outcome])
      update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
    send({ id: turn, result: { stopReason: optionId ? "end_turn" : "cancelled" } });
  }
}
