import { expect, PASSWORD, secondTab, test } from "../test-support/fixtures";
import { button, fillCredentials, region } from "../test-support/screens";

test("the first admin sets up, and invites a member with a link that works once", async ({
  server,
  browser,
}) => {
  const admin = await browser.newPage();
  await admin.goto(server.url);
  await expect(admin.getByText("It has no admin yet.")).toBeVisible();
  await admin.goto(await server.setupLink());
  await fillCredentials(admin, "Ada");
  await region(admin, "Get started").getByRole("link", { name: "Invite someone" }).click();
  await button(admin, "Invite").click();
  await button(admin, "Create link").click();
  const link = await admin.getByLabel("Invitation link").inputValue();

  const member = await browser.newPage();
  await member.goto(link);
  await fillCredentials(member, "Grace");
  await member.getByRole("link", { name: "Settings" }).click();
  await member.getByRole("link", { name: "Members" }).click();
  await expect(region(member, "Members").getByRole("listitem")).toHaveText([
    /Ada.*Admin/,
    /Grace.*Member/,
  ]);
  await expect(button(member, "Invite")).toBeHidden();
  await expect(region(admin, "Members")).toContainText("Grace");
  await expect(admin.getByLabel("Invitation link")).toBeHidden();

  await member.goto(link);
  await expect(member.getByRole("heading", { name: "This link does not work" })).toBeVisible();
});

test("signing out reaches every tab, and signing in returns to the same page", async ({ page }) => {
  await page.goto("/agents");
  const other = await secondTab(page);
  await expect(other.getByText("No agents yet")).toBeVisible();
  await button(page, "Account: Ada").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(button(page, "Sign in")).toBeVisible();

  await fillCredentials(other, "Ada", `not ${PASSWORD}`);
  await expect(other.getByRole("alert")).toContainText(/password/i);
  await fillCredentials(other, "Ada");
  await expect(other.getByText("No agents yet")).toBeVisible();
});

test("an API token works until it is revoked", async ({ page, server }) => {
  await page.goto("/settings/tokens");
  await button(page, "New token").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Backup script");
  await button(page, "Create token").click();
  const headers = {
    Authorization: `Bearer ${await page.getByLabel("Token for Backup script").inputValue()}`,
  };
  const status = async () => (await fetch(`${server.url}/api/v1/me`, { headers })).status;
  expect(await status()).toBe(200);

  await button(page, "Revoke Backup script").click();
  await button(page, "Revoke").click();
  await expect(page.getByText("Backup script")).toHaveCount(0);
  expect(await status()).toBe(401);
});

test("a member added on the command line sets a password from a link", async ({
  server,
  browser,
}) => {
  await server.addUser("Grace");
  const page = await browser.newPage();
  await page.goto(
    server.url + "/join" + new URL(await server.command("user", "link", "Grace")).hash,
  );
  await expect(page.getByRole("textbox", { name: "Name" })).toHaveValue("Grace");
  await page.getByLabel(/^Password/).fill(PASSWORD);
  await button(page, "Set password").click();
  await expect(button(page, "Account: Grace")).toBeVisible();
});

test("a member changes their password, and stays signed in", async ({ page, server, browser }) => {
  await page.goto("/settings/sign-in");
  await button(page, "Change password").click();
  await page.getByLabel(/^Current password/).fill("not this one");
  await page.getByLabel(/^New password/).fill("battery staple");
  await button(page, "Change").click();
  await expect(page.getByRole("dialog")).toContainText("The current password is wrong");
  await page.getByLabel(/^Current password/).fill(PASSWORD);
  await button(page, "Change").click();
  await expect(page.getByText("Your password is changed")).toBeVisible();
  await page.reload();
  await expect(button(page, "Account: Ada")).toBeVisible();

  const elsewhere = await browser.newPage();
  await elsewhere.goto(server.url);
  await fillCredentials(elsewhere, "Ada", "battery staple");
  await expect(button(elsewhere, "Account: Ada")).toBeVisible();
});

test("an admin revokes an invitation, resets a password, changes a role and deactivates", async ({
  page,
  server,
  browser,
}) => {
  await server.addUser("Grace");
  const manage = async (name: string, action: string) => {
    await button(page, `Manage ${name}`).click();
    await page.getByRole("menuitem", { name: action }).click();
  };
  const row = region(page, "Members").getByRole("listitem").filter({ hasText: "Grace" });
  await page.goto("/settings/members");
  await button(page, "Invite").click();
  await page.getByRole("textbox", { name: "For" }).fill("Linus");
  await button(page, "Create link").click();
  await button(page, "Revoke the invitation for Linus").click();
  await button(page, "Revoke").click();
  await expect(page.getByText("No open invitations")).toBeVisible();

  await manage("Grace", "Reset password");
  const grace = await browser.newPage();
  await grace.goto(await page.getByLabel("Password link for Grace").inputValue());
  await grace.getByLabel(/^Password/).fill(PASSWORD);
  await button(grace, "Set password").click();
  await expect(button(grace, "Account: Grace")).toBeVisible();

  await manage("Grace", "Make an admin");
  await expect(row).toContainText("Admin");
  await manage("Grace", "Deactivate");
  await button(page, "Deactivate").click();
  await expect(row).toContainText("Deactivated");
  await expect(button(grace, "Sign in")).toBeVisible();

  await manage("Ada", "Make a member");
  await button(page, "Step down").click();
  await expect(page.getByText("The organisation needs an admin.")).toBeVisible();
});
