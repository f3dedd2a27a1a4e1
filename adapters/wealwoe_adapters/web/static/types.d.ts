// What a server sends: the state, records and replies. Commands and events are in protocol.d.ts.

import type * as p from "./protocol.js";

export type * from "./protocol.js";

export type Role = "gm" | "player" | "spectator";
export type Status = "connecting" | "live" | "reconnecting" | "refused" | "closed";

export interface LogRecord {
  seq: number;
  time: number;
  command: p.Command;
  events: p.Event[];
  hash: p.Hex;
}

/** A record with its sentences. */
export interface Told {
  record: LogRecord;
  lines: string[];
}

export interface Refusal {
  ok: false;
  error: { code: string; message: string };
}

/** A command's reply has `seq`, `hash` and `events`. A question's fields depend on the question. */
export type Reply = Refusal | { ok: true; [field: string]: any };

/** Where one of a roll's dice came from. */
export interface Origin {
  seat: string;
  sides: number;
  purpose: p.Purpose;
  pool: p.Pool | null;
  grade: p.Grade;
}

interface AnyRoll extends Omit<p.Contestant, "effects"> {
  roll: number;
  side: p.Side;
  system: p.SystemName;
  as: string;
  kind: p.Kind;
  dc: number | null;
  modifier: number;
  label: string;
  dice: number[];
  origins: Origin[];
}

export interface OpenRoll extends AnyRoll {
  phase: p.Phase;
  waiting_on: string[];
  discarded: number[];
  sides: number[];
  adds: { seat: string; pool: p.Pool; ground: p.Ground; feature: string | null }[];
  passed: string[];
  inspired: boolean;
  luck_spent: number;
  rerolled: boolean;
  effects?: p.Contestant["effects"];
}

export interface Result extends AnyRoll {
  counted: number[];
  kept: number[];
  total: number | null;
  degree: number | null;
  outcome: p.Outcome | null;
  double: p.Double | null;
  shift: number;
  sealed: boolean;
  target?: any;
  crits?: p.Crit[];
  effects?: string[];
  crit_damage?: number;
}

export interface LinkedRolls {
  first: number;
  second: number;
  tie: p.Tie;
  first_score: number | null;
  second_score: number | null;
  winner: p.Tie | null;
}

export interface State {
  protocol: number;
  table: p.Hex;
  rules: p.RulesName;
  options: Required<p.Options>;
  key: p.Hex | null;
  gm: string;
  seats: { seat: string; side: p.Side; away: boolean; wait: p.Wait }[];
  grants: { seat: string; feature: string; on: p.Scope }[];
  weal: number;
  woe: number;
  in_flight: number;
  inspiration: string[];
  portents: { seat: string; pair: number[] }[];
  turn: string | null;
  shift: number;
  shifts: { side: p.Side; until: string }[];
  lucky_breaks: { side: p.Side; text: string }[];
  proposal: {
    by: string;
    option: p.Spending;
    text: string | null;
    roll: number | null;
    agreed: string[];
    waiting_on: string[];
  } | null;
  clock: {
    turn: number;
    alarm: number;
    hours: number;
    timers: Record<string, number>;
    last: Omit<p.EncounterChecked, "type"> | null;
    table: { die: number; entries: string[] } | null;
    met: { face: number; bonus: number; entry: string } | null;
  };
  throws: p.ThrowRequested[];
  open: OpenRoll[];
  contests: LinkedRolls[];
  results: Result[];
  last: Result | null;
  unrevealed: number[];
  undos: number;
  /** For the GM alone: each roll with a secret, as it would stand once revealed. */
  secrets?: (OpenRoll | Result)[];
}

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

/** The part of `localStorage` that notes need. */
export type Shelf = Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;
