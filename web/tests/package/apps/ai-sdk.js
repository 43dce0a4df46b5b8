// Apps on the AI SDK's own client. Each returns the function that sends a prompt, or with none, tries again.

import {
  AbstractChat,
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  lastAssistantMessageIsCompleteWithToolCalls,
} from "ai";

/** The state that a framework's binding would keep. */
class ChatState {
  #status = "ready";
  #messages = [];

  constructor(onChange) {
    this.onChange = onChange;
  }
  get status() {
    return this.#status;
  }
  set status(status) {
    this.#status = status;
    this.onChange(this);
  }
  get messages() {
    return this.#messages;
  }
  set messages(messages) {
    this.#messages = messages;
    this.onChange(this);
  }
  pushMessage(message) {
    this.messages = [...this.messages, structuredClone(message)];
  }
  popMessage() {
    this.messages = this.messages.slice(0, -1);
  }
  replaceMessage(index, message) {
    this.messages = this.messages.with(index, structuredClone(message));
  }
  snapshot(value) {
    return structuredClone(value);
  }
}

function startChat(trail, state, fetch) {
  const chat = new AbstractChat({
    state,
    transport: new DefaultChatTransport({ api: "/agent", fetch }),
    sendAutomaticallyWhen: (chat) =>
      lastAssistantMessageIsCompleteWithApprovalResponses(chat) ||
      lastAssistantMessageIsCompleteWithToolCalls(chat),
  });
  trail.sendAnswer = (answer) => {
    if (!answer.answers) return chat.addToolApprovalResponse(answer);
    return chat.addToolOutput({ tool: "ask_user", toolCallId: answer.call, output: answer.answers });
  };
  return chat;
}

export function aiSdkMessages(trail) {
  const state = new ChatState(({ messages, status }) => {
    trail.messages = messages;
    trail.running = status === "submitted" || status === "streaming";
  });
  const chat = startChat(trail, state);
  return (text) => chat.sendMessage(text && { text });
}

export function aiSdkStream(trail) {
  const chat = startChat(trail, new ChatState(() => {}), async (...request) => {
    const response = await fetch(...request);
    await trail.stream(response.clone());
    return response;
  });
  return (text) => {
    trail.transcript.prompt(text);
    return chat.sendMessage({ text });
  };
}
