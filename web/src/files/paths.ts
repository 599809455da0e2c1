/** A path is its scope (`user`, `organisation`, `project/{id}`, `deal/{id}`), any folders, and a name. */

export function scopeOf(path: string): string {
  const parts = path.split("/");
  return parts.slice(0, parts[0] === "user" || parts[0] === "organisation" ? 1 : 2).join("/");
}

export const dealOf = (path: string) => /^deal\/([^/]+)/.exec(path)?.[1];

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/"));

/** The part of a path below its scope. */
export const belowScope = (path: string) => path.slice(scopeOf(path).length + 1);

export const isWithin = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);

/** Joins parts that a person typed, forgiving stray slashes and spaces. */
export function joinPath(...parts: string[]): string {
  return parts
    .flatMap((part) => part.split("/"))
    .map((segment) => segment.trim())
    .filter(Boolean)
    .join("/");
}

export const withExtension = (name: string) => (/\.[a-z]\w*$/i.test(name) ? name : `${name}.md`);
