import createClient from "openapi-fetch";
import { Problem } from "./problem";
import type { paths } from "./schema";

/** The typed HTTP client. Any answer but a success is thrown as a `Problem`. */
export const api = createClient<paths>({ baseUrl: "/api/v1" });

api.use({
  async onResponse({ response }) {
    if (!response.ok) throw await Problem.from(response);
  },
  onError: () => Problem.unreachable(),
});

/** The body of a successful answer. */
export async function unwrap<T>(request: Promise<{ data?: T }>): Promise<T> {
  return (await request).data as T;
}

interface Page<T> {
  items: T[];
  nextCursor?: string | null;
}

/** Every item of a list, read page by page. */
export async function listAll<T>(
  readPage: (query: { cursor?: string; pageSize: number }) => Promise<{ data?: Page<T> }>,
): Promise<T[]> {
  const items: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await unwrap(readPage({ cursor, pageSize: 100 }));
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}

/** Request options that send a file or a text as it is, in place of JSON. */
export function rawBody(content: Blob | string, type = "application/octet-stream") {
  return {
    body: content as never,
    bodySerializer: () => content,
    headers: { "Content-Type": type },
  };
}

export function socketUrl(path: string): string {
  return location.origin.replace(/^http/, "ws") + path;
}
