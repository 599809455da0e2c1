import { Button, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPlus } from "@tabler/icons-react";
import { useParams } from "@tanstack/react-router";
import { StartChat } from "../conversations/StartChat";
import { useFlow } from "../live";
import { ProjectPage } from "../projects/ProjectPage";
import { Columns } from "./Columns";

export function FlowPage() {
  const { projectId } = useParams({ from: "/app/projects/$projectId/flow" });
  const [starting, { open, close }] = useDisclosure();
  const newChat = (
    <Button variant="default" leftSection={<IconPlus size={14} />} onClick={open}>
      New chat
    </Button>
  );
  return (
    <>
      <ProjectPage projectId={projectId} topic={useFlow(projectId)} action={newChat}>
        {(flow) => <Columns key={projectId} projectId={projectId} flow={flow} />}
      </ProjectPage>
      <Modal opened={starting} onClose={close} title="New chat" size={620}>
        <StartChat firstProjectId={projectId} />
      </Modal>
    </>
  );
}
