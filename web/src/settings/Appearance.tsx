import { SegmentedControl, useMantineColorScheme } from "@mantine/core";
import { Section } from "../ui";
import { SCHEMES } from "../ui/theme";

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
