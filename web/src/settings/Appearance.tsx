import { SegmentedControl, useMantineColorScheme, type MantineColorScheme } from "@mantine/core";
import { Section } from "../ui";

const SCHEMES: { value: MantineColorScheme; label: string }[] = [
  { value: "auto", label: "System" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];

export function Appearance() {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <Section title="Theme" description="Kept in this browser.">
      <SegmentedControl
        aria-label="Theme"
        w={280}
        data={SCHEMES}
        value={colorScheme}
        onChange={setColorScheme}
      />
    </Section>
  );
}
