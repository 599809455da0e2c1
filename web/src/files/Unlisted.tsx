import { Skeleton } from "@mantine/core";
import { failureOf, type Attempt } from "../ui";
import classes from "./FileTree.module.css";

/** Stands in for a list of the sidebar that is loading or has failed. */
export function Unlisted({ query }: { query: Attempt }) {
  if (!query.error) return <Skeleton h={12} w="60%" m={8} role="status" aria-label="Loading" />;
  return (
    <p className={classes.note} role="alert">
      {failureOf(query)}
    </p>
  );
}
