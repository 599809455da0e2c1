import type { Browser, Page } from "@playwright/test";
import { test as base, expect } from "../test-support/fixtures";
import { CLIENT, PUBLIC_CLIENT, signInAtProvider, startProvider } from "../test-support/provider";
import { button, region } from "../test-support/screens";

type Provider = Awaited<ReturnType<typeof startProvider>>;

const test = base.extend<{ provider: Provider }>({
  provider: async ({ server }, use) => {
    const provider = await startProvider(server.url);
    await use(provider);
    provider.stop();
  },
});

const acme = ({ issuer }: Provider) => ({ name: "Acme", issuer, ...CLIENT });
const refusal = (page: Page) => page.getByRole("main").filter({ hasText: "did not work" });

async function atProvider(browser: Browser, address: string) {
  const page = await (await browser.newContext()).newPage();
  await page.goto(address);
  await button(page, "Continue with Acme").click();
  await page.waitForURL(/interaction/);
  return page;
}

async function visit(browser: Browser, address: string, subject: string) {
  const page = await atProvider(browser, address);
  await signInAtProvider(page, subject);
  return page;
}

test("an admin sets the provider up and links her account, which a namesake cannot use", async ({
  page,
  provider,
  server,
  browser,
}) => {
  const profile = { name: "Ada", email: "ada@acme.example", email_verified: true };
  Object.assign(provider.profiles, { ada: profile, namesake: profile });
  await page.goto("/settings/sign-in");
  await button(page, "Set up provider").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Acme");
  await page.getByLabel("Issuer").fill(`${provider.issuer}/`);
  await page.getByLabel("Client id").fill(CLIENT.clientId);
  await page.getByLabel("Client secret").fill(CLIENT.clientSecret);
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("unexpected issuer");
  await page.getByLabel("Issuer").fill(provider.issuer);
  await button(page, "Save").click();
  await button(page, "Link account").click();
  await signInAtProvider(page, "ada");
  await expect(region(page, "Your sign-in")).toContainText("Linked to ada@acme.example");

  const stranger = await visit(browser, server.url, "namesake");
  await expect(refusal(stranger)).toContainText("Ask an admin for an invitation");

  const elsewhere = await atProvider(browser, `${server.url}/search?q=a%20plan`);
  await server.restart();
  await signInAtProvider(elsewhere, "ada");
  await expect(button(elsewhere, "Account: Ada")).toBeVisible();
  await expect(elsewhere).toHaveURL(`${server.url}/search?q=a%20plan`);
});

test("an invitation admits one person, who signs in until they are deactivated", async ({
  ada,
  provider,
  server,
  browser,
}) => {
  await ada.call("PUT", "/sso", { name: "Acme", issuer: provider.issuer, ...PUBLIC_CLIENT });
  provider.profiles.grace = { name: "Grace", email: "g@home.example", email_verified: false };
  const { url } = await ada.call<{ url: string }>("POST", "/invitations", {});
  const second = await atProvider(browser, url);
  const grace = await visit(browser, url, "grace");
  await expect(button(grace, "Account: Grace")).toBeVisible();
  await signInAtProvider(second, "someone else");
  await expect(refusal(second)).toContainText("no such link");

  await grace.goto(`${server.url}/settings/sign-in`);
  await button(grace, "Unlink Acme").click();
  await button(grace, "Unlink").click();
  await expect(grace.getByText("You have no password")).toBeVisible();

  const { id } = await (await grace.request.get(`${server.url}/api/v1/me`)).json();
  await ada.call("PATCH", `/members/${id}`, { active: false });
  await button(grace, "Continue with Acme").click();
  await expect(refusal(grace)).toContainText("deactivated");
});

test("a listed domain admits verified addresses, as new members", async ({
  ada,
  page,
  provider,
  server,
  browser,
}) => {
  await ada.call("PUT", "/sso", acme(provider));
  const open = { clientSecret: null, joining: "domains", domains: ["acme.example"] };
  await ada.call("PUT", "/sso", { ...acme(provider), ...open });
  provider.profiles.claims = { name: "Eve", email: "eve@acme.example", email_verified: false };
  provider.profiles.works = { name: "ada", email: "al@acme.example", email_verified: true };
  await expect(refusal(await visit(browser, server.url, "claims"))).toContainText("not a member");
  await expect(button(await visit(browser, server.url, "works"), "Account: ada 2")).toBeVisible();

  await page.goto("/settings/sign-in");
  await button(page, "Link account").click();
  await signInAtProvider(page, "works");
  await expect(refusal(page)).toContainText("linked to another member");

  const other = await startProvider(server.url);
  await ada.call("PUT", "/sso", acme(other));
  await expect(refusal(await visit(browser, server.url, "works"))).toContainText("not a member");
  other.stop();
});

test("an answer counts only in its own browser, with its own nonce and the provider's key", async ({
  ada,
  provider,
  server,
  browser,
}) => {
  await ada.call("PUT", "/sso", { ...acme(provider), joining: "anyone" });
  const page = await browser.newPage({ baseURL: server.url });
  const begin = async () => {
    const data = { returnTo: `//${new URL(provider.issuer).host}/` };
    const begun = await page.request.post("/api/v1/sso/attempts", { data });
    return new URL((await begun.json()).url);
  };
  const other = await browser.newPage();
  await other.goto((await begin()).href);
  await signInAtProvider(other, "grace");
  await expect(refusal(other)).toContainText("another browser");

  const tampered = await begin();
  tampered.searchParams.set("nonce", "another");
  await page.goto(tampered.href);
  await signInAtProvider(page, "grace");
  await expect(refusal(page)).toContainText("nonce");

  await page.goto((await begin()).href);
  await expect(page).toHaveURL(`${server.url}/overview`);

  provider.publishAnotherKey();
  await page.goto((await begin()).href);
  await expect(refusal(page)).toContainText(/signature/i);
});
