import { useQueries, useQuery } from "@tanstack/react-query";
import { dealQuery, projectsQuery, useKnownAgents } from "../api";
import { belowScope, dealOf, scopeOf } from "./paths";
import { scopeQuery } from "./queries";

export interface Scope {
  path: string;
  label: string;
  canWrite: boolean;
  /** The member's personal project, which is listed only while it holds something. */
  personal?: boolean;
  /** Whether it is read without being asked for. A member may have hundreds of projects. */
  eager: boolean;
}

const EAGER_PROJECTS = 6;

/** The places where the member can see documents. */
export function useScopes(): Scope[] {
  const projects = useQuery(projectsQuery).data ?? [];
  return [
    { path: "user", label: "My files", canWrite: true, eager: true },
    { path: "organisation", label: "Organisation", canWrite: true, eager: true },
    ...projects.map(({ id, name, role, personal }, index) => ({
      path: `project/${id}`,
      label: name,
      canWrite: role !== "viewer",
      personal,
      eager: personal || index < EAGER_PROJECTS,
    })),
  ];
}

/** The documents that the tree has, or starts with. Only a search reaches all the others. */
export function useSuggestedDocuments(enabled = true) {
  // On a phone the tree, which keeps these lists current, is not mounted.
  const queries = useScopes().map(({ path, eager }) => ({
    ...scopeQuery(path),
    enabled: enabled && eager,
    staleTime: 30_000,
  }));
  const lists = useQueries({ queries });
  return { documents: lists.flatMap(({ data }) => data?.items ?? []), lists };
}

/** An agent's folder is named after its id, and shown under the agent's name. */
export function useFolderName(): (name: string) => string {
  const agents = useKnownAgents();
  return (name) => agents?.get(/^agent-(.+)/.exec(name)?.[1] ?? "")?.name ?? name;
}

/**
 * Puts a folder's path as people know it, such as "My files / Notes". Deals are too many to list,
 * so the name of one is known only if one of `paths` is in it.
 */
export function useFolderLabel(paths: string[] = []): (folder: string) => string {
  const scopes = useScopes();
  const folderName = useFolderName();
  const dealIds = new Set(paths.flatMap((path) => dealOf(path) ?? []));
  const deals = useQueries({ queries: [...dealIds].map(dealQuery) }).map(({ data }) => data);
  return (folder) => {
    const dealId = dealOf(folder);
    const place = dealId
      ? ["Deals", deals.find((deal) => deal?.id === dealId)?.name]
      : [scopes.find(({ path }) => path === scopeOf(folder))?.label];
    return [...place, ...belowScope(folder).split("/").map(folderName)].filter(Boolean).join(" / ");
  };
}
