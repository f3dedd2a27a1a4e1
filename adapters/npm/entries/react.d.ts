import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { WealwoeTable } from "./element.js";
import type { ElementEvents } from "./static/types.js";

export { WealwoeTable } from "./element.js";

// React 19 sets `transport` as a property, and listens for `onwealwoe-record` and the like.
type Handlers = { [Name in keyof ElementEvents as `on${Name}`]?: (event: ElementEvents[Name]) => void };

export interface WealwoeTableProps extends DetailedHTMLProps<HTMLAttributes<WealwoeTable>, WealwoeTable>, Handlers {
  table: string;
  token: string;
  server?: string;
  theme?: "light" | "dark";
  transport?: WealwoeTable["transport"];
}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "wealwoe-table": WealwoeTableProps;
    }
  }
}
