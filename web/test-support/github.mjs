// A GitHub Enterprise host that keeps to the REST API's documented paging, conditional requests,
// redirects and rate limits. It prints its origin as its first line and exits when its stdin closes.
//
//   POST /control   takes a `Control` (see github.ts), and returns the API requests since the last
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import process from "node:process";
import { json } from "node:stream/consumers";
import { URL } from "node:url";

const TOKEN = "github_pat_test";
const ROUTE = /^\/api\/v3\/(?:repos\/([^/]+\/[^/]+)|repositories\/(\d+))(?:\/(issues|pulls))?$/;

const repositories = [];
const rules = { remaining: 5000, reset: 0, failures: [] };
let requests = [];
let edits = 0;
let origin;

function control({ repository: name, items = [], remove = [], renameTo, ...changed }) {
  Object.assign(rules, changed);
  if (!name) return;
  let repository = repositories.find((it) => it.name === name);
  if (!repository) {
    repository = { id: repositories.length + 1, name, items: new Map() };
    repositories.push(repository);
  }
  for (const item of items) {
    const updated_at = new Date(Date.UTC(2026, 0, 1, 0, 0, ++edits)).toISOString();
    repository.items.set(item.number, {
      ...repository.items.get(item.number),
      ...item,
      updated_at,
    });
  }
  for (const number of remove) repository.items.delete(number);
  if (renameTo) Object.assign(repository, { name: renameTo, former: name });
}

function describe({ name }, list, { pull, state = "open", ...item }) {
  const html_url = `${origin}/${name}/${pull ? "pull" : "issues"}/${item.number}`;
  const merged_at = state === "merged" ? item.updated_at : null;
  const more = list === "pulls" ? { merged_at } : pull && { pull_request: { html_url, merged_at } };
  return { html_url, state: state === "open" ? state : "closed", ...item, ...more };
}

function page(repository, list, { searchParams: query }) {
  const state = query.get("state") ?? "open";
  const items = [...repository.items.values()]
    .filter((item) => list === "issues" || item.pull)
    .map((item) => describe(repository, list, item))
    .filter((item) => state === "all" || item.state === state);
  const key = query.get("sort") === "updated" ? "updated_at" : "number";
  items.sort((a, b) => (a[key] < b[key] ? 1 : -1));
  if (query.get("direction") === "asc") items.reverse();

  const size = Math.min(Number(query.get("per_page") ?? 30), 100);
  const [number, last] = [Number(query.get("page") ?? 1), Math.ceil(items.length / size)];
  const link = (to, rel) => {
    query.set("page", to);
    return `<${origin}/api/v3/repositories/${repository.id}/${list}?${query}>; rel="${rel}"`;
  };
  const links = [
    ...(number > 1 ? [link(number - 1, "prev")] : []),
    ...(number < last ? [link(number + 1, "next"), link(last, "last")] : []),
  ];
  const headers = links.length > 0 ? { link: links.join(", ") } : {};
  return { status: 200, headers, body: items.slice((number - 1) * size, number * size) };
}

function answer({ headers }, url) {
  const refusal = (status, message) => ({ status, body: { message } });
  const [, name, id, list] = ROUTE.exec(url.pathname) ?? [];
  if (!headers["user-agent"]) return refusal(403, "A User-Agent header is required");
  if (headers.authorization !== `Bearer ${TOKEN}`) return refusal(401, "Bad credentials");
  const failure = rules.failures.find((it) => url.href.includes(it.when ?? ""));
  if (failure)
    return { ...refusal(failure.status, failure.message ?? "Scripted"), headers: failure.headers };
  if (rules.remaining === 0) return refusal(403, "API rate limit exceeded");

  const isNamed = (it) => name && it?.toLowerCase() === name.toLowerCase();
  const repository = repositories.find((it) => isNamed(it.name) || it.id === Number(id));
  const renamed = repositories.find((it) => isNamed(it.former));
  if (!repository && renamed) {
    const location = `${origin}/api/v3/repositories/${renamed.id}${list ? `/${list}` : ""}`;
    return { ...refusal(301, "Moved Permanently"), headers: { location: location + url.search } };
  }
  if (!repository) return refusal(404, "Not Found");

  const [login, shortName] = repository.name.split("/");
  const body = { name: shortName, owner: { login }, html_url: `${origin}/${repository.name}` };
  const found = list ? page(repository, list, url) : { status: 200, body };
  const etag = `W/"${createHash("sha256").update(JSON.stringify(found.body)).digest("hex")}"`;
  if (headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
  rules.remaining -= 1;
  return { ...found, headers: { ...found.headers, etag } };
}

const server = createServer(async (request, response) => {
  const url = new URL(request.url, origin);
  if (url.pathname === "/control") {
    control(await json(request));
    response.end(JSON.stringify(requests));
    requests = [];
    return;
  }
  const number = url.searchParams.get("page") ?? 1;
  const { status, headers, body } = answer(request, url);
  requests.push(`${url.pathname.split("/").at(-1)} ${number}: ${status}`);
  response.writeHead(status, {
    "content-type": "application/json; charset=utf-8",
    "x-ratelimit-remaining": rules.remaining,
    "x-ratelimit-reset": rules.reset,
    ...headers,
  });
  response.end(JSON.stringify(body));
});

// Closing an idle connection would race with a client that reuses it.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => {
  origin = `http://127.0.0.1:${server.address().port}`;
  process.stdout.write(`${origin}\n`);
});
process.stdin.on("end", () => process.exit()).resume();
