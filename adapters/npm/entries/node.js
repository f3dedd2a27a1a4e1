// Node 20 has no WebSocket of its own.

import WebSocket from "ws";
import { fallback } from "./static/connection.js";

fallback.WebSocket = WebSocket;

export * from "./static/client.js";
