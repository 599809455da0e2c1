import { AGENT_SCHEME } from "../schema/inline";

const SAFE_SCHEMES = ["http:", "https:", "mailto:", "tel:"];

export function isSafeLink(href: string): boolean {
  return SAFE_SCHEMES.includes(URL.parse(href, location.href)?.protocol ?? "");
}

/** "example.com/a" means the site, not a file beside this page. */
export function withScheme(typed: string): string {
  return /^[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)/.test(typed) ? `https://${typed}` : typed;
}

export function openLink(href: string | null | undefined) {
  const address = href?.startsWith(AGENT_SCHEME)
    ? `/documents/${encodeURIComponent(href.slice(AGENT_SCHEME.length))}`
    : href;
  if (address && isSafeLink(address)) window.open(address, "_blank", "noopener,noreferrer");
}
