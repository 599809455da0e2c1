/** Priorities, for browser tests. */
import type { Page } from "@playwright/test";
import { region } from "./screens";
import type { TestUser } from "./server";

/** Returns its API route. */
export async function addPriority(user: TestUser, outcome: string, more = {}) {
  const list = "/chief-of-staff/priorities";
  const { priorityId } = await user.call<{ priorityId: string }>("POST", list, {
    outcome,
    ...more,
  });
  return `${list}/${priorityId}`;
}

export const priority = (page: Page, name: string) =>
  region(page, "Priorities").getByRole("listitem", { name, exact: true });

export const press = (page: Page, outcome: string, name: string) =>
  priority(page, outcome).getByRole("button", { name, exact: true }).click();

export const links = (page: Page) =>
  page.getByRole("list", { name: "Links" }).getByRole("listitem");

/** A list in the Add link dialog. */
export const choice = (page: Page, name: string) =>
  page.getByRole("dialog").getByRole("combobox", { name, exact: true });
