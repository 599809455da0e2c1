/** A Tiptap editor on a Crewroom document, from a page that Crewroom does not serve. */
import { SCHEMA_VERSION, schemaExtensions } from "@crewroom/schema";
import { HocuspocusProvider } from "@hocuspocus/provider";
import { Editor } from "@tiptap/core";
import { Collaboration } from "@tiptap/extension-collaboration";

const form = document.querySelector("form") as HTMLFormElement;
const status = document.querySelector("output") as HTMLOutputElement;

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const field = (name: string) => String(new FormData(form).get(name));
  open(new URL(field("server")).origin, field("path"), field("token")).catch((error: Error) => {
    status.value = error.message;
  });
});

async function open(server: string, path: string, token: string) {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(`${server}/api/v1/me`, { headers }).catch(() => {
    throw new Error(`No answer. Is the server running, with --allow-origin ${location.origin}?`);
  });
  const me = (await response.json()) as { name: string; detail?: string };
  if (!response.ok) throw new Error(me.detail);
  form.hidden = true;

  const provider = new HocuspocusProvider({
    // An editor with another schema would delete what it does not know, so it may only read.
    url: `${server.replace("http", "ws")}/hocuspocus?schema=${SCHEMA_VERSION}`,
    name: path,
    token,
    onAuthenticated: ({ scope }) => editor.setEditable(scope === "read-write"),
    onAuthenticationFailed: ({ reason }) => (status.value = reason),
    onUnsyncedChanges: ({ number }) => (status.value = number ? "Saving…" : `Saved as ${me.name}`),
  });
  const editor = new Editor({
    element: document.querySelector("main"),
    editable: false,
    extensions: [...schemaExtensions, Collaboration.configure({ document: provider.document })],
  });
}
