/** Projects and outside agents' runs, set up through the API for browser tests. */
import type { TestServer, TestUser } from "./server";

export async function personalProject(user: TestUser) {
  const me = await user.call<{ personalProjectId: string }>("GET", "/me");
  return `/projects/${me.personalProjectId}`;
}

/** A project of the owner's, in which Grace has the role. */
export async function projectWithGrace(server: TestServer, owner: TestUser, role: string) {
  const grace = await server.addUser("Grace");
  const { id } = await owner.call<{ id: string }>("POST", "/projects", { name: "Launch" });
  await owner.call("PUT", `/projects/${id}/members/${grace.id}`, { role });
  return { grace, id, project: `/projects/${id}` };
}

/** A run that "Deploy bot" reports from outside. Its path is both its API route and its page. */
export async function outsideRun(user: TestUser, project: string, title: string, more = {}) {
  const body = { firstMessage: title, executor: "external", agentName: "Deploy bot", ...more };
  const { runId } = await user.call<{ runId: string }>("POST", `${project}/runs`, body);
  const path = `${project}/runs/${runId}`;
  return {
    path,
    say: (text: string) => user.call("POST", `${path}/messages`, { text, role: "assistant" }),
    ask: (prompt: string, gate = {}) =>
      user.call("POST", `${path}/gates`, { kind: "approval", prompt, ...gate }),
    capture: (branch: string, files: Record<string, string | Buffer>) =>
      user.call("POST", `${path}/captures`, {
        branch,
        files: Object.entries(files).map(([path, content]) => ({
          path,
          base64: Buffer.from(content).toString("base64"),
        })),
      }),
    complete: () => user.call("POST", `${path}/complete`),
    fail: (detail: string) => user.call("POST", `${path}/fail`, { detail }),
  };
}

/** Moves the clock of a server that was started with `--test-clock`. */
export const advanceClock = (admin: TestUser, seconds: number) =>
  admin.call("POST", "/../../clock", { seconds });
