// With ?server=…#table=…&token=… this takes a seat at a server. Otherwise the browser keeps the table.

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { openLocalTable } from "wealwoe/local";
import { LocalGame, Seat } from "./game";

const root = createRoot(document.getElementById("app")!);
const query = new URLSearchParams(location.search);
const server = query.get("server");
const link = new URLSearchParams(location.hash.slice(1));

async function game() {
  if (server) return <Seat server={server} table={link.get("table") ?? ""} token={link.get("token") ?? ""} />;
  const local = await openLocalTable({
    name: query.get("game") ?? "example",
    gm: "GM",
    onProgress: ({ text, share }) => root.render(<label>{text} <progress value={share} /></label>),
  });
  return <LocalGame local={local} />;
}

game().then(
  (shown) => root.render(<StrictMode>{shown}</StrictMode>),
  (error: Error) => root.render(<p role="alert">{error.message}</p>),
);
