import { notifications } from "@mantine/notifications";
import { createElement, useEffect, useState, type ComponentType, type ReactNode } from "react";

const FAILURE = "Part of this page could not be loaded. Check your connection, and reload.";

/**
 * A component whose script is loaded when it is first shown. React's own `lazy` would hold it back
 * for 300 ms, and if the server is away would take the whole page down, with any open editor.
 */
export function lazily<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  waiting?: ReactNode,
) {
  let known: ComponentType<Props> | undefined;
  return function Lazy(props: Props) {
    const [component, setComponent] = useState(() => known);
    useEffect(() => {
      load().then(
        (loaded) => setComponent(() => (known = loaded)),
        () => notifications.show({ id: FAILURE, color: "red", message: FAILURE }),
      );
    }, []);
    return component ? createElement(component, props) : waiting;
  };
}
