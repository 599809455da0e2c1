import { randomUUID } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import * as Y from "yjs";
import { TestServer, type TestUser } from "../../test-support/server";
import type { Seat } from "./clients";

/** A document's last client sets off a compaction when at least this many updates are logged. */
export const UPDATES_FOR_COMPACTION = 500;

/** One server for a file of tests, with Ada and Bob in a project that Vera may only read. */
export function useTeam() {
  const team = {} as { server: TestServer; ada: TestUser; bob: TestUser; vera: TestUser };
  let projectId: string;

  beforeAll(async () => {
    team.server = await TestServer.start();
    team.ada = await team.server.addUser("Ada", { admin: true });
    team.bob = await team.server.addUser("Bob");
    team.vera = await team.server.addUser("Vera");
    ({ id: projectId } = await team.ada.call<{ id: string }>("POST", "/projects", { name: "P" }));
    const members = `/projects/${projectId}/members`;
    await team.ada.call("PUT", `${members}/${team.bob.id}`, { role: "contributor" });
    await team.ada.call("PUT", `${members}/${team.vera.id}`, { role: "viewer" });
  });
  afterAll(() => team.server.stop());

  const newPath = () => `project/${projectId}/${randomUUID()}.md`;
  const seats = (room: string) => {
    const seat = ({ token }: TestUser): Seat => ({ server: team.server, token, room });
    return { ada: seat(team.ada), bob: seat(team.bob), vera: seat(team.vera) };
  };

  async function newDocument(markdown = "") {
    const { id, version } = await team.ada.createDocument(newPath(), markdown);
    return {
      id,
      version,
      ...seats(id),
      markdown: () => team.ada.markdown(id),
      write: (text: string, base: string) =>
        team.ada.fetch(`/documents/${id}/markdown?base=${base}`, {
          method: "PUT",
          headers: { "Content-Type": "text/markdown" },
          body: text,
        }),
      replace: (find: string, replace: string) =>
        team.ada.call("POST", `/documents/${id}/edits`, { find, replace }),
    };
  }

  return Object.assign(team, { newPath, seats, newDocument });
}

/** The text of the document's top-level paragraph at `index`, as the editor holds it. */
export function line(doc: Y.Doc, index = 0): Y.XmlText {
  return (doc.getXmlFragment("default").get(index) as Y.XmlElement).get(0) as Y.XmlText;
}

export function lines(doc: Y.Doc): string[] {
  return doc
    .getXmlFragment("default")
    .toArray()
    .map((_, index) => line(doc, index).toJSON());
}

export function append(text: Y.Text, typed: string) {
  text.insert(text.length, typed);
}

/** The root that tests type into when Markdown plays no part. */
export function plain(doc: Y.Doc): Y.Text {
  return doc.getText("plain");
}
