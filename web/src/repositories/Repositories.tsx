import { Anchor, Button, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconBrandGithub, IconRefresh } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, canContribute, unwrap, type ConnectedRepository, type Project } from "../api";
import { ToolButton } from "../editor/toolbar/ToolButton";
import { useTopic } from "../live";
import { HostHint } from "../settings/HostHint";
import { RemoveButton } from "../settings/RemoveButton";
import { Dialog, InlineError, Loaded, Row, Rows, TimeAgo } from "../ui";
import { repositoriesQuery, topicOf } from "./queries";

export function RepositoriesDialog({
  project,
  onClose,
}: {
  project: Project;
  onClose: () => void;
}) {
  useTopic(topicOf(project.id));
  const isOwner = project.role === "owner";
  const empty = (
    <Text size="sm" c="dimmed" p="sm">
      No repository is connected.{!isOwner && " An owner of the project can connect one."}
    </Text>
  );
  return (
    <Dialog title={`Repositories of ${project.name}`} onClose={onClose} size={560}>
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          Their issues and pull requests are synced every five minutes. Every member of the project
          can see the titles, and link them to Priorities.
        </Text>
        <Loaded query={useQuery(repositoriesQuery(project.id))}>
          {(repositories) => (
            <Rows empty={empty}>
              {repositories.map((repository) => (
                <RepositoryRow key={repository.id} repository={repository} project={project} />
              ))}
            </Rows>
          )}
        </Loaded>
        {isOwner && <Connect projectId={project.id} />}
      </Stack>
    </Dialog>
  );
}

function RepositoryRow(props: { repository: ConnectedRepository; project: Project }) {
  const { repository, project } = props;
  const { issues, pullRequests, url, connectedBy } = repository;
  const name = `${repository.owner}/${repository.name}`;
  const params = { path: { projectId: project.id, repositoryId: repository.id } };
  const sync = useMutation({
    mutationFn: () =>
      unwrap(api.POST("/projects/{projectId}/repositories/{repositoryId}/sync", { params })),
    onSuccess({ pausedUntil }) {
      if (!pausedUntil) return;
      const time = new Date(pausedUntil).toLocaleTimeString(undefined, { timeStyle: "short" });
      notifications.show({ message: `The token is at GitHub’s rate limit until ${time}.` });
    },
  });
  const problems = [...new Set([issues.problem, pullRequests.problem])].filter(Boolean).join(" ");
  const [syncedAt] = [issues.syncedAt ?? "", pullRequests.syncedAt ?? ""].sort();
  const detail = (
    <Text inherit style={{ whiteSpace: "normal" }}>
      Connected by {connectedBy} ·{" "}
      {syncedAt ? (
        <>
          synced <TimeAgo time={syncedAt} />
        </>
      ) : problems ? (
        "not fully synced"
      ) : (
        "syncing…"
      )}
      {problems && (
        <Text span role="alert" inherit display="block" c="var(--cr-danger)">
          {problems}
        </Text>
      )}
    </Text>
  );
  const title = (
    <Anchor href={url} target="_blank" rel="noreferrer">
      {name}
    </Anchor>
  );
  return (
    <Row icon={<IconBrandGithub size={16} color="var(--cr-muted)" />} title={title} detail={detail}>
      {canContribute(project) && (
        <ToolButton label={`Sync ${name}`} icon={IconRefresh} onClick={() => sync.mutate()} />
      )}
      {project.role === "owner" && (
        <RemoveButton
          action="Disconnect"
          name={name}
          remove={() => api.DELETE("/projects/{projectId}/repositories/{repositoryId}", { params })}
          from={[topicOf(project.id)]}
        >
          Its token and its records are deleted. Links to them show Not found until it is connected
          again.
        </RemoveButton>
      )}
    </Row>
  );
}

function Connect({ projectId }: { projectId: string }) {
  const [repository, setRepository] = useInputState("");
  const [token, setToken] = useInputState("");
  const connect = useMutation({
    mutationFn: () =>
      api.POST("/projects/{projectId}/repositories", {
        params: { path: { projectId } },
        body: { repository, token },
      }),
    onSuccess() {
      setRepository("");
      setToken("");
    },
    meta: { inlineError: true },
  });
  return (
    <Stack
      component="form"
      gap="sm"
      onSubmit={(event) => {
        event.preventDefault();
        connect.mutate();
      }}
    >
      <TextInput
        label="Repository"
        description="owner/name, or its URL. GitHub Enterprise needs a host that an admin allows."
        placeholder="acme/website"
        required
        autoComplete="off"
        value={repository}
        onChange={setRepository}
      />
      <PasswordInput
        label="Access token"
        description="It needs read access to Issues and Pull requests. To replace it, connect again."
        required
        autoComplete="new-password"
        value={token}
        onChange={setToken}
      />
      <InlineError error={connect.error} />
      <HostHint error={connect.error} />
      <Button type="submit" ml="auto" loading={connect.isPending}>
        Connect
      </Button>
    </Stack>
  );
}
