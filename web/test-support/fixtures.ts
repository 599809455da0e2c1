/** What a browser test starts from: a real server, and its admin Ada signed in. */
import {
  test as base,
  expect,
  type Browser,
  type BrowserContextOptions,
  type Page,
} from "@playwright/test";
import { ScriptedModel } from "./model";
import { TestServer, type TestUser } from "./server";

export { expect };
export const PASSWORD = "correct horse battery";

interface Fixtures {
  /** An option: with more than one, the servers are the nodes of a cluster. */
  nodeCount: number;
  nodes: TestServer[];
  /** The first of them. */
  server: TestServer;
  /** The admin. `page` is signed in as her, and has not opened anything yet. */
  ada: TestUser;
  /** A scripted model server that Crewroom has not been told about. */
  unconnectedModel: ScriptedModel;
  /** The scripted model, connected as the default. */
  model: ScriptedModel;
  /** Closes the browsers that a test opened itself. */
  otherBrowsers: undefined;
}

export const test = base.extend<Fixtures>({
  nodeCount: [1, { option: true }],
  nodes: async ({ nodeCount }, use) => {
    const nodes =
      nodeCount > 1 ? await TestServer.startNodes(nodeCount) : [await TestServer.start()];
    await use(nodes);
    await Promise.all(nodes.map((node) => node.stop()));
  },
  server: ({ nodes }, use) => use(nodes[0] as TestServer),
  baseURL: ({ server }, use) => use(server.url),
  ada: async ({ server }, use) => use(await server.addUser("Ada", { admin: true })),
  unconnectedModel: async ({}, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    await model.stop();
  },
  model: async ({ unconnectedModel: model, ada }, use) => {
    await ada.call("POST", "/models", { api: "openai", url: model.url, name: "scripted" });
    await use(model);
  },
  // One left open would keep drawing, and knocking at a port that a later test's server may get.
  otherBrowsers: [
    async ({ browser }, use) => {
      await use(undefined);
      await Promise.all(browser.contexts().map((context) => context.close()));
    },
    { auto: true },
  ],
  page: async ({ page, server, ada }, use) => {
    await signIn(page, server, ada);
    await use(page);
  },
});

/** Gives the user `PASSWORD`, and the page's browser their login. */
export async function signIn(page: Page, server: TestServer, user: TestUser) {
  const secret = new URL(await server.command("user", "link", user.name)).hash.slice(1);
  const response = await page.request.post(`${server.url}/api/v1/links/redeem`, {
    headers: { Origin: server.url },
    data: { secret, password: PASSWORD },
  });
  await expect(response).toBeOK();
}

/** A page in another member's browser. */
export async function pageOf(
  browser: Browser,
  server: TestServer,
  user: TestUser,
  options: BrowserContextOptions = {},
) {
  const page = await browser.newPage({ baseURL: server.url, ...options });
  await signIn(page, server, user);
  return page;
}

/** Another tab on the same page, in the same browser, and perhaps from another node. */
export async function secondTab(page: Page, node?: TestServer) {
  const tab = await page.context().newPage();
  await tab.goto(node ? page.url().replace(new URL(page.url()).origin, node.url) : page.url());
  return tab;
}
