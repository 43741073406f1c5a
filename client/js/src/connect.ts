import { Client, type Options } from "./client.js";
import { Disconnected } from "./commands.js";
import { platform } from "./platform.js";
import { Close_Reason, Role } from "./protocol.js";

/**
 * Joins a server, and resolves once the world is known. It rejects with `Disconnected`, which says why.
 *
 * `address` is that of the server's page, such as "http://localhost:8080", which is the default in Node. In a browser
 * the default is the folder that the page came from.
 */
export async function connect(address?: string | URL, options: Options = {}): Promise<Client> {
  if (!platform.WebSocket) throw new Error("this is the build for browsers; in Node, install the package");
  if (address instanceof URL) address = address.href;
  if (typeof address === "object") throw new TypeError("the options come second, as in connect(undefined, options)");
  const client = new Client(address, () => options);
  // Only a connection that has worked is worth mending. A wrong address should fail at once.
  const stop = client.on("link", (link) => {
    if (link.state === "reconnecting") client.session.end(link.cause, Close_Reason.REASON_UNSPECIFIED);
  });
  try {
    await client.waitUntil(() => true);
  } catch (error) {
    // A host may have come to free a room that is too busy to show its world.
    if (client.link.state === "live" && client.me.role === Role.HOST) return client;
    client.close();
    throw error instanceof Disconnected
      ? error
      : new Disconnected(Close_Reason.SILENCE, "the room did not show its world in time");
  } finally {
    stop();
  }
  return client;
}
