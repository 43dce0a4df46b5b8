// Stands in for the Bot API. Its limits and its errors' words are those of the API's docs and its server's source.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { parse } from "./parser.js";

export const TOKEN = "1234567:stand-in_key-that-no-log-may-hold";
export const OWNER = 42;
const PACED = ["sendMessage", "editMessageText", "createForumTopic"];
const now = () => Math.floor(Date.now() / 1000);

export const refusal = (error_code, description, parameters) => ({
  ok: false,
  error_code,
  description,
  parameters,
});
const bad = (why) => refusal(400, `Bad Request: ${why}`);

export class StandIn {
  chat = { id: OWNER, type: "private" };
  /** What the bot has sent, as it reads now. */
  messages = [];
  toasts = [];
  topics = new Map();
  requests = [];
  /** Each request that broke a rule. */
  offences = [];
  /** It may answer a request in the API's place: with a refusal, "drop" or "html". */
  fault = () => {};
  #updates = [];
  #poll = null;
  #ids = 100;
  #freeAt = 0;

  async start() {
    this.server = createServer((request, response) => this.#serve(request, response)).listen(0, "127.0.0.1");
    await once(this.server, "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  /** Lets the next message come at once. Two processes do not share a pace, so it is for a new process. */
  resetPace() {
    this.#freeAt = 0;
  }

  /** How many updates the bot has not confirmed yet. A new process would be given those again. */
  unconfirmedUpdates() {
    return this.#updates.length;
  }

  openConnections() {
    return promisify(this.server.getConnections).call(this.server);
  }

  #push(update) {
    this.#updates.push({ update_id: ++this.#ids, ...update });
    this.#poll?.();
  }

  /** `to` is the message that it replies to. */
  say(text, { to, user = OWNER, chat = this.chat, ...more } = {}) {
    const reply_to_message = to && { message_id: to.message_id };
    this.#push({
      message: {
        message_id: ++this.#ids,
        date: now(),
        chat,
        from: { id: user },
        text,
        reply_to_message,
        ...more,
      },
    });
  }

  /** `message` may be a copy from earlier. */
  press(message, label, user = OWNER) {
    const data = message.buttons.find(({ text }) => text.includes(label)).callback_data;
    this.#push({
      callback_query: { id: String(++this.#ids), from: { id: user }, message: { chat: this.chat }, data },
    });
  }

  async #serve(request, response) {
    const [, token, method] = request.url.match(/^\/bot(.*)\/(\w+)$/);
    let body;
    try {
      body = await json(request);
    } catch (error) {
      // A bridge that is stopped in the middle of a request has asked for nothing.
      if (error.code === "ECONNRESET") return;
      throw error;
    }
    this.requests.push({ method, ...body });
    let answer = token === TOKEN ? this.fault(method, body) : refusal(401, "Unauthorized");
    if (PACED.includes(method)) {
      if (Date.now() < this.#freeAt)
        this.offences.push(`${method} came ${this.#freeAt - Date.now()} ms early`);
      this.#freeAt = Date.now() + 1000 * (answer?.parameters?.retry_after ?? (this.chat.id < 0 ? 3 : 1));
    }
    if (answer === "drop") return request.socket.destroy();
    if (answer === "html") return response.writeHead(502).end(`<h1>No route to ${request.url}</h1>`);
    if (!answer) {
      const result = await this[method](body, response);
      answer = result?.ok === false ? result : { ok: true, result };
      if (!answer.ok && !/thread|Conflict/.test(answer.description)) this.offences.push(answer.description);
    }
    response
      .writeHead(answer.error_code ?? 200, { "Content-Type": "application/json" })
      .end(JSON.stringify(answer));
  }

  getMe = () => ({ id: 1234567, is_bot: true, username: "trail_bot" });
  setMyCommands = () => true;
  sendChatAction = () => true;

  async getUpdates({ offset, timeout }, response) {
    if (offset > this.#ids + 1) return bad("the offset skips updates");
    this.#updates = this.#updates.filter(({ update_id }) => update_id >= offset);
    this.#poll?.(true);
    if (this.#updates.length > 0 || !timeout) return this.#updates;
    const isOusted = await new Promise((done) => {
      this.#poll = done;
      setTimeout(done, timeout * 1000).unref();
      response.once("close", done);
    });
    return isOusted === true
      ? refusal(409, "Conflict: terminated by other getUpdates request")
      : this.#updates;
  }

  answerCallbackQuery({ text = "" }) {
    return text.length > 200 ? bad("MESSAGE_TOO_LONG") : this.toasts.push(text) > 0;
  }

  createForumTopic({ name }) {
    if (!this.chat.is_forum || !name || [...name].length > 128) return bad("the chat is not a forum");
    this.topics.set(++this.#ids, name);
    return { message_thread_id: this.#ids, name };
  }

  #content({ chat_id, text: markup, parse_mode, reply_markup }) {
    if (chat_id !== this.chat.id) return bad("chat not found");
    if (Buffer.byteLength(markup) > 1 << 15) return bad("text is too long");
    const { text, entities, error } = parse_mode ? parse(markup) : { text: markup };
    if (error) return bad(`can't parse entities: ${error}`);
    if (!text.trim()) return bad("message text is empty");
    if (text.length > 4096) return bad("message is too long");
    // Telegram takes such a message, but drops the entities past the hundredth.
    if (entities > 100) this.offences.push(`a message has ${entities} entities`);
    const buttons = reply_markup?.inline_keyboard.flat() ?? [];
    const isValid = ({ text, callback_data }) =>
      text && callback_data && Buffer.byteLength(callback_data) <= 64;
    return buttons.every(isValid) ? { markup, text, buttons } : bad("BUTTON_DATA_INVALID");
  }

  sendMessage(body) {
    const [content, thread] = [this.#content(body), body.message_thread_id];
    if (content.ok === false) return content;
    if (thread && !this.topics.has(thread)) return bad("message thread not found");
    this.messages.push({
      message_id: ++this.#ids,
      thread,
      isQuiet: body.disable_notification === true,
      ...content,
    });
    return { message_id: this.#ids, date: now() };
  }

  editMessageText(body) {
    const [content, message] = [
      this.#content(body),
      this.messages.find((each) => each.message_id === body.message_id),
    ];
    if (content.ok === false) return content;
    if (!message) return bad("message to edit not found");
    const shown = ({ markup, buttons }) => JSON.stringify([markup, buttons]);
    if (shown(message) === shown(content)) return bad("message is not modified");
    Object.assign(message, content);
    return { message_id: message.message_id, date: now() };
  }
}
