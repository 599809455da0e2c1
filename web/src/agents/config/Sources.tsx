import { Anchor, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { AgentDetail } from "../../api";
import { useFolderLabel } from "../../files/scopes";

export function Sources({ agent: { playbook } }: { agent: AgentDetail }) {
  const label = useFolderLabel();
  return (
    <Text size="sm">
      Nothing starts this agent by itself. It runs when a member talks to it.
      {playbook && (
        <>
          {" "}
          It belongs to{" "}
          <Anchor
            renderRoot={(props) => (
              <Link to="/documents/$documentId" params={playbook} {...props} />
            )}
          >
            {label(playbook.path)}
          </Anchor>
          .
        </>
      )}
    </Text>
  );
}
