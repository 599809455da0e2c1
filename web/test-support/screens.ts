/** The parts of the app that several browser tests use, found as a person finds them. */
import { expect, type Page } from "@playwright/test";
import { PASSWORD } from "./fixtures";
import type { ScriptedReply } from "./model";
import { personalProject } from "./runs";
import type { TestUser } from "./server";

export const editor = (page: Page) => page.getByRole("textbox", { name: "Document text" });
export const messages = (page: Page) => page.getByRole("log", { name: "Messages" });
export const composer = (page: Page) => page.getByRole("textbox", { name: "Message" });
export const bell = (page: Page) => page.getByRole("button", { name: /^Notifications/ });
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const remoteImage = (page: Page, name: string) =>
  page.frameLocator(`iframe[title="${name}"]`).getByRole("img", { name });

export async function say(page: Page, text: string) {
  await composer(page).fill(text);
  await composer(page).press("Enter");
}

export async function fillCredentials(page: Page, name: string, password = PASSWORD) {
  await page.getByRole("textbox", { name: "Name" }).fill(name);
  await page.getByLabel(/^Password/).fill(password);
  await page.keyboard.press("Enter");
}

export async function expectWaiting(page: Page, count: number) {
  await expect(bell(page)).toHaveAccessibleName(
    count ? `Notifications, ${count} waiting` : "Notifications",
  );
  await expect(page).toHaveTitle(count ? `(${count}) Crewroom` : "Crewroom");
}

/** Adds a paragraph at the end of the open document, and waits until it is saved. */
export async function typeAtEnd(page: Page, text: string) {
  await editor(page).focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.press("Enter");
  await page.keyboard.type(text);
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
}

export const asksApproval = (summary: string): ScriptedReply => ({
  calls: [{ name: "request_approval", arguments: { summary } }],
});

export const usesDocument = (args: Record<string, unknown>): ScriptedReply => ({
  calls: [{ name: "document", arguments: args }],
});

/** Starts a run, in the member's personal project unless one is given to share it with. */
export async function startRun(user: TestUser, firstMessage: string, sharedWith?: string) {
  const project = sharedWith ? `/projects/${sharedWith}` : await personalProject(user);
  const body = { firstMessage, visibility: sharedWith ? "project" : "private" };
  const { runId } = await user.call<{ runId: string }>("POST", `${project}/runs`, body);
  await user.call("POST", `${project}/runs/${runId}/start`);
  return { run: `${project}/runs/${runId}`, flow: `${project}/flow` };
}
