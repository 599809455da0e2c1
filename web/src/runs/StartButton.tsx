import { Button } from "@mantine/core";
import type { RunRef } from "../api";
import { useRunAction } from "./useRun";

export function StartButton({ run }: { run: RunRef }) {
  const action = useRunAction(run);
  return (
    <Button loading={action.isPending} onClick={() => action.mutate("start")}>
      {action.isError ? "Retry start" : "Start"}
    </Button>
  );
}
