import { openNew, saved, typeAfter } from "../test-support/editor";
import { expect, test } from "../test-support/fixtures";
import { button, editor, messages, say, usesDocument } from "../test-support/screens";

test("History names each author, undoes an agent's turn and restores a version", async ({
  page,
  model,
  ada,
}) => {
  const id = await openNew(page, ada, "We ship on Friday.\n\nQuestions?\n");
  await model.script(usesDocument({ action: "edit", id, find: "Friday", replace: "Monday" }), {
    text: "Moved.",
  });
  await say(page, "Move the date");
  await expect(page.locator("[data-caret]")).toBeAttached();
  await expect(messages(page)).toContainText("Moved.");
  await typeAfter(page, "Questions?", " Ask Ada.");
  await saved(page, ada, id);

  await button(page, "History").click();
  const history = page.getByRole("dialog", { name: "History" });
  await expect(history.getByRole("button", { name: /^Ada Edited/ })).toBeVisible();
  await history.getByRole("button", { name: /for Ada Wrote/ }).click();
  await expect(history.getByRole("deletion")).toContainText("Friday");
  await expect(history.getByRole("insertion")).toContainText("Monday");
  await expect(history.getByRole("link", { name: "Open the run" })).toHaveAttribute(
    "href",
    /\/runs\//,
  );
  await button(page, "Undo this agent's change").click();
  await expect(editor(page)).toHaveText("We ship on Friday.Questions? Ask Ada.");
  await expect(history.getByRole("button", { name: /Undid an agent's change/ })).toBeVisible();

  await history.getByRole("button", { name: /Created the document/ }).click();
  await history
    .getByRole("region", { name: /Created/ })
    .getByRole("button", { name: "Restore" })
    .click();
  await expect(editor(page)).toHaveText("We ship on Friday.Questions?");
});
