import { Button } from "@mantine/core";
import { useState } from "react";

const AT_ONCE = 100;

/** The start of a list that may be too long to draw, and a button for the next part, if there is one. */
export function useShown<T>(items: T[]) {
  const [count, setCount] = useState(AT_ONCE);
  const more = items.length > count && (
    <Button variant="subtle" color="gray" fullWidth onClick={() => setCount(count + AT_ONCE)}>
      Show more ({(items.length - count).toLocaleString()} left)
    </Button>
  );
  return [items.slice(0, count), more] as const;
}
