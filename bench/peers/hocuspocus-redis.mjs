// One of several Hocuspocus servers, joined by Redis and storing to one SQLite file.
import { Redis } from "@hocuspocus/extension-redis";
import { SQLite } from "@hocuspocus/extension-sqlite";
import { Server } from "@hocuspocus/server";

await new Server({
  address: process.env.HOST,
  port: Number(process.env.PORT),
  extensions: [
    new Redis({ host: process.env.HOST, port: Number(process.env.REDIS_PORT) }),
    new SQLite({ database: "hocuspocus.sqlite" }),
  ],
}).listen();
