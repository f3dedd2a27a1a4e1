// What the module adds to Foundry's own types, and what it takes from dnd5e and Dice So Nice.

declare global {
  interface AssumeHookRan {
    ready: never;
  }

  interface SettingConfig {
    "wealwoe.server": string;
    "wealwoe.table": string;
    "wealwoe.poster": string;
    "wealwoe.posted": string;
    "wealwoe.sheets": boolean;
    "dnd5e.attackRollVisibility": "all" | "hideAC" | "none";
    "dnd5e.challengeVisibility": "all" | "player" | "none";
  }

  interface FlagConfig {
    ChatMessage: { wealwoe: { settled: number; late: boolean } };
  }
}

export {};
