/** A gate and a standing approval name an outside tool by a path under `mcp/{server}/{tool}/`. */
export function toolAtPath(path: string): string | undefined {
  const [scope, server, tool] = path.split("/");
  return scope === "mcp" ? `${tool} on ${server}` : undefined;
}

/** A model calls one `{server}__{tool}`. */
export function toolNamed(name: string): string | undefined {
  const [, server, tool] = /^(.+?)__(.+)$/.exec(name) ?? [];
  return tool && `${tool} on ${server}`;
}
