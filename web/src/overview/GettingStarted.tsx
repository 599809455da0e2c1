import { Button } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconChevronRight, IconCircleCheckFilled, IconCircleDashed } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { agentsQuery, membersQuery, modelsQuery, useMe } from "../api";
import { useFlow } from "../live";
import { Row, Rows, Section } from "../ui";
import { BellCommand, GetCommandButton } from "./RingTheBell";

/** An admin's first steps. They are ticked from what exists, and go away once all are done. */
export function GettingStarted() {
  const { id, admin, personalProjectId } = useMe();
  const [hidden, setHidden] = useLocalStorage({
    key: `crewroom-started-${id}`,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const enabled = admin && !hidden;
  const models = useQuery({ ...modelsQuery, enabled }).data;
  const agents = useQuery({ ...agentsQuery, enabled }).data;
  const members = useQuery({ ...membersQuery, enabled }).data;
  const runs = useFlow(personalProjectId).state?.runs;
  if (!enabled || !models || !agents || !members || !runs) return null;

  const steps = [
    {
      done: runs.some((run) => run.executor === "external"),
      link: "Ring the bell from a script",
      detail: <BellCommand />,
      action: <GetCommandButton />,
    },
    {
      done: models.length > 0,
      link: (
        <Link to="/settings/$section" params={{ section: "models" }}>
          Connect a model
        </Link>
      ),
      detail: "One on your own machine, or a hosted one.",
    },
    {
      done: agents.length > 0,
      link: <Link to="/agents">Make an agent</Link>,
      detail: "Write its instructions, or import a file.",
    },
    {
      done: members.length > 1,
      link: (
        <Link to="/settings/$section" params={{ section: "members" }}>
          Invite someone
        </Link>
      ),
      detail: "Edit together, and share the decisions.",
    },
  ];
  if (steps.every(({ done }) => done)) return null;
  return (
    <Section
      title="Get started"
      action={
        <Button
          variant="subtle"
          color="gray"
          c="dimmed"
          size="compact-xs"
          onClick={() => setHidden(true)}
        >
          Hide
        </Button>
      }
    >
      <Rows>
        {steps.map(({ done, link, detail, action }, index) => (
          <Row
            key={index}
            icon={
              done ? (
                <IconCircleCheckFilled size={18} color="var(--cr-accent)" title="Done" />
              ) : (
                <IconCircleDashed size={18} color="var(--cr-muted)" title="To do" />
              )
            }
            title={link}
            detail={detail}
          >
            {action ?? <IconChevronRight size={14} />}
          </Row>
        ))}
      </Rows>
    </Section>
  );
}
