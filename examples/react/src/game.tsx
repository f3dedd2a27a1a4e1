import { useEffect, useRef, useState } from "react";
import { TableClient } from "wealwoe";
import { openLocalTable, type LocalSeat, type LocalTable } from "wealwoe/local";
import "wealwoe/react";
import type { WealwoeTable, WealwoeTableProps } from "wealwoe/react";

/** One seat's table, under a button and a line of the app's own. */
export function Seat(seat: WealwoeTableProps) {
  const element = useRef<WealwoeTable>(null);
  const [name, setName] = useState("");
  const [news, setNews] = useState("");

  async function climb() {
    const reply = await element.current?.client?.send({ do: "roll", label: "Climb", modifier: 2, dc: 12 });
    if (reply && !reply.ok) setNews(reply.error.message);
  }

  return (
    <section aria-label={name}>
      <p>
        <button onClick={climb}>Climb the wall</button> <output>{news}</output>
      </p>
      <wealwoe-table
        {...seat}
        ref={element}
        onwealwoe-change={() => setName(element.current?.client?.seat ?? "")}
        onwealwoe-record={({ detail }) => setNews(detail.lines.join(" "))}
      />
    </section>
  );
}

/** Every seat of a table with no server, side by side. The GM adds players under Seats. */
export function LocalGame({ local }: { local: LocalTable }) {
  const [names, setNames] = useState<string[]>([]);

  useEffect(() => {
    const watching = local.sit().then((spectator) => {
      const client = new TableClient(spectator);
      client.addEventListener("change", () => setNames(client.state?.seats.map(({ seat }) => seat) ?? []));
      return client;
    });
    return () => void watching.then((client) => client.close());
  }, [local]);

  async function startAgain() {
    if (!confirm("Delete this game? Save its log under Proof first.")) return;
    await local.erase();
    location.reload();
  }

  async function restore(log: File) {
    await openLocalTable({ name: log.name, log });
    location.search = `${new URLSearchParams({ game: log.name })}`;
  }

  return (
    <>
      <button onClick={startAgain}>New game</button>{" "}
      <label>
        Open a saved log{" "}
        <input type="file" onChange={({ target: { files } }) => files?.[0] && restore(files[0]).catch(({ message }) => alert(message))} />
      </label>
      <main>{names.map((name) => <LocalPlayer key={name} local={local} name={name} />)}</main>
    </>
  );
}

function LocalPlayer({ local, name }: { local: LocalTable; name: string }) {
  const [seat, setSeat] = useState<LocalSeat>();
  useEffect(() => void local.sit(name).then(setSeat), [local, name]);
  return seat && <Seat {...seat} />;
}
