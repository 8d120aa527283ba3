import { parsed } from "./page.js";

/** Keep a part of the page up to date. When the server no longer has that part, renew the rest. */
export async function keepLive(part) {
  const seconds = Number(part.dataset.every ?? 4);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    if (document.hidden || part.contains(document.activeElement)) continue;
    const response = await fetch(part.dataset.live).catch(() => null);
    if (!response?.ok) continue;
    const fresh = (await parsed(response)).getElementById(part.id);
    if (!fresh) return renewPage();
    if (!fresh.isEqualNode(part)) part.replaceChildren(...fresh.childNodes);
  }
}

/** Not a reload, which would take away a message before it has been read. */
async function renewPage() {
  const address = new URL(location);
  address.searchParams.delete("build"); // which would keep a report as it was
  history.replaceState(null, "", address);
  const response = await fetch(address);
  if (response.redirected || response.status === 202) return location.reload();
  const main = (await parsed(response)).querySelector("main");
  (main.querySelector(".tabs") ?? main.firstElementChild).after(...document.querySelectorAll("main > [role=status]"));
  document.querySelector("main").replaceWith(main);
}
