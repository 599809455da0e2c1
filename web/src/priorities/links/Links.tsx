import { Anchor, CloseButton } from "@mantine/core";
import { useState } from "react";
import { api, unwrap, type PriorityLink, type Linked, type Priority } from "../../api";
import { InlineError } from "../../ui";
import classes from "../Priorities.module.css";
import { useQuickWrites } from "../queries";
import { KINDS, type Kind } from "./kinds";
import { LinkText } from "./rows";

const SHOWN_AT_FIRST = 8;

export function Links({ priority: { priorityId, revision, links } }: { priority: Priority }) {
  const [folded, setFolded] = useState(() => links.slice(SHOWN_AT_FIRST).map((it) => it.linkId));
  const { change: remove, error } = useQuickWrites(
    revision,
    async (linkId: string, expectedRevision) => {
      const params = { path: { priorityId, linkId }, query: { expectedRevision } };
      const path = "/chief-of-staff/priorities/{priorityId}/links/{linkId}";
      return (await unwrap(api.DELETE(path, { params }))).revision;
    },
  );
  const shown = links.filter(({ linkId }) => !folded.includes(linkId));
  return (
    <>
      <ul aria-label="Links" className={classes.links}>
        {shown.map((link) => (
          <LinkLine key={link.linkId} link={link} onRemove={() => remove(link.linkId)} />
        ))}
      </ul>
      {shown.length < links.length && (
        <Anchor component="button" ml={24} onClick={() => setFolded([])}>
          Show all {links.length} links
        </Anchor>
      )}
      <InlineError error={error} />
    </>
  );
}

function LinkLine({ link, onRemove }: { link: PriorityLink; onRemove: () => void }) {
  const { label, Icon, Row } = KINDS[link.kind] as Kind<Linked>;
  return (
    <li className={classes.line}>
      <Icon size={16} color="var(--cr-muted)" role="img" aria-label={label} />
      {link.access === "available" ? (
        <Row link={link} />
      ) : (
        <LinkText title={label}>
          {link.access === "not_found" ? "Not found" : "Unavailable"}
        </LinkText>
      )}
      <CloseButton size="sm" aria-label="Remove link" onClick={onRemove} />
    </li>
  );
}
