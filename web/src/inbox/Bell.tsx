import { ActionIcon, Indicator, Popover, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconBell } from "@tabler/icons-react";
import { useLayoutEffect, useRef } from "react";
import { useInbox } from "../live";
import classes from "./Bell.module.css";
import { DesktopOffer } from "./DesktopOffer";
import { NotificationList } from "./NotificationList";

export function Bell() {
  const count = useInbox().state?.notifications.length ?? 0;
  const [opened, { toggle, close }] = useDisclosure();
  // An item that goes takes the keyboard's place with it, and Escape would no longer close the list.
  const title = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) title.current?.focus();
  }, [count]);
  return (
    <Popover opened={opened} onDismiss={close} position="bottom-start" trapFocus returnFocus>
      <Indicator
        label={count}
        maxValue={99}
        disabled={count === 0}
        size={15}
        offset={8}
        classNames={{ indicator: classes.count }}
      >
        <Popover.Target>
          <ActionIcon
            size={32}
            display="flex"
            aria-label={count > 0 ? `Notifications, ${count} waiting` : "Notifications"}
            onClick={toggle}
          >
            <IconBell size={18} />
          </ActionIcon>
        </Popover.Target>
      </Indicator>
      <Popover.Dropdown className={classes.dropdown}>
        <Text
          ref={title}
          size="sm"
          fw={600}
          px={6}
          pt={4}
          pb={8}
          tabIndex={-1}
          data-autofocus
          className={classes.title}
        >
          Notifications
        </Text>
        <NotificationList onOpen={close} />
        <DesktopOffer />
      </Popover.Dropdown>
    </Popover>
  );
}
