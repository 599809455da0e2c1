import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import { IconLock, IconUsers } from "@tabler/icons-react";
import type { Visibility } from "../api";

const CHOICES = [
  { value: "private", label: "Only me" },
  { value: "project", label: "Shared with the project" },
];

interface Props extends Omit<NativeSelectProps, "onChange"> {
  value: Visibility;
  onChange: (value: Visibility) => void;
}

/** Who will see a new run. */
export function VisibilitySelect({ onChange, ...props }: Props) {
  const Icon = props.value === "private" ? IconLock : IconUsers;
  return (
    <NativeSelect
      leftSection={<Icon size={16} />}
      data={CHOICES}
      onChange={(event) => onChange(event.target.value as Visibility)}
      {...props}
    />
  );
}
