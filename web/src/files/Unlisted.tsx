import { Anchor, Skeleton } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import classes from "./FileTree.module.css";

/** Stands in for a list of the sidebar that is loading or has failed. */
export function Unlisted({ query: { error, refetch } }: { query: UseQueryResult }) {
  if (!error) return <Skeleton h={12} w="60%" m={8} role="status" aria-label="Loading" />;
  return (
    <p className={classes.note} role="alert">
      {error.message}{" "}
      <Anchor component="button" onClick={() => void refetch()}>
        Try again
      </Anchor>
    </p>
  );
}
