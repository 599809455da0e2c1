// Prints a topic's events, one JSON line each. After a lost connection or a restart of its own, it
// carries on from the cursor that it keeps in a file.
//
//     CREWROOM_TOKEN=crw_... node subscriber.mjs files:user cursor.txt
//
// Node.js 20 needs --experimental-websocket.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";

const { CREWROOM_URL = "http://127.0.0.1:7420", CREWROOM_TOKEN } = process.env;
const [topic, cursorFile] = process.argv.slice(2);
if (!CREWROOM_TOKEN || !cursorFile) quit("Set CREWROOM_TOKEN, and give a topic and a file.");

const url = new URL("/live", CREWROOM_URL.replace("http", "ws"));
url.searchParams.set("token", CREWROOM_TOKEN);

function quit(reason) {
  console.error(reason);
  process.exit(1);
}

function handle(event) {
  if (event.type === "denied") quit(event.data.detail);
  // A `snapshot` replaces all that is known. It comes in place of `resumed` if too much was missed.
  console.log(JSON.stringify(event));
  // Saved second, so that a crash in between repeats an event and never skips one.
  writeFileSync(`${cursorFile}.new`, event.cursor);
  renameSync(`${cursorFile}.new`, cursorFile);
}

/** Resolves, once the connection has ended, to whether it ever opened. */
function follow() {
  return new Promise((resolve) => {
    const socket = new WebSocket(url);
    socket.onerror = () => resolve(false);
    socket.onmessage = ({ data }) => JSON.parse(data).forEach(handle);
    socket.onopen = () => {
      const cursor = existsSync(cursorFile) ? readFileSync(cursorFile, "utf8") : undefined;
      socket.send(JSON.stringify({ op: "subscribe", topic, cursor }));
      socket.onerror = null;
      socket.onclose = ({ code, reason }) =>
        code >= 4400 && code < 4500 ? quit(reason) : resolve(true);
    };
  });
}

for (let pause = 250; ; pause = Math.min(pause * 2, 10_000)) {
  if (await follow()) pause = 250;
  else console.error("Cannot connect: the server is down, or the token is wrong. Trying again.");
  await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
}
