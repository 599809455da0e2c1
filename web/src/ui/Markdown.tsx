/**
 * Markdown from a model or another member, so none of it is trusted. Raw HTML is shown as text and
 * script links are dropped. A remote image waits for a click, because merely fetching it could
 * carry private text to its host in the address.
 */
import { Button } from "@mantine/core";
import { IconPhoto } from "@tabler/icons-react";
import { CatchBoundary, Link } from "@tanstack/react-router";
import { memo, useCallback, useState, type ReactNode } from "react";
import classes from "./Markdown.module.css";
import { markdownElements } from "./markdownElements";
import { remoteImage } from "./remoteImage";

const APP_PAGE = /^\/(agents|chats|deals|documents|projects|settings)(\/|$)/;
const UPLOADED_IMAGE = /^\/api\/v1\/images\/[\w-]+$/;

function Image({ src, alt }: { src: string; alt: string }) {
  const [allowed, setAllowed] = useState<string>();
  const fill = useCallback(
    (place: HTMLElement | null) => place?.replaceChildren(remoteImage(src, alt)),
    [src, alt],
  );
  if (UPLOADED_IMAGE.test(src)) return <img src={src} alt={alt} />;
  if (src === allowed) return <span ref={fill} />;
  const host = URL.canParse(src) ? new URL(src).host : src;
  return (
    <Button
      variant="default"
      maw="100%"
      title={src}
      leftSection={<IconPhoto size={14} />}
      onClick={() => setAllowed(src)}
    >
      Load image from {host}
    </Button>
  );
}

/** A page of this app opens in place, and anything else in a new tab. */
function Anchor({ href, children }: { href: string; children?: ReactNode }) {
  const url =
    !href.startsWith("#") && URL.canParse(href, location.href) && new URL(href, location.href);
  if (url && url.origin === location.origin && APP_PAGE.test(url.pathname)) {
    const search = Object.fromEntries(url.searchParams);
    return (
      <Link to={url.pathname} search={search} hash={url.hash.slice(1)}>
        {children}
      </Link>
    );
  }
  return (
    <a href={href} target={href.startsWith("#") ? undefined : "_blank"} rel="noreferrer">
      {children}
    </a>
  );
}

const Drawn = ({ text }: { text: string }) => markdownElements(text, { Anchor, Image });

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className={classes.markdown}>
      {/* Text nested too deeply to render must not take the whole chat down with it. */}
      <CatchBoundary getResetKey={() => text} errorComponent={() => <p>{text}</p>}>
        <Drawn text={text} />
      </CatchBoundary>
    </div>
  );
});
