// A bad network between a browser and a server.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** One direction of one connection. What it carries comes late, but whole and in order, as over TCP. */
class Lane {
  #queue = [];
  #timer;

  constructor(from, to, link, isToServer) {
    this.isToServer = isToServer;
    this.to = to;
    this.link = link;
    from.on("data", (bytes) => this.#carry(bytes));
    from.on("close", () => this.#carry(null));
    from.on("error", () => from.destroy());
  }

  #carry(bytes) {
    this.#queue.push({ bytes, due: performance.now() + this.link.delay });
    this.deliver();
  }

  deliver() {
    clearTimeout(this.#timer);
    while (this.#queue.length > 0 && !this.link.isStalled && !(this.isToServer && this.link.holdsCommands)) {
      const wait = this.#queue[0].due - performance.now();
      if (wait > 0) return void (this.#timer = setTimeout(() => this.deliver(), wait).unref());
      const { bytes } = this.#queue.shift();
      if (bytes === null) this.to.destroySoon();
      else if (this.to.writable) this.to.write(bytes);
    }
  }
}

class SlowLink {
  isStalled = false;

  /** Holds all that goes to the server, until `resume`. */
  holdsCommands = false;
  #isCut = false;
  #lanes = new Set();

  constructor(server, delay) {
    this.server = server;
    this.delay = delay;
    this.listener = createServer({ noDelay: true }, (near) => this.#admit(near));
  }

  #admit(near) {
    if (this.#isCut) return near.resetAndDestroy();
    const far = connect({ port: this.server.ports.web_port, host: "127.0.0.1", noDelay: true });
    for (const lane of [new Lane(near, far, this, true), new Lane(far, near, this, false)]) {
      this.#lanes.add(lane);
      lane.to.on("close", () => this.#lanes.delete(lane));
    }
  }

  get url() {
    return `http://127.0.0.1:${this.listener.address().port}/`;
  }

  get hostUrl() {
    return this.url + new URL(this.server.hostUrl).hash;
  }

  /** Holds all traffic, both ways. After 5 s of that a page gives its connection up. */
  stall() {
    this.isStalled = true;
  }

  /** What was held comes in a burst. */
  resume() {
    this.isStalled = this.holdsCommands = false;
    for (const lane of this.#lanes) lane.deliver();
  }

  /** Drops the connections with all that is on its way, and refuses new ones. */
  cut() {
    this.#isCut = true;
    for (const lane of this.#lanes) lane.to.destroy();
  }

  mend() {
    this.#isCut = false;
  }
}

/** `delay` is in ms each way, and can be changed later. The link ends with the test. */
export async function slowLink(context, server, { delay = 0 } = {}) {
  const link = new SlowLink(server, delay);
  await once(link.listener.listen(0, "127.0.0.1"), "listening");
  context.after(() => {
    link.cut();
    link.listener.close();
  });
  return link;
}
