import { Drawer, SimpleGrid, Text, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconBraces } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap, type PromptView, type Usage } from "../api";
import { ToolButton } from "../editor/toolbar/ToolButton";
import { Loaded } from "../ui";
import classes from "./Threads.module.css";

const ROLES: Record<string, string> = { user: "Member", assistant: "Agent", tool: "Tool result" };

/** Shows exactly what the model would be sent now, and the tokens that the chat has used. */
export function PromptButton({ threadId }: { threadId: string }) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <ToolButton label="Show the prompt" icon={IconBraces} onClick={open} />
      <Drawer
        opened={opened}
        onClose={close}
        title="Prompt"
        position="right"
        size={820}
        overlayProps={{ backgroundOpacity: 0.35 }}
        closeButtonProps={{ "aria-label": "Close" }}
        styles={{ title: { fontWeight: 600 } }}
      >
        <Prompt id={threadId} />
      </Drawer>
    </>
  );
}

function Prompt(path: { id: string }) {
  const query = useQuery({
    queryKey: ["prompt", path.id],
    queryFn: () => unwrap(api.GET("/threads/{id}/prompt", { params: { path } })),
    gcTime: 0,
    staleTime: 0,
  });
  return (
    <Loaded query={query}>
      {(prompt) => (
        <>
          <Figures prompt={prompt} />
          <Part title="Tools" text={prompt.tools.join(", ")} />
          <Part title="System" text={prompt.system} />
          {prompt.compactedMessages > 0 && (
            <Text size="sm" c="dimmed" mb="md">
              The first {prompt.compactedMessages} messages are sent as a summary.
            </Text>
          )}
          {prompt.messages.map(({ role, text }, index) => (
            <Part key={index} title={ROLES[role] ?? role} text={text} />
          ))}
        </>
      )}
    </Loaded>
  );
}

function Part({ title, text }: { title: string; text: string }) {
  return (
    <section aria-label={title}>
      <Title order={3}>{title}</Title>
      <pre className={classes.prompt}>{text}</pre>
    </section>
  );
}

const describe = ({ inputTokens, outputTokens }: Usage) =>
  `${inputTokens.toLocaleString()} in, ${outputTokens.toLocaleString()} out`;

function Figures({ prompt }: { prompt: PromptView }) {
  const { model, estimatedTokens, contextTokens, lastUsage, totalUsage } = prompt;
  const room = contextTokens ? ` of ${contextTokens.toLocaleString()}` : "";
  const figures = {
    Model: model ?? "None is connected",
    "Tokens, estimated": estimatedTokens.toLocaleString() + room,
    "Last call": lastUsage ? describe(lastUsage) : "None yet",
    "Whole chat": describe(totalUsage),
  };
  return (
    <SimpleGrid component="dl" cols={{ base: 2, sm: 4 }} mt={0} mb="lg">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <Text component="dt" size="xs" c="dimmed">
            {name}
          </Text>
          <Text component="dd" size="sm" fw={500} style={{ overflowWrap: "anywhere" }}>
            {value}
          </Text>
        </div>
      ))}
    </SimpleGrid>
  );
}
