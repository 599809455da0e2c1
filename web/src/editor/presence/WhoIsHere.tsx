import { Avatar, Tooltip } from "@mantine/core";
import { useCallback, useSyncExternalStore } from "react";
import type { Awareness } from "y-protocols/awareness";
import { useMe } from "../../api";
import { AgentAvatar, MemberAvatar } from "../../ui";

const SHOWN = 4;

interface Person {
  name: string;
  agent: boolean;
}

/** Everyone else in the document, once each however many tabs they have. */
function others(awareness: Awareness, memberId: string): Person[] {
  const people = new Map<string, Person>();
  for (const [client, { user }] of awareness.getStates()) {
    if (client === awareness.clientID || typeof user?.name !== "string") continue;
    const person = { name: user.name as string, agent: user.agent === true };
    if (person.agent || user.id !== memberId) people.set(JSON.stringify(person), person);
  }
  return [...people.values()];
}

export function WhoIsHere({ awareness }: { awareness: Awareness }) {
  const memberId = useMe().id;
  const subscribe = useCallback(
    (onChange: () => void) => {
      awareness.on("change", onChange);
      return () => awareness.off("change", onChange);
    },
    [awareness],
  );
  // As text, the list compares equal while only cursors move.
  const listed = useSyncExternalStore(subscribe, () => JSON.stringify(others(awareness, memberId)));
  const people = JSON.parse(listed) as Person[];
  if (people.length === 0) return null;

  const label = `Also here: ${people.map(({ name }) => name).join(", ")}`;
  return (
    <Tooltip label={label} events={{ hover: true, focus: true, touch: true }}>
      <Avatar.Group role="img" aria-label={label} tabIndex={0} spacing={6}>
        {people.slice(0, SHOWN).map(({ name, agent }, index) => {
          const Face = agent ? AgentAvatar : MemberAvatar;
          return <Face key={index} name={name} size={26} />;
        })}
        {people.length > SHOWN && <Avatar size={26}>+{people.length - SHOWN}</Avatar>}
      </Avatar.Group>
    </Tooltip>
  );
}
