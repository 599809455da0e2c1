import { Anchor } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { hasCode } from "../api";

/** Leads to the allowed hosts, if a request failed because its host is not among them. */
export function HostHint({ error }: { error: Error | null }) {
  if (!hasCode(error, "host_not_allowed")) return null;
  return (
    <Anchor
      fz="sm"
      renderRoot={(props) => (
        <Link to="/settings/$section" params={{ section: "notifications" }} {...props} />
      )}
    >
      See the allowed hosts in Settings
    </Anchor>
  );
}
