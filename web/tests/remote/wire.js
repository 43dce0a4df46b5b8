// The network between two machines: a relay on loopback that can delay, hold, count and cut.

import { once } from "node:events";
import { connect, createServer } from "node:net";

export class Wire {
  /** The milliseconds that each piece takes, each way. */
  delay = 0;
  bytesFromFar = 0;
  /** While it is true, new connections are closed at once. */
  isDown = false;
  /** The connections are cut once `bytesFromFar` passes this. */
  cutAfter = Infinity;
  /** While one of these is true, what goes that way is lost. */
  loses = { toFar: false, toNear: false };
  lostBytesToFar = 0;
  #sockets = new Set();
  #server;

  async start(farPort) {
    this.#server = createServer({ noDelay: true }, (near) => {
      if (this.isDown) return near.destroy();
      const far = connect({ port: farPort, host: "127.0.0.1", noDelay: true });
      this.#relay(near, far, "toFar");
      this.#relay(far, near, "toNear");
    });
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.port = this.#server.address().port;
    return this;
  }

  #relay(from, to, way) {
    this.#sockets.add(from);
    const later = (action) => (this.delay > 0 ? setTimeout(action, this.delay) : action());
    from.on("error", () => from.destroy());
    from.on("close", () => {
      this.#sockets.delete(from);
      later(() => to.destroy());
    });
    from.on("data", (bytes) => {
      if (this.loses[way]) {
        if (way === "toFar") this.lostBytesToFar += bytes.length;
        return;
      }
      if (way === "toNear") this.bytesFromFar += bytes.length;
      if (this.bytesFromFar > this.cutAfter) this.cut();
      else later(() => to.write(bytes));
    });
  }

  /** Ends every connection. The next ones work, unless the wire is down. */
  cut() {
    for (const socket of this.#sockets) socket.destroy();
    this.loses = { toFar: false, toNear: false };
    this.cutAfter = Infinity;
  }

  goDown() {
    this.isDown = true;
    this.cut();
  }

  stop() {
    this.cut();
    this.#server.close();
  }
}
