// What differs between browsers and Node.

/** Node 18 has neither as a global, so node.ts fills them in. */
export const platform = { WebSocket: globalThis.WebSocket, crypto: globalThis.crypto };

/** A secret by which the server can know a person. */
export const newKey = (): string => platform.crypto.getRandomValues(new Uint32Array(4)).join("-");

export type Timer = ReturnType<typeof setTimeout>;

/** A hidden tab's timers hardly run. */
export const isHidden = (): boolean => typeof document !== "undefined" && document.hidden;

/** Whether this runs in a page that came from that WebSocket's server. */
export const isOwnServer = (socket: string): boolean =>
  typeof location !== "undefined" && socket.replace(/^ws/, "http").startsWith(`${location.origin}/`);

/** Of the WebSocket, from the address of a server's page or of the WebSocket itself. */
export function socketUrl(address?: string): string {
  const page = typeof location === "undefined" ? undefined : location.href;
  const given = address ?? (page ? "." : "http://localhost:8080");
  const isPath = page !== undefined && /^[./]/.test(given);
  if (!isPath && !/^(http|ws)s?:\/\//i.test(given)) {
    throw new TypeError(`an address is that of the server's page, such as http://localhost:8080, not "${given}"`);
  }
  const url = new URL(given, page);
  const isSocket = url.protocol.startsWith("ws") && url.pathname.endsWith("/ws");
  const path = isSocket ? url.pathname : url.pathname.replace(/\/?$/, "/ws");
  return `${url.protocol.replace("http", "ws")}//${url.host}${path}`;
}
