import { Button } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { Link, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { PageBody, PageHeader, Section } from "../ui";
import { ConversationList } from "./ConversationList";
import { StartChat } from "./StartChat";

export function SessionsPage() {
  return (
    <Conversations title="Sessions">
      <Button
        variant="default"
        leftSection={<IconPlus size={14} />}
        component={Link}
        to="/assistant"
      >
        New session
      </Button>
    </Conversations>
  );
}

export function AssistantPage() {
  const { project } = useSearch({ from: "/app/assistant" });
  return <Conversations key={project} title="New session" projectId={project} />;
}

interface Props {
  title: string;
  projectId?: string;
  children?: ReactNode;
}

function Conversations({ title, projectId, children }: Props) {
  return (
    <>
      <PageHeader title={title}>{children}</PageHeader>
      <PageBody>
        <Section title="New chat">
          <StartChat firstProjectId={projectId} />
        </Section>
        <ConversationList />
      </PageBody>
    </>
  );
}
