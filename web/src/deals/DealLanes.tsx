import { draggable } from "@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter";
import { ActionIcon, Menu, VisuallyHidden } from "@mantine/core";
import { IconCalendarEvent, IconDots, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { createContext, use, useEffect, useState, type KeyboardEvent } from "react";
import { api, listAll, type Deal, type Meeting } from "../api";
import { Moment, TimeAgo } from "../ui";
import { scrollsWhileDragging, useFollowsMove, useLaneDrop } from "../ui/moving";
import { InlineFailure } from "../ui";
import { Lane, Lanes, Tile, TileLine } from "../ui/Lanes";
import { titleOf, type Column } from "./columns";
import { MEETINGS, useChangeDeal } from "./queries";

const FIELDS_SHOWN = 2;

interface Props {
  projectId: string;
  columns: Column[];
  canWrite: boolean;
  onAdd?: (stage: string | null) => void;
}

interface Shared extends Props {
  meetings: Meeting[];
  movedId?: string;
  move: (id: string, to: Column) => void;
}

const LanesContext = createContext(null as unknown as Shared);

export function DealLanes(props: Props) {
  const { projectId, columns } = props;
  const change = useChangeDeal();
  const upcoming = useQuery({
    queryKey: [...MEETINGS, projectId],
    queryFn: () =>
      listAll((query) =>
        api.GET("/projects/{projectId}/meetings", { params: { path: { projectId }, query } }),
      ),
  });
  function move(id: string, { stage, deals }: Column) {
    if (!deals.some((deal) => deal.id === id)) change.mutate({ id, stage });
  }
  return (
    <LanesContext
      value={{ ...props, meetings: upcoming.data ?? [], move, movedId: change.variables?.id }}
    >
      <InlineFailure of={upcoming} lead="Meetings are not shown." px={12} pt={8} />
      <Lanes ref={scrollsWhileDragging}>
        {columns.map((column) => (
          <DealLane key={column.stage} column={column} />
        ))}
      </Lanes>
      <VisuallyHidden role="status">
        {change.data && `Moved ${change.data.name} to ${titleOf(change.data)}`}
      </VisuallyHidden>
    </LanesContext>
  );
}

function DealLane({ column }: { column: Column }) {
  const { stage, deals, open } = column;
  const { move, onAdd } = use(LanesContext);
  const [ref, over] = useLaneDrop(({ id }) => move(id as string, column), deals.length > 0);
  const add = onAdd && open && stage && (
    <ActionIcon size={24} aria-label={`Add a deal to ${stage}`} onClick={() => onAdd(stage)}>
      <IconPlus size={14} />
    </ActionIcon>
  );
  return (
    <Lane
      ref={open ? ref : undefined}
      title={open ? titleOf(column) : `${stage} (not in the playbook)`}
      icon={null}
      count={deals.length}
      empty="No deals"
      action={add}
      highlighted={over}
    >
      {deals.map((deal) => (
        <DealCard key={deal.id} deal={deal} column={column} />
      ))}
    </Lane>
  );
}

function DealCard({ deal, column }: { deal: Deal; column: Column }) {
  const { id, name, fields, updatedAt } = deal;
  const { columns, canWrite, meetings, move, movedId } = use(LanesContext);
  const meeting = meetings.find(({ dealId }) => dealId === id);
  const [element, ref] = useState<HTMLElement | null>(null);
  useEffect(() => {
    if (element && canWrite) return draggable({ element, getInitialData: () => ({ id }) });
  }, [element, canWrite, id]);
  const link = useFollowsMove(movedId === id);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!canWrite || !event.shiftKey || !step) return;
    event.preventDefault();
    const to = columns[columns.indexOf(column) + step];
    if (to?.open) move(id, to);
  }

  const targets = columns.filter((other) => other !== column && other.open);
  const menu = canWrite && targets.length > 0 && (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon size={22} aria-label={`Move ${name}`}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {targets.map((to) => (
          <Menu.Item key={to.stage} onClick={() => move(id, to)}>
            Move to {titleOf(to)}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
  return (
    <Tile ref={ref}>
      <Link
        ref={link}
        to="/deals/$dealId"
        params={{ dealId: id }}
        draggable={false}
        aria-keyshortcuts="Shift+ArrowLeft Shift+ArrowRight"
        onKeyDown={onKeyDown}
      >
        {name}
      </Link>
      {fields
        .filter(({ value }) => value)
        .slice(0, FIELDS_SHOWN)
        .map((field) => (
          <TileLine key={field.name}>
            {field.name}: {field.value}
          </TileLine>
        ))}
      {meeting && (
        <TileLine icon={<IconCalendarEvent size={13} title="Next meeting" />}>
          <Moment time={meeting.startsAt} allDay={meeting.allDay} />
        </TileLine>
      )}
      <TileLine end={menu}>
        <TimeAgo time={updatedAt} />
      </TileLine>
    </Tile>
  );
}
