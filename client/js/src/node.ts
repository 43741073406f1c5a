// The package's entry in Node.
import { webcrypto } from "node:crypto";
import { WebSocket } from "ws";
import { platform } from "./platform.js";

Object.assign(platform, { WebSocket, crypto: webcrypto });

export * from "./index.js";
