/** How an agent's settings and grants read in a line. The forms themselves are loaded when opened. */
import type { AgentDetail, Grant } from "../../api";
import { FOLDERS } from "../queries";

/** Null inherits all that the member can reach, and an empty list grants nothing. */
export type Allowance = Grant[] | null;

export const KINDS = [
  { kind: "files", label: "Files" },
  { kind: "boards", label: "Boards" },
  { kind: "mcpServers", label: "MCP servers" },
] as const;

export function modeOf(list: Allowance) {
  if (list === null) return "Inherit";
  return list.length === 0 ? "Nothing" : "Only these";
}

export function memoryMode({ memoryEnabled, memoryInject }: AgentDetail["header"]) {
  if (!memoryEnabled) return "Off";
  return memoryInject ? "Injected" : "Captured";
}

export function summariseSettings({ header, modelInUse, folder }: AgentDetail): string {
  return [
    modelInUse?.name ?? "No model",
    FOLDERS.find(({ value }) => value === folder)?.label,
    `Memory ${memoryMode(header).toLowerCase()}`,
  ].join(" · ");
}

export function summariseGrants({ grants, grantsPending }: AgentDetail): string {
  if (grantsPending) return "Asks for more access";
  if (KINDS.every(({ kind }) => grants[kind] === null)) return "Reaches what you can";
  const amount = (list: Allowance) => list?.length || modeOf(list).toLowerCase();
  return KINDS.map(({ kind, label }) => `${label}: ${amount(grants[kind])}`).join(" · ");
}
