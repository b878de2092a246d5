// A view's address follows "#", so a subject's name needs no help from the server or a proxy.
import { useEffect, useState } from "preact/hooks";

import { type Query, queryString } from "./http";

export interface Place {
  /** The registry first. */
  path: string[];
  query: URLSearchParams;
}

function currentPlace(): Place {
  const [, path = "", query] = /^#?([^?]*)(.*)$/.exec(location.hash) ?? [];
  // Unlike decodeURIComponent, this takes a stray "%".
  const decode = (text: string) =>
    new URLSearchParams(`_=${text.replace(/[+&]/g, encodeURIComponent)}`).get("_")!;
  return { path: path.split("/").filter(Boolean).map(decode), query: new URLSearchParams(query) };
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => {
    const follow = () => setPlace(currentPlace());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return place;
}

export function hrefOf(path: (string | number)[], query: Query = {}): string {
  return `#/${path.map(encodeURIComponent).join("/")}${queryString(query)}`;
}

export function go(href: string, { replace = false } = {}) {
  if (replace) history.replaceState(null, "", href);
  else history.pushState(null, "", href);
  dispatchEvent(new Event("hashchange"));
}
