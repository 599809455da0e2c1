import { Loader } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { hasCode, meQuery } from "../api";
import { useReconnecting } from "../live";
import classes from "./Shell.module.css";

/** Says that the server is away, and why if it is known. Each failed reconnect asks who is signed in. */
export function ConnectionStatus() {
  const { error } = useQuery({ ...meQuery, enabled: false });
  return (
    <div role="status">
      {useReconnecting() && (
        <div className={classes.reconnecting}>
          <Loader size={12} color="currentColor" flex="none" />
          {hasCode(error, "database_update_pending")
            ? error.message
            : "Reconnecting to the server…"}
        </div>
      )}
    </div>
  );
}
