import { api, unwrap, type Document } from "../api";
import { nameOf, withExtension } from "./paths";

export function saveFile(name: string, content: Blob) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export async function downloadMarkdown({ id, path }: Pick<Document, "id" | "path">) {
  const params = { path: { id } };
  const markdown = await unwrap(api.GET("/documents/{id}/markdown", { params, parseAs: "blob" }));
  saveFile(withExtension(nameOf(path)), markdown);
}

export async function exportFolder(path: string, name: string) {
  const params = { query: { prefix: `${path}/` } };
  saveFile(`${name}.zip`, await unwrap(api.GET("/export", { params, parseAs: "blob" })));
}
