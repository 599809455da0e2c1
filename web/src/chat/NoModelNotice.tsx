import { Button } from "@mantine/core";
import { IconPlugConnected } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { modelsQuery, useMe } from "../api";
import { Callout } from "../ui";

export function NoModelNotice() {
  const { admin } = useMe();
  if (useQuery(modelsQuery).data?.length !== 0) return null;
  const connect = admin && (
    <Button
      variant="default"
      renderRoot={(props) => (
        <Link to="/settings/$section" params={{ section: "models" }} {...props} />
      )}
    >
      Connect a model
    </Button>
  );
  return (
    <Callout
      icon={<IconPlugConnected size={16} color="var(--cr-attention)" />}
      tone="attention"
      action={connect}
    >
      No model is connected, so agents cannot reply.
      {!admin && " Ask an admin to connect one in Settings."}
    </Callout>
  );
}
