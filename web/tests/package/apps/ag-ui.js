// Apps on AG-UI's own client. Each returns the function that sends a prompt.

import { buildResumeArray, HttpAgent } from "@ag-ui/client";

/** A run must be sent the answers to all the interrupts at once, so they are kept until the last is given. */
function resumeWithAnswers(trail, agent) {
  let responses = {};
  trail.sendAnswer = async ({ id, approved, reason, answers }) => {
    responses[id] = { status: "resolved", payload: answers?.[0] ?? { approved, reason } };
    if (agent.pendingInterrupts.some((interrupt) => !responses[interrupt.id])) return;
    const resume = buildResumeArray(agent.pendingInterrupts, responses);
    responses = {};
    await agent.runAgent({ resume });
  };
}

function sendPrompt(agent, content) {
  agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
  return agent.runAgent();
}

export function agUiEvents(trail) {
  const agent = new HttpAgent({ url: "/agent" });
  agent.subscribe({ onEvent: ({ event }) => trail.transcript.feed(event) });
  resumeWithAnswers(trail, agent);
  return (text) => {
    trail.transcript.prompt(text);
    return sendPrompt(agent, text);
  };
}

export function agUiStream(trail) {
  const agent = new HttpAgent({
    url: "/agent",
    async fetch(...request) {
      const response = await fetch(...request);
      await trail.stream(response.clone());
      return response;
    },
  });
  resumeWithAnswers(trail, agent);
  return (text) => {
    trail.transcript.prompt(text);
    return sendPrompt(agent, text);
  };
}

/** AG-UI's messages have no interrupts, so this app tells of those itself. */
export function agUiMessages(trail) {
  const agent = new HttpAgent({ url: "/agent" });
  agent.subscribe({
    onMessagesChanged({ messages }) {
      trail.messages = structuredClone(messages);
    },
    onRunStartedEvent() {
      trail.running = true;
    },
    onRunFinishedEvent({ event }) {
      trail.running = false;
      for (const { id, toolCallId } of event.outcome?.interrupts ?? []) trail.transcript.ask(toolCallId, id);
    },
  });
  resumeWithAnswers(trail, agent);
  return (text) => sendPrompt(agent, text);
}
