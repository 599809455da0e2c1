/** A request that failed. Its `message` is written for people, so screens show it as it is. */
export class Problem extends Error {
  constructor(
    /** The HTTP status, or 0 when the server could not be reached. */
    readonly status: number,
    readonly code: string,
    detail: string,
    /** The whole answer, for the few problems that carry more, such as a merge conflict. */
    readonly body: Record<string, unknown> = {},
  ) {
    super(detail);
  }

  static async from(response: Response): Promise<Problem> {
    const { status, headers } = response;
    if (!headers.get("content-type")?.includes("problem+json")) {
      return new Problem(status, "unexpected", `The server answered ${status}. Try again.`);
    }
    const body = (await response.json()) as { code: string; detail: string };
    const lead = body.code === "database_update_pending" ? "Database update pending. " : "";
    return new Problem(status, body.code, lead + body.detail, body);
  }

  static unreachable(): Problem {
    const detail = "The server cannot be reached. Check your connection and try again.";
    return new Problem(0, "unreachable", detail);
  }
}

export function hasCode(error: unknown, code: string): error is Problem {
  return error instanceof Problem && error.code === code;
}

/** True when the server refused the request itself, so that repeating it cannot help. */
export function isRefusal(error: unknown): error is Problem {
  return error instanceof Problem && error.status >= 400 && error.status < 500;
}
