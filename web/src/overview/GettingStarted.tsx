import { Button } from "@mantine/core";
import { IconChevronRight, IconCircleCheckFilled, IconCircleDashed } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { Row, Rows, Section } from "../ui";
import { RingTheBell } from "./RingTheBell";
import { TwoTabs } from "./TwoTabs";
import type { FirstSteps } from "./useFirstSteps";

/** An admin's first steps and, while there is no model, two things that work without one. */
export function GettingStarted({ first }: { first: FirstSteps }) {
  const steps = [
    {
      done: first.hasModel,
      link: (
        <Link to="/settings/$section" params={{ section: "models" }}>
          Connect a model
        </Link>
      ),
      detail: "One on your own machine, or a hosted one.",
    },
    {
      done: first.agent !== undefined,
      link: <Link to="/agents">Make an agent</Link>,
      detail: "Write its instructions, or import a file.",
    },
    {
      done: first.hasTeam,
      link: (
        <Link to="/settings/$section" params={{ section: "members" }}>
          Invite someone
        </Link>
      ),
      detail: "Edit together, and share the decisions.",
    },
  ];
  if (steps.every(({ done }) => done)) return null;
  const hide = (
    <Button variant="subtle" color="gray" c="dimmed" size="compact-xs" onClick={first.hide}>
      Hide
    </Button>
  );
  return (
    <>
      <Section title="Get started" action={hide}>
        <Rows>
          {steps.map(({ done, link, detail }, index) => (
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
              <IconChevronRight size={14} />
            </Row>
          ))}
        </Rows>
      </Section>
      {!first.hasModel && (
        <Section title="Try it without a model">
          <Rows>
            <TwoTabs agent={first.agent} />
            <RingTheBell />
          </Rows>
        </Section>
      )}
    </>
  );
}
