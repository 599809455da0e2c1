import { api, rawBody, unwrap } from "../../api";

export interface Markdown {
  text: string;
  version: string;
}

export async function readMarkdown(id: string): Promise<Markdown> {
  const request = { params: { path: { id } }, parseAs: "arrayBuffer" } as const;
  const { data, response } = await api.GET("/documents/{id}/markdown", request);
  return {
    // Reading the answer as text would drop a byte order mark.
    text: new TextDecoder("utf-8", { ignoreBOM: true }).decode(data),
    // A compressing proxy may have weakened the tag to W/"…".
    version: response.headers.get("ETag")?.split('"')[1] ?? "",
  };
}

/** The server applies the difference from `base`, so what others did since then survives. */
export async function writeMarkdown(id: string, text: string, base: string): Promise<Markdown> {
  const request = { params: { path: { id }, query: { base } }, ...rawBody(text, "text/markdown") };
  const { version } = await unwrap(api.PUT("/documents/{id}/markdown", request));
  return { text, version };
}
