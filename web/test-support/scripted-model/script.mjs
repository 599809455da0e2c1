import { EventEmitter, once } from "node:events";

/** What is still to be said, and what has been asked. Every wait is for a change, never a time. */
export class Script {
  #changes = new EventEmitter().setMaxListeners(0);
  #queued = [];
  #held = new Set();
  #bodies = [];
  #hangups = 0;
  #calls = 0;

  add(replies) {
    for (const reply of replies) {
      this.#queued.push(reply);
      // Held from now, so that a release cannot come too early.
      if (reply.holdAfter !== undefined) this.#held.add(reply);
    }
    this.#changes.emit("change");
  }

  release() {
    const [oldest] = this.#held;
    this.#held.delete(oldest);
    this.#changes.emit("change");
  }

  receive(body) {
    this.#bodies.push(body);
    this.#changes.emit("change");
    return { reply: undefined, closed: false };
  }

  close(exchange, finished) {
    exchange.closed = true;
    if (!finished) this.#hangups += 1;
    this.#held.delete(exchange.reply);
    this.#changes.emit("change");
  }

  /** The next reply, or nothing if the client leaves first: a retry must find it still queued. */
  async replyFor(exchange) {
    await this.#until(() => exchange.closed || (exchange.reply = this.#queued.shift()));
    return exchange.reply;
  }

  released(exchange) {
    return this.#until(() => !this.#held.has(exchange.reply));
  }

  async requests(count) {
    await this.#until(() => this.#bodies.length >= count);
    return this.#bodies;
  }

  async hangups(count) {
    await this.#until(() => this.#hangups >= count);
    return this.#hangups;
  }

  newCallId() {
    this.#calls += 1;
    return `call_${this.#calls}`;
  }

  async #until(condition) {
    while (!condition()) await once(this.#changes, "change");
  }
}
