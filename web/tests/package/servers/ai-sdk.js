// An agent on the AI SDK, whose model is the SDK's own mock.

import { pipeAgentUIStreamToResponse, simulateReadableStream, ToolLoopAgent, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";
import { LAST_WORDS, reasonForAsking } from "./script.js";

const USAGE = { inputTokens: { total: 0 }, outputTokens: { total: 0 } };

function finish(reason) {
  return { type: "finish", finishReason: { unified: reason }, usage: USAGE };
}

function chunksOfStep(script, prompt) {
  script.told = JSON.stringify(prompt);
  if (prompt.at(-1).role === "tool") {
    return [
      { type: "text-start", id: "text" },
      { type: "text-delta", id: "text", delta: LAST_WORDS },
      { type: "text-end", id: "text" },
      finish("stop"),
    ];
  }
  const calls = script.calls.map(({ id, name, input }) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: JSON.stringify(input),
  }));
  return [...calls, finish("tool-calls")];
}

/** Returns the function that answers a request's body. */
export function aiSdkServer(script) {
  const agent = new ToolLoopAgent({
    model: new MockLanguageModelV3({
      doStream: async ({ prompt }) => ({
        stream: simulateReadableStream({ chunks: chunksOfStep(script, prompt) }),
      }),
    }),
    tools: {
      bash: tool({
        inputSchema: z.object({ command: z.string() }),
        execute: ({ command }) => script.run(command),
      }),
      // It has no `execute`, so the app gives its result.
      ask_user: tool({ inputSchema: z.looseObject({}) }),
    },
    toolApproval: {
      bash: ({ command }) => ({ type: "user-approval", reason: reasonForAsking(command) }),
    },
  });
  return ({ messages }, response) => pipeAgentUIStreamToResponse({ response, agent, uiMessages: messages });
}
