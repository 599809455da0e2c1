import { Button, Stack } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { IconAppWindow } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useOpenAgent } from "../agents/links";
import { api, unwrap, type AgentSummary } from "../api";
import { Row } from "../ui";

const SAMPLE = `---
name: Weekly brief
description: Sums up the week for the team.
---

You write the team's weekly brief.

- Lead with the decisions that are still open.
- Keep it to one page.
`;

function offerSecondTab() {
  const id = "second-tab";
  const message = (
    <Stack gap="xs" align="start">
      Put a second tab beside this one, and type in either.
      <Button
        variant="default"
        component="a"
        href={location.href}
        target="_blank"
        onClick={() => notifications.hide(id)}
      >
        Open a second tab
      </Button>
    </Stack>
  );
  notifications.show({ id, message, autoClose: false });
}

/** Opens an agent's document, after making a sample if there is none. */
export function TwoTabs({ agent }: { agent?: AgentSummary }) {
  const open = useOpenAgent();
  const show = useMutation({
    async mutationFn() {
      await open(agent ?? (await unwrap(api.POST("/agents", { body: { markdown: SAMPLE } }))));
      offerSecondTab();
    },
  });
  return (
    <Row
      icon={<IconAppWindow size={18} color="var(--cr-muted)" />}
      title="Edit an agent in two tabs"
      detail="See it change live."
    >
      <Button variant="default" loading={show.isPending} onClick={() => show.mutate()}>
        {agent ? "Open an agent" : "Open a sample"}
      </Button>
    </Row>
  );
}
