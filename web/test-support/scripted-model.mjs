// A model server that says what a test tells it to, through the OpenAI and the Anthropic APIs.
// It prints its API base as its first line and exits when its stdin closes, so it never outlives
// the test that started it. `ScriptedReply` in model.ts describes what can be scripted. The model
// named `obedient` needs no script: see scripted-model/obedient.mjs.
//
//   POST /v1/script               queues a reply, or an array of them
//   POST /v1/release              lets the oldest reply that has `holdAfter` go on
//   GET  /v1/requests?count=N     waits for N model requests, and returns the bodies of all so far
//   GET  /v1/hangups?count=N      waits until clients have left N requests before their end
import { createServer } from "node:http";
import process from "node:process";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { URL } from "node:url";

import { anthropic } from "./scripted-model/anthropic.mjs";
import { obey } from "./scripted-model/obedient.mjs";
import { openAi } from "./scripted-model/openai.mjs";
import { Script } from "./scripted-model/script.mjs";

const script = new Script();

const routes = {
  "POST /v1/chat/completions": (request, response) => answer(openAi, request, response),
  "POST /v1/messages": (request, response) => answer(anthropic, request, response),
  "GET /v1/models": (_, response) =>
    send(response, 200, { data: [{ id: "scripted" }, { id: "scripted-small" }] }),
  "POST /v1/script": async (request, response) => {
    script.add([await json(request)].flat());
    send(response, 200, {});
  },
  "POST /v1/release": (_, response) => {
    script.release();
    send(response, 200, {});
  },
  "GET /v1/requests": async (_, response, count) =>
    send(response, 200, await script.requests(count)),
  "GET /v1/hangups": async (_, response, count) => send(response, 200, await script.hangups(count)),
};

async function answer(api, request, response) {
  const body = await json(request);
  if (body.model === "obedient") return answerAsTold(api, body, request, response);
  const exchange = script.receive(body);
  response.on("close", () => script.close(exchange, response.writableEnded));

  const fault = api.faultIn(body, request.headers);
  if (fault) return fail(response, 400, fault);

  const reply = await script.replyFor(exchange);
  if (!reply) return;

  const key = api.keyIn(request.headers);
  if (reply.key && reply.key !== key) return fail(response, 401, `Incorrect API key: ${key}`);
  if (reply.status) {
    if (reply.retryAfter !== undefined) response.setHeader("retry-after", reply.retryAfter);
    if (reply.location) response.setHeader("location", reply.location);
    return fail(response, reply.status, reply.message ?? "A scripted failure");
  }
  await stream(api, reply, () => script.released(exchange), response);
}

async function answerAsTold(api, body, request, response) {
  const fault = api.faultIn(body, request.headers);
  if (fault) return fail(response, 400, fault);
  // The pause leaves a moment in which a crash finds the reply half said.
  await stream(api, obey(body), () => setTimeout(10), response);
}

async function stream(api, reply, pause, response) {
  const texts = [reply.text ?? []].flat();
  const calls = (reply.calls ?? []).map((call) => ({
    id: call.id ?? script.newCallId(),
    name: call.name,
    pieces: halves(JSON.stringify(call.arguments ?? {})),
  }));
  const { opening, chunks, closing } = reply.raw
    ? { opening: [], chunks: reply.raw, closing: [] }
    : api.events(texts, calls);
  const write = (events) => {
    for (const event of events) {
      response.write(typeof event === "string" ? event : api.frame(event));
    }
  };

  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  const heldAt = reply.holdAfter ?? chunks.length;
  write([...opening, ...chunks.slice(0, heldAt)]);
  await pause();
  write(chunks.slice(heldAt));
  if (!reply.cut) write(closing);
  response.end();
}

/** Arguments arrive in pieces that are not JSON by themselves, as they do from a real model. */
function halves(text) {
  const characters = [...text];
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")];
}

function send(response, status, body) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function fail(response, status, message) {
  send(response, status, { type: "error", error: { message } });
}

const server = createServer(async (request, response) => {
  const url = new URL(request.url, "http://127.0.0.1");
  const route = routes[`${request.method} ${url.pathname}`];
  if (!route) return fail(response, 404, `Nothing is at ${url.pathname}`);
  try {
    await route(request, response, Number(url.searchParams.get("count")));
  } catch (error) {
    if (response.headersSent) response.destroy();
    else fail(response, 400, String(error));
  }
});

// Closing an idle connection would race with a client that reuses it.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => {
  process.stdout.write(`http://127.0.0.1:${server.address().port}/v1\n`);
});
process.stdin.on("end", () => process.exit()).resume();
