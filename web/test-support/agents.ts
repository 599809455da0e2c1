/** What the browser tests of agents share. */
import type { Page } from "@playwright/test";
import type { TestUser } from "./server";

export interface Agent {
  agentId: string;
  documentId: string;
  folderPath: string;
}

export function addAgent(user: TestUser, name: string, ...keys: string[]) {
  const markdown = ["---", `name: ${name}`, ...keys, "---", "", "Be brief.", ""].join("\n");
  return user.call<Agent>("POST", "/agents", { markdown });
}

export const openAgent = (page: Page, { agentId }: Agent, rest = "") =>
  page.goto(`/agents/${agentId}${rest}`);

export const tab = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Agent", exact: true }).getByRole("link", { name });

export const chips = (page: Page) =>
  page.getByRole("list", { name: "Context" }).getByRole("listitem");

export async function chooseFromAgentMenu(page: Page, name: string) {
  await page.getByRole("button", { name: "Agent menu" }).click();
  await page.getByRole("menuitem", { name }).click();
}
