import { expect, test } from "vitest";
import type { Task } from "../api";
import { listsOf, moveNextTo, stepOf } from "./order";

const task = (id: string, column: string, position: number, parentId: string | null = null) =>
  ({ id, column, position, parentId }) as Task;

const [a, b, c] = [task("a", "todo", 1), task("b", "todo", 1.5), task("c", "todo", 2)];
const busy = task("busy", "doing", 1);
const [ticked, unticked] = [task("ticked", "done", 1, "a"), task("unticked", "todo", 2, "a")];
const lists = listsOf([c, unticked, busy, a, ticked, b]);

test("a step down passes one task, and from last but one it goes last", () => {
  expect(stepOf(lists, a, "down")).toEqual({ column: "todo", before: "c" });
  expect(stepOf(lists, b, "down")).toEqual({ column: "todo", before: undefined });
});

test("there is no step past an edge", () => {
  expect(stepOf(lists, a, "up")).toBeUndefined();
  expect(stepOf(lists, c, "down")).toBeUndefined();
  expect(stepOf(lists, a, "left")).toBeUndefined();
});

test("a task dropped where it already is, is not put before itself", () => {
  expect(moveNextTo(lists, b, a, "bottom")).toEqual({ column: "todo", before: "c" });
});

test("a task takes its new neighbour's column, and a subtask keeps its tick", () => {
  expect(moveNextTo(lists, a, busy, "top")).toEqual({ column: "doing", before: "busy" });
  expect(stepOf(lists, unticked, "up")).toEqual({ column: "todo", before: "ticked" });
});
