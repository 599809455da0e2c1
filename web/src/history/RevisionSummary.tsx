import { Box, Group, Text } from "@mantine/core";
import type { Author, Revision } from "../api";
import { AgentAvatar, MemberAvatar, TimeAgo } from "../ui";

const DEEDS: Record<Revision["kind"], string> = {
  created: "Created the document",
  typed: "Edited",
  written: "Wrote",
  restored: "Restored a version",
  undone: "Undid an agent's change",
  recovered: "Recovered text",
};

const names = new Intl.ListFormat("en");

export const authorLabel = ({ name, agentName }: Author) =>
  agentName ? `${agentName} for ${name}` : name;

export function RevisionSummary({ revision }: { revision: Revision }) {
  const authors = revision.contributions.map(({ author }) => author);
  const [first] = authors;
  return (
    <Group gap="sm" wrap="nowrap" component="span">
      {first?.agentName ? (
        <AgentAvatar name={first.agentName} size={26} />
      ) : (
        <MemberAvatar name={first?.name ?? ""} size={26} />
      )}
      <Box component="span" miw={0}>
        <Text span display="block" size="sm" fw={550} truncate>
          {names.format(new Set(authors.map(authorLabel)))}
        </Text>
        <Text span display="block" size="xs" c="dimmed">
          {DEEDS[revision.kind]} · <TimeAgo time={revision.createdAt} />
        </Text>
      </Box>
    </Group>
  );
}
