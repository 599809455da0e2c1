import { Button, Progress, Text } from "@mantine/core";
import { IconBrain } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, unwrap, type AgentDetail, type AgentMemory } from "../api";
import { counted, Loaded, PageBody, Row, Rows, Section } from "../ui";
import { MemoryField } from "./config/MemoryField";
import { AgentLink, useOpenAgent } from "./links";
import { memoryQuery } from "./queries";

const PURPOSES = new Map([
  ["corrections.md", "What it got wrong, and what is right"],
  ["preferences.md", "How you like it to work"],
  ["notes.md", "Anything else worth keeping"],
]);

export function MemoryTab({ agent }: { agent: AgentDetail }) {
  return (
    <PageBody>
      <Section
        title="What it remembers"
        description="From its private chats with you. Only you can read it."
      >
        <Loaded query={useQuery(memoryQuery(agent.agentId))}>
          {(memory) => (
            <>
              <Rows>
                {memory.files.map((file) => (
                  <MemoryFile key={file.name} agent={agent} file={file} />
                ))}
              </Rows>
              <Fullness memory={memory} />
            </>
          )}
        </Loaded>
        <MemoryField agent={agent} />
      </Section>
    </PageBody>
  );
}

function MemoryFile({ agent, file }: { agent: AgentDetail; file: AgentMemory["files"][number] }) {
  const { name, path, documentId, chars } = file;
  const open = useOpenAgent();
  const start = useMutation({
    mutationFn: () => unwrap(api.POST("/documents", { body: { path, markdown: "" } })),
    onSuccess: ({ id }) => open(agent, id),
  });
  const link = documentId && (
    <AgentLink agentId={agent.agentId} tab="files" file={documentId}>
      {name}
    </AgentLink>
  );
  return (
    <Row
      icon={<IconBrain size={18} color="var(--cr-muted)" />}
      title={link ?? name}
      detail={PURPOSES.get(name)}
    >
      {documentId ? (
        counted(chars, "character")
      ) : (
        <Button
          variant="default"
          aria-label={`Write ${name}`}
          loading={start.isPending}
          onClick={() => start.mutate()}
        >
          Write
        </Button>
      )}
    </Row>
  );
}

function Fullness({ memory: { files, limit } }: { memory: AgentMemory }) {
  const total = files.reduce((sum, { chars }) => sum + chars, 0);
  const over = total > limit;
  return (
    <>
      <Progress
        mt="md"
        size="xs"
        aria-label="Memory used"
        color={over ? "yellow" : undefined}
        value={Math.min(total / limit, 1) * 100}
      />
      <Text size="xs" c="dimmed" mt={6} mb="xl">
        {total.toLocaleString()} of the {limit.toLocaleString()} characters that fit in its prompt.
        {over && " The rest is left out, so shorten the files."}
      </Text>
    </>
  );
}
