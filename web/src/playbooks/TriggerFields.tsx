import {
  Autocomplete,
  NativeSelect,
  NumberInput,
  SimpleGrid,
  Text,
  TextInput,
} from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, unwrap, type Trigger } from "../api";
import { CHANNEL_CHOICES, type Channel } from "../deals/channels";
import { parentOf } from "../files/paths";
import { useSuggestedDocuments } from "../files/scopes";
import { failureOf, Moment } from "../ui";
import classes from "./Playbooks.module.css";
import {
  blankTrigger,
  previewIsPossible,
  TRIGGER_LOOKS,
  TRIGGER_TYPES,
  type TriggerType,
} from "./triggers";

const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

const SCHEDULES = [
  { value: "0 9 * * 1-5", label: "Every weekday morning" },
  { value: "0 9 * * *", label: "Every morning" },
  { value: "0 9 * * 1", label: "Every Monday morning" },
  { value: "0 16 * * 5", label: "Every Friday afternoon" },
  { value: "0 9 1 * *", label: "The first of each month" },
  { value: "0 * * * *", label: "Every hour" },
];

export const previewTrigger = (body: Trigger) => unwrap(api.POST("/triggers/preview", { body }));

interface Props<T = Trigger> {
  trigger: T;
  onChange: (trigger: Trigger) => void;
}

/** A trigger as a form, with the server's own reading of it below. */
export function TriggerFields({ trigger, onChange }: Props) {
  return (
    <>
      <NativeSelect
        label="When"
        data-autofocus
        data={TRIGGER_TYPES.map((value) => ({ value, label: TRIGGER_LOOKS[value].label }))}
        value={trigger.type}
        onChange={({ target }) => onChange(blankTrigger(target.value as TriggerType))}
      />
      <Particulars trigger={trigger} onChange={onChange} />
      <Reading key={trigger.type} trigger={trigger} />
    </>
  );
}

function Particulars({ trigger, onChange }: Props) {
  switch (trigger.type) {
    case "cron":
      return <Schedule trigger={trigger} onChange={onChange} />;
    case "document":
      return <Path trigger={trigger} onChange={onChange} />;
    case "before-meeting":
      return (
        <NumberInput
          label="Minutes before it starts"
          required
          hideControls
          allowDecimal={false}
          allowNegative={false}
          defaultValue={trigger.minutes}
          onChange={(minutes) => onChange({ ...trigger, minutes: Number(minutes) })}
        />
      );
    case "activity":
      return (
        <NativeSelect
          label="Kind of activity"
          data={CHANNEL_CHOICES}
          value={trigger.kind}
          onChange={({ target }) => onChange({ ...trigger, kind: target.value as Channel })}
        />
      );
    case "field":
      return (
        <SimpleGrid cols={2} spacing="sm">
          <TextInput
            label="Field"
            placeholder="Risk"
            required
            value={trigger.name}
            onChange={({ target }) => onChange({ ...trigger, name: target.value })}
          />
          <TextInput
            label="Becomes"
            placeholder="Anything"
            value={trigger.value ?? ""}
            onChange={({ target }) => onChange({ ...trigger, value: target.value || null })}
          />
        </SimpleGrid>
      );
    case "webhook":
      return (
        <TextInput
          label="Name of the webhook"
          description="You make its secret address once the trigger is in force."
          placeholder="new-lead"
          required
          value={trigger.name}
          onChange={({ target }) => onChange({ ...trigger, name: target.value })}
        />
      );
    case "enter":
      return null;
  }
}

function Schedule({ trigger, onChange }: Props<Trigger & { type: "cron" }>) {
  const usual = SCHEDULES.some(({ value }) => value === trigger.schedule);
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <NativeSelect
          label="Repeats"
          data={usual ? SCHEDULES : [...SCHEDULES, { value: trigger.schedule, label: "Custom" }]}
          value={trigger.schedule}
          onChange={({ target }) => onChange({ ...trigger, schedule: target.value })}
        />
        <Autocomplete
          label="Time zone"
          required
          data={ZONES}
          limit={30}
          value={trigger.timezone}
          onChange={(timezone) => onChange({ ...trigger, timezone })}
        />
      </SimpleGrid>
      <TextInput
        label="Schedule"
        description="Minute, hour, day of the month, month and day of the week, as in cron."
        required
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
        value={trigger.schedule}
        onChange={({ target }) => onChange({ ...trigger, schedule: target.value })}
      />
    </>
  );
}

function Path({ trigger, onChange }: Props<Trigger & { type: "document" }>) {
  const { documents, lists } = useSuggestedDocuments();
  const folders = new Set(documents.map(({ path }) => `${parentOf(path)}/`));
  return (
    <Autocomplete
      label="Folder or document"
      placeholder="user/inbox/"
      error={failureOf(...lists)}
      required
      data={[...folders].sort()}
      limit={30}
      value={trigger.path}
      onChange={(path) => onChange({ ...trigger, path })}
    />
  );
}

function Reading({ trigger }: Pick<Props, "trigger">) {
  const [settled] = useDebouncedValue(trigger, 200);
  const enabled = previewIsPossible(settled);
  const { data, error } = useQuery({
    queryKey: ["trigger-preview", settled],
    queryFn: () => previewTrigger(settled),
    placeholderData: keepPreviousData,
    enabled,
  });
  if (!enabled) return null;
  return (
    <div role="status" aria-label="Reading" className={classes.reading} data-wrong={Boolean(error)}>
      {error?.message ?? data?.reading ?? "…"}
      {!error && data && data.nextTimes.length > 0 && (
        <Text size="xs" c="dimmed" mt={2}>
          Next, in your time:
          {data.nextTimes.map((time, index) => (
            <span key={time}>
              {index > 0 && " ·"} <Moment time={time} />
            </span>
          ))}
        </Text>
      )}
    </div>
  );
}
