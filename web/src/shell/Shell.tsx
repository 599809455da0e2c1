import { ActionIcon, Drawer } from "@mantine/core";
import { useDisclosure, useDocumentTitle } from "@mantine/hooks";
import { IconMenu2 } from "@tabler/icons-react";
import { Outlet, useRouter } from "@tanstack/react-router";
import { useEffect } from "react";
import { AfterRestore } from "../editor/restored/AfterRestore";
import { Bell } from "../inbox/Bell";
import { useDesktopNotifications } from "../inbox/desktop";
import { useInbox } from "../live";
import { usePalette } from "../palette/usePalette";
import { HeaderStart, useIsPhone } from "../ui";
import { ConnectionStatus } from "./ConnectionStatus";
import classes from "./Shell.module.css";
import { Sidebar } from "./Sidebar";

export function Shell() {
  const narrow = useIsPhone();
  const waiting = useInbox().state?.notifications.length;
  useDocumentTitle(waiting ? `(${waiting}) Crewroom` : "Crewroom");
  useDesktopNotifications();
  const { open, palette } = usePalette();
  return (
    <div className={classes.shell}>
      <a href="#main" className={classes.skip}>
        Skip to the page
      </a>
      {!narrow && <Sidebar action={<Bell />} onJump={open} />}
      <main id="main" className={classes.main}>
        <HeaderStart value={narrow && <PhoneNavigation onJump={open} />}>
          <Outlet />
        </HeaderStart>
      </main>
      {palette}
      <AfterRestore />
      <ConnectionStatus />
    </div>
  );
}

function PhoneNavigation({ onJump }: { onJump: () => void }) {
  const [opened, { open, close }] = useDisclosure();
  const router = useRouter();
  useEffect(() => router.subscribe("onBeforeNavigate", close), [router, close]);
  return (
    <>
      <ActionIcon aria-label="Open navigation" size={32} mr={-8} onClick={open}>
        <IconMenu2 size={18} />
      </ActionIcon>
      <Bell />
      <Drawer.Root opened={opened} onClose={close} size={288}>
        <Drawer.Overlay backgroundOpacity={0.35} />
        <Drawer.Content aria-label="Navigation">
          <Sidebar
            action={<Drawer.CloseButton aria-label="Close navigation" />}
            onJump={() => {
              close();
              onJump();
            }}
          />
        </Drawer.Content>
      </Drawer.Root>
    </>
  );
}
