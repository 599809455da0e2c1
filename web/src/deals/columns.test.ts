import { expect, test } from "vitest";
import type { Deal } from "../api";
import { columnsOf } from "./columns";

const deal = (id: string, stage: string | null, day = 1) =>
  ({ id, stage, updatedAt: `2027-01-0${day}T00:00:00Z` }) as Deal;

const layout = (stages: string[], deals: Deal[]) =>
  columnsOf(stages, deals).map(({ stage, open, deals }) => [
    stage,
    open,
    deals.map(({ id }) => id),
  ]);

test("a deal whose stage has left the playbook keeps a column, which takes no others", () => {
  const deals = [deal("a", "won"), deal("b", "Pilot"), deal("c", null), deal("d", "Won", 2)];
  expect(layout(["Discovery", "Won"], deals)).toEqual([
    ["Discovery", true, []],
    ["Won", true, ["d", "a"]],
    ["Pilot", false, ["b"]],
    [null, true, ["c"]],
  ]);
});

test("without stages in a playbook, any stage takes deals", () => {
  expect(layout([], [deal("a", "Pilot")])).toEqual([["Pilot", true, ["a"]]]);
});
