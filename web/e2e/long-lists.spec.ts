import type { Document } from "../src/api";
import { addAgent } from "../test-support/agents";
import { openNew } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { button, composer, region } from "../test-support/screens";

test("the sidebar reads only the start of an endless scope, until asked for more", async ({
  page,
  ada,
}) => {
  const real = await ada.call<Document>("POST", "/documents", { path: "user/a", markdown: "" });
  await page.route("**/api/v1/documents?*prefix=organisation*", (route) => {
    const first = Number(new URL(route.request().url()).searchParams.get("cursor"));
    const items = Array.from({ length: 100 }, (_, index) => first + index).map((n) => ({
      ...real,
      id: String(n),
      path: `organisation/From ${first}/${n}.md`,
    }));
    return route.fulfill({ json: { items, nextCursor: String(first + 100) } });
  });
  await page.goto("/trash");
  const folders = region(page, "Organisation").getByRole("listitem");
  await expect(folders).toHaveCount(10);
  await button(page, "Load more files").click();
  await expect(folders).toHaveCount(20);
});

test("the files of a member's further projects wait until opened, but @ finds them", async ({
  page,
  ada,
}) => {
  let id = "";
  for (const name of "ABCDEFGH")
    ({ id } = await ada.call<{ id: string }>("POST", "/projects", { name }));
  await ada.createDocument(`project/${id}/Zeppelin.md`, "");
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  await openNew(page, ada, "");
  await composer(page).pressSequentially("@zep");
  await expect(page.getByRole("option", { name: "Zeppelin.md" })).toBeVisible();
  expect(asked.filter((url) => url.includes("/documents?") && url.includes(id))).toEqual([]);
  await button(page, "H").click();
  await expect(region(page, "H").getByRole("link")).toHaveText("Zeppelin.md");
});

test("many agents can be filtered", async ({ page, ada }) => {
  for (const letter of "ABCDEFGHI") await addAgent(ada, `Agent ${letter}`);
  await addAgent(ada, "Scout", "description: Reads each email.");
  await page.goto("/agents");
  await page.getByLabel("Filter agents").fill("EMAIL");
  await expect(region(page, "Core").getByRole("listitem")).toHaveText([/Scout/]);
  await page.getByLabel("Filter agents").fill("zeppelin");
  await expect(page.getByText("No agent matches")).toBeVisible();
});
