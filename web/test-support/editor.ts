/** What the browser tests of documents share. */
import { MessageType } from "@hocuspocus/provider";
import { expect, type Locator, type Page, type WebSocketRoute } from "@playwright/test";
import * as encoding from "lib0/encoding";
import { editor } from "./screens";
import type { TestUser } from "./server";

export const saveMark = (page: Page) => page.getByRole("status", { name: "Save status" });
export const menuItem = (page: Page, name: string) =>
  page.getByRole("menuitem", { name, exact: true });

export async function openDocument(page: Page, id: string, mark = "Saved") {
  await page.goto(`/documents/${id}`);
  await expect(saveMark(page)).toHaveText(mark);
}

/** Creates a document and opens it. */
export async function openNew(page: Page, user: TestUser, markdown: string, path = "user/Plan.md") {
  const { id } = await user.createDocument(path, markdown);
  await openDocument(page, id);
  return id;
}

/** What the server holds once the page's edits are confirmed. */
export async function saved(page: Page, user: TestUser, id: string) {
  await expect(saveMark(page)).toHaveText("Saved");
  return user.markdown(id);
}

/** Puts the caret right after some words of the text. */
export async function caretAfter(page: Page, words: string) {
  await editor(page).evaluate((root, words) => {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const index = texts.currentNode.textContent?.indexOf(words) ?? -1;
      if (index < 0) continue;
      root.focus();
      getSelection()?.collapse(texts.currentNode, index + words.length);
      // The browser announces this in a later task, which a key press could overtake.
      return void document.dispatchEvent(new Event("selectionchange"));
    }
    throw new Error(`The text does not contain "${words}"`);
  }, words);
}

export async function typeAfter(page: Page, words: string, text: string) {
  await caretAfter(page, words);
  await page.keyboard.type(text);
}

/** Pastes through the real clipboard. */
export async function paste(page: Page, text: string) {
  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("Control+V");
}

export async function clipboardText(page: Page) {
  await page.context().grantPermissions(["clipboard-read"]);
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Drops files from the computer on an element, as the browser itself does. */
export async function dropFiles(target: Locator, files: string[]) {
  const box = await target.boundingBox();
  if (!box) throw new Error("The drop target is not visible");
  const browser = await target.page().context().newCDPSession(target.page());
  const drag = {
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
    data: { items: [], files, dragOperationsMask: 1 },
  };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, ...drag });
  }
}

/** The bytes of the download that an action starts. */
export async function downloaded(page: Page, action: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return Buffer.concat(await (await download.createReadStream()).toArray());
}

export const offlineCopies = (page: Page) =>
  page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name));

/** The network between a page's editor and the server, which a test can cut or slow down. */
export class Line {
  private up = true;
  private sockets: WebSocketRoute[] = [];
  /** The acknowledgements that are being kept from the page, while `holding`. */
  readonly held: (() => void)[] = [];
  holding = false;
  /** While set, the page's frames are lost on their way. */
  losing = false;

  /** Call this before the page opens a document. */
  static async of(page: Page): Promise<Line> {
    const line = new Line();
    await page.routeWebSocket(/\/hocuspocus/, (socket) => line.carry(socket));
    return line;
  }

  async cut(code?: number) {
    this.up = false;
    await Promise.all(this.sockets.splice(0).map((socket) => socket.close({ code })));
  }

  /** Hands the page a notice that the server sends only when its disk fails. */
  notify(room: string, notice: object) {
    const frame = encoding.encode((encoder) => {
      encoding.writeVarString(encoder, room);
      encoding.writeVarUint(encoder, MessageType.Stateless);
      encoding.writeVarString(encoder, JSON.stringify(notice));
    });
    this.sockets.at(-1)?.send(Buffer.from(frame));
  }

  mend() {
    this.up = true;
  }

  private carry(socket: WebSocketRoute) {
    if (!this.up) return socket.close();
    const server = socket.connectToServer();
    this.sockets.push(server, socket);
    socket.onMessage((frame) => this.losing || server.send(frame));
    server.onMessage((frame) => {
      // A frame is the length of the room's name, that name, and then its type.
      const bytes = Buffer.from(frame);
      const isAcknowledgement = bytes[1 + bytes.readUInt8(0)] === MessageType.SyncStatus;
      if (this.holding && isAcknowledgement) this.held.push(() => socket.send(frame));
      else socket.send(frame);
    });
  }
}

export async function teamProject(owner: TestUser, member: TestUser, role: string) {
  const { id } = await owner.call<{ id: string }>("POST", "/projects", { name: "Launch" });
  const membership = `/projects/${id}/members/${member.id}`;
  await owner.call("PUT", membership, { role });
  return { scope: `project/${id}`, membership };
}

export const replaceWords = (user: TestUser, id: string, find: string, replace: string) =>
  user.call("POST", `/documents/${id}/edits`, { find, replace });
