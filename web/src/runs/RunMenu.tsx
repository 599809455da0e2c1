import { ActionIcon, Menu } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCheck, IconDots, IconPlayerPlay, IconX } from "@tabler/icons-react";
import { canContribute, useProject, type Run } from "../api";
import { Confirm } from "../ui";
import { awaitsStart, canMarkDone, hasEnded } from "./stages";
import { useRunAction } from "./useRun";

/** The ways to start or end a run, for those who may. */
export function RunMenu({ run, size }: { run: Run; size?: number }) {
  const project = useProject(run.projectId);
  const [confirming, { open, close }] = useDisclosure();
  const { mutate: act } = useRunAction(run);
  if (!canContribute(project) || !canMarkDone(run)) return null;
  return (
    <>
      <Menu position="bottom-end" width={160}>
        <Menu.Target>
          <ActionIcon size={size} aria-label={`Actions for ${run.title}`}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {awaitsStart(run) && (
            <Menu.Item leftSection={<IconPlayerPlay size={16} />} onClick={() => act("start")}>
              Start
            </Menu.Item>
          )}
          <Menu.Item leftSection={<IconCheck size={16} />} onClick={() => act("complete")}>
            Mark done
          </Menu.Item>
          {!hasEnded(run) && (
            <Menu.Item leftSection={<IconX size={16} />} onClick={open}>
              Cancel run
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      <Confirm
        opened={confirming}
        title="Cancel this run?"
        action="Cancel run"
        onConfirm={() => act("cancel")}
        onClose={close}
      >
        The agent stops, and anything that it asked is withdrawn. What it has already written stays.
      </Confirm>
    </>
  );
}
