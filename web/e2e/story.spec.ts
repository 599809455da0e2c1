import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../test-support/agents";
import { expect, secondTab, test } from "../test-support/fixtures";
import {
  asksApproval,
  bell,
  button,
  editor,
  expectWaiting,
  fillCredentials,
  messages,
  region,
  say,
  typeAtEnd,
  usesDocument,
} from "../test-support/screens";
import { CAN_CLUSTER } from "../test-support/server";

const CORPUS = process.env.CREWROOM_CORPUS;
const header = (text: string) => /^---\r?\n.*?\n---\r?\n/s.exec(text)?.[0] ?? "";

function firstCorpusAgent(): string | undefined {
  if (!CORPUS) return undefined;
  const folder = join(CORPUS, "agents");
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name))
    .sort()
    .find((file) => header(readFileSync(file, "utf8")));
}

const FILES = {
  "an agent file": join(import.meta.dirname, "files/release-notes.md"),
  "a corpus file": firstCorpusAgent(),
};

const EDITS = [
  "Typed in the first tab.",
  "Typed in the second tab.",
  "Added by the agent.",
] as const;

for (const [label, file] of Object.entries(FILES)) tellTheStory(label, file);

test.describe("with the tabs on different nodes", () => {
  test.skip(!CAN_CLUSTER, "needs the servers that scripts/test starts");
  test.use({ nodeCount: 2 });
  tellTheStory("an agent file", FILES["an agent file"]);
});

function tellTheStory(label: string, file: string | undefined) {
  const story = file ? test : test.skip;
  story(
    `a person and an agent share ${label}, and a gate outlives a crash`,
    async ({ page, nodes, model, ada }) => {
      const original = readFileSync(file as string, "utf8");

      await test.step("sign in and import the file", async () => {
        await page.context().clearCookies();
        await page.goto("/agents");
        await fillCredentials(page, "Ada");
        const chooser = page.waitForEvent("filechooser");
        await button(page, "Import").click();
        await (await chooser).setFiles(file as string);
        await expect(editor(page)).toBeEditable();
      });
      const { documentId: id } = await ada.call<Agent>("GET", new URL(page.url()).pathname);
      const other = await secondTab(page, nodes[1]);
      const tabs = [page, other];
      const inBoth = (check: (tab: typeof page) => Promise<unknown>) =>
        Promise.all(tabs.map(check));
      let loads = 0;
      for (const tab of tabs) tab.on("load", () => loads++);

      await test.step("type in both tabs", async () => {
        await typeAtEnd(page, EDITS[0]);
        await expect(editor(other)).toContainText(EDITS[0]);
        await typeAtEnd(other, EDITS[1]);
      });

      await test.step("the agent edits the document, and its reply streams into both", async () => {
        await model.script(usesDocument({ action: "append", id, markdown: EDITS[2] }), {
          text: ["I added a line", " at the end."],
          holdAfter: 1,
        });
        await say(page, "Add a line to your instructions.");
        await inBoth((tab) => expect(messages(tab)).toContainText("I added a line"));
        await expect(messages(other)).not.toContainText("at the end.");
        await model.release();
        await inBoth(async (tab) => {
          await expect(messages(tab).getByText("I added a line at the end.")).toBeVisible();
          await expect(messages(tab).getByRole("insertion")).toContainText(EDITS[2]);
          for (const edit of EDITS) await expect(editor(tab)).toContainText(edit);
          await expect(editor(tab)).not.toContainText("description:", { useInnerText: true });
        });
      });

      await test.step("it asks for approval, and the bell and Flow show it in both", async () => {
        await say(other, "Publish the notes.");
        await inBoth(async (tab) => {
          await tab.getByRole("group", { name: "Projects" }).getByRole("link").first().click();
          await expect(region(tab, "Working").getByRole("listitem")).toHaveCount(1);
          await expectWaiting(tab, 0);
        });
        await model.script(asksApproval("Publish this week's notes?"));
        await inBoth(async (tab) => {
          await expectWaiting(tab, 1);
          await expect(region(tab, "Needs input")).toContainText("Publish this week's notes?");
        });
      });

      await test.step("the server is killed and started again, and the tabs reconnect", async () => {
        for (const node of nodes) await node.kill();
        await inBoth((tab) => expect(tab.getByText("Reconnecting")).toBeVisible());
        for (const node of nodes) await node.restart();
        await inBoth((tab) => expect(tab.getByText("Reconnecting")).toBeHidden());
      });

      await test.step("the gate is approved, and the run goes on", async () => {
        await model.script({ text: "The notes are published." });
        await bell(page).click();
        await page
          .getByRole("dialog")
          .getByRole("link", { name: "Publish this week's notes?" })
          .click();
        await button(page, "Approve").click();
        await expect(messages(page)).toContainText("The notes are published.");
        await inBoth((tab) => expectWaiting(tab, 0));
        await expect(region(other, "Needs input").getByRole("listitem")).toHaveCount(0);
        await expect(region(other, "Open").getByRole("listitem")).toHaveCount(1);
        expect(loads).toBe(0);
      });

      await test.step("every edit is kept, and the frontmatter is unchanged", async () => {
        const markdown = await ada.markdown(id);
        for (const edit of EDITS) expect(markdown).toContain(edit);
        expect(header(markdown)).toBe(header(original));
      });
    },
  );
}
