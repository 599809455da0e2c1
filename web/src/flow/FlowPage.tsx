import { Button, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconLock, IconPlus } from "@tabler/icons-react";
import { useParams } from "@tanstack/react-router";
import { canContribute, useProject } from "../api";
import { useFlow } from "../live";
import { StartChat } from "../runs/StartChat";
import { EmptyState, LoadingState, PageHeader } from "../ui";
import { Columns } from "./Columns";

export function FlowPage() {
  const { projectId } = useParams({ from: "/app/projects/$projectId/flow" });
  const project = useProject(projectId);
  const { state, denied } = useFlow(projectId);
  const [starting, { open, close }] = useDisclosure();
  const title = (
    <>
      {project && (
        <Text span inherit c="dimmed" fw={450}>
          {project.name}
          <Text span inherit mx={8}>
            /
          </Text>
        </Text>
      )}
      Flow
    </>
  );
  return (
    <>
      <PageHeader title={title}>
        {canContribute(project) && (
          <Button variant="default" leftSection={<IconPlus size={14} />} onClick={open}>
            New chat
          </Button>
        )}
      </PageHeader>
      {denied ? (
        <EmptyState icon={IconLock} title="This project is not available">
          You are not one of its members. Ask an owner to add you.
        </EmptyState>
      ) : state ? (
        <Columns flow={state} />
      ) : (
        <LoadingState />
      )}
      <Modal opened={starting} onClose={close} title="New chat" size={620}>
        <StartChat firstProjectId={projectId} />
      </Modal>
    </>
  );
}
