const SAFE_SCHEMES = ["http:", "https:", "mailto:", "tel:"];

export function isSafeLink(href: string): boolean {
  return SAFE_SCHEMES.includes(URL.parse(href, location.href)?.protocol ?? "");
}

/** "example.com/a" means the site, not a file beside this page. */
export function withScheme(typed: string): string {
  return /^[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)/.test(typed) ? `https://${typed}` : typed;
}

export function openLink(href: string | null | undefined) {
  if (href && isSafeLink(href)) window.open(href, "_blank", "noopener,noreferrer");
}
