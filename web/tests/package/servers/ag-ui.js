// An agent that keeps to AG-UI's rules for interrupts. AG-UI's own packages check its input, and check and
// encode its events. Like most servers, it does not repeat a run's input in the stream.

import { EventSchema, RunAgentInputSchema } from "@ag-ui/core/schemas";
import { EventEncoder } from "@ag-ui/encoder";
import { LAST_WORDS, reasonForAsking } from "./script.js";

export async function sendEvents(events, response) {
  const encoder = new EventEncoder();
  response.writeHead(200, { "content-type": encoder.getContentType() });
  for await (const event of events) response.write(encoder.encode(EventSchema.parse(event)));
  response.end();
}

function interruptFor({ id, name, input }) {
  if (name === "bash") {
    return {
      id: `about-${id}`,
      reason: "tool_call",
      toolCallId: id,
      message: reasonForAsking(input.command),
    };
  }
  const [{ question, options }] = input.questions;
  const responseSchema = { type: "string", enum: options };
  return { id: `about-${id}`, reason: "input_required", message: question, responseSchema };
}

function* firstRun(script, ids) {
  for (const { id: toolCallId, name, input } of script.calls.filter(({ name }) => name === "bash")) {
    yield { type: "TOOL_CALL_START", toolCallId, toolCallName: name };
    yield { type: "TOOL_CALL_ARGS", toolCallId, delta: JSON.stringify(input) };
    yield { type: "TOOL_CALL_END", toolCallId };
  }
  const outcome = { type: "interrupt", interrupts: script.calls.map(interruptFor) };
  yield { type: "RUN_FINISHED", ...ids, outcome };
}

function* resumedRun(script, ids, resume) {
  script.told = JSON.stringify(resume);
  for (const { id, name, input } of script.calls) {
    const { payload } = resume.find(({ interruptId }) => interruptId === `about-${id}`);
    if (name !== "bash") continue;
    const content = payload.approved ? script.run(input.command) : "The user said no.";
    yield { type: "TOOL_CALL_RESULT", messageId: `result-${id}`, toolCallId: id, content };
  }
  yield { type: "TEXT_MESSAGE_CHUNK", messageId: "reply", role: "assistant", delta: LAST_WORDS };
  yield { type: "RUN_FINISHED", ...ids };
}

function* run(script, { threadId, runId, resume }) {
  const ids = { threadId, runId };
  yield { type: "RUN_STARTED", ...ids };
  yield* resume ? resumedRun(script, ids, resume) : firstRun(script, ids);
}

/** Returns the function that answers a request's body. */
export function agUiServer(script) {
  return (body, response) => sendEvents(run(script, RunAgentInputSchema.parse(body)), response);
}
