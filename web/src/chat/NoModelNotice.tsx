import { Button, Group, Text } from "@mantine/core";
import { IconPlugConnected } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { modelsQuery, useMe } from "../api";

export function NoModelNotice() {
  const { admin } = useMe();
  if (useQuery(modelsQuery).data?.length !== 0) return null;
  return (
    <Group
      role="note"
      gap={10}
      px={12}
      py={10}
      mb={8}
      bdrs={10}
      bg="var(--cr-attention-bg)"
      wrap="nowrap"
    >
      <IconPlugConnected size={16} color="var(--cr-attention)" />
      <Text size="sm" flex={1}>
        No model is connected, so agents cannot reply.
        {!admin && " Ask an admin to connect one in Settings."}
      </Text>
      {admin && (
        <Button
          variant="default"
          renderRoot={(props) => (
            <Link to="/settings/$section" params={{ section: "models" }} {...props} />
          )}
        >
          Connect a model
        </Button>
      )}
    </Group>
  );
}
