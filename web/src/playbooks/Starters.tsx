import { Button, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import classes from "../agents/AgentsPage.module.css";
import { useOpenAgent } from "../agents/links";
import { api, listAll, unwrap, type AgentSummary, type Starter } from "../api";
import { AgentAvatar, InlineFailure, localZone, Section } from "../ui";

/** The ready-made agents, less those of which the member already has one by that name. */
export function Starters({ agents }: { agents: AgentSummary[] }) {
  const starters = useQuery({
    queryKey: ["starters"],
    queryFn: () => listAll((query) => api.GET("/starters", { params: { query } })),
    staleTime: Infinity,
  });
  const offered = (starters.data ?? []).filter(
    (starter) => !agents.some(({ name, scope }) => scope === "user" && name === starter.name),
  );
  if (offered.length === 0 && !starters.error) return null;
  return (
    <Section
      title="Starter agents"
      description="Each brings its templates, and adds a trigger to your default playbook."
    >
      <InlineFailure of={starters} />
      <ul className={classes.grid}>
        {offered.map((starter) => (
          <StarterCard key={starter.id} starter={starter} />
        ))}
      </ul>
    </Section>
  );
}

function StarterCard({ starter: { id, name, description, reading, files } }: { starter: Starter }) {
  const open = useOpenAgent();
  const install = useMutation({
    mutationFn: () => {
      const body = { timezone: localZone() };
      return unwrap(api.POST("/starters/{id}/install", { params: { path: { id } }, body }));
    },
    onSuccess: (agent) => open(agent),
  });
  return (
    <li className={classes.card}>
      <AgentAvatar name={name} size={32} />
      <div>
        <Text fw={550} lh={1.3} truncate>
          {name}
        </Text>
        <Text size="xs" c="dimmed">
          {reading}
        </Text>
      </div>
      <Text size="sm" c="dimmed" className={classes.description}>
        {description}
      </Text>
      <div className={classes.activity}>
        <Text inherit truncate my="auto" mr="xs">
          {files.join(" · ")}
        </Text>
        <Button
          variant="default"
          flex="none"
          aria-label={`Add ${name}`}
          loading={install.isPending}
          onClick={() => install.mutate()}
        >
          Add
        </Button>
      </div>
    </li>
  );
}
