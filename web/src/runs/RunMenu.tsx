import { ActionIcon, Menu } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCheck, IconDots, IconX } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, canContribute, useProject, type Run } from "../api";
import { Confirm } from "../ui";

/** The ways to end a run, for those who may, while it has not ended. */
export function RunMenu({
  run: { projectId, runId, state, title },
  size,
}: {
  run: Run;
  size?: number;
}) {
  const project = useProject(projectId);
  const [confirming, { open, close }] = useDisclosure();
  const end = useMutation({
    mutationFn: (how: "complete" | "cancel") =>
      api.POST(`/projects/{projectId}/runs/{runId}/${how}`, {
        params: { path: { projectId, runId } },
      }),
  });
  if (!canContribute(project) || !["idle", "active", "blocked"].includes(state)) return null;
  return (
    <>
      <Menu position="bottom-end" width={160}>
        <Menu.Target>
          <ActionIcon size={size} aria-label={`Actions for ${title}`}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item
            leftSection={<IconCheck size={16} />}
            disabled={state !== "idle"}
            onClick={() => end.mutate("complete")}
          >
            Mark done
          </Menu.Item>
          <Menu.Item leftSection={<IconX size={16} />} onClick={open}>
            Cancel run
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Confirm
        opened={confirming}
        title="Cancel this run?"
        action="Cancel run"
        onConfirm={() => end.mutate("cancel")}
        onClose={close}
      >
        The agent stops, and anything that it asked is withdrawn. What it has already written stays.
      </Confirm>
    </>
  );
}
