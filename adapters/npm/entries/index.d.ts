/// <reference lib="dom" />

export * from "./static/client.js";
export type * from "./static/types.js";
