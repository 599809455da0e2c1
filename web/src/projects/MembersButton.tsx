import { ActionIcon, Modal, Tooltip } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconUsers } from "@tabler/icons-react";
import type { Project } from "../api";
import { lazily, LoadingState } from "../ui";

const ProjectMembers = lazily(
  async () => (await import("../settings/ProjectMembers")).ProjectMembers,
  <LoadingState />,
);

export function MembersButton({ project }: { project: Project }) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Tooltip label="Members">
        <ActionIcon aria-label="Members" onClick={open}>
          <IconUsers size={16} />
        </ActionIcon>
      </Tooltip>
      <Modal opened={opened} onClose={close} title={`Members of ${project.name}`} size={520}>
        <ProjectMembers project={project} />
      </Modal>
    </>
  );
}
