import { Input, SegmentedControl } from "@mantine/core";
import type { AgentDetail } from "../../api";
import { isLocked, useChoice } from "./choice";
import { memoryMode } from "./summaries";

const MEMORY_MODES = {
  Off: { keys: { memoryEnabled: false }, meaning: "It remembers nothing new." },
  Captured: {
    keys: { memoryEnabled: true, memoryInject: false },
    meaning: "It keeps what it learns, and reads it only when it looks it up.",
  },
  Injected: {
    keys: { memoryEnabled: true, memoryInject: true },
    meaning: "It keeps what it learns, and is reminded of it on every turn.",
  },
};
type MemoryMode = keyof typeof MEMORY_MODES;

export function MemoryField({ agent }: { agent: AgentDetail }) {
  const { header, change } = useChoice(agent);
  const mode = memoryMode(header);
  return (
    <div>
      <Input.Label labelElement="div" display="block">
        Memory
      </Input.Label>
      <SegmentedControl
        aria-label="Memory"
        size="xs"
        my={4}
        data={Object.keys(MEMORY_MODES)}
        value={mode}
        disabled={isLocked(agent)}
        onChange={(chosen) => change(MEMORY_MODES[chosen as MemoryMode].keys)}
      />
      <Input.Description fz="xs">{MEMORY_MODES[mode].meaning}</Input.Description>
    </div>
  );
}
