// Hocuspocus with its defaults, storing to a SQLite file in the working folder.
import { SQLite } from "@hocuspocus/extension-sqlite";
import { Server } from "@hocuspocus/server";

await new Server({
  address: process.env.HOST,
  port: Number(process.env.PORT),
  extensions: [new SQLite({ database: "hocuspocus.sqlite" })],
}).listen();
