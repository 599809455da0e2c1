import { expect, test } from "../test-support/fixtures";
import { outsideRun, personalProject } from "../test-support/runs";
import { editor, fillCredentials, messages, say, typeAtEnd } from "../test-support/screens";

test.use({
  launchOptions: ({ launchOptions }, use) =>
    use({
      ...launchOptions,
      args: ["--host-resolver-rules=MAP crewroom.test 127.0.0.1", "--no-proxy-server"],
    }),
});

test("the app works over plain HTTP on a name other than localhost", async ({
  page,
  server,
  model,
  ada,
}) => {
  const { id } = await ada.createDocument("user/Plan", "The plan so far.\n");
  const publicUrl = server.url.replace("127.0.0.1", "crewroom.test");
  const refused = await page.goto(`${publicUrl}/api/v1/me`);
  expect(await refused?.text()).toContain("--public-url");
  await server.restart(["--public-url", publicUrl]);

  await page.goto(`${publicUrl}/documents/${id}`);
  const offered = await page.evaluate(() => [
    isSecureContext,
    "randomUUID" in crypto,
    "subtle" in crypto,
  ]);
  expect(offered).toEqual([false, false, false]);

  await fillCredentials(page, "Ada");
  await expect(editor(page)).toBeEditable();
  await typeAtEnd(page, "One more step.");
  expect(await ada.markdown(id)).toContain("One more step.");

  await model.script({ text: "It has two steps." });
  await say(page, "How long is the plan?");
  await expect(messages(page)).toContainText("It has two steps.");

  const run = await outsideRun(ada, await personalProject(ada), "Build");
  await run.capture("main", { "log.txt": "It passed" });
  await page.route("**/files/*", (route) => route.fulfill({ body: "It failed" }), { times: 1 });
  await page.goto(`${publicUrl}${run.path}?tab=changes`);
  await expect(page.getByText("SHA-256 does not match")).toBeVisible();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByText("It passed")).toBeVisible();
});
