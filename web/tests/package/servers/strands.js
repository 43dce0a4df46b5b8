// A Strands agent behind AG-UI's own integration, with a scripted model. Its interrupts name no call.

import { StrandsAgent } from "@ag-ui/aws-strands";
import { Agent, Model, tool } from "@strands-agents/sdk";
import { z } from "zod";
import { sendEvents } from "./ag-ui.js";
import { LAST_WORDS } from "./script.js";

class ScriptedModel extends Model {
  constructor(script) {
    super();
    this.script = script;
  }

  updateConfig() {}

  getConfig() {
    return { modelId: "scripted" };
  }

  async *stream(messages) {
    this.script.told = JSON.stringify(messages);
    yield { type: "modelMessageStartEvent", role: "assistant" };
    if (this.script.told.includes("toolResult")) {
      yield { type: "modelContentBlockStartEvent" };
      yield { type: "modelContentBlockDeltaEvent", delta: { type: "textDelta", text: LAST_WORDS } };
      yield { type: "modelContentBlockStopEvent" };
      yield { type: "modelMessageStopEvent", stopReason: "endTurn" };
      return;
    }
    for (const { id, name, input } of this.script.calls) {
      yield { type: "modelContentBlockStartEvent", start: { type: "toolUseStart", name, toolUseId: id } };
      const delta = { type: "toolUseInputDelta", input: JSON.stringify(input) };
      yield { type: "modelContentBlockDeltaEvent", delta };
      yield { type: "modelContentBlockStopEvent" };
    }
    yield { type: "modelMessageStopEvent", stopReason: "toolUse" };
  }
}

/** Returns the function that answers a request's body. */
export function strandsServer(script) {
  const bash = tool({
    name: "bash",
    description: "Runs a command.",
    inputSchema: z.object({ command: z.string() }),
    callback({ command }, context) {
      const { approved, reason } = context.interrupt({ name: "approval", reason: { command } });
      return approved ? { output: script.run(command) } : { rejected: reason ?? "" };
    },
  });
  const chooseBranch = tool({
    name: "choose_branch",
    description: "Asks the user for a branch.",
    inputSchema: z.object({}),
    callback: (_input, context) => ({
      branch: context.interrupt({ name: "branch", reason: "Which branch?" }),
    }),
  });
  const agent = new Agent({ model: new ScriptedModel(script), tools: [bash, chooseBranch], printer: false });
  const integration = new StrandsAgent({ agent, name: "scripted" });
  return (body, response) => sendEvents(integration.run(body), response);
}
