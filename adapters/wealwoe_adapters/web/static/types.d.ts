// The client's own types. All that it sends and is sent is in protocol.d.ts.

import type * as p from "./protocol.js";

export type * from "./protocol.js";

export type Status = "connecting" | "live" | "reconnecting" | "refused" | "closed";

/** A record with its sentences. */
export interface Told {
  record: p.LogRecord;
  lines: string[];
}

/** The reply to a command or a question. */
export type ReplyTo<Message> =
  | p.Refusal
  | (Message extends { ask: infer Ask extends keyof p.Answers } ? p.Answers[Ask] : p.CommandReply);

/** The earlier name of `Spending`. */
export type Option = p.Spending;

/** What a witness keeps of one throw. `seq` and `hash` are the requesting record's. */
export interface Note {
  seq: number;
  hash: p.Hex;
  commitment: p.Hex;
  nonce: p.Hex;
  label: string;
  sides: number[];
  roll: number | null;
  /** Whether the log has since shown how the throw ended, and that was as it should be. */
  done: boolean;
}

/** Something that the host sent does not check out. */
export interface Alarm {
  seq: number;
  message: string;
}

/** What a client fires. `old` marks a record from before the client began. */
export interface ClientEvents {
  record: CustomEvent<Told & { old: boolean }>;
  alarm: CustomEvent<Alarm>;
  change: globalThis.Event;
}

/** What the element fires: its client's events. */
export type ElementEvents = { [Name in keyof ClientEvents as `wealwoe-${Name}`]: ClientEvents[Name] };

/** An `EventTarget` whose listeners know their events. */
export interface Emitter<Events> extends EventTarget {
  addEventListener<Name extends keyof Events>(
    name: Name,
    listener: (event: Events[Name]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...given: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener<Name extends keyof Events>(
    name: Name,
    listener: (event: Events[Name]) => unknown,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...given: Parameters<EventTarget["removeEventListener"]>): void;
}

/** The part of `localStorage` that notes need. */
export type Shelf = Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;
