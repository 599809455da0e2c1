import {
  caretAfter,
  dropFiles,
  menuItem,
  openDocument,
  openNew,
  paste,
  replaceWords,
  saved,
  saveMark,
  teamProject,
  typeAfter,
} from "../test-support/editor";
import { expect, pageOf, secondTab, test } from "../test-support/fixtures";
import { button, editor, remoteImage } from "../test-support/screens";
import { writeFile } from "node:fs/promises";
import { WebSocket } from "ws";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";

const AWKWARD = `Title
=====

<example>
Say *this*, and not that.
</example>

* one
*
* \`\`\`
  code first
  \`\`\`

1) [x] boxed
2) plain

| a | b |
|:--|--:|
| \\| | [**\`c\`**][ref] |

A wrapped
line with <b>HTML</b>, a note[^1] and ![a picture](/logo.svg).

[ref]: https://example.com
[^1]: The note.

The last word is example.com&#32;
`;

test("opening and clicking change nothing, and an edit leaves the other blocks as written", async ({
  page,
  ada,
}) => {
  const id = await openNew(page, ada, AWKWARD);
  for (const words of ["Title", "Say *this*", "code first", "boxed", "The last word"]) {
    await editor(page).getByText(words).last().click();
  }
  await editor(page).click({
    position: { x: 5, y: ((await editor(page).boundingBox())?.height ?? 0) - 5 },
  });
  expect(await saved(page, ada, id)).toBe(AWKWARD);
  const history = await ada.call<{ items: unknown[] }>("GET", `/documents/${id}/history`);
  expect(history.items).toHaveLength(1);

  await typeAfter(page, "A wrapped", " long");
  expect(await saved(page, ada, id)).toBe(AWKWARD.replace("A wrapped", "A wrapped long"));
});

test("people see each other's typing and cursors, and a viewer only reads", async ({
  page,
  browser,
  server,
  ada,
}) => {
  const ben = await server.addUser("Ben");
  const { scope, membership } = await teamProject(ada, ben, "viewer");
  const id = await openNew(page, ada, "We ship soon.\n", `${scope}/Plan.md`);
  const bens = await pageOf(browser, server, ben);
  await openDocument(bens, id, "Read only");
  await expect(page.getByRole("img", { name: "Also here: Ben" })).toBeVisible();

  await typeAfter(page, "We ship", " very");
  await expect(editor(bens)).toHaveText("We ship very soon.");
  await expect(bens.locator("[data-caret=Ada]")).toBeAttached();
  await expect(editor(bens)).toHaveAttribute("contenteditable", "false");
  await expect(button(bens, "Bold")).toBeHidden();

  await ada.call("PUT", membership, { role: "contributor" });
  await expect(saveMark(bens)).toHaveText("Saved");
  await typeAfter(bens, "soon.", " Agreed.");
  await expect(editor(page)).toHaveText("We ship very soon. Agreed.");
  await bens.close();
  await expect(page.getByRole("img", { name: "Also here: Ben" })).toBeHidden();
});

test("the cursor stays on its word while the API rewrites the same block", async ({
  page,
  ada,
}) => {
  const id = await openNew(page, ada, "## The plan for May\n\nWe ship the beta on Friday.\n");
  await caretAfter(page, "the beta");
  await replaceWords(ada, id, "We ship the beta on Friday", "At last we ship the beta on Monday");
  await expect(editor(page)).toContainText("Monday");
  await page.keyboard.type(" build");

  await caretAfter(page, "The plan");
  await replaceWords(ada, id, "The plan", "Our whole plan");
  await expect(editor(page)).toContainText("Our whole");
  await page.keyboard.type("s");
  expect(await saved(page, ada, id)).toBe(
    "## Our whole plans for May\n\nAt last we ship the beta build on Monday.\n",
  );
});

test("a tab with an old schema is read-only and asks for a reload", async ({ page, ada }) => {
  await page.addInitScript(() => {
    window.WebSocket = new Proxy(window.WebSocket, {
      construct: (Socket, [url]) => new Socket(String(url).replace(/schema=\d+/, "schema=0")),
    });
  });
  const { id } = await ada.createDocument("user/Plan.md", "Still here.\n");
  await openDocument(page, id, "Read only");
  await expect(page.getByRole("alert")).toContainText("out of date");
  await expect(button(page, "Reload")).toBeVisible();
  await expect(editor(page)).toHaveText("Still here.");
  await expect(editor(page)).toHaveAttribute("contenteditable", "false");
});

test("a node that the tab does not know stops its editing, and is not deleted", async ({
  page,
  server,
  ada,
}) => {
  const id = await openNew(page, ada, "Known.\n");
  const newer = new WebsocketProvider(`${server.socketUrl}/sync`, id, new Y.Doc(), {
    params: { token: ada.token },
    WebSocketPolyfill: WebSocket as never,
  });
  await new Promise((resolve) => newer.once("sync", resolve));
  const blocks = newer.doc.getXmlFragment("default");
  blocks.push([new Y.XmlElement("whiteboard")]);
  await expect(page.getByRole("alert")).toContainText("out of date");
  await expect(editor(page)).toHaveAttribute("contenteditable", "false");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("out of date");
  await expect(editor(page)).toHaveText("Known.");
  expect(blocks.toString()).toContain("<whiteboard>");

  // A document with no blocks at all is merely empty.
  blocks.delete(0, 2);
  await expect(saveMark(page)).toHaveText("Saved");
  await editor(page).click();
  await page.keyboard.type("Anew.");
  expect(await saved(page, ada, id)).toBe("Anew.\n");
  newer.destroy();
  newer.doc.destroy();
});

test("the toolbar and the slash menu write Markdown", async ({ page, ada }) => {
  const id = await openNew(page, ada, "");
  const { keyboard } = page;
  await editor(page).click();
  await keyboard.type("/head");
  await expect(page.getByRole("listbox", { name: "Blocks" }).getByRole("option")).toHaveCount(3);
  await keyboard.press("ArrowDown");
  await keyboard.type("\nTo do\n/task");
  await page.getByRole("option", { name: "Task list" }).click();
  await keyboard.type("Draft notes.md now\nSend\n\n");
  await editor(page).getByRole("checkbox").first().check();

  await editor(page).locator("> p").click();
  await button(page, "Bold").click();
  await keyboard.type("Read");
  await button(page, "Bold").click();
  await keyboard.type(" this");
  await keyboard.press("Control+Shift+ArrowLeft");
  await button(page, "Link").click();
  await page.getByLabel("Link address").fill("javascript:alert(1)");
  await expect(button(page, "Apply")).toBeDisabled();
  await page.getByLabel("Link address").fill("example.com/brief");
  await button(page, "Apply").click();
  expect(await saved(page, ada, id)).toBe(
    "## To do\n\n- [x] Draft notes.md now\n- [ ] Send\n\n**Read** [this](https://example.com/brief)\n",
  );
});

test("a table gains and loses rows and columns", async ({ page, ada }) => {
  const id = await openNew(page, ada, "");
  await editor(page).click();
  await button(page, "Table").click();
  await page.keyboard.type("Who");
  for (const change of ["Add column right", "Add row below"]) {
    await button(page, "Edit table").click();
    await menuItem(page, change).click();
  }
  await expect(editor(page).locator("th, td")).toHaveCount(16);
  for (const change of ["Remove row", "Remove column", "Remove column"]) {
    await editor(page).locator("td").last().click();
    await button(page, "Edit table").click();
    await menuItem(page, change).click();
  }
  expect(await saved(page, ada, id)).toMatch(/^\| Who \| +\|\n(\|[ -]+\|[ -]+\|\n){3}$/);
});

test("images are uploaded by button, drop and paste, and a remote one waits for a click", async ({
  page,
  server,
  ada,
}, { outputDir }) => {
  const remote = `${server.url}/logo.svg?remote`;
  const fetched: string[] = [];
  page.on("request", (request) => request.url() === remote && fetched.push(remote));
  const id = await openNew(page, ada, `![Logo](${remote})\n\nPictures:\n`);
  const picture = `${outputDir}/chart.png`;
  await page.screenshot({ path: picture, clip: { x: 0, y: 0, width: 40, height: 40 } });
  const uploaded = editor(page).locator("img[src^='/api/v1/images/']");

  await caretAfter(page, "Pictures:");
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Image").click();
  await (await chooser).setFiles(picture);
  await expect(uploaded).toHaveJSProperty("naturalWidth", 40);
  await dropFiles(editor(page).getByText("Pictures:"), [picture]);
  await expect(uploaded).toHaveCount(2);
  await page.context().grantPermissions(["clipboard-write"]);
  await uploaded.first().evaluate(async ({ src }: HTMLImageElement) => {
    const image = await (await fetch(src)).blob();
    await navigator.clipboard.write([new ClipboardItem({ "image/png": image })]);
  });
  await caretAfter(page, "Pictures:");
  await page.keyboard.press("Control+V");
  await expect(uploaded).toHaveCount(3);
  expect((await saved(page, ada, id)).match(/\]\(\/api\/v1\/images\//g)).toHaveLength(3);

  await writeFile(`${outputDir}/notes.txt`, "Not a picture");
  await dropFiles(editor(page).getByText("Pictures:"), [`${outputDir}/notes.txt`]);
  await expect(page.getByText("notes.txt was not added")).toBeVisible();

  expect(fetched).toEqual([]);
  await page.getByRole("button", { name: "Load “Logo” from" }).click();
  await expect(remoteImage(page, "Logo")).toHaveJSProperty("complete", true);
  expect(fetched).toEqual([remote]);
});

test("the Markdown view follows the document, merges a save and keeps its text on a conflict", async ({
  page,
  ada,
}) => {
  const id = await openNew(page, ada, "\uFEFFOne apple.\r\n\r\nTwo pears.\r\n");
  const other = await secondTab(page);
  await button(page, "Show Markdown").click();
  const source = page.getByRole("textbox", { name: "Markdown source" });
  await expect(saveMark(other)).toHaveText("Saved");
  await typeAfter(other, "Two", " ripe");
  await expect(source).toHaveValue("One apple.\n\nTwo ripe pears.\n");

  await source.fill("One *red* apple.\n\nTwo ripe pears.\n");
  await replaceWords(ada, id, "pears", "plums");
  await button(page, "Save").click();
  await expect(source).toHaveValue("One *red* apple.\n\nTwo ripe plums.\n");
  expect(await ada.markdown(id)).toBe("\uFEFFOne *red* apple.\r\n\r\nTwo ripe plums.\r\n");

  await source.fill("One *red* apple.\n\nTwo ripe figs.\n");
  await replaceWords(ada, id, "plums", "limes");
  await button(page, "Save").click();
  await expect(page.getByRole("textbox", { name: "Current text" })).toHaveValue(/limes/);
  await expect(source).toHaveValue(/figs/);
  await button(page, "Replace with mine").click();
  await expect(editor(other)).toContainText("Two ripe figs.");
});

test("plain Markdown pasted into an empty document is parsed", async ({ page, ada }) => {
  const id = await openNew(page, ada, "");
  await editor(page).click();
  await paste(page, "# Title\n\n* one\n");
  await expect(editor(page).getByRole("heading")).toHaveText("Title");
  expect(await saved(page, ada, id)).toBe("# Title\n\n* one\n");
});
