// Only what browsers have too is used, and the real types would bring in all of Node's.
declare module "ws" {
  export const WebSocket: typeof globalThis.WebSocket;
}

declare module "node:crypto" {
  export const webcrypto: Crypto;
}
