import { Button, Stack } from "@mantine/core";
import { IconPlus, IconTarget } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap, type Priority, type PriorityList } from "../api";
import { EmptyState, InlineError, Loaded, Rows, Section } from "../ui";
import { AddLink } from "./links/AddLink";
import { AddPriority, DeletePriority, EditPriority } from "./PriorityForms";
import { PriorityRow, type Task } from "./PriorityRow";
import { prioritiesQuery, useQuickWrites } from "./queries";

const DIALOGS = { edit: EditPriority, link: AddLink, delete: DeletePriority };

export function Priorities() {
  const query = useQuery(prioritiesQuery);
  const [adding, setAdding] = useState(false);
  const add = (
    <Button variant="default" leftSection={<IconPlus size={14} />} onClick={() => setAdding(true)}>
      Add Priority
    </Button>
  );
  return (
    <Section title="Priorities" action={add}>
      <Loaded query={query}>{(list) => <List list={list} />}</Loaded>
      {adding && <AddPriority onClose={() => setAdding(false)} />}
    </Section>
  );
}

async function saveOrder(priorityIds: string[], expectedOrderRevision: number) {
  const body = { priorityIds, expectedOrderRevision };
  return (await unwrap(api.PUT("/chief-of-staff/priorities/order", { body }))).orderRevision;
}

function List({ list }: { list: PriorityList }) {
  const order = useQuickWrites(list.orderRevision, saveOrder);
  // The dialog is not its row's, so what was typed outlives a delete in another tab.
  const [asked, setAsked] = useState<{ task: Task; priority: Priority }>();
  const byId = new Map(list.items.map((it) => [it.priorityId, it]));
  const ids = order.unsaved ?? [...byId.keys()];

  /** `gap` counts the rows above the place where it goes. */
  function move(id: string, gap: number) {
    const others = (part: string[]) => part.filter((it) => it !== id);
    const next = [...others(ids.slice(0, gap)), id, ...others(ids.slice(gap))];
    if (next.join() !== ids.join()) order.change(next);
  }

  const empty = (
    <EmptyState icon={IconTarget} title="No Priorities yet">
      Name an outcome, and link the work that leads to it. Only you see them.
    </EmptyState>
  );
  const Dialog = asked && DIALOGS[asked.task];
  return (
    <Stack gap="xs">
      <InlineError error={order.error} />
      <Rows empty={empty}>
        {ids
          .flatMap((id) => byId.get(id) ?? [])
          .map((priority, index) => (
            <PriorityRow
              key={priority.priorityId}
              priority={priority}
              index={index}
              isLast={index === ids.length - 1}
              onMove={move}
              onAsk={(task) => setAsked({ task, priority })}
            />
          ))}
      </Rows>
      {Dialog && (
        <Dialog
          priority={byId.get(asked.priority.priorityId) ?? asked.priority}
          onClose={() => setAsked(undefined)}
        />
      )}
    </Stack>
  );
}
