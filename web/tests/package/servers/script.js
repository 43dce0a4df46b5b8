// What a scripted agent is to do, and what it has done.

export const LAST_WORDS = "That is all.";

export class Script {
  /** The commands that the `bash` tool has run. It only notes them. */
  ran = [];
  /** All that the model was given for its last step, as JSON. */
  told = "";

  /** The model makes these calls in its first step, and says its last words in the next. */
  constructor(...calls) {
    this.calls = calls.map((call, index) => ({ id: `call-${index}`, ...call }));
  }

  run(command) {
    this.ran.push(command);
    return `Ran ${command}.`;
  }
}

/** A call that needs an approval. */
export function command(command) {
  return { name: "bash", input: { command } };
}

export function question(question, options) {
  return { name: "ask_user", input: { questions: [{ question, options }] } };
}

export function reasonForAsking(command) {
  return `The policy asks about ${command}.`;
}
