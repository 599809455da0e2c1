import { Button, Group, Stack, Text } from "@mantine/core";
import { IconArrowBackUp, IconRestore } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api, queryClient, unwrap, type Author, type Document, type Revision } from "../api";
import { KeepText } from "../editor/KeepText";
import { Diff, InlineError, Loaded } from "../ui";
import { authorLabel } from "./RevisionSummary";

interface Props {
  document: Document;
  revision: Revision;
  isCurrent: boolean;
}

/** What one revision changed, and the ways back from it. */
export function RevisionChange({ document, revision, isCurrent }: Props) {
  const params = { path: { id: document.id, revisionId: revision.id } };
  const detail = useQuery({
    queryKey: ["revision", document.id, revision.id, revision.version],
    queryFn: () => unwrap(api.GET("/documents/{id}/history/{revisionId}", { params })),
  });
  const goBack = useMutation({
    mutationFn: (way: "restore" | "undo") =>
      api.POST(`/documents/{id}/history/{revisionId}/${way}`, { params }),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: ["history", document.id] }),
    meta: { inlineError: true },
  });
  const agent = revision.contributions.find(({ author }) => author.agentName)?.author;

  if (revision.kind === "recovered") {
    return <Loaded query={detail}>{({ markdown }) => <Recovered text={markdown} />}</Loaded>;
  }
  return (
    <Stack gap="xs">
      <Loaded query={detail}>{({ diff }) => <Diff hunks={diff} />}</Loaded>
      {revision.contributions.map(
        ({ author, typed }, index) =>
          typed && (
            <Text key={index} size="xs" c="dimmed" lineClamp={3}>
              {authorLabel(author)} typed <q>{typed.trim()}</q>
            </Text>
          ),
      )}
      <InlineError error={goBack.error} />
      <Group gap="xs">
        {document.canEdit && agent && revision.turnId && revision.kind === "written" && (
          <Button
            variant="default"
            leftSection={<IconArrowBackUp size={14} />}
            disabled={goBack.isPending}
            onClick={() => goBack.mutate("undo")}
          >
            Undo this agent&apos;s change
          </Button>
        )}
        {document.canEdit && !isCurrent && (
          <Button
            variant="default"
            leftSection={<IconRestore size={14} />}
            disabled={goBack.isPending}
            onClick={() => goBack.mutate("restore")}
          >
            Restore
          </Button>
        )}
        {agent && <RunLink agent={agent} />}
      </Group>
    </Stack>
  );
}

function RunLink({ agent: { projectId, runId } }: { agent: Author }) {
  if (!projectId || !runId) return null;
  return (
    <Button
      variant="subtle"
      renderRoot={(props) => (
        <Link to="/projects/$projectId/runs/$runId" params={{ projectId, runId }} {...props} />
      )}
    >
      Open the run
    </Button>
  );
}

function Recovered({ text }: { text: string }) {
  return (
    <Stack gap="xs">
      <Text size="xs" c="dimmed">
        This was typed into a part of the document that someone else had deleted.
      </Text>
      <Diff hunks={[{ line: 1, spans: [{ kind: "added", text }] }]} />
      <KeepText name="Recovered text.txt" text={text} />
    </Stack>
  );
}
