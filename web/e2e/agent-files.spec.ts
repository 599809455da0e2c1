import { addAgent, chooseFromAgentMenu, openAgent, tab } from "../test-support/agents";
import { menuItem } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { button, editor, region, say, usesDocument } from "../test-support/screens";

test("files fall into namespaces at any depth, and the default file opens", async ({
  page,
  ada,
}) => {
  const agent = await addAgent(ada, "Scout");
  const files = {
    overview: "The overview.",
    "config/template": "The template.",
    "memory/notes.md": "A note.",
    "outputs/reps/jo/weekly/W35": "Week 35.",
  };
  for (const [path, text] of Object.entries(files)) {
    await ada.createDocument(`${agent.folderPath}/${path}`, text);
  }
  const header = () => ada.markdown(agent.documentId);
  await openAgent(page, agent);
  await expect(editor(page)).toHaveText("The overview.");
  await expect(region(page, "config").getByRole("link")).toHaveText(["template"]);
  await expect(region(page, "memory").getByRole("link")).toHaveText(["notes.md"]);

  await expect(
    region(page, "My files").getByRole("button", { name: "Scout", exact: true }),
  ).toBeVisible();

  const outputs = region(page, "outputs");
  for (const name of ["reps", "jo", "weekly"])
    await outputs.getByRole("button", { name, exact: true }).click();
  await outputs.getByRole("button", { name: "Actions for W35" }).click();
  await menuItem(page, "Open by default").click();
  await expect.poll(header).toContain("default_file: outputs/reps/jo/weekly/W35\n");
  await page.reload();
  await expect(editor(page)).toHaveText("Week 35.");
  await expect(outputs.getByRole("link", { name: "Opens by default" })).toContainText("W35");

  await outputs.getByRole("button", { name: "Actions for W35" }).click();
  await menuItem(page, "Stop opening by default").click();
  await expect(page.getByText("No file opens by default.")).toBeVisible();
  await expect.poll(header).toContain("default_file: none\n");

  await chooseFromAgentMenu(page, "Default file");
  await expect(page.getByRole("menuitemradio", { name: "Nothing" })).toBeChecked();
  await expect(page.getByRole("menuitemradio")).toHaveText([
    "overview (default)",
    "Nothing",
    "outputs/reps/jo/weekly/W35",
    "config/template",
  ]);
  await page.getByRole("menuitemradio", { name: "overview" }).click();
  await expect(editor(page)).toHaveText("The overview.");
  await expect.poll(header).not.toContain("default_file");

  await page.getByRole("link", { name: "playbook", exact: true }).click();
  await expect(tab(page, "Config")).toHaveAttribute("aria-current", "page");
  await expect(editor(page)).toContainText("Be brief.");
});

test("what the agent writes appears as it works, and a person adds a config file", async ({
  page,
  ada,
  model,
}) => {
  const agent = await addAgent(ada, "Scout");
  const { id } = await ada.createDocument("user/Plan", "The plan.\n");
  await openAgent(page, agent);
  await expect(page.getByText("“overview” will open here")).toBeVisible();
  await model.script(
    usesDocument({ action: "write", path: `${agent.folderPath}/overview`, markdown: "All calm." }),
    usesDocument({ action: "append", id, markdown: "Go north." }),
    { text: "Done." },
  );
  await say(page, "Report.");
  await expect(editor(page)).toHaveText("All calm.");
  await region(page, "Edited elsewhere").getByRole("button", { name: "My files" }).click();
  await expect(region(page, "Edited elsewhere").getByRole("link")).toHaveText(["Plan"]);

  await button(page, "New document in config").click();
  await page.getByRole("textbox", { name: "Name" }).fill("maps/legend");
  await page.keyboard.press("Enter");
  await expect(region(page, "config").getByRole("link", { name: "legend.md" })).toHaveAttribute(
    "aria-current",
    "page",
  );
});
