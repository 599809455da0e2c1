import type { Deal } from "../api";

export interface Column {
  /** Null for the deals that have no stage. */
  stage: string | null;
  /** False for a stage that only its deals still name, and to which none can move. */
  open: boolean;
  deals: Deal[];
}

const fold = (stage: string | null) => stage?.toLowerCase();

/** The stages in their order, then any other that a deal is in, so that no deal is hidden. */
export function columnsOf(stages: string[], deals: Deal[]): Column[] {
  const columns = new Map<string | undefined, Column>(
    stages.map((stage) => [fold(stage), { stage, open: true, deals: [] }]),
  );
  for (const deal of deals.toSorted((a, b) => a.id.localeCompare(b.id))) {
    const { stage } = deal;
    const column = columns.get(fold(stage)) ?? { stage, open: !stage || !stages.length, deals: [] };
    columns.set(fold(stage), column);
    column.deals.push(deal);
  }
  const latestFirst = (a: Deal, b: Deal) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt);
  return [...columns.values()].map((it) => ({ ...it, deals: it.deals.toSorted(latestFirst) }));
}

export const titleOf = ({ stage }: Pick<Column, "stage">) => stage ?? "No stage";
