// Version 13's types take only the hooks that are declared.

type Plan = (id: string, plan: { willTrigger3DRoll: boolean }) => void;

declare module "fvtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      getSceneControlButtons: (controls: Record<string, foundry.applications.ui.SceneControls.Control>) => void;
      diceSoNiceMessagePreProcess: Plan;
      diceSoNiceMessageProcessed: Plan;
      "dnd5e.postD20TestRollConfiguration": (rolls: any, process: any, dialog: unknown, posting: any) => boolean;
      "wealwoe.record": (record: unknown, lines: string[]) => void;
    }
  }
}

export {};
