/** Columns of cards, side by side or, on a phone, one below another. Flow and the Board use them. */
import { Button } from "@mantine/core";
import type { ComponentProps, ReactNode, Ref } from "react";
import classes from "./Lanes.module.css";

export function Lanes(props: Pick<ComponentProps<"div">, "ref" | "children">) {
  return <div className={classes.lanes} {...props} />;
}

interface LaneProps {
  ref?: Ref<HTMLElement>;
  title: string;
  icon: ReactNode;
  count: ReactNode;
  /** Shown while there are no cards. */
  empty: string;
  action?: ReactNode;
  /** Shown after the last card. */
  footer?: ReactNode;
  highlighted?: boolean;
  children: ReactNode[];
}

export function Lane(props: LaneProps) {
  const { ref, title, icon, count, empty, action, footer, highlighted, children } = props;
  return (
    <section ref={ref} aria-label={title} className={classes.lane} data-highlighted={highlighted}>
      <div className={classes.head}>
        <h2>
          {icon} {title} <span>{count}</span>
        </h2>
        {action}
      </div>
      {children.length > 0 ? <ul>{children}</ul> : <p>{empty}</p>}
      {footer}
    </section>
  );
}

/** How many cards a lane shows at first, and how many more each time that it is asked. */
export const CARDS_AT_ONCE = 50;

export function ShowMore(props: { loading?: boolean; onClick: () => void }) {
  return (
    <Button variant="subtle" color="gray" m={6} flex="none" {...props}>
      Show more
    </Button>
  );
}

/** A link directly inside is the card's title, and makes the whole card clickable. */
export function Tile({ className = "", ...props }: ComponentProps<"li">) {
  return <li className={`${classes.tile} ${className}`} {...props} />;
}

/** A card's line of small print. Its text gives way to the `end`. */
export function TileLine({
  icon,
  end,
  children,
}: Partial<Record<"icon" | "end" | "children", ReactNode>>) {
  return (
    <div className={classes.line}>
      {icon}
      <span className={classes.grow}>{children}</span>
      {end}
    </div>
  );
}
